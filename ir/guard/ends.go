package guard

import (
	"slices"

	"github.com/futgen/futgen/ir"
)

// longest is a trip count that is a real limit, and not a formality such as MaxInt.
const longest = 1 << 32

// Ends claims that a loop within the nest takes no longer in an iteration that the source never reaches than it might
// in any other. Such an iteration may hold any data, so a bound that it loads is not to be trusted.
func (c *Claim) Ends(loop *ir.Stmt) bool {
	g := c.g
	switch {
	case loop.Op == ir.While:
		return shedsBits(loop) || c.climbs(loop)
	case loop.Again() == ir.True && g.Invariant(loop.Lo(), loop.Hi()), g.walksMemory(loop):
		return true
	case g.Range(loop.Lo()).IsExact() && (g.Range(loop.Hi()).IsExact() || g.isChecked(loop.Hi())):
		return true
	}
	lo, loExact := c.Exact(loop.Lo())
	hi, hiExact := c.Exact(loop.Hi())
	return loExact && hiExact && c.NonNegative(lo.Minus(hi).Add(longest))
}

// climbs claims that a While carries a number from zero or more up to an invariant limit, by doubling it or by adding
// a positive step.
func (c *Claim) climbs(loop *ir.Stmt) bool {
	test := loop.Test().Yield[0]
	if test.Op() != ir.Lt && test.Op() != ir.Le || test.Arg(0).Type != ir.I64 || !c.g.Invariant(test.Arg(1)) {
		return false
	}
	k := slices.Index(loop.Test().Params, test.Arg(0))
	if k < 0 || !loop.Inits()[k].IsConst() || loop.Inits()[k].Int() < 0 {
		return false
	}
	w, next := loop.Carried()[k], loop.Nexts()[k]
	grows := doubled(next) == w && loop.Inits()[k].Int() > 0 ||
		next.Op() == ir.Add && slices.Contains(next.Def.Args, w) && slices.ContainsFunc(next.Def.Args, func(v *ir.Value) bool { return v != w && c.isStep(v) })
	limit, exact := c.Exact(test.Arg(1))
	return grows && exact && c.NonNegative(limit.Neg().Add(longest))
}

// isStep claims that v is positive and far from overflowing: a constant, or up to twice what a While doubles.
func (c *Claim) isStep(v *ir.Value) bool {
	if v.IsConst() {
		return 0 < v.Int() && v.Int() < longest
	}
	if half := doubled(v); half != nil {
		v = half
	}
	for loop := range c.g.Loop.All() {
		if loop.Op != ir.While {
			continue
		}
		if k := slices.Index(loop.Carried(), v); k >= 0 {
			test := loop.Test().Yield[0]
			return doubled(loop.Nexts()[k]) == v && test.Op().IsComparison() && test.Arg(0) == loop.Test().Params[k] && c.climbs(loop)
		}
	}
	return false
}

// doubled returns the x of which v is 2*x, or nil.
func doubled(v *ir.Value) *ir.Value {
	switch op := v.Op(); {
	case op == ir.Mul && v.Arg(1) == ir.Int64(2), op == ir.Shl && v.Arg(1) == ir.Int(ir.U64, 1), op == ir.Add && v.Arg(0) == v.Arg(1):
		return v.Arg(0)
	}
	return nil
}

// shedsBits reports whether a While runs until an integer is zero, and takes a bit from it in every iteration.
func shedsBits(loop *ir.Stmt) bool {
	test := loop.Test().Yield[0]
	if test.Op() != ir.Ne && test.Op() != ir.Lt || !test.Arg(0).Type.IsInteger() {
		return false
	}
	zero, x := test.Arg(0), test.Arg(1)
	if test.Op() == ir.Ne && x.IsConst() {
		zero, x = x, zero
	}
	k := slices.Index(loop.Test().Params, x)
	if k < 0 || zero != ir.Zero(x.Type) {
		return false
	}
	w, next := loop.Carried()[k], loop.Nexts()[k]
	isOneLess := func(v *ir.Value) bool {
		return v.Op() == ir.Add && v.Arg(0) == w && v.Arg(1) == ir.Int(w.Type, -1) || v.Op() == ir.Sub && v.Arg(0) == w && v.Arg(1) == ir.Int(w.Type, 1)
	}
	switch next.Op() {
	case ir.And:
		return slices.Contains(next.Def.Args, w) && slices.ContainsFunc(next.Def.Args, isOneLess)
	case ir.Shr:
		return next.Arg(0) == w && next.Arg(1).IsConst() && next.Arg(1).Bits() > 0 && (!w.Type.IsSigned() || test.Op() == ir.Lt)
	}
	return false
}

// walksMemory reports whether each iteration of a loop accesses another element, so that it ends or fails.
func (g *Guard) walksMemory(loop *ir.Stmt) bool {
	return slices.ContainsFunc(loop.Body().Stmts, func(s *ir.Stmt) bool {
		if !s.IsAccess() {
			return false
		}
		step, rest := g.Polys.Of(s.Args[2]).Divide(g.Polys.Index(loop))
		size, fixed := step.Constant()
		return fixed && size != 0 && !rest.Any(g.Inside(loop))
	})
}

// isChecked reports whether the nest checks that v is the size of some slice.
func (g *Guard) isChecked(v *ir.Value) bool {
	for s := range g.Loop.All() {
		if s.Op == ir.Check && s.Text == ir.SizeFault && s.Args[1] == v {
			return true
		}
	}
	return false
}
