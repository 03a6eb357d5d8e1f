package cold

import (
	"slices"

	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/ir/guard"
	"github.com/futgen/futgen/passes/simplify"
)

// Probe is the pass that cuts a raised nest down to its checks. The region yields true if they all pass.
func Probe(p *ir.Program) error {
	region, cold := p.Region(), Remaining(p)
	g, err := guard.Open(region)
	if err != nil {
		return err
	}
	stale := map[*ir.Stmt]bool{}
	findStale(region.Body, g.Loop, new([]*ir.Array), stale)
	for s := range (&ir.Stmt{Blocks: []*ir.Block{region.Body}}).All() {
		for _, b := range s.Blocks {
			b.Stmts = slices.DeleteFunc(slices.Clone(b.Stmts), storesOutside)
		}
	}
	region.Body.Yield, region.Retreats = []*ir.Value{ir.True}, true
	ir.Rethread(region)
	simplify.RemoveDead(region)
	for s := range region.Body.All() {
		if stale[s] || g.Loop.Op != ir.Screma {
			return ir.Decline("whether it reaches the %s at %s may depend on what it has written", cold.Text, cold.Pos)
		}
	}
	if s := findFickle(g.Loop); s != nil {
		return ir.Decline("whether it reaches the %s at %s depends on how the result at %s is rounded", cold.Text, cold.Pos, s.Pos)
	}
	return nil
}

// findFickle returns an inexact statement on which a cold check depends, or nil. The region could round that otherwise
// than its probe, and so go on with a value that the check is there to stop.
func findFickle(nest *ir.Stmt) *ir.Stmt {
	checks := &ir.Func{Body: &ir.Block{Stmts: []*ir.Stmt{ir.Subst{}.CloneStmt(nest)}}}
	checks.Body.Bypass(func(s *ir.Stmt) bool { return s.Op == ir.Check && !isCold(s) }) // the region makes those itself
	inexact := map[*ir.Stmt]bool{}
	for s := range checks.Body.All() {
		if inexact[s] = s.IsInexact(); s.Op == ir.Screma {
			s.MakeSequential() // so that each accumulator can die on its own
		}
	}
	simplify.RemoveDead(checks)
	for s := range checks.Body.All() {
		if inexact[s] && slices.ContainsFunc(s.Results, func(v *ir.Value) bool { return v.Type.IsFloat() }) {
			return s
		}
	}
	return nil
}

// findStale finds the loads that may read what the region has stored. The iterations of the nest are independent.
func findStale(b *ir.Block, nest *ir.Stmt, stored *[]*ir.Array, stale map[*ir.Stmt]bool) {
	for _, s := range b.Stmts {
		if s.Op == ir.Store || s.Op.IsLoop() && s != nest {
			*stored = append(*stored, slices.DeleteFunc(s.Writes(), func(a *ir.Array) bool { return a.Memory.Fresh })...)
		}
		stale[s] = s.Op == ir.Load && ir.MayMeet(s.Reads(), *stored)
		for _, inner := range s.Blocks {
			findStale(inner, nest, stored, stale)
		}
	}
}

// Drop removes the cold checks of a region, whose probe will have made them.
func Drop(p *ir.Program) {
	p.Region().Body.Bypass(isCold)
	simplify.Func(p.Region())
}

// Consult ends the guard of a region with a call of its probe.
func Consult(p, probe *ir.Program) {
	body, clear := p.Region().Body, &ir.Value{Type: ir.Bool, Name: "clear"}
	b := &ir.Builder{Block: &ir.Block{}, Pos: probe.Region().Pos}
	b.Append(tryProbe(body, probe.Region(), clear, ir.False))
	b.Assume(clear, noneTaken)
	body.Stmts = slices.Insert(body.Stmts, p.Region().GuardEnd(), b.Block.Stmts...)
}

// tryProbe returns the call of a probe from the region that it was copied from. It defines answer, as otherwise if the
// probe does not run.
func tryProbe(region *ir.Block, probe *ir.Func, answer, otherwise *ir.Value) *ir.Stmt {
	uses := probe.Body.CountUses()
	try := &ir.Stmt{Op: ir.Try, Pos: probe.Pos, Callee: probe, Blocks: []*ir.Block{{Yield: []*ir.Value{otherwise}}}, Results: []*ir.Value{answer}}
	for k, param := range ir.Scalars(probe.Body.Params) {
		if uses[param] > 0 {
			try.Args = append(try.Args, ir.Scalars(region.Params)[k])
		}
	}
	probe.Body.Params = slices.DeleteFunc(probe.Body.Params, func(v *ir.Value) bool { return uses[v] == 0 })
	answer.Def = try
	return try
}
