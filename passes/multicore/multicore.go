// Package multicore extracts the maps and reductions that run on several cores. Each Screma that no loop encloses
// becomes a SegOp, and those inside it become loops, since its blocks keep the cores busy.
package multicore

import (
	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/passes/firstorder"
)

// Run runs the pass, and leaves the program in stage MC.
func Run(p *ir.Program) error {
	extract(p, p.Region().Body)
	for _, f := range p.Funcs {
		firstorder.Func(f)
	}
	p.Stage = ir.MC
	return nil
}

func extract(p *ir.Program, b *ir.Block) {
	for _, s := range b.Stmts {
		switch {
		case s.Op == ir.Screma:
			s.Op = ir.SegOp
			p.Remark(s.Pos, ir.Spread, "")
		case s.Op == ir.If:
			extract(p, s.Blocks[0])
			extract(p, s.Blocks[1])
		case s.Op == ir.Call && s.Callee.Kind != ir.Kernel:
			extract(p, s.Callee.Body)
		}
	}
}
