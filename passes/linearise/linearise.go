// Package linearise rewrites indices that are affine in all but name, so that later passes see polynomials.
//
//	a[int(int32(i)*w + 1)]    becomes    a[i*int(w) + 1]       if it stays within an int32
//	a[(n - 2*i) / 2]          becomes    a[n/2 - i]            if n - 2*i is never negative
//
// It touches only what feeds an address, a range check or a loop bound, and comparisons of an index, where overflow is
// a mistake. In a hash it is the purpose, and the guard would always fail.
package linearise

import (
	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/ir/guard"
	"github.com/futgen/futgen/ir/poly"
	"github.com/futgen/futgen/passes/simplify"
)

// Run runs the pass.
func Run(p *ir.Program) error {
	for changed := true; changed; {
		g, err := guard.Open(p.Region())
		if err != nil {
			return err
		}
		indices, rewritten := indexValues(g), ir.Subst{}
		for s, path := range g.Walk() {
			if s.Op.IsCounted() && path.Holds(g.Loop) {
				s.Args[0], s.Args[1] = cancel(g, s.Lo()), cancel(g, s.Hi())
			}
			if len(s.Results) != 1 || !indices[s.Result()] && !comparesIndex(g, s) {
				continue
			}
			b, claim := &ir.Builder{Block: &ir.Block{}, Pos: s.Pos}, g.Claim()
			if v, stmts := rewrite(g, claim, b, s); v != nil {
				when, _ := g.Conditions(path)
				claim.Assume(when, ir.Needs(ir.NoOverflow, "the index at "+s.Pos.String()+" does not overflow"))
				path.Replace(s, stmts...)
				rewritten[s.Result()] = v
			}
		}
		g.Close()
		rewritten.Apply(p.Region().Body)
		changed = len(rewritten) > 0
		simplify.Func(p.Region())
	}
	return nil
}

// cancel returns a loop bound as an invariant, if what varies in it cancels: the length of a[i*n : (i+1)*n] is n.
func cancel(g *guard.Guard, bound *ir.Value) *ir.Value {
	if p := g.Polys.Of(bound); g.Varies(bound) && !p.Any(g.Varies) {
		return p.Emit(g.Before)
	}
	return bound
}

// indexValues finds the values in the nest from which offsets and loop bounds are computed.
func indexValues(g *guard.Guard) map[*ir.Value]bool {
	indices := map[*ir.Value]bool{}
	var mark func(values ...*ir.Value)
	mark = func(values ...*ir.Value) {
		for _, v := range values {
			if indices[v] || !g.Varies(v) {
				continue
			}
			indices[v] = true
			switch v.Op() {
			case ir.Add, ir.Sub, ir.Mul, ir.Neg, ir.Convert, ir.Min, ir.Max:
				mark(v.Def.Args...)
			case ir.Check:
				mark(v.Arg(0), v.Arg(1)) // the test widens the index apart
			case ir.Lt, ir.Le:
				mark(v.Def.Args...)
			}
		}
	}
	for s := range g.Loop.All() {
		switch {
		case s.Op == ir.Load || s.Op == ir.Store:
			mark(s.Args[2])
		case s.Op.IsCounted():
			mark(s.Lo(), s.Hi())
		}
	}
	return indices
}

// rewrite returns a replacement for the result of s and the statements that compute it, or nil.
func rewrite(g *guard.Guard, claim *guard.Claim, b *ir.Builder, s *ir.Stmt) (*ir.Value, []*ir.Stmt) {
	t := s.Result().Type
	w := widener{b: b, g: g, wide: ir.Subst{}}
	switch {
	case comparesIndex(g, s):
		x, y := w.widen(s.Args[0]), w.widen(s.Args[1])
		v := b.Convert(t, b.Op(s.Op, x, y))
		if stmts := g.Adopt(b.Block.Stmts); fits(g, claim, x, ir.I32) && fits(g, claim, y, ir.I32) {
			return v, stmts
		}
	case !t.IsInteger() || t.Bits() != 64:
	case s.Op == ir.Convert && (s.Args[0].Type == ir.I32 || s.Args[0].Type == ir.U32):
		wide := w.widen(s.Args[0])
		v := b.Convert(t, wide)
		if !w.sawIndex {
			break
		}
		if stmts := g.Adopt(b.Block.Stmts); fits(g, claim, wide, s.Args[0].Type) {
			return v, stmts
		}
	case s.Op == ir.Div && s.Args[1].IsConst() && s.Args[1].Int() > 1:
		return divide(g, claim, b, s, s.Args[1].Int())
	case s.Op == ir.Shr && s.Args[1].IsConst() && s.Args[1].Bits() < 32:
		return divide(g, claim, b, s, 1<<s.Args[1].Bits())
	}
	return nil, nil
}

// fits claims that a 64-bit value is within the range of t.
func fits(g *guard.Guard, claim *guard.Claim, v *ir.Value, t ir.Type) bool {
	least, greatest := t.Limits()
	p := g.Polys.Of(v)
	return claim.NonNegative(p.Add(-least)) && claim.NonNegative(poly.Const(int64(greatest)).Minus(p))
}

// comparesIndex reports whether s compares or clamps an int32 that is a loop's index, give or take a constant, with
// an invariant. That is how a stencil finds its borders.
func comparesIndex(g *guard.Guard, s *ir.Stmt) bool {
	if !s.Op.IsComparison() && s.Op != ir.Min && s.Op != ir.Max || s.Args[0].Type != ir.I32 {
		return false
	}
	return isNeighbour(g, s.Args[0]) && !g.Varies(s.Args[1]) || isNeighbour(g, s.Args[1]) && !g.Varies(s.Args[0])
}

func isNeighbour(g *guard.Guard, v *ir.Value) bool {
	switch v.Op() {
	case ir.Add, ir.Sub:
		return v.Arg(1).IsConst() && max(v.Arg(1).Int(), -v.Arg(1).Int()) <= maxReach && isNeighbour(g, v.Arg(0))
	case ir.Convert:
		return v.Arg(0).Type == ir.I64 && isIndex(g, v.Arg(0))
	}
	return false
}

// maxReach is the furthest that a neighbour lies.
const maxReach = 64

// isIndex reports whether v is computed from the index of a loop, perhaps through clamps.
func isIndex(g *guard.Guard, v *ir.Value) bool {
	return g.Polys.Of(v).Any(func(atom *ir.Value) bool {
		isClamp := atom.Op() == ir.Min || atom.Op() == ir.Max
		return g.LoopOf(atom) != nil || isClamp && (isIndex(g, atom.Arg(0)) || isIndex(g, atom.Arg(1)))
	})
}

// A widener recomputes 32-bit arithmetic in 64 bits. The outcome is the same modulo 2³².
type widener struct {
	b        *ir.Builder
	g        *guard.Guard
	wide     ir.Subst
	sawIndex bool
}

func (w *widener) widen(v *ir.Value) *ir.Value {
	if _, done := w.wide[v]; !done {
		w.wide[v] = w.compute(v)
	}
	return w.wide[v]
}

func (w *widener) compute(v *ir.Value) *ir.Value {
	switch op := v.Op(); {
	case v.IsConst():
		return ir.Int64(int64(int32(v.Bits())))
	case !w.g.Varies(v):
	case op == ir.Add || op == ir.Sub || op == ir.Mul:
		return w.b.Op(op, w.widen(v.Arg(0)), w.widen(v.Arg(1)))
	case op == ir.Convert && (v.Arg(0).Type == ir.I64 || v.Arg(0).Type == ir.U64):
		w.sawIndex = w.sawIndex || isIndex(w.g, v.Arg(0))
		return w.b.Convert(ir.I64, v.Arg(0))
	}
	return w.b.Convert(ir.I64, v)
}

// divide rewrites a division of a sum whose varying terms are all multiples of the divisor.
func divide(g *guard.Guard, claim *guard.Claim, b *ir.Builder, s *ir.Stmt, divisor int64) (*ir.Value, []*ir.Stmt) {
	dividend, exact := claim.Exact(s.Args[0])
	varying, fixed := dividend.Partition(g.Varies)
	var quotient []poly.Term
	for _, term := range varying.Terms {
		exact = exact && term.Coef%divisor == 0
		quotient = append(quotient, poly.Term{Coef: term.Coef / divisor, Monomial: term.Monomial})
	}
	if !exact || !claim.NonNegative(dividend) {
		return nil, nil
	}
	rest, ok := claim.Value(fixed)
	if !ok {
		return nil, nil
	}
	by := ir.Int64(divisor)
	borrow := b.Op(ir.Shr, b.Op(ir.Rem, rest, by), ir.Const(ir.U64, 63)) // rounds down, where Div rounds to zero
	sum := b.Op(ir.Add, poly.Sum(quotient...).Emit(b), b.Op(ir.Add, b.Op(ir.Div, rest, by), borrow))
	v := b.Convert(s.Result().Type, sum)
	return v, g.Adopt(b.Block.Stmts)
}
