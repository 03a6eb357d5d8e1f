package rewrite

import (
	"go/ast"
	"go/token"
	"go/types"

	"github.com/dave/dst"

	"github.com/futgen/futgen/generator/load"
	"github.com/futgen/futgen/generator/lower"
)

// The operand of a range clause is evaluated once. So a call in it need not keep the loop from being compiled:
//
//	for j, v := range m.Row(i) { ... }    becomes    sequence := m.Row(i)
//	                                                 if !kernel.Loop(rt.SliceOf(sequence)) {
//	                                                     for j, v := range sequence { ... }
//	                                                 }

// isHoisted reports whether a loop ranges over a slice or an integer that takes a call which is never inlined.
func isHoisted(pkg *load.Package, loop ast.Stmt) (hoisted bool) {
	s, ok := loop.(*ast.RangeStmt)
	if !ok {
		return false
	}
	t := pkg.Info.TypeOf(s.X).Underlying()
	if basic, ok := t.(*types.Basic); !is[*types.Slice](t) && (!ok || basic.Info()&types.IsInteger == 0) {
		return false
	}
	for n := range ast.Preorder(s.X) {
		switch n := n.(type) {
		case *ast.FuncLit: // lowering would take it to be within the region
			return false
		case *ast.CallExpr:
			fn, ok := callee(pkg.Info, n).(*types.Func)
			if ok && pkg.Decl(fn) == nil && fn.Pkg() != nil && packagePath(fn) != lower.SoacPath && packagePath(fn) != "math" {
				_, _, why := pkg.Imported(fn)
				hoisted = hoisted || why != ""
			}
		}
	}
	return hoisted
}

// hoist takes the operand out of the copy of a loop, which may have a label, and returns the statement that evaluates it.
func (c *copier) hoist(n dst.Stmt) dst.Stmt {
	if labelled, ok := n.(*dst.LabeledStmt); ok {
		n = labelled.Stmt
	}
	loop := n.(*dst.RangeStmt)
	evaluate := &dst.AssignStmt{Lhs: []dst.Expr{verbatim(c.hoistedName())}, Tok: token.DEFINE, Rhs: []dst.Expr{loop.X}}
	loop.X = verbatim(c.hoistedName())
	return onItsOwnLine(evaluate)
}

func (c *copier) hoistedName() string { return c.names.local("sequence") }
