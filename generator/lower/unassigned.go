package lower

import (
	"go/ast"
	"go/types"

	"github.com/futgen/futgen/generator/load"
	"github.com/futgen/futgen/ir"
)

// A local variable that is never assigned to need not be an input: its declaration says what it holds.

// maxTable is the most elements that a constant table may have.
const maxTable = 1024

// onlyValue returns the expression that the local variable v is declared with, if nothing assigns to it, or else nil.
// The caller knows that its address is never taken.
func (o *outside) onlyValue(v *types.Var) ast.Expr {
	if o.survey.assigned[v] {
		return nil
	}
	return o.survey.initial[v]
}

// closure returns the function literal that the local variable v always holds, or nil. The region must be able to name
// all that it captures, and the literal must lie under no directive that the call would miss.
func (o *outside) closure(v *types.Var) *ast.FuncLit {
	literal, ok := o.onlyValue(v).(*ast.FuncLit)
	if !ok {
		return nil
	}
	user, here := o.l.user, o.stmts[0].Pos()
	ast.Inspect(o.decl.Body, func(node ast.Node) bool {
		if node == nil || !holds(node, literal) && !holds(literal, node) {
			return false
		}
		switch n := node.(type) {
		case *ast.ForStmt: // later iterations have variables of their own
			ok = ok && (n.Init == nil || !holds(n.Init, literal))
		case *ast.Ident:
			used, isVar := user.Info.Uses[n].(*types.Var)
			if isVar && holds(literal, n) && !used.IsField() && used.Kind() != types.PackageVar && used.Pos() < literal.Pos() {
				_, meaning := v.Parent().Innermost(here).LookupParent(n.Name, here)
				ok = ok && meaning == used
			}
		}
		if s, isStmt := node.(ast.Stmt); isStmt && holds(s, literal) && !holds(s, o.stmts[0]) {
			ok = ok && user.Directives(s) == load.Directives{}
		}
		return true
	})
	if !ok {
		return nil
	}
	return literal
}

func holds(outer, inner ast.Node) bool {
	return outer.Pos() <= inner.Pos() && inner.End() <= outer.End()
}

// constantTable returns the elements of the local array v in the order of memory, if it always holds a literal of
// constants.
func (o *outside) constantTable(v *types.Var) []*ir.Value {
	literal := o.onlyValue(v)
	if literal == nil || leaves(v.Type()) > maxTable {
		return nil
	}
	return o.l.constants(o.l.resolve(v.Type()), literal)
}

// constants flattens e, a constant or a literal of nested arrays of them, of type t. A nil e is the zero value.
// It returns nil for anything else.
func (l *lowerer) constants(t types.Type, e ast.Expr) []*ir.Value {
	info := l.user.Info
	if s, ok := scalarType(t); ok {
		if e == nil {
			return []*ir.Value{ir.Zero(s)}
		}
		if c := info.Types[e].Value; c != nil && l.user.varyingConstant(e) == nil {
			return []*ir.Value{constantOf(s, c)}
		}
		return nil
	}
	array, isArray := t.Underlying().(*types.Array)
	literal, isLiteral := ast.Unparen(e).(*ast.CompositeLit)
	if !isArray || e != nil && !isLiteral {
		return nil
	}
	elements := make([]ast.Expr, array.Len())
	if isLiteral {
		k := int64(0)
		for _, element := range literal.Elts {
			if pair, ok := element.(*ast.KeyValueExpr); ok {
				if l.user.varyingConstant(pair.Key) != nil {
					return nil
				}
				k, element = constantOf(ir.I64, info.Types[pair.Key].Value).Int(), pair.Value
			}
			elements[k] = element
			k++
		}
	}
	var table []*ir.Value
	for _, element := range elements {
		part := l.constants(array.Elem(), element)
		if part == nil {
			return nil
		}
		table = append(table, part...)
	}
	return table
}
