package rewrite

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/futgen/futgen/generator/load"
	"github.com/futgen/futgen/generator/lower"
)

// contained lists the packages whose functions touch only what they are given, and call only the functions among that.
var contained = []string{
	"bytes", "cmp", "encoding/binary", "image", "image/color", "iter", "math", "math/bits", "math/cmplx", "slices", "strconv", "strings",
	"unicode", "unicode/utf8", lower.SoacPath,
}

// containedFuncs lists such functions of other packages.
var containedFuncs = []string{
	"errors.New", "fmt.Errorf", "fmt.Sprint", "fmt.Sprintf", "runtime.GOMAXPROCS", "runtime.NumCPU", "sort.Float64s", "sort.Ints",
	"(*sync.WaitGroup).Add", "(*sync.WaitGroup).Done", "(*sync.WaitGroup).Go", "(*sync.WaitGroup).Wait",
}

// effect says why a run of the entry's source on copies of its arguments could be noticed, or could not be repeated.
// It is empty if it can do neither. Copies go as far as pointers and slices do, and no further.
func (r *reach) effect() (why string) {
	for _, fn := range r.functions {
		use := fn.usageIn(r.pkg)
		ast.PreorderStack(fn.decl.Body, nil, func(n ast.Node, stack []ast.Node) bool {
			if what := r.effectOf(n, stack, use); why == "" && what != "" {
				why = fmt.Sprintf("it %s at %s", what, r.pkg.Position(n.Pos()))
			}
			return why == ""
		})
	}
	return why
}

func (r *reach) effectOf(n ast.Node, stack []ast.Node, use *usage) (why string) {
	info := r.pkg.Info
	if e, ok := n.(ast.Expr); ok && info.Types[e].IsValue() {
		terms, _ := underlyingTypes(info.TypeOf(e))
		switch {
		case slices.ContainsFunc(terms, func(t types.Type) bool { return is[*types.Map](t) || is[*types.Chan](t) }):
			return "uses a map or a channel"
		case slices.ContainsFunc(terms, func(t types.Type) bool { return is[*types.Signature](t) }) && r.isGivenFunc(e):
			return "uses a function that it is given"
		}
	}
	switch n := n.(type) {
	case *ast.TypeAssertExpr:
		return "looks into an interface"
	case *ast.RangeStmt:
		if t := info.TypeOf(n.Value); t != nil && is[*types.Signature](t.Underlying()) {
			return "uses a function that it is given"
		}
	case *ast.GoStmt:
		if !r.waits(stack[0]) {
			return "leaves a goroutine running"
		}
	case *ast.Ident:
		switch obj := info.Uses[n].(type) {
		case *types.Var:
			if isPackageLevel(obj) && !r.onlyReads(n, stack, use) {
				return "may write or share " + obj.Name()
			}
		case *types.Func:
			if !r.isContained(obj) {
				return "calls " + obj.Name()
			}
		case *types.Builtin:
			if obj.Pkg() == types.Unsafe || slices.Contains([]string{"print", "println", "recover"}, obj.Name()) {
				return "calls " + obj.Name()
			}
		case *types.TypeName:
			if obj.Pkg() == types.Unsafe {
				return "uses package unsafe"
			}
		}
	}
	return ""
}

// isContained reports whether all that fn does is either in sight, or known to stay within its arguments.
func (r *reach) isContained(fn *types.Func) bool {
	if r.pkg.Syntax(fn) != nil {
		return r.pkg.Immovable(r.pkg.Syntax(fn)) == ""
	}
	isInterface := func(v *types.Var) bool { return types.IsInterface(v.Type()) && !isTypeParam(v.Type()) }
	return slices.Contains(containedFuncs, fn.FullName()) ||
		slices.Contains(contained, packagePath(fn)) && !slices.ContainsFunc(load.Parameters(fn.Origin().Signature()), isInterface)
}

// isGivenFunc reports whether e takes a function from memory or from the entry's caller. Any other is written or named
// in what the entry reaches.
func (r *reach) isGivenFunc(e ast.Expr) bool {
	switch e := e.(type) {
	case *ast.Ident:
		v, ok := r.pkg.Info.Uses[e].(*types.Var)
		return ok && (isPackageLevel(v) || slices.Contains(load.Parameters(r.functions[0].obj.Signature()), v))
	case *ast.SelectorExpr:
		return is[*types.Var](r.pkg.Info.Uses[e.Sel])
	case *ast.IndexExpr:
		return !is[*types.Signature](r.pkg.Info.TypeOf(e.X).Underlying()) // or else it instantiates one
	}
	return is[*ast.StarExpr](e)
}

// waits reports whether body waits for a sync.WaitGroup.
func (r *reach) waits(body ast.Node) bool {
	for n := range ast.Preorder(body) {
		id, _ := n.(*ast.Ident)
		if fn, ok := r.pkg.Info.Uses[id].(*types.Func); ok && fn.FullName() == "(*sync.WaitGroup).Wait" {
			return true
		}
	}
	return false
}

// onlyReads reports whether the name of a package variable, below the nodes of stack, leads only to the reading of
// something through which nothing can be written.
func (r *reach) onlyReads(name ast.Expr, stack []ast.Node, use *usage) bool {
	info, e := r.pkg.Info, name
	for _, parent := range slices.Backward(stack) {
		isValue := func(t types.Type) bool {
			return isPointerFree(t) || is[*types.Basic](t.Underlying()) || types.IsInterface(t)
		}
		switch parent := parent.(type) {
		case *ast.ParenExpr, *ast.StarExpr:
			e = parent.(ast.Expr)
			continue
		case *ast.IndexExpr:
			if parent.X == e {
				e = parent
				continue
			}
		case *ast.SelectorExpr:
			if s := info.Selections[parent]; s == nil || s.Kind() == types.FieldVal {
				e = parent
				continue
			} else if isPointer(receiverType(s.Obj().(*types.Func))) {
				return false
			}
		case *ast.UnaryExpr:
			if parent.Op == token.AND {
				return false
			}
		case *ast.SliceExpr:
			if parent.X == e && !is[*types.Basic](info.TypeOf(e).Underlying()) {
				return false
			}
		case *ast.RangeStmt:
			if parent.X == e {
				return info.TypeOf(parent.Value) == nil || isValue(info.TypeOf(parent.Value))
			}
		case *ast.CallExpr:
			if use.builtin(parent) == "len" {
				return true
			}
		}
		return !use.assigned[e] && isValue(info.TypeOf(e))
	}
	return false
}
