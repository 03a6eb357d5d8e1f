// Package bounds replaces the range checks of a nest by tests in the guard.
//
//	loop i in 0..n { check i+1 < len(a); ... }    becomes    assume n < len(a); loop i in 0..n { ... }
//
// A check stays when its index depends on data. It also stays when the source seems to steer clear of the faulty
// iterations, with an early exit or a branch on an index: there the guard would fail for good inputs.
package bounds

import (
	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/ir/guard"
)

// Run runs the pass. It declines a region whose outermost loop does not count.
func Run(p *ir.Program) error {
	g, err := guard.Open(p.Region())
	if err != nil {
		return err
	}
	defer g.Close()
	if g.Loop.Op == ir.While {
		return ir.Decline("its number of iterations is not known when it starts")
	}
	assumeRuns(g)
	remove(g)
	return nil
}

// Prove removes, from every loop of a region, the checks that need no guard.
func Prove(p *ir.Program) error {
	guard.Each(p.Region(), remove)
	return nil
}

func remove(g *guard.Guard) {
	proved := ir.Subst{}
	for s, path := range g.Walk() {
		if s.Op != ir.Check || !path.Holds(g.Loop) {
			continue
		}
		when, _ := g.Conditions(path)
		claim := g.Claim()
		if claim.Holds(s.Args[0]) && (claim.Proved() || !g.ProofsOnly && !g.Steers(path)) {
			claim.Assume(when, ir.NeedsNo(s.Text, s.Pos))
			proved[s.Result()] = s.Args[1]
			path.Replace(s)
		}
	}
	proved.Apply(g.Loop.Body())
	if g.Loop.Op == ir.While {
		proved.Apply(g.Loop.Test())
	}
}

// assumeRuns leaves an empty loop to the source, and one whose trip count overflows.
func assumeRuns(g *guard.Guard) {
	b, lo, hi := g.Before, g.Loop.Lo(), g.Loop.Hi()
	b.Assume(b.Op(ir.Lt, lo, hi), ir.LoopRuns)
	if g.Range(lo).Lo < 0 {
		b.Assume(b.Op(ir.Lt, ir.Zero(ir.I64), b.Op(ir.Sub, hi, lo)), ir.Needs(ir.NoOverflow, "the loop's length does not overflow"))
	}
}
