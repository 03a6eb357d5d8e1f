// Package versions gives a nest a second form, for when it has a few long segments, which teams of at most a block
// could not spread over a device.
//
//	screma i { screma j { ... } }    becomes    if few and long { loop i { screma j { ... } } } else { the same }
//
// The host then runs the outer loop, and each inner one is a kernel. To keep the output small it does this only for a
// short body whose inner loops have the same length in every iteration.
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
	maxBody = 48      // statements
)

// Run runs the pass.
func Run(p *ir.Program) error {
	replaced := ir.Subst{}
	kernel.Rewrite(p.Region().Body, func(b *ir.Builder, outer *ir.Stmt) bool {
		if outer.Op != ir.Screma {
			return false
		}
		segments := segmentsOf(outer)
		if segments == nil {
			b.Append(outer)
			return true
		}
		suits := b.Op(ir.Le, kernel.Trips(b, outer, 0), ir.Int(ir.I64, few))
		for _, loop := range segments {
			suits = b.Op(ir.And, suits, b.Op(ir.Le, ir.Int(ir.I64, long), kernel.Trips(b, loop, 0)))
		}
		copyOf := func(b *ir.Builder) *ir.Stmt {
			clone := ir.Subst{}.CloneStmt(outer)
			b.Append(clone)
			return clone
		}
		replaced.Bind(outer.Results, b.If(suits,
			func(b *ir.Builder) []*ir.Value { loop := copyOf(b); loop.MakeSequential(); return loop.Results },
			func(b *ir.Builder) []*ir.Value { return copyOf(b).Results }))
		return true
	})
	replaced.Apply(p.Region().Body)
	return nil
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
