package cold

import (
	"slices"

	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/ir/guard"
	"github.com/futgen/futgen/passes/raise"
	"github.com/futgen/futgen/passes/simplify"
)

// Divisible reports whether a raised region is one flat loop, whose state after any iteration is the source's.
func Divisible(p *ir.Program) bool {
	body := p.Region().Body
	nest := body.Stmts[len(body.Stmts)-1]
	return nest.Op == ir.Screma && nest.Flags&(ir.Nest|ir.Prefix) == ir.Nest && !nest.Body().HasLoop() && !nest.Body().Contains(ir.Alloc) &&
		!(&ir.Block{Stmts: body.Stmts[:len(body.Stmts)-1]}).Contains(ir.Check) &&
		!slices.ContainsFunc(body.Yield, func(v *ir.Value) bool { return v.Def != nest })
}

// Search is the pass that makes the probe of a divisible region look for the first iteration in which a check fails. The
// region then yields how many iterations are left from a little before that one, or zero.
func Search(p *ir.Program) error {
	g, err := guard.Open(p.Region())
	if err != nil {
		return err
	}
	loop := g.Loop
	loop.MakeSequential()
	if simplify.RemoveDead(g.Func); len(loop.Results) > 0 {
		return ir.Decline("its checks depend on earlier iterations")
	}
	checked := ir.Subst{}
	loop.Body().Yield = nil
	stopAtFailure(loop.Body(), checked)
	checked.Apply(loop.Body())
	left := g.Before.Op(ir.Sub, loop.Hi(), raise.Approach(g.Before, loop))
	left.Name = "left"
	g.Close()
	g.Func.Body.Stmts = slices.DeleteFunc(g.Func.Body.Stmts, func(s *ir.Stmt) bool { return s == loop })
	g.Func.Body.Yield, g.Func.Retreats = []*ir.Value{left}, false
	return nil
}

// stopAtFailure turns the checks of a block into branches around the rest of it, and has it also yield whether all pass.
func stopAtFailure(block *ir.Block, checked ir.Subst) {
	at := slices.IndexFunc(block.Stmts, func(s *ir.Stmt) bool { return s.Any(func(s *ir.Stmt) bool { return s.Op == ir.Check }) })
	if at < 0 {
		block.Yield = append(block.Yield, ir.True)
		return
	}
	s, rest := block.Stmts[at], &ir.Block{Stmts: slices.Clone(block.Stmts[at+1:]), Yield: block.Yield}
	passes := s.Args[0]
	if s.Op == ir.Check {
		block.Stmts, checked[s.Result()] = block.Stmts[:at], s.Args[1]
	} else {
		stopAtFailure(s.Blocks[0], checked)
		stopAtFailure(s.Blocks[1], checked)
		block.Stmts, passes = block.Stmts[:at+1], s.AddResult(&ir.Value{Type: ir.Bool})
	}
	stopAtFailure(rest, checked)
	branch, failed := (&ir.Builder{Block: block, Pos: s.Pos}).Stmt(ir.If, passes), &ir.Block{}
	for _, v := range rest.Yield {
		failed.Yield = append(failed.Yield, ir.Zero(v.Type))
		branch.AddResult(v)
	}
	branch.Blocks, block.Yield = []*ir.Block{rest, failed}, slices.Clone(branch.Results)
}

// Shorten makes a divisible region leave out its last iterations. It yields how many, and until [ConsultSearch]
// takes that number as its last scalar parameter.
func Shorten(p *ir.Program) {
	body := p.Region().Body
	nest := body.Stmts[len(body.Stmts)-1]
	left := &ir.Value{Type: ir.I64, Name: "left"}
	b := &ir.Builder{Block: &ir.Block{Stmts: body.Stmts[:len(body.Stmts)-1]}, Pos: nest.Pos}
	nest.Args[1] = b.Op(ir.Sub, nest.Hi(), left)
	b.Assume(b.Op(ir.Lt, nest.Lo(), nest.Hi()), noneTaken)
	body.Params, body.Stmts, body.Yield = append(body.Params, left), append(b.Block.Stmts, nest), append(body.Yield, left)
}

// ConsultSearch has a shortened region ask its probe how many iterations to leave out. The tests of the guard come
// first. Those that depend on the answer are made twice: at first for the whole loop.
func ConsultSearch(p, probe *ir.Program) {
	body := p.Region().Body
	scalars := ir.Scalars(body.Params)
	left := scalars[len(scalars)-1] // a pass may have copied the region since
	body.Params = slices.DeleteFunc(slices.Clone(body.Params), func(v *ir.Value) bool { return v == left })
	end, whole := p.Region().GuardEnd(), ir.Subst{left: ir.Int64(0)}
	var early, late []*ir.Stmt
	for _, s := range body.Stmts[:end] {
		if slices.ContainsFunc(s.Free(), func(v *ir.Value) bool { return whole[v] != nil }) {
			s, late = whole.CloneStmt(s), append(late, s)
		}
		early = append(early, s)
	}
	b := &ir.Builder{Block: &ir.Block{}, Pos: probe.Region().Pos}
	b.Append(tryProbe(body, probe.Region(), left, ir.Int64(-1)))
	b.Assume(b.Op(ir.Le, ir.Int64(0), left), noneTaken)
	body.Stmts = slices.Concat(early, b.Block.Stmts, late, body.Stmts[end:])
	simplify.Func(p.Region())
}
