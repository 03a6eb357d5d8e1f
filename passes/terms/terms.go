// Package terms gives each scan that threads share its first half: a block that only accumulates.
//
//	screma i (s) [prefix] { s += x[i]; y[i] = s }    becomes    the same, with terms { s += x[i] }
//
// Threads run that from the neutral values, scan the outcomes, and then run the body from the right start.
package terms

import (
	"slices"

	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/passes/internal/slice"
	"github.com/futgen/futgen/passes/simplify"
)

// Run runs the pass. No other may follow it.
func Run(p *ir.Program) error {
	for _, scan := range slices.Collect(p.Region().Body.All()) {
		if scan.Flags&ir.Prefix == 0 || scan.Flags&(ir.Grid|ir.Team) == 0 {
			continue
		}
		reducer := slice.Accumulators(scan)
		simplify.RemoveDead(&ir.Func{Body: &ir.Block{Stmts: []*ir.Stmt{reducer}, Yield: reducer.Results}})
		terms, own := &ir.Block{Params: ir.Likes(scan.Body().Params)}, ir.Subst{}
		for k, init := range scan.Inits() {
			if init.Type == ir.Version {
				own[init] = terms.Params[k+1]
			}
		}
		b := &ir.Builder{Block: terms, Pos: scan.Pos}
		terms.Yield = b.Inline(reducer.Body(), ir.Scalars(terms.Params)...)[1:]
		own.Apply(terms)
		scan.Blocks = append(scan.Blocks, terms)
	}
	return nil
}
