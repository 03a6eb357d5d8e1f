package fuse

import (
	"slices"

	"github.com/futgen/futgen/ir"
)

// maxSunk bounds the statements that are copied into both arms of a branch.
const maxSunk = 120

// sink moves the consumers of a block that an arm of a branch yields into both arms, if they can then pull from it.
//
//	t = if c { a = alloc n; loop ...; yield a } else { ... }    becomes    if c { a = alloc n; loop ...; loop { a[i] } }
//	loop { t[i] }                                                          else { ...; loop { ... } }
func (g *graph) sink() bool {
	for _, p := range g.producers {
		arm, branch := g.places[p.loop].block, g.places[p.loop].parent
		k := slices.IndexFunc(arm.Yield, func(v *ir.Value) bool { return v.Bare() == p.block })
		if k < 0 || branch == nil || branch.Op != ir.If {
			continue
		}
		reads, all := g.readsOf(p, branch.Results[k], branch)
		if !all || len(reads) == 0 || !g.pays(p, reads) {
			continue
		}
		last := g.successor(branch, reads[len(reads)-1].load)
		if last != nil && g.places[last].last-g.places[branch].last <= maxSunk {
			g.extend(branch, last)
			return true
		}
	}
	return false
}

// extend moves the statements that follow a branch, up to last, into both of its arms.
func (g *graph) extend(branch, last *ir.Stmt) {
	block := g.places[branch].block
	from, to := slices.Index(block.Stmts, branch)+1, slices.Index(block.Stmts, last)+1
	sunk := &ir.Block{Params: branch.Results, Stmts: slices.Clone(block.Stmts[from:to])}
	for _, s := range sunk.Stmts {
		sunk.Yield = append(sunk.Yield, ir.Scalars(s.Results)...)
	}
	for _, arm := range branch.Blocks {
		arm.Yield = append(arm.Yield, (&ir.Builder{Block: arm}).Inline(sunk, arm.Yield...)...)
	}
	results := ir.Subst{}
	for _, v := range sunk.Yield {
		results[v] = branch.AddResult(v)
	}
	block.Stmts = slices.Delete(block.Stmts, from, to)
	results.Apply(block)
}
