// Package operators looks into the operators that combinators are given. Their calls stay calls until loops have
// been raised, since a call is the one sign that the author vouches for associativity.
//
// An operator that applies one primitive to each pair of operands, such as a sum, or a minimum and a maximum, needs
// no such sign and is inlined at once. Any other is tested for commutativity, which lets it use vectors.
package operators

import (
	"slices"

	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/passes/cse"
	"github.com/futgen/futgen/passes/deadfuncs"
	"github.com/futgen/futgen/passes/inline"
)

// Classify inlines the primitive operators, and flags the calls of the commutative ones.
func Classify(p *ir.Program) error {
	commutes := map[*ir.Func]bool{}
	for _, f := range p.Funcs {
		if f.Kind != ir.Operator {
			continue
		}
		if commutes[f] = isCommutative(f); isPrimitive(f) {
			f.Kind = ir.Plain
			for _, s := range f.Body.Stmts {
				s.Flags |= ir.Associative
			}
		}
	}
	for s := range p.Region().Body.All() {
		if s.Op == ir.Call && commutes[s.Callee] {
			s.Flags |= ir.Commutative
		}
	}
	return flatten(p)
}

// Dissolve inlines every operator that is left.
func Dissolve(p *ir.Program) error {
	for _, f := range p.Funcs {
		if f.Kind == ir.Operator {
			f.Kind = ir.Plain
		}
	}
	return flatten(p)
}

func flatten(p *ir.Program) error {
	if err := inline.Run(p); err != nil {
		return err
	}
	return deadfuncs.Run(p)
}

func isPrimitive(f *ir.Func) bool {
	n := len(f.Body.Yield)
	for k, v := range f.Body.Yield {
		left, right := f.Body.Params[k], f.Body.Params[n+k]
		if !v.Op().IsCommutative() || v.Op().IsComparison() || !slices.Contains(v.Def.Args, left) || !slices.Contains(v.Def.Args, right) {
			return false
		}
	}
	return true
}

// isCommutative reports whether f computes the very same expressions with its operands swapped.
func isCommutative(f *ir.Func) bool {
	n, params := len(f.Body.Yield), ir.Likes(f.Body.Params)
	both := &ir.Func{Body: &ir.Block{Params: params}}
	b := &ir.Builder{Block: both.Body}
	swapped := slices.Concat(params[n:2*n], params[:n], params[2*n:])
	both.Body.Yield = append(b.Inline(f.Body, params...), b.Inline(f.Body, swapped...)...)
	cse.Func(both)
	return slices.Equal(both.Body.Yield[:n], both.Body.Yield[n:])
}
