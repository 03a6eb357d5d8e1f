package depend

import (
	"slices"

	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/ir/affine"
	"github.com/futgen/futgen/ir/guard"
	"github.com/futgen/futgen/ir/poly"
)

// A strided product is the loop's index times a factor that is not negative.
type strided struct{ product, factor poly.Monomial }

// asTiles returns a copy of p that also knows what keeps the tiles of a hand-tiled loop apart: that an index below
// min(start+size, n) is below both, and that a later tile starts at least size further on. Its claim is for that alone.
func (p pair) asTiles(a, b guard.Path) *pair {
	p.claim, p.system, p.variables = p.g.Claim(), slices.Clip(p.system), slices.Clip(p.variables)
	p.unclamp(first, a)
	p.unclamp(second, b)
	index := p.g.Polys.Index(p.loop)
	for _, v := range p.variables {
		factor, ok := v.Without(index)
		if !ok || v.side != first || len(factor) == 0 || factor.Any(p.inside) {
			continue
		}
		if p.attempt(func(c *guard.Claim) bool { return c.NonNegative(poly.Sum(poly.Term{Coef: 1, Monomial: factor})) }) {
			p.strided = append(p.strided, strided{v.Monomial, factor})
		}
	}
	return &p
}

// unclamp bounds each index on a path by both operands of a Max that it starts from, or of a Min that it stops at.
func (p *pair) unclamp(s side, path guard.Path) {
	for _, step := range path {
		if loop := step.Stmt; loop.Op.IsCounted() {
			index := p.exprOf(p.g.Polys.Of(loop.Index()), s)
			for _, lo := range p.operands(loop.Lo(), ir.Max) {
				p.add(affine.LessEq(p.exprOf(lo, s), index))
			}
			for _, hi := range p.operands(loop.Hi(), ir.Min) {
				p.add(affine.Less(index, p.exprOf(hi, s)))
			}
		}
	}
}

// operands returns the two polynomials of which v is the Min or the Max, if it is one and none of them overflows.
func (p *pair) operands(v *ir.Value, op ir.Op) []poly.Poly {
	x, y, clamp := p.g.Unclamp(p.g.Polys.Of(v), op)
	exact := func(c *guard.Claim) bool {
		return !slices.ContainsFunc([]*ir.Value{v, clamp.Args[0], clamp.Args[1]}, func(v *ir.Value) bool { _, ok := c.Exact(v); return !ok })
	}
	if clamp == nil || x.TooBig || y.TooBig || !p.attempt(exact) {
		return nil
	}
	return []poly.Poly{x, y}
}
