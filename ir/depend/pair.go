package depend

import (
	"slices"

	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/ir/affine"
	"github.com/futgen/futgen/ir/guard"
	"github.com/futgen/futgen/ir/poly"
)

// A side is one of the two iterations being compared. Values from outside the loop are shared by both.
type side uint8

const (
	shared side = iota
	first
	second
)

// A pair is a system of constraints that holds whenever two accesses touch the same element.
type pair struct {
	g         *guard.Guard
	loop      *ir.Stmt
	inside    func(*ir.Value) bool
	claim     *guard.Claim
	system    affine.Set
	longLoops affine.Set // says that every loop whose length is an input is long
	variables []variable // indexed by affine.Var
}

// A variable stands for a monomial. One of degree two or more is as good as unknown.
type variable struct {
	poly.Monomial
	side side
}

func newPair(g *guard.Guard, loop *ir.Stmt) *pair {
	return &pair{g: g, loop: loop, inside: g.Inside(loop), claim: g.Claim()}
}

func (p *pair) add(c affine.Constraint) { p.system = append(p.system, c) }

func (p *pair) variable(m poly.Monomial, s side) affine.Var {
	if !m.Any(p.inside) {
		s = shared
	}
	at := slices.IndexFunc(p.variables, func(v variable) bool { return v.side == s && v.Compare(m) == 0 })
	if at >= 0 {
		return affine.Var(at)
	}
	v := affine.Var(len(p.variables))
	p.variables = append(p.variables, variable{m, s})
	if known := p.g.Range(m[0].Value); len(m) == 1 && s != shared && known.IsSmall() {
		p.add(affine.LessEq(affine.Constant(int64(known.Lo)), affine.Term(1, v)))
		p.add(affine.LessEq(affine.Term(1, v), affine.Constant(int64(known.Hi))))
	}
	return v
}

func (p *pair) isShared(v affine.Var) bool { return p.variables[v].side == shared }

func (p *pair) exprOf(q poly.Poly, s side) (e affine.Expr) {
	for _, t := range q.Terms {
		if len(t.Monomial) == 0 {
			e = e.Plus(affine.Constant(t.Coef))
		} else {
			e = e.Plus(affine.Term(t.Coef, p.variable(t.Monomial, s)))
		}
	}
	return e
}

func (p *pair) polyOf(e affine.Expr) poly.Poly {
	terms := []poly.Term{{Coef: e.Const()}}
	for v, coef := range e.Terms() {
		terms = append(terms, poly.Term{Coef: coef, Monomial: p.variables[v].Monomial})
	}
	return poly.Sum(terms...)
}

func (p *pair) index(s side) affine.Expr { return p.exprOf(p.g.Polys.Of(p.loop.Index()), s) }

// attempt runs a step that makes claims, and keeps their conditions only if it succeeds.
func (p *pair) attempt(step func(*guard.Claim) bool) bool {
	claim := p.g.Claim()
	ok := step(claim)
	if ok {
		p.claim.Include(claim)
	}
	return ok
}

// equate adds that the offset x in the first iteration equals y in the second, if it can say so exactly.
func (p *pair) equate(x, y *ir.Value) {
	a, aOutside := p.g.Polys.Of(x).Partition(p.inside)
	b, bOutside := p.g.Polys.Of(y).Partition(p.inside)
	a = a.Plus(aOutside.Minus(bOutside))
	if !p.attempt(func(c *guard.Claim) bool { return p.cannotWrap(a, b) || c.Fits(a) && c.Fits(b) }) {
		return
	}
	for _, stride := range p.strides(a, b) {
		aHigh, aLow := a.Divide(stride)
		bHigh, bLow := b.Divide(stride)
		step := poly.Sum(poly.Term{Coef: commonFactor(aHigh, bHigh), Monomial: stride})
		if !p.attempt(func(c *guard.Claim) bool { return p.within(c, aLow, bLow, step) && p.within(c, bLow, aLow, step) }) {
			break
		}
		p.add(affine.Equal(p.exprOf(aHigh, first), p.exprOf(bHigh, second)))
		a, b = aLow, bLow
	}
	p.add(affine.Equal(p.exprOf(a, first), p.exprOf(b, second)))
}

// cannotWrap reports whether a and b differ only by a constant and by one small multiple of the loop's index. Then
// their difference would need 2⁴⁴ iterations to wrap around.
func (p *pair) cannotWrap(a, b poly.Poly) bool {
	_, constant := a.Minus(b).Constant()
	step, rest := b.Divide(p.g.Polys.Of(p.loop.Index()).Terms[0].Monomial)
	size, fixed := step.Constant()
	return constant && fixed && len(rest.Terms) == 0 && max(size, -size) <= 1<<20
}

// strides lists the products of invariants by which indices are multiplied, presumably the largest first: those
// with more factors, then those of outer loops.
func (p *pair) strides(polys ...poly.Poly) []poly.Monomial {
	type use struct {
		stride poly.Monomial
		index  *ir.Value
	}
	var uses []use
	for _, q := range polys {
		for _, t := range q.Terms {
			at := slices.IndexFunc(t.Monomial, func(a poly.Atom) bool { return p.g.LoopOf(a.Value) != nil })
			if at < 0 {
				continue
			}
			stride, _ := t.Without(t.Monomial[at : at+1])
			if len(stride) > 0 && !stride.Any(p.g.Varies) {
				uses = append(uses, use{stride, t.Monomial[at].Value})
			}
		}
	}
	slices.SortStableFunc(uses, func(a, b use) int {
		if len(a.stride) != len(b.stride) {
			return len(b.stride) - len(a.stride)
		}
		return p.g.CompareOrder(a.index, b.index)
	})
	var strides []poly.Monomial
	for _, u := range uses {
		if !slices.ContainsFunc(strides, func(m poly.Monomial) bool { return m.Compare(u.stride) == 0 }) {
			strides = append(strides, u.stride)
		}
	}
	return strides
}

// within claims that x in one iteration exceeds y in another by less than step.
func (p *pair) within(c *guard.Claim, x, y, step poly.Poly) bool {
	greatest, hasGreatest := c.Max(x, p.loop)
	least, hasLeast := c.Min(y, p.loop)
	return hasGreatest && hasLeast && c.NonNegative(step.Minus(greatest.Minus(least)).Add(-1))
}

// commonFactor is the greatest common divisor of all coefficients, or 1 if there are none.
func commonFactor(polys ...poly.Poly) int64 {
	divisor := int64(0)
	for _, q := range polys {
		for _, t := range q.Terms {
			for n := max(t.Coef, -t.Coef); n != 0; {
				divisor, n = n, divisor%n
			}
		}
	}
	return max(divisor, 1)
}

// bound adds the bounds of the loops on a path.
func (p *pair) bound(s side, path guard.Path) {
	for _, step := range path {
		if !step.Stmt.Op.IsCounted() {
			continue
		}
		exact := func(v *ir.Value) (e affine.Expr, ok bool) {
			ok = p.attempt(func(c *guard.Claim) bool {
				q, ok := c.Exact(v)
				e = p.exprOf(q, s)
				return ok
			})
			return e, ok
		}
		index := p.exprOf(p.g.Polys.Of(step.Stmt.Index()), s)
		lo, hasLo := exact(step.Stmt.Lo())
		hi, hasHi := exact(step.Stmt.Hi())
		if hasLo {
			p.add(affine.LessEq(lo, index))
		}
		if hasHi {
			p.add(affine.Less(index, hi))
		}
		if _, fixed := p.polyOf(hi.Minus(lo)).Constant(); hasLo && hasHi && !fixed {
			p.longLoops = append(p.longLoops, affine.LessEq(lo.Plus(affine.Constant(long)), hi))
		}
	}
}
