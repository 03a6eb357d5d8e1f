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
)

// Run runs the pass.
func Run(p *ir.Program) error { return Func(p.Region()) }

// Func rebases the loops of a region's nest.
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

func rebase(g *guard.Guard, loop *ir.Stmt, path guard.Path) bool {
	lo, hi := g.Polys.Of(loop.Lo()), g.Polys.Of(loop.Hi())
	isData := func(v *ir.Value) bool { return g.Varies(v) && g.LoopOf(v) == nil }
	length := hi.Minus(lo)
	if !lo.Any(g.Varies) || lo.Any(isData) || length.TooBig || length.Any(g.Varies) {
		return false
	}
	claim := g.Claim()
	count, ok := claim.Value(length)
	if !ok || !claim.Fits(lo) || !claim.Fits(hi) {
		return false
	}
	when, _ := g.Conditions(path)
	claim.Assume(when, "the bounds of the loop at "+loop.Pos.String()+" do not overflow")

	body, old := loop.Body(), loop.Index()
	body.Params[0] = old.Like()
	b := &ir.Builder{Block: &ir.Block{}, Pos: loop.Pos}
	ir.Subst{old: b.Op(ir.Add, loop.Lo(), loop.Index())}.Apply(body)
	body.Stmts = slices.Concat(b.Block.Stmts, body.Stmts)
	loop.Args[0], loop.Args[1] = ir.Zero(ir.I64), count
	return true
}
