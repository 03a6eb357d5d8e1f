// Package versions gives a nest a second form, for when it has a few long segments, which teams of at most a block
// could not spread over a device.
//
//	screma i { screma j { ... } }    becomes    if few and long { loop i { screma j { ... } } } else { the same }
//
// The host then runs the outer loop, and each inner one is a kernel. To keep the output small it does this only for a
// short body whose inner loops have the same length in every iteration.
//
// A tiled product gets a plain form too, for when its tiles would be mostly padding, or are too few for their depth.
package versions

import (
	"slices"

	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/ir/grid"
	"github.com/futgen/futgen/passes/internal/kernel"
)

const (
	few     = 32      // iterations of the outer loop
	long    = 1 << 16 // iterations of an inner one
	sparse  = 10      // elements of a tile for each that is not padding
	deep    = 1 << 10 // steps of a product
	maxBody = 48      // statements
)

// Run runs the pass.
func Run(p *ir.Program) error {
	replaced := ir.Subst{}
	kernel.Rewrite(p.Region().Body, func(b *ir.Builder, outer *ir.Stmt) bool {
		if outer.Op != ir.Screma {
			return false
		}
		suits, edit := special(b, outer)
		if suits == nil {
			b.Append(outer)
			return true
		}
		copyOf := func(b *ir.Builder) *ir.Stmt {
			clone := ir.Subst{}.CloneStmt(outer)
			b.Append(clone)
			return clone
		}
		replaced.Bind(outer.Results, b.If(suits,
			func(b *ir.Builder) []*ir.Value { loop := copyOf(b); edit(loop); return loop.Results },
			func(b *ir.Builder) []*ir.Value { return copyOf(b).Results }))
		return true
	})
	replaced.Apply(p.Region().Body)
	return nil
}

// special builds whether a nest's sizes call for another form, and returns the edit that makes it. Both may be nil.
func special(b *ir.Builder, outer *ir.Stmt) (suits *ir.Value, edit func(*ir.Stmt)) {
	if outer.Flags&ir.Tiled != 0 {
		if product := grid.ProductOf(outer); product != nil {
			return wastesTiles(b, product), func(s *ir.Stmt) { s.Flags &^= ir.Tiled }
		}
	}
	segments := segmentsOf(outer)
	if len(segments) == 0 {
		return nil, nil
	}
	suits = b.Op(ir.Le, kernel.Trips(b, outer, 0), ir.Int64(few))
	for _, loop := range segments {
		suits = b.Op(ir.And, suits, b.Op(ir.Le, ir.Int64(long), kernel.Trips(b, loop, 0)))
	}
	return suits, (*ir.Stmt).MakeSequential
}

// wastesTiles builds whether a product would use little of each tile, or leave long work to a single one.
func wastesTiles(b *ir.Builder, p *grid.Product) *ir.Value {
	side := ir.Int64(p.Side())
	rows, columns := kernel.Trips(b, p.Row, 0), kernel.Trips(b, p.Column, 0)
	used := b.Op(ir.Mul, b.Op(ir.Min, rows, side), b.Op(ir.Min, columns, side))
	single := b.Op(ir.Le, b.Op(ir.Max, rows, columns), side)
	for _, loop := range p.Batch {
		single = b.Op(ir.And, single, b.Op(ir.Le, kernel.Trips(b, loop, 0), kernel.One))
	}
	isDeep := b.Op(ir.Le, ir.Int64(deep), kernel.Trips(b, p.Fold, 0))
	return b.Op(ir.Or, b.Op(ir.Le, used, ir.Int64(p.Side()*p.Side()/sparse)), b.Op(ir.And, single, isDeep))
}

// segmentsOf returns the loops inside outer, if they can all be kernels of their own.
func segmentsOf(outer *ir.Stmt) []*ir.Stmt {
	segments, inside := grid.Outermost(outer.Body()), outer.Inside()
	if outer.Body().Size() > maxBody || len(grid.Loops(outer)) > 1 || slices.ContainsFunc(segments, func(s *ir.Stmt) bool {
		return inside[s.Lo()] || inside[s.Hi()] || s.Hi().IsConst() || s.Hi() == outer.Hi() || s.Body().HasLoop() || kernel.HasPointer(s.Results)
	}) || outer.Any(func(s *ir.Stmt) bool {
		return s.Op == ir.Alloc || s.Fold != 0 || s.Op == ir.Loop || s.Op == ir.While
	}) {
		return nil
	}
	return segments
}
