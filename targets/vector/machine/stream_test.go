package machine_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/futgen/futgen/targets/vector/amd64"
	"github.com/futgen/futgen/targets/vector/vir"
)

// longLengths are long enough to be aligned in any instruction set. The driver puts the arrays of each other trial at
// the end of a page, so their starts have many alignments.
var longLengths = []int{513, 40, 771, 514, 517, 779, 520, 129, 783, 257, 526, 800}

// from returns a sample in which j counts the iterations from the given origin.
func from(origin int, s sample) sample {
	s.origin, s.body = origin, fmt.Sprintf("j = sub i, %d; %s", origin, s.body)
	return s
}

// has reports whether the AVX2 form of a sample, before selection, has such an instruction.
func has(t *testing.T, s sample, wanted func(*vir.Func, *vir.Instr) bool) bool {
	source, _ := s.expand("k")
	f := plan(t, parse(t, source)).Vectorise(amd64.Arch.Base.Target, 4).Func
	return slices.ContainsFunc(f.Code, func(in *vir.Instr) bool { return wanted(f, in) })
}

// differWhere runs some samples, after checking that only the first ones have each of the given instructions.
func differWhere(t *testing.T, with, without []sample, wanted ...func(*vir.Func, *vir.Instr) bool) {
	var samples []sample
	for i, s := range slices.Concat(with, without) {
		for k, w := range wanted {
			if found := has(t, s, w); found != (i < len(with)) {
				t.Errorf("%s has instruction %d: %t", s.name, k, found)
			}
		}
		s.lengths = longLengths
		samples = append(samples, s)
	}
	differ(t, samples)
}

func is(op vir.Op) func(*vir.Func, *vir.Instr) bool {
	return func(_ *vir.Func, in *vir.Instr) bool { return in.Op == op }
}

func TestStreaming(t *testing.T) {
	// across starts the ranges shortly before a kernel that writes so many bytes in each iteration begins to stream.
	across := func(bytes int, s sample) sample { return from(4<<20/bytes-100, s) }
	differWhere(t, []sample{
		across(4, sample{name: "one output", arrays: "a:i32 b:f32", body: "x = a[j]; y:f32 = convert x; b[j] = y [stream]"}),
		across(12, sample{name: "outputs that align differently", arrays: "a:u8 b:i32*1+1 c:i64",
			body: "x = a[j]; y:i32 = convert x; b[j] = y [stream]; c[j] = i [stream]"}),
		across(8, sample{name: "an output that is not aligned first", arrays: "a:i64 b:i64", sums: counter,
			body: "x = a[j]; n = add n, x; b[j] = x [stream]"}),
		across(8, sample{name: "twins, of which one streams", arrays: "a:i64 b:i64", body: "a[j] = i [stream]; stored = store b, a.p, at, 7"}),
	}, []sample{
		across(1, sample{name: "bytes", arrays: "a:u8", body: "a[j] = 7 [stream]"}),
		across(8, sample{name: "every other element", arrays: "a:i64*2", body: "k = mul j, 2; a[k] = i [stream]"}),
		across(8, sample{name: "a check", arrays: "a:i64", body: `c = le lo, i; k = check c, j "never"; a[j] = k [stream]`}),
		across(8, sample{name: "pauses", arrays: "a:i64", body: "a[j] = hi [stream]"}),
	}, is(vir.StoreStreamed), is(vir.Fence))
}

func TestAligning(t *testing.T) {
	choosesStep := func(f *vir.Func, in *vir.Instr) bool { return in.Op == vir.Select && f.Class(in.Dst) == vir.Scalar }
	differWhere(t, []sample{
		{name: "words", arrays: "a:i32 b:f32", body: "x = a[i]; y:f32 = convert x; b[i] = y"},
		{name: "narrow lanes", arrays: "a:i8 b:u8", body: "x = a[i]; y:u8 = convert x; y = add y, 3; b[i] = y"},
		{name: "a displacement", arrays: "a:i32 b:i64*1+3", body: "x = a[i]; y:i64 = convert x; j = add i, 3; b[j] = y"},
		{name: "beside a masked store", arrays: "a:i32 b:i64 c:u32", body: "x = a[i]; b[i] = i; d = lt x, 0; if d { c[i] = 7 } else {}"},
		{name: "a kernel that pauses", arrays: "a:i64", body: "x = sub hi, i; a[i] = x", interleave: 3},
	}, []sample{
		{name: "in place", arrays: "a:i32", body: "x = a[i]; x = add x, 1; a[i] = x"},
		{name: "twins", arrays: "a:i32 b:i32", body: "x = a[i]; x = add x, 1; stored = store b, a.p, at, x"},
		{name: "another array in place", arrays: "a:i64 b:i32", body: "a[i] = i; x = b[i]; x = add x, 1; b[i] = x"},
		{name: "a sum", arrays: "a:i64", sums: counter, body: "a[i] = i; n = add n, i"},
	}, choosesStep)
}

// TestDisplacements has accesses whose offsets are too large or too odd for an instruction to hold.
func TestDisplacements(t *testing.T) {
	var samples []sample
	for _, origin := range []int{67, -67, 4099, -4099, 70_001, -70_001, 1 << 40} {
		for _, typ := range []string{"u8", "f32", "i64"} {
			samples = append(samples, from(origin, sample{
				name: fmt.Sprint(typ, " from ", origin), arrays: fmt.Sprintf("a:%s b:%[1]s c:%[1]s", typ), lengths: []int{70, 67, 99},
				body: fmt.Sprintf("x = a[j]; b[j] = x; k = sub lo, %d; y = a[k]; d = lt x, y; if d { c[j] = y } else {}", origin),
			}))
		}
	}
	differ(t, samples)
}
