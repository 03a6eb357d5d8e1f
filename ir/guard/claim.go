package guard

import (
	"math"
	"math/bits"
	"slices"

	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/ir/poly"
)

// maxClaimSteps is the work budget of a claim.
const maxClaimSteps = 2000

// A Claim is a set of facts that hold in every iteration, provided that its conditions hold before the nest. A
// method that reports false has left the claim true, though perhaps with needless conditions.
type Claim struct {
	g          *Guard
	conditions []*ir.Value
	exact      []*ir.Value // values known to equal their polynomials
	steps      int

	// loose is set when a bound came from the range of some data and not from a loop. Such a bound is seldom
	// reached, so a test that rests on it would fail for good inputs.
	loose bool
}

// Claim starts an empty claim.
func (g *Guard) Claim() *Claim { return &Claim{g: g} }

// Proved reports whether the claim needs no test.
func (c *Claim) Proved() bool { return len(c.conditions) == 0 }

// Require adds an invariant condition.
func (c *Claim) Require(condition *ir.Value) {
	if !slices.Contains(c.conditions, condition) {
		c.conditions = append(c.conditions, condition)
	}
}

// Include adds the conditions of another claim.
func (c *Claim) Include(other *Claim) {
	for _, condition := range other.conditions {
		c.Require(condition)
	}
}

// Assume adds the conditions to the guard, for whenever when holds.
func (c *Claim) Assume(when *ir.Value, need ir.Need) {
	for _, condition := range c.conditions {
		c.g.Assume(when, condition, need)
	}
}

// Condition returns the conjunction of the conditions.
func (c *Claim) Condition() *ir.Value {
	all := ir.True
	for _, condition := range c.conditions {
		all = c.g.Before.Op(ir.And, all, condition)
	}
	return all
}

// NonNegative claims that p is never below zero.
func (c *Claim) NonNegative(p poly.Poly) bool {
	outer := c.loose
	defer func() { c.loose = outer }()
	c.loose = false
	least, ok := c.Min(p, c.g.Loop)
	if !ok {
		return false
	}
	known := c.g.polyRange(least)
	if known.Lo >= 0 {
		return true
	}
	if known.Hi < 0 || c.loose {
		return false
	}
	holds, ok := c.Compare(least, false)
	if ok {
		c.Require(holds)
	}
	return ok
}

// Holds claims a comparison of 64-bit integers.
func (c *Claim) Holds(comparison *ir.Value) bool {
	g := c.g
	if comparison.Op() != ir.Lt && comparison.Op() != ir.Le || comparison.Arg(0).Type != ir.U64 && comparison.Arg(0).Type != ir.I64 {
		return false
	}
	x := g.Polys.Of(comparison.Arg(0))
	if x.IsAtom() && comparison.Op() == ir.Lt {
		// The loop's own limit needs no reasoning about overflow.
		loop := g.LoopOf(x.Terms[0].Monomial[0].Value)
		if loop != nil && g.Range(loop.Lo()).Lo >= 0 {
			if gap, fixed := g.Polys.Of(comparison.Arg(1)).Minus(g.Polys.Of(loop.Hi())).Constant(); fixed && gap == 0 {
				return true
			}
		}
	}
	y, exact := c.Exact(comparison.Arg(1))
	room := y.Minus(x)
	if comparison.Op() == ir.Lt {
		room = room.Add(-1)
	}
	return exact && c.NonNegative(x) && c.NonNegative(room)
}

// Compare builds the test that the invariant p is at least zero, or that it is zero.
func (c *Claim) Compare(p poly.Poly, equality bool) (*ir.Value, bool) {
	if !c.small(p) {
		return nil, false
	}
	var left, right poly.Poly
	for _, t := range p.Terms {
		if t.Coef < 0 {
			left = left.Minus(poly.Sum(t))
		} else {
			right = right.Plus(poly.Sum(t))
		}
	}
	op, b := ir.Le, c.g.Before
	if equality {
		op = ir.Eq
	}
	return b.Op(op, left.Emit(b), right.Emit(b)), true
}

// Value builds the invariant p, and claims that it does not overflow.
func (c *Claim) Value(p poly.Poly) (*ir.Value, bool) {
	if !c.small(p) {
		return nil, false
	}
	return p.Emit(c.g.Before), true
}

// small claims that each term of the invariant p is below 2⁵⁶, so that no sum of them overflows.
func (c *Claim) small(p poly.Poly) bool {
	b := c.g.Before
	for _, t := range p.Terms {
		if known := c.g.termRange(t); max(-known.Lo, known.Hi) <= 0x1p56 {
			continue
		}
		product := ir.Float(ir.F64, 1)
		for _, a := range t.Monomial {
			if a.Value.IsConst() {
				return false
			}
			product = b.Op(ir.Mul, product, b.Convert(ir.F64, b.Convert(ir.I64, a.Value)))
		}
		// One limit serves all usual coefficients, so that their tests merge.
		limit := math.Exp2(float64(56 - max(12, bits.Len64(uint64(max(t.Coef, -t.Coef))))))
		c.Require(b.Op(ir.Lt, b.Op(ir.Abs, product), ir.Float(ir.F64, limit)))
	}
	return !p.TooBig
}

// Fits claims that p stays far from the limits of an int64.
func (c *Claim) Fits(p poly.Poly) bool {
	defer func(outer bool) { c.loose = outer }(c.loose)
	least, ok := c.Min(p, c.g.Loop)
	if !ok || !c.small(least) {
		return false
	}
	greatest, ok := c.Max(p, c.g.Loop)
	return ok && c.small(greatest)
}

// Exact returns the polynomial of v, and claims that it equals v as an int64.
func (c *Claim) Exact(v *ir.Value) (poly.Poly, bool) {
	p := c.g.Polys.Of(v)
	if p.IsAtom() && !v.IsConst() || slices.Contains(c.exact, v) {
		return p, true
	}
	if !c.Fits(p) {
		return p, false
	}
	c.exact = append(c.exact, v)
	return p, true
}

// Extent returns the least and greatest values of p over the nest, unless they would be loose.
func (c *Claim) Extent(p poly.Poly) (least, greatest poly.Poly, ok bool) {
	c.loose = false
	least, hasLeast := c.Min(p, c.g.Loop)
	greatest, hasGreatest := c.Max(p, c.g.Loop)
	return least, greatest, hasLeast && hasGreatest && !c.loose && c.small(least) && c.small(greatest)
}

// Min is like Max, for a lower bound.
func (c *Claim) Min(p poly.Poly, loop *ir.Stmt) (poly.Poly, bool) {
	greatest, ok := c.Max(p.Neg(), loop)
	return greatest.Neg(), ok
}

// Max returns an upper bound of p over the iterations of loop, in terms of values from outside it.
func (c *Claim) Max(p poly.Poly, loop *ir.Stmt) (poly.Poly, bool) {
	inside := c.g.Inside(loop)
	for p.Any(inside) {
		if c.steps++; c.steps > maxClaimSteps {
			return p, false
		}
		atom := c.latest(p)
		factor, rest := p.Divide(poly.Monomial{atom})
		rising := factor.Terms[0].Coef > 0 // a guess, which the claim then requires
		magnitude := factor
		if !rising {
			magnitude = factor.Neg()
		}
		if factor.Any(func(v *ir.Value) bool { return v == atom.Value }) || !c.NonNegative(magnitude) {
			return p, false
		}
		bound, ok := c.bound(atom.Value, rising)
		if !ok {
			return p, false
		}
		p = factor.Times(bound).Plus(rest)
	}
	return p, !p.TooBig
}

// latest returns the atom of p that is defined last, and so appears in no other's bounds.
func (c *Claim) latest(p poly.Poly) (latest poly.Atom) {
	for _, t := range p.Terms {
		for _, a := range t.Monomial {
			if c.g.Varies(a.Value) && (latest.Value == nil || c.g.order[a.Value] > c.g.order[latest.Value]) {
				latest = a
			}
		}
	}
	return latest
}

// bound returns an upper or lower bound of an atom that varies, in terms of earlier values.
func (c *Claim) bound(v *ir.Value, upper bool) (poly.Poly, bool) {
	if loop := c.g.loops[v]; loop != nil {
		if !upper {
			return c.Exact(loop.Lo())
		}
		hi, ok := c.Exact(loop.Hi())
		return hi.Add(-1), ok
	}
	if v.Type == ir.I64 && (v.Op() == ir.Min || v.Op() == ir.Max) {
		if bound, ok := c.clampBound(v, upper); ok {
			return bound, true
		}
	}
	if v.Type == ir.I64 && (v.Op() == ir.Div || v.Op() == ir.Shr) && v.Arg(1).IsConst() && v.Arg(1).Int() > 0 {
		if bound, ok := c.invariantBound(v.Arg(0), upper); ok {
			return c.g.Polys.Of(c.g.Before.Op(v.Op(), bound, v.Arg(1))), true
		}
	}
	c.loose = true
	known := c.g.Range(v)
	end := known.Lo
	if upper {
		end = known.Hi
	}
	if math.Abs(end) > 0x1p52 {
		return poly.Poly{}, false
	}
	return poly.Const(int64(end)), true
}

// clampBound bounds a Min or a Max. Either operand bounds a Min from above, but it takes both from below.
func (c *Claim) clampBound(v *ir.Value, upper bool) (poly.Poly, bool) {
	var bounds []*ir.Value
	for _, operand := range v.Def.Args {
		if bound, ok := c.invariantBound(operand, upper); ok {
			bounds = append(bounds, bound)
		}
	}
	switch {
	case len(bounds) == 2:
		return c.g.Polys.Of(c.g.Before.Op(v.Op(), bounds...)), true
	case len(bounds) == 1 && upper == (v.Op() == ir.Min):
		return c.Exact(bounds[0])
	}
	return poly.Poly{}, false
}

// invariantBound returns a bound of v over the whole nest that is not loose.
func (c *Claim) invariantBound(v *ir.Value, upper bool) (*ir.Value, bool) {
	if !c.g.Varies(v) {
		return v, true
	}
	trial := &Claim{g: c.g, steps: c.steps}
	defer func() { c.steps = trial.steps }()
	p, ok := trial.Exact(v)
	if ok && upper {
		p, ok = trial.Max(p, c.g.Loop)
	} else if ok {
		p, ok = trial.Min(p, c.g.Loop)
	}
	if !ok || trial.loose {
		return nil, false
	}
	bound, ok := trial.Value(p)
	if ok {
		c.Include(trial)
	}
	return bound, ok
}
