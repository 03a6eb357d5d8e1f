// Package tile has a matrix product work on tiles, in shared memory and in registers.
//
//	screma i { screma j [grid] { loop k { x += a[i,k] * b[k,j] } } }    becomes    screma i [tiled] { the same }
//
// Package grid says what counts as a product. Each total keeps the order of its steps, so the step may be any
// arithmetic. The flag is all there is to it, but for the guard, which must now keep the operands apart from what is
// written. It misses triangular products.
package tile

import (
	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/ir/grid"
)

// Run runs the pass.
func Run(p *ir.Program) error {
	for _, outer := range grid.Outermost(p.Region().Body) {
		if grid.ProductOf(outer) == nil {
			continue
		}
		outer.Flags |= ir.Tiled
		for _, array := range outer.Writes() {
			array.Memory.Alone = true
		}
	}
	return nil
}
