// Package outline makes each loop that is marked ir.Lanes a kernel of its own. A kernel takes a range, so that one
// copy of its code serves short calls, blocks and both CPU pipelines.
package outline

import (
	"fmt"
	"slices"

	"github.com/futgen/futgen/ir"
)

// Run runs the pass.
func Run(p *ir.Program) error {
	kernels := 0
	for _, f := range slices.Clone(p.Funcs) {
		for s := range f.Body.All() {
			if s.Flags&ir.Lanes == 0 {
				continue
			}
			s.Flags &^= ir.Lanes | ir.Nest
			for inner := range s.Body().All() {
				if inner.Op == ir.Screma {
					inner.MakeSequential()
				}
			}
			if len(f.Body.Stmts) == 1 && f.Body.Stmts[0] == s {
				f.Kind = ir.Kernel // package split has outlined it already
				break
			}
			kernels++
			kernel, args := ir.Outline(s, fmt.Sprintf("%sKernel%d", p.Region().Name, kernels))
			kernel.Kind, p.Funcs = ir.Kernel, append(p.Funcs, kernel)
			s.Op, s.Callee, s.Args, s.Blocks, s.Flags = ir.Call, kernel, args, nil, 0
		}
	}
	return nil
}
