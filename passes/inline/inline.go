// Package inline replaces each call of a plain function by a copy of its body.
//
//	y = call square x    becomes    y = mul x, x
//
// It declines a region that would grow too large, which a few nested calls are enough for, before it copies anything.
package inline

import (
	"slices"

	"github.com/futgen/futgen/ir"
)

// Budget is the number of statements that a function may grow to.
const Budget = 20_000

// ErrTooLarge declines a function that would outgrow the budget.
var ErrTooLarge = ir.Exceeds(Budget, "operations, with its calls inlined")

// inherited are the flags that a call passes on to the statements that replace it.
const inherited = ir.Exact | ir.Sequential

// Run inlines every call of a plain function in p. The plain functions themselves stay as they are.
func Run(p *ir.Program) error {
	callers := slices.DeleteFunc(slices.Clone(p.Funcs), func(f *ir.Func) bool { return f.Kind == ir.Plain && f != p.Region() })
	for _, f := range callers {
		if size := Size(f); size > Budget && size > f.Body.Size() {
			return ErrTooLarge
		}
	}
	for _, f := range callers {
		results := ir.Subst{}
		f.Body.Stmts = flatten(nil, f.Body.Stmts, results)
		results.Apply(f.Body)
	}
	return nil
}

func isInlined(s *ir.Stmt) bool { return s.Op == ir.Call && s.Callee.Kind == ir.Plain }

// Size is the number of statements in f once its calls are inlined, or some number over the budget.
func Size(f *ir.Func) int { return sizes{}.of(f) }

type sizes map[*ir.Func]int

func (known sizes) of(f *ir.Func) int {
	size, ok := known[f]
	if ok {
		return size
	}
	for s := range f.Body.All() {
		size++
		if isInlined(s) {
			size += min(known.of(s.Callee), Budget)
		}
	}
	known[f] = size
	return size
}

// flatten appends stmts to flat with their calls expanded, and records what replaces the results of those. It works
// from the caller down, so that a chain of calls is copied once and not at each link.
func flatten(flat, stmts []*ir.Stmt, results ir.Subst) []*ir.Stmt {
	for _, s := range stmts {
		if !isInlined(s) {
			for _, inner := range s.Blocks {
				inner.Stmts = flatten(nil, inner.Stmts, results)
			}
			flat = append(flat, s)
			continue
		}
		b := &ir.Builder{Block: &ir.Block{}}
		yields := b.Inline(s.Callee.Body, s.Args...)
		for inner := range b.Block.All() {
			inner.Flags |= s.Flags & inherited
		}
		flat = flatten(flat, b.Block.Stmts, results)
		for k, v := range results.Each(yields) {
			if v.Name == "" && !v.IsConst() {
				v.Name = s.Results[k].Name
			}
			results[s.Results[k]] = v
		}
	}
	return flat
}
