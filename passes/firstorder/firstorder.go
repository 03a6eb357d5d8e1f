// Package firstorder turns array operators into loops. A kernel keeps its own, which is the mark that its
// iterations may be vector lanes.
package firstorder

import "github.com/futgen/futgen/ir"

// Run runs the pass, and leaves the program in stage Seq.
func Run(p *ir.Program) error {
	for _, f := range p.Funcs {
		for s := range f.Body.All() {
			if s.Op == ir.Screma && f.Kind != ir.Kernel {
				s.MakeSequential()
			}
		}
	}
	p.Stage = ir.Seq
	return nil
}
