package edge

import (
	"slices"

	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/ir/guard"
	"github.com/futgen/futgen/passes/simplify"
)

// seed runs ahead of the nest what its first iteration does to the variables that it sets afresh. The later
// iterations then update them without asking whether they are the first.
func seed(g *guard.Guard, written []*ir.Array) {
	loop, body := g.Loop, g.Loop.Body()
	first, later := ir.Subst{}, ir.Subst{}
	for _, s := range body.Stmts {
		if (s.Op == ir.Eq || s.Op == ir.Ne) && slices.Contains(s.Args, loop.Index()) && slices.Contains(s.Args, loop.Lo()) {
			first[s.Result()], later[s.Result()] = ir.Eval(s.Op, ir.Bool, ir.True, ir.True), ir.Eval(s.Op, ir.Bool, ir.True, ir.False)
		}
	}
	seeded := decidedBy(loop, first)
	if len(seeded) == 0 {
		return
	}
	f, free := firstIteration(loop, first, seeded)
	if f == nil {
		return
	}
	stored := false
	for s := range body.All() {
		if stored = stored || s.Op == ir.Store; stored && s.Op == ir.Load {
			keepApart(s.Args[0].Array, written)
		}
	}
	g.Before.Assume(g.Before.Op(ir.Lt, loop.Lo(), loop.Hi()), ir.LoopRuns)
	inits := g.Before.Inline(f.Body, slices.Concat([]*ir.Value{loop.Lo()}, loop.Inits(), free)...)
	later.Apply(body)
	b := &ir.Builder{Block: body, Pos: loop.Pos}
	isLater := b.Op(ir.Lt, loop.Lo(), loop.Index())
	for n, k := range seeded {
		loop.Inits()[k], loop.Nexts()[k] = inits[n], b.Op(ir.Select, isLater, loop.Nexts()[k], loop.Carried()[k])
	}
}

// decidedBy returns the carried values that depend on the tests, or nil if anything else does, or depends on those.
func decidedBy(loop *ir.Stmt, tests ir.Subst) (decided []int) {
	depends := map[*ir.Value]bool{}
	for v := range tests {
		depends[v] = true
	}
	for known := -1; known < len(decided); {
		known = len(decided)
		for _, s := range loop.Body().Stmts {
			if !slices.ContainsFunc(s.Free(), func(v *ir.Value) bool { return depends[v] }) {
				continue
			}
			if !isArithmetic(s) {
				return nil
			}
			for _, v := range s.Results {
				depends[v] = true
			}
		}
		for k, param := range loop.Carried() {
			if depends[loop.Nexts()[k]] && !depends[param] {
				decided, depends[param] = append(decided, k), true
			}
		}
	}
	return decided
}

func isArithmetic(s *ir.Stmt) bool {
	for inner := range s.All() {
		if inner.Op != ir.If && (!inner.Speculable() || inner.Approximates()) {
			return false
		}
	}
	return true
}

// firstIteration returns a function that computes the next values of some variables when the tests hold, and the
// values that it takes after the loop's own. It is nil if they depend on what the variables were, or if it may fail.
func firstIteration(loop *ir.Stmt, tests ir.Subst, variables []int) (*ir.Func, []*ir.Value) {
	m := ir.Subst{}
	block := m.CloneBlock(loop.Body())
	block.Yield = nil
	for _, k := range variables {
		block.Yield = append(block.Yield, m.Of(loop.Nexts()[k]))
	}
	outcomes := ir.Subst{}
	for test, outcome := range tests {
		outcomes[m.Of(test)] = outcome
	}
	outcomes.Apply(block)
	f, free := ir.Enclose(block, "first", ir.Plain, loop.Pos)
	simplify.Func(f)
	for use := range f.Body.Uses() {
		if slices.Contains(variables, slices.Index(f.Body.Params, *use)-1) {
			return nil, nil
		}
	}
	if slices.ContainsFunc(f.Body.Stmts, func(s *ir.Stmt) bool { return s.Op != ir.Load && !isArithmetic(s) }) {
		return nil, nil
	}
	return f, free
}
