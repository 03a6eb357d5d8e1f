// Package vectormath gives each kernel the form that becomes assembly, in which calls such as math.Exp are replaced
// by the plain operations of runtimes/vmath. The portable form keeps calling Go's own, which is faster on a CPU
// without vectors or fused multiply-adds.
package vectormath

import (
	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/passes/cse"
	"github.com/futgen/futgen/passes/simplify"
)

// Run sets the Vector of each kernel.
func Run(p *ir.Program) error {
	for _, f := range p.Funcs {
		if f.Kind != ir.Kernel {
			continue
		}
		f.Vector = &ir.Func{Name: f.Name, Kind: f.Kind, Pos: f.Pos, Body: ir.Subst{}.CloneBlock(f.Body)}
		expanded := ir.Subst{}
		expand(p, f.Vector.Body, expanded)
		if len(expanded) > 0 {
			f.Vector.Approximate = f.Body.Any((*ir.Stmt).Approximates)
			expanded.Apply(f.Vector.Body)
			simplify.Func(f.Vector)
			cse.Func(f.Vector)
		}
	}
	return nil
}

func expand(p *ir.Program, block *ir.Block, expanded ir.Subst) {
	stmts := block.Stmts
	block.Stmts = nil
	b := &ir.Builder{Block: block}
	for _, s := range stmts {
		if s.Op != ir.Lib {
			for _, inner := range s.Blocks {
				expand(p, inner, expanded)
			}
			b.Append(s)
			continue
		}
		// This is no rule of the simplifier, since it is not exact: Go rounds a subnormal square twice.
		if x := s.Args[0]; s.Text == "math.Pow" && s.Args[1] == ir.Float(x.Type, 2) {
			b.Pos = s.Pos
			expanded[s.Result()] = b.Op(ir.Mul, x, x)
			continue
		}
		first := len(block.Stmts)
		expanded[s.Result()] = b.Inline(p.Library(s.Text, s.Args[0].Type).Body, s.Args...)[0]
		for inlined := range (&ir.Block{Stmts: block.Stmts[first:]}).All() {
			inlined.Pos = s.Pos
		}
	}
}
