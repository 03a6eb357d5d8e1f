// Package rebase makes an inner loop count from zero, if its range slides with the loops around it but keeps its length.
//
//	loop x in j-r..j+r+1 { a[x] }    becomes    loop t in 0..2*r+1 { a[j-r+t] }
//
// All the lanes of j then leave the loop together, and a constant length lets it be unrolled. The guard tests that the
// bounds do not wrap around, so a range that starts at a loaded value is left alone.
package rebase

import (
	"slices"

	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/ir/guard"
	"github.com/futgen/futgen/ir/poly"
)

// maxBlock is the longest constant range to be rebased if it jumps and does not slide. A longer one makes better lanes
// itself than the loop around it would, once it had been unrolled.
const maxBlock = 8

// Run runs the pass.
func Run(p *ir.Program) error {
	g, err := guard.Open(p.Region())
	if err != nil {
		return err
	}
	foldCounts(g)
	g.Close()
	return Func(p.Region())
}

// foldCounts finds the constant in max(hi, lo) - lo, by which a cursor advances over such a loop.
func foldCounts(g *guard.Guard) {
	counts := ir.Subst{}
	for s, path := range g.Walk() {
		if s.Op != ir.Sub || s.Result().Type != ir.I64 || s.Args[0].Op() != ir.Max || !path.Holds(g.Loop) {
			continue
		}
		lo, ends := s.Args[1], s.Args[0].Def.Args
		at := slices.Index(ends, lo)
		if at < 0 {
			continue
		}
		first, end, claim := g.Polys.Of(lo), g.Polys.Of(ends[1-at]), g.Claim()
		if count, fixed := end.Minus(first).Constant(); fixed && followsIndices(g, first) && claim.Fits(first) && claim.Fits(end) {
			when, _ := g.Conditions(path)
			claim.Assume(when, ir.Needs(ir.NoOverflow, "the bounds of the loop at "+s.Pos.String()+" do not overflow"))
			counts[s.Result()] = ir.Int64(max(count, 0))
		}
	}
	counts.Apply(g.Func.Body)
}

// followsIndices reports whether p varies with the indices of loops, and with nothing else.
func followsIndices(g *guard.Guard, p poly.Poly) bool {
	return p.Any(g.Varies) && !p.Any(func(v *ir.Value) bool { return g.Varies(v) && g.LoopOf(v) == nil })
}

// Func rebases the loops of a region's nest, whose cursors have been dealt with.
func Func(region *ir.Func) error {
	// The bounds of one loop may hold the index of another, whose polynomial changes when that is rebased.
	for {
		g, err := guard.Open(region)
		if err != nil {
			return err
		}
		changed := false
		for s, path := range g.Walk() {
			if changed = s.Op.IsCounted() && path.Holds(g.Loop) && rebase(g, s, path); changed {
				break
			}
		}
		if g.Close(); !changed {
			return nil
		}
	}
}

// isUnitStep reports whether a term is an index, or its negation.
func isUnitStep(g *guard.Guard, t poly.Term) bool {
	return len(t.Monomial) == 1 && g.Varies(t.Monomial[0].Value) && max(t.Coef, -t.Coef) == 1
}

func rebase(g *guard.Guard, loop *ir.Stmt, path guard.Path) bool {
	lo, hi := g.Polys.Of(loop.Lo()), g.Polys.Of(loop.Hi())
	length := hi.Minus(lo)
	if !followsIndices(g, lo) || length.TooBig || length.Any(g.Varies) {
		return false
	}
	slides := slices.ContainsFunc(lo.Terms, func(t poly.Term) bool { return isUnitStep(g, t) })
	if size, fixed := length.Constant(); fixed && size > maxBlock && !slides {
		return false
	}
	claim := g.Claim()
	count, ok := claim.Value(length)
	if !ok || !claim.Fits(lo) || !claim.Fits(hi) {
		return false
	}
	when, _ := g.Conditions(path)
	claim.Assume(when, ir.Needs(ir.NoOverflow, "the bounds of the loop at "+loop.Pos.String()+" do not overflow"))

	body, old := loop.Body(), loop.Index()
	body.Params[0] = old.Like()
	b := &ir.Builder{Block: &ir.Block{}, Pos: loop.Pos}
	ir.Subst{old: b.Op(ir.Add, loop.Lo(), loop.Index())}.Apply(body)
	body.Stmts = slices.Concat(b.Block.Stmts, body.Stmts)
	loop.Args[0], loop.Args[1] = ir.Zero(ir.I64), count
	return true
}
