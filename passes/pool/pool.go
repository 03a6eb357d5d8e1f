// Package pool finds the temporaries of a region: the allocations that nothing needs once their block has ended.
//
//	t = alloc n; fill t; s = sum t; yield s    becomes    t = alloc n [pooled]; fill t; s = sum t; yield s
//
// The flag is all there is to it. The target gives the memory back after its last use, and keeps it from one iteration
// of a loop to the next, since only the target knows how iterations are shared among workers.
//
// It declines memory that holds pointers, which would keep garbage alive in the pool.
package pool

import (
	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/ir/origin"
)

// Run runs the pass.
func Run(p *ir.Program) error {
	mark(origin.Trace(p.Region()), p.Region().Body)
	return nil
}

func mark(t *origin.Tracer, b *ir.Block) {
	for _, s := range b.Stmts {
		if s.Op == ir.Alloc && s.Text == "" && !t.Escapes(s, b) {
			s.Flags |= ir.Pooled
		}
		for _, inner := range s.Blocks {
			mark(t, inner)
		}
	}
}
