// Package induction finds the loops that count, however they are spelt, and replaces each variable that moves by a
// fixed step with a function of the index.
//
//	while i >= 0 { f(i, at); i -= 2; at += 4 }    becomes    loop t in 0..i/2+1 { f(i-2*t, at+4*t) }
//
// A loop counts only if its counter cannot wrap around before the test fails. Where that depends on the region's
// inputs, the guard tests it.
package induction

import (
	"slices"

	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/ir/guard"
	"github.com/futgen/futgen/passes/cse"
	"github.com/futgen/futgen/passes/simplify"
)

// Run runs the pass on a region's nest.
func Run(p *ir.Program) (err error) {
	toFixpoint(p.Region(), func() bool {
		var g *guard.Guard
		if g, err = guard.Open(p.Region()); err != nil {
			return false
		}
		defer g.Close()
		return round(g)
	})
	return err
}

// Prove runs the pass on every loop of a region, as far as it can without a guard.
func Prove(p *ir.Program) error {
	toFixpoint(p.Region(), func() (changed bool) {
		guard.Each(p.Region(), func(g *guard.Guard) { changed = round(g) || changed })
		return changed
	})
	return nil
}

// toFixpoint repeats a round, since each may expose more: the bounds of a loop depend on those around it, and the
// step of a cursor on the loops inside.
func toFixpoint(f *ir.Func, round func() bool) {
	for changed := true; changed; {
		changed = round()
		simplify.Func(f)
		cse.Func(f)
	}
}

func round(g *guard.Guard) bool {
	var rewritten []*ir.Stmt
	for s, path := range g.Walk() {
		if s != g.Loop && !path.Holds(g.Loop) || slices.ContainsFunc(rewritten, path.Holds) {
			continue
		}
		if s.Op == ir.While && (hoistTest(g, s, path) || count(g, s, path)) || s.Op == ir.Loop && closeForms(g, s, path) {
			rewritten = append(rewritten, s)
		}
	}
	return len(rewritten) > 0
}

// A stepper works out by how much values grow from one iteration of a loop to the next. It builds the amounts with
// a builder that stands before the loop.
type stepper struct {
	b      *ir.Builder
	inside map[*ir.Value]bool
}

// increment returns v - param, if that is the same in every iteration.
func (st stepper) increment(v, param *ir.Value) *ir.Value {
	if v == param {
		return ir.Zero(v.Type)
	}
	if !st.inside[v] || v.Def == nil {
		return nil
	}
	switch op := v.Op(); {
	case op == ir.Check:
		step := st.increment(v.Arg(1), param)
		if step != nil {
			v.Def.Flags |= ir.Cursor
		}
		return step
	case (op == ir.Add || op == ir.Sub) && !st.inside[v.Arg(1)]:
		return st.combine(op, st.increment(v.Arg(0), param), v.Arg(1))
	case op == ir.Add && !st.inside[v.Arg(0)]:
		return st.combine(op, st.increment(v.Arg(1), param), v.Arg(0))
	}
	return nil
}

// combine is x op y, folded if it can be, and nil if either is.
func (st stepper) combine(op ir.Op, x, y *ir.Value) *ir.Value {
	switch {
	case x == nil || y == nil:
		return nil
	case x.IsConst() && y.IsConst():
		return ir.Eval(op, x.Type, x, y)
	}
	return st.b.Op(op, x, y)
}

// steps returns the step of each value that a loop carries, or nil for one that has none.
func (st stepper) steps(loop *ir.Stmt) []*ir.Value {
	steps := make([]*ir.Value, len(loop.Results))
	for k, param := range loop.Carried() {
		if param.Type.IsInteger() {
			steps[k] = st.increment(loop.Nexts()[k], param)
		}
	}
	return steps
}

// insertBefore puts new statements before s, which stands at the end of path.
func insertBefore(g *guard.Guard, s *ir.Stmt, path guard.Path, stmts []*ir.Stmt) {
	if s == g.Loop {
		for _, stmt := range stmts {
			g.Hoist(stmt)
		}
		return
	}
	path.Replace(s, append(stmts, s)...)
}

// closeForms replaces the stepped variables of a Loop, and reports whether there were any.
func closeForms(g *guard.Guard, loop *ir.Stmt, path guard.Path) bool {
	before, first := &ir.Builder{Block: &ir.Block{}, Pos: loop.Pos}, &ir.Builder{Block: &ir.Block{}, Pos: loop.Pos}
	closed, finals := ir.Subst{}, ir.Subst{}
	steps := stepper{before, loop.Inside()}.steps(loop)
	for k, step := range slices.Backward(steps) {
		if step == nil {
			continue
		}
		param, init := loop.Carried()[k], loop.Inits()[k]
		closed[param] = valueAt(first, loop, init, step, loop.Index())
		if v := closed[param]; v.Name == "" {
			v.Name = param.Name
		}
		// After an early exit the last value is not known from the bounds, so the loop goes on carrying it.
		if loop.Again() == ir.True {
			finals[loop.Results[k]] = valueAt(before, loop, init, step, before.Op(ir.Max, loop.Hi(), loop.Lo()))
			loop.DropResult(k)
		}
	}
	if len(closed) == 0 {
		return false
	}
	if movesCursor(loop, closed) {
		loop.Flags |= ir.Cursor
	}
	closed.Apply(loop.Body())
	loop.Body().Stmts = append(first.Block.Stmts, loop.Body().Stmts...)
	insertBefore(g, loop, path, before.Block.Stmts)
	finals.Apply(g.Func.Body)
	finals.Apply(g.Before.Block)
	return true
}

// movesCursor reports whether a cursor's check in loop depends on a stepped variable.
func movesCursor(loop *ir.Stmt, stepped ir.Subst) bool {
	moved := map[*ir.Value]bool{}
	for s := range loop.Body().All() {
		if !slices.ContainsFunc(s.Free(), func(v *ir.Value) bool { return moved[v] || stepped[v] != nil }) {
			continue
		}
		if s.IsCursorCheck() {
			return true
		}
		for _, v := range s.Results {
			moved[v] = true
		}
		for _, b := range s.Blocks {
			for _, v := range b.Params {
				moved[v] = true
			}
		}
	}
	return false
}

// valueAt builds the value, at an index, of a variable that starts as init and grows by step.
func valueAt(b *ir.Builder, loop *ir.Stmt, init, step, index *ir.Value) *ir.Value {
	lo, t := loop.Lo(), init.Type
	startsAtLo := lo == init || lo.Op() == ir.Convert && lo.Arg(0) == init || lo.IsConst() && ir.Const(t, lo.Bits()) == init
	if startsAtLo && step == ir.Int(t, 1) {
		return b.Convert(t, index)
	}
	return b.Op(ir.Add, init, b.Op(ir.Mul, b.Convert(t, b.Op(ir.Sub, index, lo)), step))
}
