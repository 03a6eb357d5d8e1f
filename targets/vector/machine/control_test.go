package machine_test

import (
	"fmt"
	"strings"
	"testing"
)

var controlSamples = []sample{
	{name: "dot", arrays: "a:f32 b:f32", tame: true, sums: []sum{{"s", "f32", "add", "-0.0:f32"}},
		body: "x = a[i]; y = b[i]; p = mul x, y; s = add s, p [fuse]"},
	{name: "chunks", arrays: "a:f64", tame: true, chunked: true,
		sums: []sum{{"s", "f64", "add", "-0.0"}, {"n", "i64", "add", "0"}},
		body: "x = a[i]; p = mul x, x; s = sub s, p [fuse]; n = add n, i"},
	{name: "accumulators of each size", arrays: "a:i8 b:f32 c:u64",
		sums: []sum{
			{"s", "i8", "add", "0:i8"}, {"p", "u16", "mul", "1:u16"}, {"peak", "f32", "max", "-inf:f32"},
			{"least", "u64", "min", "18446744073709551615:u64"}, {"all", "bool", "and", "true"},
		},
		body: `x = a[i]; y = b[i]; z = c[i]; s = add s, x; w:u16 = convert x; w = or w, 1; p = mul p, w
			peak = max peak, y; least = min least, z; ok = ne z, 1; all = and all, ok`},
	{name: "a bound that the body reads", arrays: "a:i32", lengths: []int{9, 70_000},
		sums: []sum{{"s", "i64", "add", "0"}}, body: "d = sub i, lo; s = add s, d"},
	{name: "masks of both sizes", arrays: "a:f64 b:i32",
		sums: []sum{{"some", "bool", "or", "false"}, {"least", "f64", "min", "inf"}},
		body: `x = a[i]; y = b[i]; c = le x, 0.0; d = ne y, 7; d = not d; c = and c, d; some = or some, c
			w:f64 = convert y; w = select d, x, w; least = min least, w`},
	{name: "indices as floats", arrays: "a:f32 b:f64 c:i32", params: "start:i64, step:i64",
		body: `j = add i, start; x:f32 = convert j; a[i] = x; k = mul j, -3; y:f64 = convert k; b[i] = y
			m = mul j, step; z:i32 = convert m; z = shl z, 2; z = neg z; c[i] = z`},
	{name: "checks", arrays: "a:u8 table:f32*0+250 out:f32",
		body: `x = a[i]; odd = and x, 1; c = eq odd, 1
			if c { j:i64 = convert x; ok = lt j, 250; j = check ok, j "index out of range"; y = table[j]; out[i] = y } else {}`},
	{name: "a uniform check that no lane may reach", arrays: "a:u8 out:i64", params: "d:i8",
		body: `x = a[i]; c = eq x, 7; e = and d, 1
			if c { ok = ne e, 0; e = check ok, e "integer divide by zero"; q = div 100, e; w:i64 = convert q; out[i] = w } else {}`},
	{name: "an upper bound", arrays: "a:i32", params: "slack:bool",
		body: `n = select slack, hi, 50; j:u64 = convert i; m:u64 = convert n; ok = lt j, m
			k = check ok, i "index out of range"; x = a[k]; x = add x, 1; a[k] = x`},
	{name: "bounds that wrap around", arrays: "a:i64", params: "start:i64, least:i64",
		body: `j = mul i, -3; j = add j, start; ok = le least, j; k = check ok, j "negative shift amount"; a[i] = k`},
	{name: "a window with large and shifted offsets", arrays: "a:i32*2 b:u8",
		body: `count = mul hi, 2; w = window a.p, count [size=4]; k = b[i]; k = and k, 1; odd:i64 = convert k
			far = add i, 1099511627776; twice = shl far, 3; o = mul 4, odd; o = add o, twice; back = add hi, 8796093022208
			o = sub o, back; o = add o, hi; x = load a, w, o; y:u8 = convert x; b[i] = y`},
	{name: "escape time", arrays: "a:f32 out:i32", tame: true,
		body: `c = a[i]; c = mul c, 0.45
			z, done, when = loop 0, 40, c, false, 40:i32 (n, z, done, when) {
				square = mul z, z; big = lt 4.0, square; next = add square, c; k:i32 = convert n
				z = select big, z, next; when = select big, k, when; done = or done, big; again = not done
				yield again, z, done, when
			}
			r = select done, when, -1; out[i] = r; a[i] = z`},
	{name: "an exit from an arm", arrays: "a:u32 keys:u32*0+30 out:i64",
		body: `x = a[i]; x = and x, 15
			where = loop 0, 30, -1 (n, where) {
				key = keys[n]; key = and key, 15; found = eq key, x
				again, where = if found { yield false, n } else { y = keys[n]; a[i] = y; yield true, where }
				yield again, where
			}
			out[i] = where`},
	{name: "collatz", arrays: "a:u16 out:i32",
		body: `x = a[i]; x = and x, 63; w:u64 = convert x
			w, steps = while w, 0:i32 (w, steps) {
				low = and w, 1; odd = eq low, 1
				w = if odd { t = mul w, 3; t = add t, 1; yield t } else { h = div w, 2; yield h }
				steps = add steps, 1; yield true, w, steps
			} test (w, steps) { more = lt 1, w; yield more }
			out[i] = steps`},
	{name: "varying bounds", arrays: "a:u8 b:u8 values:f64*0+16 out:f64", tame: true,
		body: `x = a[i]; y = b[i]; x = and x, 7; y = and y, 15; from:i64 = convert x; to:i64 = convert y
			s = loop from, to, 0.0 (k, s) { v = values[k]; s = add s, v; yield true, s }
			out[i] = s`},
	{name: "triangle", arrays: "a:i32", sums: []sum{{"s", "i32", "add", "0:i32"}},
		body: "s = loop i, hi, s (k, s) { v = a[k]; s = add s, v; yield true, s }"},
	{name: "columns", arrays: "a:f32*5 x:f32*0+5 out:f32", tame: true,
		body: `n = min hi, 5
			s, j = loop 0, n, 0.0:f32, i (k, s, j) {
				row = mul k, hi; m = add row, i; u = a[m]; v = x[k]; p = mul u, v; s = add s, p [fuse]
				u = a[j]; s = add s, u; j = add j, hi; yield true, s, j
			}
			out[i] = s`},
	{name: "rows", arrays: "a:i32*1+3 rows:ptr out:i32",
		body: `row = rows[i]; first = rows[0]
			s = while 0:i32 (s) {
				k:i64 = convert s; k = and k, 3; o = mul k, 4; u = load a, row, o; o = mul i, 4; v = load a, first, o
				u = xor u, v; u = and u, 3; u = add u, 1; s = add s, u; yield true, s
			} test (s) { more = lt s, 20; yield more }
			out[i] = s`},
	{name: "argmin over rows", arrays: "a:f32*7 x:f32*0+7", tame: true,
		sums:  []sum{{"key", "f32", "", "inf:f32"}, {"even", "bool", "", "false"}, {"stamp", "i64", "", "9223372036854775807"}},
		inits: map[string]string{"stamp": "-1"},
		body: `n = min hi, 7
			s = loop 0, n, 0.0:f32 (k, s) { j = mul i, n; j = add j, k; u = a[j]; v = x[k]; p = mul u, v; s = add s, p; yield true, s }
			won = lt s, key; low = and i, 1; c = eq low, 0; key = select won, s, key; even = select won, c, even
			stamp = select won, i, stamp`,
		combine: `tie = eq key, key.other; early = lt stamp.other, stamp; tie = and tie, early; won = lt key.other, key; won = or won, tie
			key = select won, key.other, key; even = select won, even.other, even; stamp = select won, stamp.other, stamp; `},
	{name: "strides known at run time", arrays: "a:i16*4 b:f64*4 c:i16*4 d:f64*4", params: "n:i64",
		body: `step = and n, 3; step = add step, 1; j = mul i, step; k = sub hi, i; k = sub k, 1; k = mul k, step
			x = a[j]; c[k] = x; y = b[k]; d[j] = y`},
	{name: "weights that repeat", arrays: "a:i8*1+3 b:u64*1+2 out:i32", params: "c:i8",
		body: `j = add i, 1; k = add i, 2; x = a[i]; y = a[j]; z = a[k]; p = mul x, -128; q = shl y, 7; r = mul z, 3; u = mul y, 3
			s = add p, r; s = add c, s; t = add q, u; s = add s, t; s = add s, r; v = mul x, 3; s = add s, v; w:i32 = convert s; out[i] = w
			x = b[i]; x = shl x, 64; y:u64 = convert w; p = mul y, 5; q = shl y, 70; n:u64 = convert i; r = mul n, 5; z:u64 = convert z
			z = mul z, 5; s = add x, p; s = add s, q; s = add s, r; s = add s, z; b[i] = s`},
	pressure(),
}

// pressure keeps more vectors and more pointers alive than there are registers, across a loop that pauses.
func pressure() sample {
	s := sample{name: "pressure", arrays: "out:u32", body: "r = out[i]\n", lengths: []int{1, 8, 37, 70}}
	var uses strings.Builder
	for k := range 24 {
		s.arrays += fmt.Sprintf(" a%d:u32", k)
		s.body += fmt.Sprintf("x = a%d[i]; v%[1]d = mul x, %d\n", k, 2*k+3)
		fmt.Fprintf(&uses, "r = xor r, v%d; x = a%[1]d[k]; x = or x, 1; r = mul r, x\n", k)
	}
	s.body += "r = loop 0, hi, r (k, r) {\n" + uses.String() + "yield true, r }\nout[i] = r"
	return s
}

func TestControl(t *testing.T) {
	var samples []sample
	for _, s := range controlSamples {
		for _, s.interleave = range []int{0, 1, 3} {
			samples = append(samples, s)
		}
	}
	differ(t, samples)
}
