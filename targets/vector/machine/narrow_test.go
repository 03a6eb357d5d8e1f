package machine_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/ir/lanes"
)

func laneBytes(t *testing.T, s sample) int {
	source, _ := s.expand("k")
	stmts := parse(t, source).Body.Stmts
	return lanes.Analyze(stmts[len(stmts)-1]).LaneBytes()
}

// TestNarrowOperations runs each operation that narrow lanes have, in each size of lane that can hold it.
func TestNarrowOperations(t *testing.T) {
	var samples []sample
	for _, typ := range []ir.Type{ir.Bool, ir.I8, ir.U8, ir.I16, ir.U16} {
		texts := expressions(typ)
		if typ != ir.Bool {
			texts = append(texts, withConstants(typ)...)
		}
		// build stores each result as it is, and if widened, in 16 bits, which shows what a store of 8 would hide.
		build := func(texts []string, widened bool) sample {
			s := sample{name: "narrow " + typ.String(), lengths: edgeLengths, params: "n:u64", body: "x = a[i]; y = b[i]; z = d[i]\n"}
			s.arrays = fmt.Sprintf("a:%s b:%[1]s d:%[1]s", typ)
			for k, text := range texts {
				result := parse(t, fmt.Sprintf("func f(x:%s, y:%[1]s, z:%[1]s, n:u64) { %s; yield r }", typ, text)).Body.Yield[0].Type
				if widened && result.IsInteger() && result.Size() == 1 {
					result, text = ir.I16, text+"; r:i16 = convert r"
				}
				s.arrays += fmt.Sprintf(" out%d:%s", k, result)
				s.body += fmt.Sprintf("%s; out%d[i] = r\n", text, k)
			}
			return s
		}
		for size := typ.Size(); size <= 2; size++ {
			fitting := slices.DeleteFunc(slices.Clone(texts), func(text string) bool { return laneBytes(t, build([]string{text}, size == 2)) > size })
			if len(fitting) < 7 {
				t.Errorf("only %q have %d-byte lanes for %s", fitting, size, typ)
			}
			for some := range slices.Chunk(fitting, 20) {
				samples = append(samples, build(some, size == 2))
			}
		}
	}
	differ(t, samples)
}

// smoothing is a weighted sum of so many neighbouring bytes, in 16 bits.
func smoothing(taps int) sample {
	var body strings.Builder
	for k := range taps {
		fmt.Fprintf(&body, "j = add i, %d; x = a[j]; w:u16 = convert x; w = mul w, %d; s = add s, w\n", k, 1+k%7)
	}
	return sample{
		name: "smoothing", arrays: fmt.Sprintf("a:u8*1+%d b:u8", taps-1), params: "s:u16",
		body: body.String() + "s = shr s, 8; y:u8 = convert s; b[i] = y",
	}
}

// narrowSamples lists kernels by the size of their lanes.
var narrowSamples = [...][]sample{
	1: {
		{name: "in place", arrays: "a:u8", params: "d:u8", body: "x = a[i]; x = add x, d; a[i] = x"},
		{name: "threshold", arrays: "a:u8 b:i8 flags:bool", params: "limit:u8, on:bool",
			body: "x = a[i]; c = lt limit, x; f = flags[i]; c = and c, on; c = xor c, f; if c { b[i] = 99; flags[i] = false } else { a[i] = 7 }"},
		{name: "bytes folded", arrays: "a:u8 b:i8",
			sums: []sum{{"s", "u8", "add", "0:u8"}, {"least", "i8", "min", "127:i8"}, {"some", "bool", "or", "false"}},
			body: "x = a[i]; y = b[i]; s = add s, x; least = min least, y; c = eq x, 33; some = or some, c"},
	},
	2: {
		smoothing(10),
		{name: "words folded", arrays: "a:i8 b:u16", sums: []sum{{"s", "i8", "add", "0:i8"}, {"t", "i16", "add", "0:i16"}, {"peak", "u16", "max", "0:u16"}},
			body: "x = a[i]; y = b[i]; s = add s, x; w:i16 = convert x; t = add t, w; peak = max peak, y"},
		{name: "taps in a loop", arrays: "a:i8*1+4 weights:i16*0+5 out:i16", body: `n = min hi, 5
			s = loop 0, n, 0:i16 (k, s) { j = add i, k; x = a[j]; w:i16 = convert x; u = weights[k]; w = mul w, u; s = add s, w; yield true, s }
			c = lt s, 0; if c { out[i] = s } else {}`},
		{name: "halvings", arrays: "a:u16 out:u8", body: `x = a[i]
			x, n = while x, 0:u8 (x, n) { x = div x, 3; n = add n, 1; yield true, x, n } test (x, n) { more = lt 1, x; yield more }
			out[i] = n`},
	},
	4: {
		{name: "a load under a mask", arrays: "a:u8 b:u8", body: "x = a[i]; c = lt x, 9; if c { y = b[i]; a[i] = y } else {}"},
		{name: "the index", arrays: "a:u8", body: "x:u8 = convert i; a[i] = x"},
		{name: "a float", arrays: "a:u8", params: "f:f32", body: "x:u8 = convert f; y = a[i]; y = add x, y; a[i] = y"},
		{name: "a wide sum", arrays: "a:u8", sums: counter, body: "x = a[i]; w:i64 = convert x; n = add n, w"},
	},
}

func TestNarrowKernels(t *testing.T) {
	var samples []sample
	for size, some := range narrowSamples {
		for _, s := range some {
			if got := laneBytes(t, s); got != size {
				t.Errorf("%s has lanes of %d bytes, want %d", s.name, got, size)
			}
			for _, s.interleave = range []int{0, 1} {
				samples = append(samples, s)
			}
		}
	}
	differ(t, samples)
}
