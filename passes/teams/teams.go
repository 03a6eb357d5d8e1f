// Package teams gives each iteration of a grid a team of threads, which shares the Scremas inside it. That makes a
// segmented map, reduction or scan of a nest, whether its segments are regular or ragged.
//
//	launch n, 1 { screma i [grid] { s = screma j { ... }; y[i] = s } }
//
// becomes
//
//	launch n*w, w { screma i [grid] { s = screma j [team] { ... }; y[i] = s } }
//
// One kernel serves every width w, which the host chooses from the sizes: a thread, part of a warp, a warp or a block.
// Where neighbouring threads would coalesce better on the grid's iterations than on the inner ones, teams are used only
// if the grid alone is too small to fill a device. The grid of a scan, or of a reduction that keeps its order, has none.
package teams

import (
	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/ir/grid"
	"github.com/futgen/futgen/ir/poly"
	"github.com/futgen/futgen/passes/internal/kernel"
)

const (
	fullDevice = 1 << 15 // threads
	raggedRow  = 32      // what a segment of unknown length is taken to hold, at least
	raggedWork = 1 << 21 // and all of them together, or the device would not be worth using
	leastShare = 4       // iterations for each thread of a team that is smaller than a warp or larger
)

// Run runs the pass.
func Run(p *ir.Program) error {
	kernel.Each(p.Region(), func(b *ir.Builder, launch *ir.Stmt) {
		outer := grid.Of(launch)
		if outer == nil {
			return
		}
		if outer.Body().Contains(ir.Worker) {
			launch.Args[0] = kernel.Op(b, ir.Min, launch.Args[0], ir.Int64(ir.MaxWorkers))
		}
		// The threads of a team must see the same values, which a false promise of independence could prevent.
		if outer.Flags&(ir.Prefix|ir.Ordered|ir.Tiled|ir.Independent|ir.Scatter) != 0 {
			return
		}
		shared := sharable(outer.Body())
		if len(shared) == 0 {
			return
		}
		for _, loop := range shared {
			loop.Flags |= ir.Team
		}
		width := chooseWidth(b, launch, shared)
		width.Name = "width"
		launch.Args = []*ir.Value{b.Op(ir.Mul, launch.Args[0], width), width}
	})
	return nil
}

// sharable lists the outermost Scremas in the body of a grid that a team can share.
func sharable(b *ir.Block) (loops []*ir.Stmt) {
	for _, s := range b.Stmts {
		if s.Op != ir.Screma || s.Flags&ir.Grid != 0 {
			for _, inner := range s.Blocks {
				loops = append(loops, sharable(inner)...)
			}
		} else if !s.Body().Contains(ir.Alloc) && s.Flags&ir.Independent == 0 {
			loops = append(loops, s)
		}
	}
	return loops
}

func chooseWidth(b *ir.Builder, launch *ir.Stmt, shared []*ir.Stmt) *ir.Value {
	outer, items := grid.Of(launch), launch.Args[0]
	inside, length, ragged := outer.Inside(), ir.Int64(0), false
	for _, loop := range shared {
		if !inside[loop.Lo()] && !inside[loop.Hi()] {
			length = kernel.Op(b, ir.Max, kernel.Groups(b, kernel.Trips(b, loop, 0), grid.Lanes(loop)), length)
		} else if !ragged {
			guess := kernel.Op(b, ir.Div, ir.Int64(raggedWork), kernel.Op(b, ir.Max, items, kernel.One))
			length, ragged = kernel.Op(b, ir.Max, guess, kernel.Op(b, ir.Max, length, ir.Int64(raggedRow))), true
		}
	}
	atLeast := func(n int64) *ir.Value { return kernel.Op(b, ir.Le, ir.Int64(n), length) }
	fewerThan := func(n int64) *ir.Value { return kernel.Op(b, ir.Lt, items, ir.Int64(n)) }
	width := b.Op(ir.Select, atLeast(8), ir.Int64(8), ir.Int64(1))
	width = b.Op(ir.Select, atLeast(grid.Warp*leastShare/2), ir.Int64(grid.Warp), width)
	width = b.Op(ir.Select, kernel.Op(b, ir.And, atLeast(grid.Block*leastShare), fewerThan(fullDevice/grid.Warp*leastShare)), ir.Int64(grid.Block), width)
	if !coalescesBetter(outer, shared) {
		width = b.Op(ir.Select, fewerThan(fullDevice/leastShare), width, ir.Int64(1))
	}
	return width
}

// coalescesBetter reports whether fewer accesses jump along the shared loops than along the grid.
func coalescesBetter(outer *ir.Stmt, shared []*ir.Stmt) bool {
	fastest, inside, polys, gain := grid.Fastest(outer), outer.Inside(), poly.NewTable(), 0
	for _, loop := range shared {
		if inside[loop.Lo()] || inside[loop.Hi()] { // its segments start anywhere, and threads would wait for the longest
			gain++
		}
		for s := range loop.Body().All() {
			if !s.IsAccess() {
				continue
			}
			if grid.StrideOf(polys, s, fastest) == grid.Far {
				gain++
			}
			if grid.StrideOf(polys, s, loop) == grid.Far {
				gain--
			}
		}
	}
	return gain > 0
}
