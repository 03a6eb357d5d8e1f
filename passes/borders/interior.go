package borders

import (
	"slices"

	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/ir/guard"
	"github.com/futgen/futgen/ir/poly"
)

// An interior folds the body of a loop, and collects the cuts of its range under which that is right.
type interior struct {
	g      *guard.Guard
	loop   *ir.Stmt
	index  poly.Monomial
	inside func(*ir.Value) bool
	claim  *guard.Claim // that nothing in the cuts overflows
	folded ir.Subst
	cuts   []cut
	usual  []*ir.Value // the conditions from outside the loop that have been folded

	irregular bool // something other than a check has been folded
	wide      bool // the width of a border depends on the inputs
	unmasked  bool // a store has left a branch
}

// correction scales the cost of the split nest by what the cost model does not see.
func (in *interior) correction() float64 {
	scale := 1.0
	if len(in.usual) > 0 {
		scale *= 1.1 // some rows have no interior
	}
	if in.unmasked {
		scale *= 0.7 // a store under a mask is slow
	}
	return scale
}

func newInterior(g *guard.Guard, loop *ir.Stmt) *interior {
	index := g.Polys.Index(loop)
	return &interior{g: g, loop: loop, index: index, inside: g.Inside(loop), claim: g.Claim(), folded: ir.Subst{}}
}

// fold folds the statements of b in order, so that each is judged by its folded operands. always says that no branch
// or early exit can skip b.
func (in *interior) fold(b *ir.Block, always bool) {
	var kept []*ir.Stmt
	for _, s := range b.Stmts {
		s.Args = in.folded.Each(s.Args)
		if s.Op == ir.If && s.Args[0].IsConst() {
			arm := s.Blocks[1-s.Args[0].Bits()]
			in.fold(arm, always)
			in.unmasked = in.unmasked || arm.Contains(ir.Store)
			in.folded.Bind(s.Results, arm.Yield)
			kept = append(kept, arm.Stmts...)
			continue
		}
		for _, inner := range s.Blocks {
			in.fold(inner, always && s.Op.IsCounted() && s.Again() == ir.True)
		}
		extra := &ir.Builder{Block: &ir.Block{}, Pos: s.Pos}
		if v := in.outcome(extra, s, always); v != nil {
			in.folded[s.Result()] = v
			kept = append(kept, in.g.Adopt(extra.Block.Stmts)...)
		} else {
			kept = append(kept, s)
		}
	}
	b.Stmts, b.Yield = kept, in.folded.Each(b.Yield)
}

// outcome returns what the result of s is throughout the interior, or nil.
func (in *interior) outcome(b *ir.Builder, s *ir.Stmt, always bool) *ir.Value {
	switch {
	case s.Op == ir.Check:
		if s.Args[0] == ir.True || always && in.passes(s.Args[0]) {
			return s.Args[1]
		}
	case !s.Op.IsScalar():
	case s.Op == ir.Select && s.Args[0].IsConst():
		return s.Args[2-s.Args[0].Bits()]
	case s.Args[0].Type == ir.Bool:
		return logic(s)
	case s.Args[0].Type == ir.U64 && s.Op == ir.Lt:
		if x, n := s.Args[0], s.Args[1]; in.moves(x) && in.still(n) && in.decide(little, []*ir.Value{x, n}, in.within(x, n)...) {
			return ir.True
		}
	case s.Args[0].Type != ir.I64:
	case s.Op == ir.Min || s.Op == ir.Max:
		return in.clamp(s)
	case s.Op == ir.Rem:
		return in.wrap(b, s.Args[0], s.Args[1])
	case s.Op.IsComparison():
		return in.compare(s)
	}
	return nil
}

// logic folds a Not, And or Or that has a constant operand.
func logic(s *ir.Stmt) *ir.Value {
	switch k := slices.IndexFunc(s.Args, (*ir.Value).IsConst); {
	case k < 0:
	case s.Op == ir.Not:
		return ir.Eval(ir.Not, ir.Bool, s.Args[0])
	case s.Op != ir.And && s.Op != ir.Or:
	case s.Args[k] == ir.Identity(s.Op, ir.Bool):
		return s.Args[1-k]
	default:
		return s.Args[k]
	}
	return nil
}

// moves reports whether v changes with the index, and still whether it is the same throughout the loop.
func (in *interior) moves(v *ir.Value) bool {
	return in.g.Polys.Of(v).Any(func(v *ir.Value) bool { return v == in.loop.Index() })
}

func (in *interior) still(v *ir.Value) bool { return !in.g.Polys.Of(v).Any(in.inside) }

// within returns what is non-negative when 0 ≤ x < n.
func (in *interior) within(x, n *ir.Value) []poly.Poly {
	p := in.g.Polys.Of(x)
	return []poly.Poly{p, in.g.Polys.Of(n).Minus(p).Add(-1)}
}

// require cuts the range so that each of facts is non-negative, and each of operands equals its polynomial. It returns
// the greatest reach of the cuts, and changes nothing if that exceeds limit.
func (in *interior) require(limit reach, operands []*ir.Value, facts ...poly.Poly) (worst reach, ok bool) {
	claim := in.g.Claim()
	var cuts []cut
	for _, fact := range facts {
		c, ok := in.cutFor(claim, fact)
		if !ok {
			return most, false
		}
		cuts, worst = append(cuts, c), max(worst, in.reachOf(c))
	}
	if worst > limit {
		return worst, false
	}
	for _, v := range operands {
		if _, exact := claim.Exact(v); !exact {
			return most, false
		}
	}
	in.claim.Include(claim)
	for _, c := range cuts {
		in.add(c)
	}
	return worst, true
}

// decide is require, for something that the source expects to go either way.
func (in *interior) decide(limit reach, operands []*ir.Value, facts ...poly.Poly) bool {
	worst, ok := in.require(limit, operands, facts...)
	in.irregular, in.wide = in.irregular || ok, in.wide || ok && worst != little
	return ok
}

// guess is the reach allowed to a cut that may well be wide. The borders of the nest's own loop are not shared among
// cores, so there it is not worth the risk.
func (in *interior) guess() reach {
	if in.loop == in.g.Loop {
		return little
	}
	return unknown
}

// passes leaves the iterations in which a range check fails to the borders. In a correct program there are none.
func (in *interior) passes(c *ir.Value) bool {
	if c.Op() != ir.Lt || c.Arg(0).Type != ir.U64 {
		return false
	}
	_, ok := in.require(most, c.Def.Args, in.within(c.Arg(0), c.Arg(1))...)
	return ok
}

// clamp folds a Min or a Max to the operand that moves.
func (in *interior) clamp(s *ir.Stmt) *ir.Value {
	x, limit := s.Args[0], s.Args[1]
	if in.still(x) {
		x, limit = limit, x
	}
	if !in.moves(x) || !in.still(limit) {
		return nil
	}
	room := in.g.Polys.Of(x).Minus(in.g.Polys.Of(limit))
	if s.Op == ir.Min {
		room = room.Neg()
	}
	if !in.decide(unknown, s.Args, room) {
		return nil
	}
	return x
}

// wrap folds x%n to x, or to x-n when n was added to keep x positive.
func (in *interior) wrap(b *ir.Builder, x, n *ir.Value) *ir.Value {
	if !in.moves(x) || !in.still(n) {
		return nil
	}
	p, period := in.g.Polys.Of(x), in.g.Polys.Of(n)
	for laps := range int64(2) {
		lap := p.Minus(period.Times(poly.Const(laps)))
		_, offset := lap.Divide(in.index)
		limit := little
		switch shift, fixed := offset.Constant(); {
		case n.IsConst():
		case fixed && (shift != 0 || laps > 0): // a neighbour, so the period is likely the length
			limit = unknown
		case !fixed && len(p.Minus(period).Terms) < len(p.Terms) == (laps > 0):
			limit = in.guess()
		}
		if !in.decide(limit, []*ir.Value{x, n}, lap, period.Minus(lap).Add(-1)) {
			continue
		}
		if laps == 0 {
			return x
		}
		return lap.Emit(b)
	}
	return nil
}

// compare folds a comparison that has one outcome except near an end.
func (in *interior) compare(s *ir.Stmt) *ir.Value {
	x, bound, sign := s.Args[0], s.Args[1], int64(1)
	if !in.moves(x) {
		x, bound, sign = bound, x, -1
	}
	if !in.moves(x) {
		return nil
	}
	// settle tries to keep the first operand above the second, or below it.
	gap := in.g.Polys.Of(s.Args[0]).Minus(in.g.Polys.Of(s.Args[1]))
	settle := func(side int64, limit reach) *ir.Value {
		room := gap.Times(poly.Const(side))
		if tieAgrees := s.Op == ir.Lt && side > 0 || s.Op == ir.Le && side < 0; !tieAgrees {
			room = room.Add(-1)
		}
		if !in.decide(limit, s.Args, room) {
			return nil
		}
		return ir.Eval(s.Op, ir.Bool, ir.Int64(side), ir.Int64(0))
	}
	for _, side := range []int64{1, -1} {
		if v := settle(side, little); v != nil {
			return v
		}
	}
	// An index that is displaced by an unknown amount is likely being tested for lying in a range that starts at zero.
	_, offset := in.g.Polys.Of(x).Divide(in.index)
	if _, fixed := offset.Constant(); fixed || !in.still(bound) || s.Op == ir.Eq || s.Op == ir.Ne {
		return nil
	}
	if bound.IsConst() && bound.Int() <= near {
		return settle(sign, in.guess())
	}
	return settle(-sign, in.guess())
}
