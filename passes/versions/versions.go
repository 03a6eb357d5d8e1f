// Package versions gives a nest a second form, for when it has a few long segments, which teams of at most a block
// could not spread over a device.
//
//	screma i { screma j { ... } }    becomes    if few and long { loop i { screma j { ... } } } else { the same }
//
// The host then runs the outer loop, and each inner one is a kernel. To keep the output small it does this only for a
// short body whose inner loops have the same length in every iteration.
//
// A tiled product gets a plain form too, for when it has so few rows or columns that its tiles would be mostly padding.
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
	skinny  = 12      // rows or columns of a product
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
	atMost := func(loop *ir.Stmt, n int64) *ir.Value {
		return b.Op(ir.Le, kernel.Trips(b, loop, 0), ir.Int(ir.I64, n))
	}
	if loops := grid.Loops(outer); outer.Flags&ir.Tiled != 0 && len(loops) == 2 {
		return b.Op(ir.Or, atMost(outer, skinny), atMost(loops[1], skinny)), func(s *ir.Stmt) { s.Flags &^= ir.Tiled }
	}
	segments := segmentsOf(outer)
	if len(segments) == 0 {
		return nil, nil
	}
	suits = atMost(outer, few)
	for _, loop := range segments {
		suits = b.Op(ir.And, suits, b.Op(ir.Le, ir.Int(ir.I64, long), kernel.Trips(b, loop, 0)))
	}
	return suits, (*ir.Stmt).MakeSequential
}

// segmentsOf returns the loops inside outer, if they can all be kernels of their own.
func segmentsOf(outer *ir.Stmt) []*ir.Stmt {
	segments, inside := grid.Outermost(outer.Body()), outer.Inside()
	if outer.Body().Size() > maxBody || len(grid.Loops(outer)) > 1 || slices.ContainsFunc(segments, func(s *ir.Stmt) bool {
		return inside[s.Lo()] || inside[s.Hi()] || s.Hi().IsConst() || s.Hi() == outer.Hi() || s.Body().HasLoop() || kernel.HasPointer(s.Results)
	}) || kernel.Has(outer, func(s *ir.Stmt) bool {
		return s.Op == ir.Alloc || s.Fold != 0 || s.Op == ir.Loop || s.Op == ir.While
	}) {
		return nil
	}
	return segments
}
