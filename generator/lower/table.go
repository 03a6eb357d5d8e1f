package lower

import (
	"go/ast"
	"go/types"

	"github.com/futgen/futgen/ir"
)

// maxTable is the most elements that a constant table may have.
const maxTable = 1024

// constantTable returns the elements of the local array v in the order of memory, if it is declared with a literal of
// constants and nothing assigns to it. The caller knows that its address is never taken.
func (o *outside) constantTable(v *types.Var) []*ir.Value {
	var literal ast.Expr
	declare := func(name ast.Expr, k, names int, values []ast.Expr) {
		if id, ok := name.(*ast.Ident); ok && o.l.user.Info.Defs[id] == v && len(values) == names {
			literal = values[k]
		}
	}
	for node := range ast.Preorder(o.decl.Body) {
		switch n := node.(type) {
		case *ast.AssignStmt:
			for k, name := range n.Lhs {
				declare(name, k, len(n.Lhs), n.Rhs)
			}
		case *ast.ValueSpec:
			for k, name := range n.Names {
				declare(name, k, len(n.Names), n.Values)
			}
		}
	}
	if literal == nil || o.assigned[v] || leaves(v.Type()) > maxTable {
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
