package rewrite

import (
	"go/ast"
	"go/token"
	"go/types"

	"github.com/dave/dst"
)

// An operand is an expression of the copy, with what it takes to select a field of it.
type operand struct {
	expr        dst.Expr
	typ         types.Type
	addressable bool
	// inRegisters is set for a small private variable that is being read. Taking its address would move it to memory.
	inRegisters bool
	// late is set if a call further on in the statement may change where the operand is, as in
	// t.nodes[i].left = t.grow(). Go leaves the order open, but gc makes the call first, and programs rely on it.
	late bool
}

// selector edits x.f and the method value x.m. Calls of methods are left to methodCall.
func (c *copier) selector(n *dst.SelectorExpr, origin *ast.SelectorExpr) dst.Expr {
	s := c.info.Selections[origin]
	switch {
	case s == nil || s.Kind() == types.MethodExpr:
		return n
	case s.Kind() == types.MethodVal && !c.usage.called[origin]:
		return c.methodValue(n, origin)
	case s.Kind() == types.FieldVal && c.hidden(s.Obj()) && !c.updatesWhole(origin):
		return c.follow(n.X, origin, s.Index()).expr
	}
	return n
}

// follow selects a path of fields from x, the copy of the operand of origin.
func (c *copier) follow(x dst.Expr, origin *ast.SelectorExpr, path []int) operand {
	op := operand{
		expr: x, typ: c.info.TypeOf(origin.X), addressable: c.info.Types[origin.X].Addressable(),
		inRegisters: c.fitsRegisters(c.usage.variable(origin.X)) && !c.usage.assigned[origin],
		late:        c.usage.beforeCall[origin] && (len(path) > 1 || !c.usage.stableBase(origin.X)),
	}
	for _, index := range path {
		op = c.field(op, index)
	}
	return op
}

// field selects one field, through the bridge if it must.
func (c *copier) field(op operand, index int) operand {
	owner := pointee(op.typ)
	field := owner.Underlying().(*types.Struct).Field(index)
	indirect := isPointer(op.typ)
	result := operand{typ: field.Type(), addressable: op.addressable || indirect, inRegisters: op.inRegisters && !indirect, late: op.late}
	what := "field " + field.Name()
	switch {
	case !c.hidden(field):
		result.expr = &dst.SelectorExpr{X: op.expr, Sel: dst.NewIdent(field.Name())}
		return result
	case field.Pkg() != c.pkg.Types:
		refuse("it needs %s, which package %s does not export", what, field.Pkg().Name())
	case !result.addressable || result.inRegisters:
		result.expr, result.addressable = call(c.bridged(what, fieldValue.of(owner, index)), op.expr), false
		return result
	}
	pointer := op.expr
	if !indirect {
		pointer = c.addressOf(op.expr)
	}
	if op.late && !isInstance(owner) {
		// Conversions are not calls, so gc orders them as it does the selector.
		view := "(*" + c.bridged(what, fieldView(owner, index)) + ")"
		untyped := call(c.names.imported(types.Unsafe, "unsafe")+".Pointer", pointer)
		result.expr = &dst.SelectorExpr{X: call(view, untyped), Sel: dst.NewIdent("Field")}
	} else {
		result.expr = c.place(call(c.bridged(what, fieldAddress.of(owner, index)), pointer))
	}
	return result
}

func isInstance(t types.Type) bool {
	named, ok := types.Unalias(t).(*types.Named)
	return ok && named.TypeArgs().Len() > 0
}

// fitsRegisters reports whether gc could keep v in registers, as long as its address is not taken.
func (c *copier) fitsRegisters(v *types.Var) bool {
	const limit = 32 // bytes: gc's four words
	return c.usage.private(v) && !isGeneric(c.fn.obj) && c.pkg.Portable(v) && c.pkg.Sizes.Sizeof(v.Type()) <= limit
}

// updatesWhole reports whether target is the v.f of a statement that fieldAssignment edits.
func (c *copier) updatesWhole(target *ast.SelectorExpr) bool {
	s := c.info.Selections[target]
	return c.usage.soleTarget[target] && s != nil && len(s.Index()) == 1 && c.hidden(s.Obj()) &&
		is[*ast.Ident](target.X) && !isPointer(s.Recv()) && c.fitsRegisters(c.usage.variable(target.X))
}

// fieldAssignment turns v.f += x into v = set(v, get(v)+x), which lets v stay in registers.
func (c *copier) fieldAssignment(n dst.Stmt, origin ast.Stmt) dst.Stmt {
	target, ok := soleTarget(origin).(*ast.SelectorExpr)
	if !ok || !c.updatesWhole(target) {
		return n
	}
	v, index := c.usage.variable(target.X), c.info.Selections[target].Index()[0]
	op, value := token.ADD, verbatim("1")
	switch n := n.(type) {
	case *dst.IncDecStmt:
		if n.Tok == token.DEC {
			op = token.SUB
		}
	case *dst.AssignStmt:
		if n.Tok == token.ASSIGN {
			return c.updateField(v, index, n.Rhs[0])
		}
		op, value = n.Tok-token.ADD_ASSIGN+token.ADD, n.Rhs[0] // the two runs of tokens are in the same order
	}
	old := c.field(operand{expr: verbatim(v.Name()), typ: v.Type()}, index).expr
	if is[*dst.BinaryExpr](value) {
		value = &dst.ParenExpr{X: value}
	}
	return c.updateField(v, index, &dst.BinaryExpr{X: old, Op: op, Y: value})
}

func (c *copier) updateField(v *types.Var, index int, value dst.Expr) dst.Stmt {
	set := c.bridged("a field of "+v.Name(), fieldUpdate.of(v.Type(), index))
	return assign(verbatim(v.Name()), call(set, verbatim(v.Name()), value))
}

func assign(target, value dst.Expr) dst.Stmt {
	return &dst.AssignStmt{Lhs: []dst.Expr{target}, Tok: token.ASSIGN, Rhs: []dst.Expr{value}}
}
