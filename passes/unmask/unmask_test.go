package unmask_test

import (
	"errors"
	"slices"
	"testing"

	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/ir/check"
	"github.com/futgen/futgen/ir/irtext"
	"github.com/futgen/futgen/passes/unmask"
)

func TestWhatStaysInTheBranch(t *testing.T) {
	for _, test := range []struct {
		name, then, otherwise string
		stay                  int
	}{
		{"one element", "y1 = store y0, q, i, 1", "y2 = store y0, q, i, 0", 0},
		{"two elements", "y1 = store y0, q, i, 1", "y2 = store y0, q, right, 0", 2},
		{"a load between two", "v = load x, p, i; y1 = store y0, q, i, v", "y2 = store y0, q, i, 0", 0},
		{"a load beyond them", "k = add i, 2; v = load x, p, k; y1 = store y0, q, i, v", "y2 = store y0, q, i, 0", 1},
		{"a load after a store", "y1 = store y0, q, i, 1; v = load x, p, i", "y2 = store y0, q, i, 0", 3},
		{"a load in both arms", "v = load x, p, n; y1 = store y0, q, i, v", "w = load x, p, n; y2 = store y0, q, i, w", 0},
	} {
		p, err := irtext.Parse(`memory x "uint8"
		array x u8
		memory y "uint8"
		array y u8
		region f(n:i64, p:ptr, q:ptr, x:@x, y:@y) {
			r = screma 1, n, y (i, y0) {
				left = add i, -1; right = add i, 1
				a = load x, p, left; b = load x, p, right; c = lt a, b
				y3 = if c { ` + test.then + `; yield y1 } else { ` + test.otherwise + `; yield y2 }
				yield true, y3
			} neutral {} combine {}
			yield r
		}`)
		if err != nil {
			t.Fatal(err)
		}
		if err := errors.Join(unmask.Common(p), unmask.Run(p), check.Program(p)); err != nil {
			t.Fatalf("%s: %v", test.name, err)
		}
		all := slices.Collect(p.Region().Body.All())
		branch := all[slices.IndexFunc(all, func(s *ir.Stmt) bool { return s.Op == ir.If })]
		accesses := slices.DeleteFunc(slices.Collect(branch.All()), func(s *ir.Stmt) bool { return !s.IsAccess() })
		if len(accesses) != test.stay {
			t.Errorf("%s: %d accesses stay, not %d, in\n%s", test.name, len(accesses), test.stay, irtext.Print(p))
		}
	}
}
