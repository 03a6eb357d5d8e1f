// Package widen has each thread run a few consecutive iterations. A thread that waits for one small load at a time
// leaves most of a device's bandwidth unused.
//
//	launch n { screma i { y[i] = x[i] } }    becomes    launch n/4 { screma i { y[i] [wide] = x[i] [wide] } }
//
// In a loop that holds no other, and that a grid or a team shares, the thread moves 16 bytes in one access. It makes its
// wide loads before its first iteration, and its wide stores after its last. So the pass leaves out an access that is
// conditional, checked or not consecutive, and one whose order matters to another.
//
// In a grid of several loops, neighbouring threads already share their accesses along the fastest. There the thread
// takes a run of the next loop, and holds all its stores back, so that its loads can overlap and a stencil's can be reused.
//
// The pass skips a long body, which is not bound by memory.
package widen

import (
	"slices"

	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/ir/grid"
	"github.com/futgen/futgen/ir/poly"
	"github.com/futgen/futgen/passes/internal/kernel"
)

// These bound the statements of a thread's iterations together.
const (
	maxUnrolled = 400
	maxRun      = 1600 // more, since they have much in common
)

// Run runs the pass.
func Run(p *ir.Program) error {
	kernel.Each(p.Region(), func(b *ir.Builder, launch *ir.Stmt) {
		outer := grid.Of(launch)
		if outer == nil || outer.Flags&ir.Tiled != 0 {
			return
		}
		inside := outer.Inside()
		for loop := range outer.All() {
			// A ragged segment is mostly short, and seldom aligned.
			if loop == outer || loop.Op == ir.Screma && loop.Flags&ir.Grid == 0 && !inside[loop.Lo()] && !inside[loop.Hi()] {
				pack(p, loop)
			}
		}
		share := grid.Lanes(outer)
		if loop := runLoop(p, outer); loop != nil {
			loop.Flags, share = loop.Flags|ir.Wide, grid.Run(outer)
		}
		launch.Args[0] = kernel.Groups(b, launch.Args[0], share)
	})
	return nil
}

// pack flags the wide accesses of a loop.
func pack(p *ir.Program, loop *ir.Stmt) {
	if loop.Body().HasLoop() || loop.Body().Contains(ir.Alloc) {
		return
	}
	wide := choose(loop)
	for _, s := range wide {
		s.Flags |= ir.Wide
	}
	copies := grid.Lanes(loop)
	if grid.IsScan(loop) {
		copies *= grid.ScanRounds(loop)
	}
	if copies*size(p, loop.Body()) > maxUnrolled {
		for _, s := range wide {
			s.Flags &^= ir.Wide
		}
	}
}

// size counts the statements of a block, with those of the functions that it calls.
func size(p *ir.Program, b *ir.Block) int64 {
	n := b.Size()
	for s := range b.All() {
		if s.Op == ir.Lib {
			n += p.Library(s.Text, s.Args[0].Type).Body.Size()
		}
	}
	return int64(n)
}

func choose(loop *ir.Stmt) (wide []*ir.Stmt) {
	polys, inside, accesses := poly.NewTable(), loop.Inside(), accessesOf(loop)
	folded := func(a *ir.Array) bool {
		return slices.ContainsFunc(accesses, func(s *ir.Stmt) bool { return s.Fold != 0 && s.Args[0].Array == a })
	}
	var isArithmetic func(v *ir.Value) bool
	isArithmetic = func(v *ir.Value) bool {
		return !inside[v] || v == loop.Index() || v.Def != nil && v.Def.Speculable() &&
			!slices.ContainsFunc(v.Def.Args, func(arg *ir.Value) bool { return !isArithmetic(arg) })
	}
	checked := false
	for _, s := range loop.Body().Stmts {
		checked = checked || s.Any(kernel.Is(ir.Check))
		if !s.IsAccess() || checked && s.Op == ir.Load || inside[s.Args[1]] || folded(s.Args[0].Array) {
			continue
		}
		moving, _ := polys.Of(s.Args[2]).Partition(func(v *ir.Value) bool { return inside[v] })
		gap := moving.Minus(polys.Of(loop.Index()).Times(poly.Const(int64(s.Args[0].Array.Elem.Size()))))
		if len(gap.Terms) == 0 && isArithmetic(s.Args[2]) && mayMove(s, accesses) {
			wide = append(wide, s)
		}
	}
	return wide
}

func accessesOf(loop *ir.Stmt) []*ir.Stmt {
	return slices.DeleteFunc(slices.Collect(loop.Body().All()), func(s *ir.Stmt) bool { return !s.IsAccess() })
}

// mayMove reports whether a load may overtake the stores before it, or a store be overtaken by all that follows it.
func mayMove(s *ir.Stmt, accesses []*ir.Stmt) bool {
	at := slices.Index(accesses, s)
	passed := accesses[at+1:]
	if s.Op == ir.Load {
		passed = slices.DeleteFunc(slices.Clone(accesses[:at]), kernel.Is(ir.Load))
	}
	return !slices.ContainsFunc(passed, func(other *ir.Stmt) bool {
		return ir.MayMeet([]*ir.Array{s.Args[0].Array}, []*ir.Array{other.Args[0].Array})
	})
}

// runLoop returns the loop of a grid of which a thread should take a run, or nil. All that the grid does must be
// stores that stand directly in its innermost loop.
func runLoop(p *ir.Program, outer *ir.Stmt) *ir.Stmt {
	loops, fastest := grid.Loops(outer), grid.Fastest(outer)
	innermost, accesses := loops[len(loops)-1], accessesOf(outer)
	if len(loops) == 1 || fastest.Flags&ir.Strips != 0 || innermost.Body().HasLoop() || outer.Any(kernel.Is(ir.Check, ir.Alloc)) ||
		grid.Run(outer)*size(p, outer.Body()) > maxRun {
		return nil
	}
	for k, inner := range loops[1:] {
		if !slices.Contains(loops[k].Body().Stmts, inner) {
			return nil
		}
	}
	for _, s := range accesses {
		if s.Op == ir.Store && (s.Fold != 0 || !slices.Contains(innermost.Body().Stmts, s) || !mayMove(s, accesses)) {
			return nil
		}
	}
	if fastest == innermost {
		return loops[len(loops)-2]
	}
	return innermost
}
