// Package inline replaces each call of a plain function by a copy of its body.
//
//	y = call square x    becomes    y = mul x, x
//
// It declines a region that would grow too large, which a few nested calls are enough for, before it copies anything.
package inline

import "github.com/futgen/futgen/ir"

// budget is the number of statements that a function may grow to.
const budget = 20_000

// inherited are the flags that a call passes on to the statements that replace it.
const inherited = ir.Exact | ir.Sequential

// Run inlines every call of a plain function in p. The functions themselves stay.
func Run(p *ir.Program) error {
	in := &inliner{sizes: map[*ir.Func]int{}, done: map[*ir.Func]bool{}}
	for _, f := range p.Funcs {
		if size := in.size(f); size > budget && size > f.Body.Size() {
			return ir.Decline("it would have more than %d operations with its calls inlined", budget)
		}
	}
	for _, f := range p.Funcs {
		in.function(f)
	}
	return nil
}

type inliner struct {
	sizes map[*ir.Func]int
	done  map[*ir.Func]bool
}

func isInlined(s *ir.Stmt) bool { return s.Op == ir.Call && s.Callee.Kind == ir.Plain }

// size is the number of statements in f once its calls are inlined, or some number over the budget.
func (in *inliner) size(f *ir.Func) int {
	size, known := in.sizes[f]
	if known {
		return size
	}
	for s := range f.Body.All() {
		size++
		if isInlined(s) {
			size += min(in.size(s.Callee), budget)
		}
	}
	in.sizes[f] = size
	return size
}

func (in *inliner) function(f *ir.Func) {
	if in.done[f] {
		return
	}
	in.done[f] = true
	results := ir.Subst{}
	in.block(f.Body, results)
	results.Apply(f.Body)
}

func (in *inliner) block(block *ir.Block, results ir.Subst) {
	stmts := block.Stmts
	block.Stmts = nil
	for _, s := range stmts {
		if isInlined(s) {
			block.Stmts = append(block.Stmts, in.expand(s, results)...)
			continue
		}
		for _, inner := range s.Blocks {
			in.block(inner, results)
		}
		block.Stmts = append(block.Stmts, s)
	}
}

// expand returns the statements that replace a call, and records what replaces its results.
func (in *inliner) expand(call *ir.Stmt, results ir.Subst) []*ir.Stmt {
	in.function(call.Callee)
	b := &ir.Builder{Block: &ir.Block{}}
	for k, v := range b.Inline(call.Callee.Body, call.Args...) {
		if v.Name == "" && !v.IsConst() {
			v.Name = call.Results[k].Name
		}
		results[call.Results[k]] = v
	}
	for s := range b.Block.All() {
		s.Flags |= call.Flags & inherited
	}
	return b.Block.Stmts
}
