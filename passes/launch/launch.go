// Package launch makes kernels: one of each outermost Screma, and one for a single thread of whatever else stores to
// the device's memory or loops over it.
//
//	s = screma i { ... }    becomes    launch n { s' = screma i [grid] { ... }; cell = s' }; s = load cell
//
// What a kernel uses from outside becomes its parameters. Its scalar results stay on the device, in a cell.
// It declines a parallel loop that carries a pointer.
package launch

import (
	"slices"

	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/ir/grid"
	"github.com/futgen/futgen/passes/internal/kernel"
)

// maxItems bounds the iterations of a grid, far below where a count of its threads would overflow.
const maxItems = 1 << 48

// Run runs the pass.
func Run(p *ir.Program) (err error) {
	f, loaded, open := p.Region(), ir.Subst{}, false
	kernel.Rewrite(f.Body, func(b *ir.Builder, s *ir.Stmt) bool {
		switch {
		case s.Op == ir.Start || s.Op == ir.Commit || !open:
			open = s.Op == ir.Start
			return false
		case s.Op == ir.Screma:
			if kernel.HasPointer(s.Results) {
				err = ir.Decline("the loop at %s chooses among pointers", s.Pos)
			}
			s.Flags |= ir.Grid
			kernel.Wrap(b, s, threads(b, s), loaded)
		case needsThread(p, s):
			kernel.Wrap(b, s, kernel.One, loaded)
		default:
			return false
		}
		return true
	})
	loaded.Apply(f.Body)
	dropWindows(f)
	ir.Rethread(f)
	return err
}

// needsThread reports whether a statement of host code is better run by one thread of the device, and can be.
func needsThread(p *ir.Program, s *ir.Stmt) bool {
	isHosts := func(s *ir.Stmt) bool {
		return kernel.Is(ir.Screma, ir.Alloc, ir.Assume, ir.Span, ir.Rows)(s) || kernel.Obstacle(p, s) != "" ||
			slices.ContainsFunc(s.Args, func(v *ir.Value) bool { return v.Type == ir.Extent })
	}
	wanted := s.Any(kernel.Is(ir.Store)) || s.Op.IsLoop() && s.Any(kernel.TouchesDevice)
	return wanted && !s.Any(isHosts) && !kernel.HasPointer(s.Results)
}

// threads builds how many threads a grid can keep busy, if each iteration has one.
func threads(b *ir.Builder, outer *ir.Stmt) *ir.Value {
	loops := grid.Loops(outer)
	var items, size *ir.Value
	for k, loop := range loops {
		trips := kernel.Trips(b, loop, int64(min(k, 1)))
		length := b.Convert(ir.F64, b.Convert(ir.U64, trips))
		if loop.Flags&ir.Strips != 0 {
			trips = kernel.Op(b, ir.Mul, kernel.Groups(b, trips, grid.Strip), ir.Int64(grid.Strip))
		}
		if k == 0 {
			items, size = trips, length
		} else {
			items, size = kernel.Op(b, ir.Mul, items, trips), b.Op(ir.Mul, size, length)
		}
	}
	b.Assume(b.Op(ir.Lt, size, ir.Float(ir.F64, maxItems)), ir.Needs(ir.Premise, "the iterations can be counted"))

	if outer.Flags&ir.Tiled != 0 {
		if product := grid.ProductOf(outer); product != nil {
			return tileThreads(b, product)
		}
		outer.Flags &^= ir.Tiled // the simplifier has changed it
	}
	if outer.Flags&ir.Prefix != 0 {
		return kernel.Groups(b, items, grid.ScanRounds(outer))
	}
	return items
}

// tileThreads builds the threads of a block for each tile of a product.
func tileThreads(b *ir.Builder, p *grid.Product) *ir.Value {
	threads := ir.Int64(grid.Block)
	for k, loop := range p.Loops {
		trips := kernel.Trips(b, loop, int64(min(k, 1)))
		if loop == p.Row || loop == p.Column {
			trips = kernel.Groups(b, trips, p.Side())
		}
		threads = kernel.Op(b, ir.Mul, trips, threads)
	}
	return threads
}

// dropWindows makes every base a plain pointer, but for those of histograms: a kernel gets its own Window of its bins,
// from which it learns whether they fit in shared memory. Bins that are the rows of a table get none.
func dropWindows(f *ir.Func) {
	windows := map[*ir.Stmt]*ir.Stmt{}
	for s := range f.Body.All() {
		if s.Fold != 0 {
			windows[s] = s.Args[1].Def
		}
	}
	ir.RemoveWindows(f)
	kernel.Each(f, func(_ *ir.Builder, launch *ir.Stmt) {
		block, own := launch.Blocks[0], map[*ir.Value]*ir.Value{}
		b := &ir.Builder{Block: &ir.Block{}, Pos: launch.Pos}
		inside := launch.Inside()
		for s := range block.All() {
			if window := windows[s]; window != nil && !inside[s.Args[1]] && !inside[window.Args[1]] {
				base := s.Args[1]
				if own[base] == nil {
					own[base] = b.Op(ir.Window, base, window.Args[1])
					own[base].Def.Size = window.Size
				}
				s.Args[1] = own[base]
			}
		}
		block.Stmts = append(b.Block.Stmts, block.Stmts...)
	})
}
