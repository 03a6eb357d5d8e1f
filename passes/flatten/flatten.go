// Package flatten lets a regular nest of maps share one grid, so that each thread takes one point of it.
//
//	screma i { r = i*n; screma j { ... } }    becomes    screma i { r = i*n; screma j [grid fastest] { ... } }
//
// What stands between the loops is computed again by each thread. The loop along which most accesses find their
// neighbours in memory becomes the fastest, wherever it stands, so that a warp's accesses coalesce. Where some
// lie across it, as in a transposition, it is dealt in strips, so that a block uses whole sectors on both sides.
//
// It stops at a loop with accumulators, at one whose bounds vary, and at one beside a store or another loop. Package
// teams takes those.
package flatten

import (
	"slices"

	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/ir/grid"
	"github.com/futgen/futgen/ir/poly"
)

// Run runs the pass, before the guard's tests for overlap are made.
func Run(p *ir.Program) error { return run(p, true) }

// Proved is like Run, but asks nothing more of the guard.
func Proved(p *ir.Program) error { return run(p, false) }

func run(p *ir.Program, mayPart bool) error {
	for _, outer := range grid.Outermost(p.Region().Body) {
		if !grid.IsMap(outer) || outer.Body().Contains(ir.Alloc) {
			continue
		}
		inside, written := outer.Inside(), outer.Writes()
		for loop := outer; ; {
			inner, loaded, ok := onlyLoop(loop.Body())
			if !ok || inner == nil || !grid.IsMap(inner) || inside[inner.Lo()] || inside[inner.Hi()] {
				break
			}
			// Another thread of the same row may have stored by the time that this one loads.
			if slices.ContainsFunc(loaded, func(a *ir.Array) bool { return slices.Contains(written, a) }) || !mayPart && ir.MayMeet(loaded, written) {
				break
			}
			for _, array := range loaded {
				ir.KeepApart(array, outer)
			}
			inner.Flags, loop = inner.Flags|ir.Grid, inner
		}
		if loops := grid.Loops(outer); len(loops) > 1 {
			order(loops)
		}
	}
	return nil
}

// onlyLoop returns the loop in a block, perhaps under branches, and the arrays that are loaded beside it. It reports
// whether all else there may be repeated.
func onlyLoop(b *ir.Block) (loop *ir.Stmt, loaded []*ir.Array, ok bool) {
	for _, s := range b.Stmts {
		switch {
		case s.Op.IsLoop() && loop == nil:
			loop = s
		case s.Op == ir.If:
			for _, arm := range s.Blocks {
				inner, more, ok := onlyLoop(arm)
				if !ok || inner != nil && loop != nil {
					return nil, nil, false
				} else if loaded = append(loaded, more...); inner != nil {
					loop = inner
				}
			}
		case !s.Repeatable():
			return nil, nil, false
		case s.Op == ir.Load:
			loaded = append(loaded, s.Args[0].Array)
		}
	}
	return loop, loaded, true
}

// order marks the loop along which the fewest accesses jump. A store counts double, since no cache hides it.
func order(loops []*ir.Stmt) {
	polys, innermost := poly.NewTable(), loops[len(loops)-1]
	jumps := func(loop *ir.Stmt) (n int) {
		for s := range innermost.Body().All() {
			if s.IsAccess() && grid.StrideOf(polys, s, loop) == grid.Far {
				if n++; s.Op == ir.Store {
					n++
				}
			}
		}
		return n
	}
	best := innermost
	for _, loop := range slices.Backward(loops) {
		if jumps(loop) < jumps(best) {
			best = loop
		}
	}
	best.Flags |= ir.Fastest
	next := innermost
	if best == innermost {
		next = loops[len(loops)-2]
	}
	for _, s := range innermost.Body().Stmts {
		if s.IsAccess() && grid.StrideOf(polys, s, best) == grid.Far && grid.StrideOf(polys, s, next) == grid.Near {
			best.Flags |= ir.Strips
		}
	}
}
