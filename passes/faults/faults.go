// Package faults declines a nest in which a check can fail, where running iterations out of order would then show.
//
// It would if the panic were recovered, and what had been written were seen. It would also if an iteration that the
// source never reaches did not end, since the panic waits for the iterations that have started.
package faults

import (
	"slices"

	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/ir/guard"
)

// Run runs the pass.
func Run(p *ir.Program) error {
	g, err := guard.Open(p.Region())
	if err != nil {
		return err
	}
	defer g.Close()
	stmts := slices.Collect(g.Func.Body.All())
	at := slices.IndexFunc(stmts, func(s *ir.Stmt) bool { return s.Op == ir.Check })
	if at < 0 {
		return nil
	}
	check := stmts[at]
	if p.Recoverable {
		return ir.Decline("%s is possible at %s, and what was written before it could be seen after a recover", check.Text, check.Pos)
	}
	claim := g.Claim()
	for s := range g.Loop.Body().All() {
		if s.Op.IsLoop() && !claim.Ends(s) {
			return ir.Decline("%s is possible at %s, and then the loop at %s might not end, in an iteration that the source never reaches", check.Text, check.Pos, s.Pos)
		}
	}
	claim.Assume(ir.True, ir.Needs(ir.NoOverflow, "the inner loops have real limits"))
	return nil
}
