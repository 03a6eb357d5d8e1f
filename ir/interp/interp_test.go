package interp_test

import (
	"errors"
	"fmt"
	"slices"
	"testing"

	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/ir/interp"
	"github.com/futgen/futgen/ir/interp/interptest"
)

// run runs the body of a region on the elements 1, 2, 3, 4, and returns what it yields and then the elements.
func run(t *testing.T, m *interp.Machine, stage, body string) ([]uint64, error) {
	t.Helper()
	p := interptest.Parse(t, fmt.Sprintf("stage %s; array a i64; region f(p:ptr, a:@a) { %s }", stage, body))
	base := m.Alloc(ir.I64, 1, 2, 3, 4)
	results, err := m.Run(p.Region(), base, 0)
	return append(results, m.Read(ir.I64, base)...), err
}

func TestResults(t *testing.T) {
	for body, want := range map[string][]uint64{
		`a = store a, p, 8, 9; v = load a, p, 8; yield v`:                                                             {9, 1, 9, 3, 4},
		`r = loop 2, 9, 0 (i, _) { more = lt i, 5; yield more, i }; yield r`:                                          {5, 1, 2, 3, 4},
		`r = while 1 (n) { n = mul n, 3; yield true, n } test (n) { c = lt n, 10; yield c }; yield r`:                 {27, 1, 2, 3, 4},
		`z = lib 1:u16 "bits.LeadingZeros16"; y = lib 0:u8 "bits.TrailingZeros8"; yield z, y`:                         {15, 8, 1, 2, 3, 4},
		`x = lib 2.0:f32, 5.0:f32 "math.Pow"; n:i64 = convert x; yield n`:                                             {32, 1, 2, 3, 4},
		`x = span p, 0, 8; y = span p, 8, 16; z = span p, 7, 9; c = disjoint x, y; d = disjoint x, z; yield c, d`:     {1, 0, 1, 2, 3, 4},
		`q = alloc 2 [size=8]; u = alloc 1 [uninit size=8]; x = load a, q, 8; y = load a, u, 0; yield x, y`:           {0, 0xa5a5a5a5a5a5a5a5, 1, 2, 3, 4},
		`q = offset p, 4, 16, 2 [size=8]; e = offset p, 4, 32, 0 [size=8]; x = load a, q, 0; c = eq e, p; yield x, c`: {3, 1, 1, 2, 3, 4},
		`r = try g 1 { yield 7 }; s = try g 0 { yield 7 }; yield r, s }
		foreign region g(n:i64) { c = lt 0, n; assume c; yield n`: {1, 7, 1, 2, 3, 4},
		// The elements serve as two pointers, 1 and 3, with the lengths 2 and 4.
		`x = rows p, 0, 32, 16, 8, 0 [size=1]; y = rows p, 0, 32, 16, 0, 3 [size=1]
		c = distinct x; d = distinct y; yield c, d`: {1, 0, 1, 2, 3, 4},
	} {
		if got, err := run(t, &interp.Machine{}, "soacs", body); err != nil || !slices.Equal(got, want) {
			t.Errorf("%s: got %v, %v; want %v", body, got, err, want)
		}
	}
}

func TestStops(t *testing.T) {
	for body, want := range map[string]interp.StopKind{
		`assume false`:       interp.GuardFailed,
		`x = check false, 1`: interp.Panicked,
		`x = load a, p, 25`:  interp.Faulted,
		`x = load a, p, -1`:  interp.Faulted,
		`x = div 1, 0`:       interp.Faulted,
		`w = window p, 2 [size=8]; x = load a, w, 16`:                                             interp.Faulted,
		`q = alloc 1 [size=8]; r = alloc 1, q [size=8]; x = load a, q, 0`:                         interp.Faulted,
		`q = if true { r = alloc 1 [pooled size=8]; yield r } else { yield p }; x = load a, q, 0`: interp.Faulted,
		`while { yield true } test { yield true }`:                                                interp.TooLong,
	} {
		_, err := run(t, &interp.Machine{MaxIterations: 100}, "soacs", body)
		if stop, ok := errors.AsType[*interp.Stop](err); !ok || stop.Kind != want {
			t.Errorf("%s: got %v, want a stop of kind %d", body, err, want)
		}
	}
}

func TestGroupsExposeFalseClaims(t *testing.T) {
	const sum = ` 0, 4, 10 (i, s) { s = add s, i; yield true, s } neutral { yield %d } combine (s, u) { s = %s s, u; yield s }; yield s`
	for _, test := range []struct {
		stage, body string
		sound       bool
	}{
		{"soacs", fmt.Sprintf("s = screma"+sum, 0, "add"), true},
		{"mc", fmt.Sprintf("s = segop"+sum, 0, "add"), true},
		{"soacs", fmt.Sprintf("s = screma"+sum, 1, "add"), false},
		{"soacs", fmt.Sprintf("s = screma"+sum, 0, "max"), false},
		{"soacs", `a = screma 0, 4, a (i, a) { a = store a, p, 0, i; yield true, a } neutral {} combine {}`, false},
	} {
		inOrder, err := run(t, &interp.Machine{}, test.stage, test.body)
		dealt, dealtErr := run(t, &interp.Machine{Groups: 2}, test.stage, test.body)
		if err != nil || dealtErr != nil || slices.Equal(inOrder, dealt) != test.sound {
			t.Errorf("%s: got %v, %v in order, and %v, %v dealt", test.body, inOrder, err, dealt, dealtErr)
		}
	}
}
