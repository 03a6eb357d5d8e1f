// Package merge joins neighbouring kernels of one thread into one launch.
//
//	launch { a }; x = n+1; launch { b }    becomes    x = n+1; launch { a; b }
//
// The first waits for the second, so only what neither reads the device nor ends the transaction may stand between.
package merge

import (
	"slices"

	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/ir/grid"
	"github.com/futgen/futgen/passes/internal/kernel"
)

// Run runs the pass.
func Run(p *ir.Program) error {
	block(p.Region().Body)
	ir.Rethread(p.Region())
	return nil
}

func block(b *ir.Block) {
	var waiting *ir.Stmt
	for _, s := range slices.Clone(b.Stmts) {
		switch {
		case s.Op == ir.Launch && grid.Of(s) == nil:
			if waiting != nil {
				s.Blocks[0].Stmts = append(waiting.Blocks[0].Stmts, s.Blocks[0].Stmts...)
				b.Stmts = slices.DeleteFunc(b.Stmts, func(s *ir.Stmt) bool { return s == waiting })
			}
			waiting = s
		case s.Op == ir.Launch:
			waiting = nil
		case s.Repeatable() && !kernel.TouchesDevice(s), s.Op == ir.Assume, s.Op == ir.Alloc && len(s.Args) == 1:
		default:
			waiting = nil
			for _, inner := range s.Blocks {
				block(inner)
			}
		}
	}
}
