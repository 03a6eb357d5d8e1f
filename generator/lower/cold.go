package lower

import (
	"go/ast"
	"go/types"

	"github.com/futgen/futgen/ir"
)

// A cold path is code that ends in a panic or returns an error. It is not lowered: reaching it fails a check, and the
// source text then runs from the start (see passes/cold). So every error that a region computes is nil.

var errorType = types.Universe.Lookup("error").Type()

// A Coverage says of each statement that has been met whether it was ever lowered.
type Coverage map[ast.Stmt]bool

// IsCold reports whether s has been met on cold paths only, so that no kernel holds anything of it.
func (c Coverage) IsCold(s ast.Stmt) bool {
	lowered, met := c[s]
	return met && !lowered
}

func (c Coverage) note(lowered bool, stmts ...ast.Stmt) {
	for _, s := range stmts {
		if c != nil {
			c[s] = c[s] || lowered
		}
	}
}

// coldFrom returns the first statement from which list is sure to panic or return an error, or else its length.
func (l *lowerer) coldFrom(list []ast.Stmt) int {
	k := len(list)
	if k > 1 && isJump(list[k-1]) && l.setsError(list[k-2]) && l.user.ColdPaths { // as in err = ErrRange; break
		k--
	} else if k == 0 || !l.user.ColdPaths || !l.fails(list[k-1]) {
		return k
	}
	for k--; k > 0 && !holdsNode(list[k-1], isJump); {
		k--
	}
	return k
}

func (l *lowerer) fails(s ast.Stmt) bool {
	switch s := s.(type) {
	case *ast.ExprStmt:
		call, ok := ast.Unparen(s.X).(*ast.CallExpr)
		return ok && l.calleeOf(call) == types.Universe.Lookup("panic")
	case *ast.ReturnStmt:
		results := l.frame.signature.Results()
		last := results.Len() - 1
		return last >= 0 && len(s.Results) == results.Len() && results.At(last).Type() == errorType && l.makesError(s.Results[last])
	}
	return false
}

func (l *lowerer) setsError(s ast.Stmt) bool {
	a, ok := s.(*ast.AssignStmt)
	return ok && len(a.Lhs) == 1 && l.Info.TypeOf(a.Lhs[0]) == errorType && l.makesError(a.Rhs[0])
}

func isJump(node ast.Node) bool {
	switch node.(type) {
	case *ast.BranchStmt, *ast.ReturnStmt:
		return true
	}
	return false
}

// makesError reports whether e, which is returned as an error, is sure or all but sure not to be nil.
func (l *lowerer) makesError(e ast.Expr) bool {
	e = ast.Unparen(e)
	if t := l.Info.Types[e]; t.IsNil() || !types.IsInterface(t.Type) {
		return !t.IsNil()
	}
	if call, ok := e.(*ast.CallExpr); ok {
		fn := l.calleeOf(call)
		return fn != nil && fn.Pkg() != nil && (fn.Pkg().Path() == "fmt" || fn.Pkg().Path() == "errors")
	}
	v, ok := l.named(e).(*types.Var)
	return ok && v.Kind() == types.PackageVar
}

func (l *lowerer) calleeOf(call *ast.CallExpr) types.Object { return l.named(ast.Unparen(call.Fun)) }

// named returns what e names, with or without a qualifier, or nil.
func (l *lowerer) named(e ast.Expr) types.Object {
	if selector, ok := e.(*ast.SelectorExpr); ok {
		e = selector.Sel
	}
	id, _ := e.(*ast.Ident)
	return l.Info.Uses[id]
}

// isNilInterface reports whether v, assigned to an interface, is known to leave it nil.
func isNilInterface(v value) bool {
	switch v := v.(type) {
	case reference:
		return v.untyped
	case opaque:
		return v.zero && v.isInterface
	}
	return false
}

var nilInterface = opaque{zero: true, isInterface: true}

// An errorPlace is a variable of type error, which is nil for as long as the region runs.
type errorPlace struct{}

// nilError returns the place of an error from outside the region. It is a cold path for that not to start nil.
func (o *outside) nilError(v *types.Var) errorPlace {
	isNil := &ir.Value{Type: ir.Bool, Name: v.Name() + " is nil"}
	o.input(Operand{Var: v, IsNil: true}, isNil)
	o.l.b.In(&o.prelude).Check(isNil, ir.True, ir.ColdFault)
	return errorPlace{}
}

func (errorPlace) load(*lowerer) value { return nilInterface }

func (errorPlace) store(l *lowerer, v value) {
	switch {
	case isNilInterface(v):
	case l.user.ColdPaths:
		l.b.Check(ir.False, ir.False, ir.ColdFault)
	default:
		l.declineError()
	}
}

func (l *lowerer) declineError() { l.decline("an error other than nil", "is not compiled") }
