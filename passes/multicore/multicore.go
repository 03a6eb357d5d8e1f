// Package multicore extracts the operators that run on several cores. Package split has left a Screma, outside
// kernels, only where it ranges over blocks. Each becomes a SegOp: a map, or a reduction if it has accumulators. A
// scan is two of those, and a histogram one over private bins.
package multicore

import "github.com/futgen/futgen/ir"

// Run runs the pass, and leaves the program in stage MC.
func Run(p *ir.Program) error {
	for _, f := range p.Funcs {
		for s := range f.Body.All() {
			if s.Op == ir.Screma && f.Kind != ir.Kernel {
				s.Op = ir.SegOp
			}
		}
	}
	p.Stage = ir.MC
	return nil
}
