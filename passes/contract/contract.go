// Package contract makes a contraction run as a tuned matrix product does. A contraction is three loops, in any
// order, that fold into an accumulator for each row i and column j, over k, a function of left operands that do not
// depend on j and right operands that do not depend on i.
//
//	loop i { loop j { x = start; loop k { x = step(x, left(i,k), right(k,j)) }; use x } }
//
// becomes
//
//	screma panel { pack right(k,j) }
//	screma block of rows {
//		totals = start
//		loop slab of k { pack left(i,k); loop panel { loop strip { screma j in lanes { loop k { 6 steps } } } } }
//		loop i in block { loop j { use totals[i][j] } }
//	}
//
// The last line is the source's own nest with its loop over k collapsed. So whatever stands around the fold runs as
// it did, and only the source's stores reach its memory.
//
// Each total takes its steps in the order of k. Where the start can be had ahead of time, the step may therefore be
// any arithmetic. Elsewhere it must be associative: the totals start neutral, and are combined with the accumulator.
//
// An approximated function, such as math.Exp, may be part of an operand only if it changes with k and one side alone
// uses it. Otherwise it would be computed twice, perhaps with two results.
//
// The result is a region of its own, whose guard turns away small, skinny, ragged and overlapping operands. Those go
// on to the region that the other pipelines make of the same nest.
package contract

import (
	"fmt"
	"slices"

	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/ir/guard"
	"github.com/futgen/futgen/passes/chooselanes"
)

// Possible reports whether a region has loops three deep, without which it is not worth a closer look.
func Possible(p *ir.Program) bool { return depth(p.Region().Body) >= 3 }

func depth(b *ir.Block) (deepest int) {
	for _, s := range b.Stmts {
		for _, inner := range s.Blocks {
			if s.Op.IsLoop() {
				deepest = max(deepest, depth(inner)+1)
			} else {
				deepest = max(deepest, depth(inner))
			}
		}
	}
	return deepest
}

// Isolate declines a region without a contraction. Otherwise it has the guard keep what the nest writes apart from
// the operands, which will be read ahead of time.
func Isolate(p *ir.Program) error {
	c, err := find(p)
	if err != nil {
		return err
	}
	for _, array := range c.g.Loop.Writes() {
		array.Memory.Alone = true
	}
	c.fold.Flags |= ir.Sequential // so that package raise leaves its body as it is
	return nil
}

// Run blocks the contraction. The loops that are to be shared among cores come out flagged ir.Nest.
func Run(p *ir.Program) error {
	c, err := find(p)
	if err != nil {
		return err
	}
	if err := c.chooseStart(); err != nil {
		return err
	}
	if !c.isIndependent(c.row) {
		return ir.Decline("the rows of its result depend on each other")
	}
	c.g.Loop.Flags &^= ir.Nest
	shape := c.measure()
	c.g.Close()
	p.Remark(c.top.Pos, ir.Contracted, fmt.Sprintf("its rows at %s, its columns at %s and its fold at %s", c.row.Pos, c.column.Pos, c.fold.Pos))
	block(c, shape)
	guard.TestFirst(p.Region(), shape.quick)
	ir.Rethread(p.Region())
	return nil
}

// Finish picks the lane loops around the product, and makes every other Screma a loop, but for the shared ones.
func Finish(p *ir.Program) error {
	finish(p, p.Region().Body)
	ir.RemoveWindows(p.Region())
	leaveGuard(p)
	return nil
}

// leaveGuard moves all that follows the guard into a function, so that the calls which it turns away need neither a
// large frame nor their local arrays on the heap.
func leaveGuard(p *ir.Program) {
	region := p.Region()
	body, end := region.Body, region.GuardEnd()
	f, args := ir.Enclose(&ir.Block{Stmts: body.Stmts[end:], Yield: body.Yield}, region.Name+"Blocks", ir.Plain, region.Pos)
	body.Stmts, p.Funcs = body.Stmts[:end], append(p.Funcs, f)
	body.Yield = slices.Clone((&ir.Builder{Block: body, Pos: region.Pos}).Call(f, args...))
}

func finish(p *ir.Program, b *ir.Block) {
	isShared := func(s *ir.Stmt) bool { return s.Flags&ir.Nest != 0 }
	for _, s := range b.Stmts {
		if !s.Any(isShared) {
			chooselanes.Choose(p, s)
		}
		if s.Flags&ir.Lanes != 0 {
			continue
		}
		if s.Op == ir.Screma && !isShared(s) {
			s.MakeSequential()
		}
		for _, inner := range s.Blocks {
			finish(p, inner)
		}
	}
}

// find returns the first contraction of a region.
func find(p *ir.Program) (*contraction, error) {
	g, err := guard.Open(p.Region())
	if err != nil {
		return nil, err
	}
	for s, path := range g.Walk() {
		if !s.Op.IsCounted() || s.Body().HasLoop() || !path.Holds(g.Loop) {
			continue
		}
		if c := match(g, append(slices.Clip(path), guard.Step{Stmt: s, Block: s.Body()})); c != nil {
			return c, nil
		}
	}
	return nil, ir.Decline("it holds no contraction")
}
