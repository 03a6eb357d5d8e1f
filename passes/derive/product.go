package derive

import (
	"slices"

	"github.com/futgen/futgen/ir"
)

// The reversal of a matrix product is two products, which package contract can block only if each is a nest of its own.
//
//	for i, j, k { c[i][j] += a[i][k]*b[k][j] }
//
// So each factor gets a sweep. Where a function of the sum is stored, the sum is saved, lest each sweep repeat it.

// factorsOf returns the loads that are the active factors of a product whose outermost loop is top, and its innermost loop.
func (a *analysis) factorsOf(top *ir.Stmt) (factors []*ir.Stmt, innermost *ir.Stmt) {
	var nest []*ir.Stmt
	for s := range top.All() {
		if s.Op.IsLoop() && s.Body().HasLoop() {
			nest = append(nest, s)
		}
	}
	if len(nest) != 2 || top.Body().Contains(ir.Alloc) {
		return nil, nil
	}
	inner := slices.DeleteFunc(slices.Collect(nest[1].Body().All()), func(s *ir.Stmt) bool { return !s.Op.IsLoop() })
	if nest = append(nest, inner...); len(nest) != 3 || slices.ContainsFunc(nest, func(s *ir.Stmt) bool { return !isRegular(s) }) {
		return nil, nil
	}
	// Each of the three matrices is the same throughout one of the loops.
	skipped, stored := map[*ir.Stmt]bool{}, false
	for _, s := range accessesIn(nest[1].Body()) {
		fixed := slices.DeleteFunc(slices.Clone(nest), func(loop *ir.Stmt) bool { return a.movesWith(s, loop) })
		if len(fixed) != 1 || !elementOf(s).Type.IsFloat() {
			continue
		}
		skipped[fixed[0]], stored = true, stored || s.Op == ir.Store
		if s.Op == ir.Load && a.active[s.Result()] && !slices.Contains(top.Writes(), arrayOf(s)) {
			factors = append(factors, s)
		}
	}
	if len(skipped) < len(nest) || !stored {
		return nil, nil
	}
	return factors, nest[2]
}
