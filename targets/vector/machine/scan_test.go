package machine_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/targets/vector"
	"github.com/futgen/futgen/targets/vector/vir"
)

// scanSamples returns an inclusive and exclusive scan for each operator and type.
func scanSamples() (samples []sample) {
	add := func(t, op, neutral string) {
		samples = append(samples, sample{
			name: op + " scan of " + t, prefix: true, arrays: fmt.Sprintf("a:%s before:%[1]s after:%[1]s", t),
			sums: []sum{{"s", t, op, neutral}}, tame: op == "add",
			body: fmt.Sprintf("x = a[i]; before[i] = s; s = %s x, s; after[i] = s", op),
		})
	}
	for _, t := range []ir.Type{ir.I8, ir.U16, ir.I32, ir.U32, ir.I64, ir.U64} {
		least, greatest := "0", fmt.Sprint(^uint64(0)>>(64-t.Bits()))
		ones := greatest
		if t.IsSigned() {
			least, greatest, ones = fmt.Sprint(int64(-1)<<(t.Bits()-1)), fmt.Sprint(^uint64(0)>>(65-t.Bits())), "-1"
		}
		for _, op := range [][2]string{{"add", "0"}, {"mul", "1"}, {"min", greatest}, {"max", least}, {"and", ones}, {"or", "0"}, {"xor", "0"}} {
			add(t.String(), op[0], op[1]+":"+t.String())
		}
	}
	for _, t := range []string{"f32", "f64"} {
		add(t, "add", "-0.0:"+t)
		add(t, "min", "inf:"+t)
		add(t, "max", "-inf:"+t)
	}
	add("bool", "and", "true")
	add("bool", "or", "false")
	add("bool", "xor", "false")
	return samples
}

func TestScans(t *testing.T) { differ(t, scanSamples()) }

// counter is a count whose init is any number. Samples subtract that from it to index an array.
var counter = []sum{{"n", "i64", "add", "0"}}

// filter keeps the elements of type t whose key passes a test, in every stride'th element of its output.
func filter(t, key string, stride int) sample {
	return sample{
		name: fmt.Sprintf("filter of %s by %s, %d apart", t, key, stride), prefix: true, sums: counter,
		arrays: fmt.Sprintf("a:%s keys:%s out:%[1]s*%[3]d", t, key, stride),
		body: fmt.Sprintf(`x = a[i]; k = keys[i]; c = lt 0, k; d = select c, 1, 0
			if c { j = sub n, n.init; j = mul j, %d; out[j] = x } else {}; n = add n, d`, stride),
	}
}

var filters = []sample{
	filter("f32", "i32", 1), filter("i32", "i64", 1), filter("f64", "i8", 1), filter("u64", "u64", 1), filter("u8", "u8", 1),
	filter("i16", "i64", 1), filter("bool", "i32", 1), filter("f32", "i32", 3), filter("i64", "i16", 2),
	{name: "partition", prefix: true, arrays: "a:i32 yes:i32 no:i64", sums: []sum{counter[0], {"m", "i64", "add", "0"}},
		body: `x = a[i]; c = lt x, 0; d = select c, 1, 0; e = select c, 0, 1
			if c { j = sub n, n.init; yes[j] = x } else { j = sub m, m.init; k = sub hi, j; k = sub k, 1; no[k] = i }
			n = add n, d; m = add e, m`},
	{name: "two conditions", prefix: true, arrays: "a:i32 b:f64 out:i32 ranks:i64", sums: counter,
		body: `x = a[i]; y = b[i]; c = lt x, 0; d = lt y, 0.0; e = not d; both = and e, c; one = select both, 1, 0
			if c { if d { ranks[i] = n } else { j = sub n, n.init; out[j] = x } } else {}; n = add n, one`},
	{name: "a checked position", prefix: true, arrays: "a:i32 out:i32", sums: counter,
		body: `x = a[i]; c = lt x, 0; d = select c, 1, 0; room = add n.init, 20
			if c { u:u64 = convert n; m:u64 = convert room; ok = lt u, m; j = check ok, n "index out of range"; j = sub j, n.init; out[j] = x } else {}
			n = add n, d`},
}

var otherTotals = []sample{
	{name: "a store in fewer lanes than are counted", prefix: true, arrays: "a:i32 out:i32", sums: counter,
		body: `x = a[i]; c = lt x, 0; d = select c, 1, 0; e = lt x, -100
			if c { if e { j = sub n, n.init; out[j] = x } else {} } else {}; n = add n, d`},
	{name: "a scan beside a reduction and a constant", prefix: true, arrays: "a:i32 ends:i32 low:bool", chunked: true,
		sums: []sum{{"s", "i32", "add", "0:i32"}, {"peak", "i32", "max", "-2147483648:i32"}, {"fixed", "i32", "add", "0:i32"}},
		body: "x = a[i]; x = and x, -8; s = add s, x; ends[i] = s; peak = max peak, x; c = lt s, fixed; low[i] = c"},
	{name: "a uniform delta", prefix: true, arrays: "out:i64", params: "step:i64", sums: counter, body: "out[i] = n; n = add n, step"},
	{name: "a scan around a loop that pauses", prefix: true, arrays: "a:u32 out:u32", sums: []sum{counter[0], {"s", "u32", "xor", "0:u32"}},
		body: `x = a[i]; c = lt x, 1000; d = select c, 1, 0; y = loop 0, hi, s (k, y) { y = mul y, 3; yield true, y }
			if c { j = sub n, n.init; out[j] = y } else {}; n = add n, d; s = xor s, x`},
	{name: "counts", arrays: "a:f32 b:i64", sums: []sum{counter[0], {"m", "i64", "add", "0"}, {"k", "i64", "add", "0"}},
		body: `x = a[i]; y = b[i]; more = add m, 1; c = lt x, 1.0; d = select c, 1:u8, 0:u8; e:i64 = convert d; n = add n, e
			c = le y, 3; m = select c, m, more; c = lt 5, hi; e = select c, 1, 0; k = add k, e`},
}

func TestFilters(t *testing.T) {
	var samples []sample
	for _, s := range slices.Concat(filters, otherTotals) {
		for _, s.interleave = range []int{0, 1, 3} {
			samples = append(samples, s)
		}
	}
	differ(t, samples)
}

// A loose store must leave nothing past the end of the output, however few elements are kept and wherever they lie.
func TestFiltersCoverLooseStores(t *testing.T) {
	keeping := func(name, typ, test string) sample {
		return sample{name: name, prefix: true, sums: counter, arrays: fmt.Sprintf("a:%s keys:u8 out:%[1]s", typ),
			body: "x = a[i]; k = keys[i]; left = sub hi, i; " + test + `; d = select c, 1, 0
				if c { j = sub n, n.init; out[j] = x } else {}; n = add n, d`}
	}
	looksAhead := func(f *vir.Func, in *vir.Instr) bool { return in.Op == vir.Shr && f.Class(in.Dst) == vir.Scalar }
	differWhere(t, []sample{
		keeping("half", "i32", "c = lt k, 128"), keeping("half of the wide", "f64", "c = lt k, 128"),
		keeping("few", "i32", "k = and k, 15; c = eq k, 5"), keeping("all but the end", "i32", "c = lt 57, left"),
		keeping("seven at the end", "i32", "early = lt 200, left; late = lt left, 8; c = or early, late"),
	}, []sample{
		keeping("bytes", "u8", "c = lt k, 128"), filters[len(filters)-1],
	}, looksAhead)
}

func TestFiltersPack(t *testing.T) {
	for _, s := range filters {
		source, _ := s.expand("k")
		var packs, scatters bool
		for _, in := range plan(t, parse(t, source)).Vectorise(vector.Target{VectorBytes: 32}, 1).Code {
			packs, scatters = packs || in.Op == vir.StorePacked, scatters || in.Op == vir.Scatter
		}
		if !packs || scatters {
			t.Errorf("%s packs: %t, and scatters: %t", s.name, packs, scatters)
		}
	}
}

func TestUnscannable(t *testing.T) {
	for _, body := range []string{"x = a[i]; a[i] = n; n = sub x, n", "x = mul n, 3; n = add n, x", "a[i] = n; x = a[i]; n = add n, x", "n = add n, n"} {
		source, _ := sample{prefix: true, arrays: "a:i64", sums: counter, body: body}.expand("k")
		if _, err := vector.NewPlan(parse(t, source)); err == nil || !strings.Contains(err.Error(), "running total") {
			t.Errorf("%s: got %v, want it declined", body, err)
		}
	}
}
