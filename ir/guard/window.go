package guard

import (
	"slices"

	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/ir/poly"
)

// InWindow claims that a Load or Store lies in its slice in every iteration, even where a branch skips it.
func (c *Claim) InWindow(access *ir.Stmt) bool {
	base := access.Args[1]
	if base.Op() != ir.Window || c.g.Varies(base) || base.Arg(1).IsConst() { // the last may be a nil pointer
		return false
	}
	count, exact := c.Exact(base.Arg(1))
	offset := c.g.Polys.Of(access.Args[2])
	room := count.Times(poly.Const(base.Def.Size)).Minus(offset).Add(-int64(access.Args[0].Array.Elem.Size()))
	return exact && c.NonNegative(offset) && c.NonNegative(room)
}

// Steers reports whether control depends on a loop's index, or can leave a loop early, on the way along path. The
// source may then keep clear of iterations that would fault, and a test of them all would fail for good inputs.
func (g *Guard) Steers(path Path) bool {
	seen := map[*ir.Value]bool{}
	var fromIndex func(v *ir.Value) bool
	fromIndex = func(v *ir.Value) bool {
		if seen[v] || !g.Varies(v) || v.Op() == ir.Load {
			return false
		}
		if seen[v] = true; v.Def == nil {
			return g.LoopOf(v) != nil || !v.Type.IsFloat() // a carried integer may count
		}
		return slices.ContainsFunc(v.Def.Args, fromIndex)
	}
	// A search is the exception: the guard lets it look ahead, and its limit is seldom beyond the slice.
	exits := func(step Step) bool {
		return step.Stmt.Op.IsLoop() && step.Stmt != g.Loop && (step.Stmt.Op == ir.While || step.Stmt.Again() != ir.True)
	}
	_, conditions := g.Conditions(path)
	return slices.ContainsFunc(conditions, fromIndex) || slices.ContainsFunc(path, exits)
}
