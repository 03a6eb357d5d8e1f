package rewrite

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"

	"github.com/dave/dst"
)

// listedFields returns the struct type of a literal, or nil, and the index of the field that each element sets.
func (c *copier) listedFields(literal *ast.CompositeLit) (fields *types.Struct, indices []int) {
	fields, ok := pointee(c.info.TypeOf(literal)).Underlying().(*types.Struct)
	if !ok {
		return nil, nil
	}
	for i, element := range literal.Elts {
		if pair, ok := element.(*ast.KeyValueExpr); ok {
			i = fieldIndex(fields, pair.Key.(*ast.Ident).Name)
		}
		indices = append(indices, i)
	}
	return fields, indices
}

func fieldIndex(fields *types.Struct, name string) int {
	return slices.IndexFunc(slices.Collect(fields.Fields()), func(f *types.Var) bool { return f.Name() == name })
}

// needsConstructor reports whether a literal sets a field that the copy cannot name.
func (c *copier) needsConstructor(literal *ast.CompositeLit) bool {
	fields, indices := c.listedFields(literal)
	return slices.ContainsFunc(indices, func(i int) bool { return c.hidden(fields.Field(i)) })
}

func (c *copier) compositeLiteral(n *dst.CompositeLit, origin *ast.CompositeLit) dst.Expr {
	fields, indices := c.listedFields(origin)
	t := pointee(c.info.TypeOf(origin))
	if !c.needsConstructor(origin) {
		if named, ok := types.Unalias(t).(*types.Named); ok && fields != nil && isPackageLevel(named.Obj()) && !c.entry.InPlace {
			addKeys(n, fields) // go vet wants them on the types of other packages
		}
		return n
	}
	elidedAddress := isPointer(c.info.TypeOf(origin)) // as in []*T{{...}}
	fun := c.bridged("the fields of "+typeName(t), constructor(t, indices, elidedAddress || c.usage.addressed[origin]))
	if named, ok := types.Unalias(t).(*types.Named); ok {
		fun += c.spellerAt(origin.Pos()).typeArgs(named.TypeArgs())
	}
	made := call(fun)
	made.Decs.Lparen = n.Decs.Lbrace
	for _, element := range n.Elts {
		if pair, ok := element.(*dst.KeyValueExpr); ok {
			element = pair.Value
			*element.Decorations() = pair.Decs.NodeDecs
		}
		made.Args = append(made.Args, element)
	}
	if c.usage.addressed[origin] {
		return c.place(made) // which the & around it cancels
	}
	return made
}

func addKeys(literal *dst.CompositeLit, fields *types.Struct) {
	for i, element := range literal.Elts {
		if !is[*dst.KeyValueExpr](element) {
			pair := &dst.KeyValueExpr{Key: verbatim(fields.Field(i).Name()), Value: element}
			pair.Decs.NodeDecs, *element.Decorations() = *element.Decorations(), dst.NodeDecs{}
			literal.Elts[i] = pair
		}
	}
}

// needsCall reports whether the copy of e would call an accessor.
func (c *copier) needsCall(e ast.Expr) bool {
	if c.entry.InPlace {
		return false
	}
	for n := range ast.Preorder(e) {
		switch n := n.(type) {
		case *ast.Ident:
			if v, ok := c.info.Uses[n].(*types.Var); ok && !v.Exported() && (isPackageLevel(v) || v.IsField() && c.hidden(v)) {
				return true
			}
		case *ast.CompositeLit:
			if c.needsConstructor(n) {
				return true
			}
		}
	}
	return false
}

// arrayOfSameLength returns a stand-in for an array of which only the length is wanted, or "" if e is no array.
// With a call in it, the array would be evaluated, which can panic, and its length would not be constant.
func (c *copier) arrayOfSameLength(e ast.Expr) string {
	array, ok := pointee(c.info.TypeOf(e)).Underlying().(*types.Array)
	if !ok {
		return ""
	}
	if !c.pkg.FixedLength(array) {
		refuse("it needs the length of an array that differs between platforms")
	}
	return fmt.Sprintf("[%d]struct{}{}", array.Len())
}
