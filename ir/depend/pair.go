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
	longLoops affine.Set // says that every loop whose length is an input is long, and each variable in its range
	strided   []strided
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
	if known := p.g.Range(m[0].Value); len(m) == 1 && s != shared && known.IsExact() {
		inRange := affine.Set{
			affine.LessEq(affine.Constant(int64(known.Lo)), affine.Term(1, v)),
			affine.LessEq(affine.Term(1, v), affine.Constant(int64(known.Hi))),
		}
		p.system, p.longLoops = append(p.system, inRange...), slices.Concat(p.longLoops, inRange)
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
	ofA, ofB := Delinearise(p.g, p.claim, p.loop, []poly.Poly{a}, []poly.Poly{b}, false)
	for k := range ofA[0] {
		p.add(affine.Equal(p.exprOf(ofA[0][k], first), p.exprOf(ofB[0][k], second)))
	}
}

// cannotWrap reports whether a and b differ only by a constant and by one small multiple of the loop's index. Then
// their difference would need 2⁴⁴ iterations to wrap around.
func (p *pair) cannotWrap(a, b poly.Poly) bool {
	_, constant := a.Minus(b).Constant()
	step, rest := b.Divide(p.g.Polys.Index(p.loop))
	size, fixed := step.Constant()
	return constant && fixed && len(rest.Terms) == 0 && max(size, -size) <= 1<<20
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
