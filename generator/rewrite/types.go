package rewrite

import (
	"go/ast"
	"go/types"
	"slices"

	"golang.org/x/tools/go/types/typeutil"
)

// is reports whether the dynamic type of v is T.
func is[T any](v any) bool {
	_, ok := v.(T)
	return ok
}

func isPointer(t types.Type) bool { return is[*types.Pointer](t.Underlying()) }

func isTypeParam(t types.Type) bool { return is[*types.TypeParam](types.Unalias(t)) }

// pointee returns what t points to, or t if it is no pointer.
func pointee(t types.Type) types.Type {
	if pointer, ok := t.Underlying().(*types.Pointer); ok {
		return pointer.Elem()
	}
	return t
}

// components returns the types that t is written with.
func components(t types.Type) (list []types.Type) {
	switch t := types.Unalias(t).(type) {
	case *types.Map:
		return []types.Type{t.Key(), t.Elem()}
	case interface{ Elem() types.Type }:
		return []types.Type{t.Elem()}
	case *types.Named:
		return slices.Collect(t.TypeArgs().Types())
	case *types.Signature:
		return []types.Type{t.Params(), t.Results()}
	case *types.Tuple:
		for v := range t.Variables() {
			list = append(list, v.Type())
		}
	case *types.Struct:
		for field := range t.Fields() {
			list = append(list, field.Type())
		}
	}
	return list
}

// mentions reports whether match holds for t or for any type that it is written with.
func mentions(t types.Type, match func(types.Type) bool) bool {
	return match(types.Unalias(t)) || slices.ContainsFunc(components(t), func(t types.Type) bool { return mentions(t, match) })
}

// callee returns the function, method, builtin or variable that call names, or nil.
func callee(info *types.Info, call *ast.CallExpr) types.Object { return typeutil.Callee(info, call) }

// packagePath returns the import path of the package of obj. It is empty for nil and for predeclared objects.
func packagePath(obj types.Object) string {
	if obj == nil || obj.Pkg() == nil {
		return ""
	}
	return obj.Pkg().Path()
}

func isPackageLevel(obj types.Object) bool {
	return obj != nil && obj.Pkg() != nil && obj.Parent() == obj.Pkg().Scope()
}

// within reports whether obj is declared inside n.
func within(n ast.Node, obj types.Object) bool { return n.Pos() <= obj.Pos() && obj.Pos() < n.End() }

// isGeneric reports whether fn or its receiver has type parameters.
func isGeneric(fn *types.Func) bool {
	sig := fn.Origin().Signature()
	return sig.TypeParams().Len()+sig.RecvTypeParams().Len() > 0
}

// receiverType returns the type of the receiver of a method.
func receiverType(method *types.Func) types.Type { return method.Signature().Recv().Type() }

// typeName returns the name of t, or of what it points to, for use in other names.
func typeName(t types.Type) string {
	if named, ok := types.Unalias(pointee(t)).(*types.Named); ok {
		return named.Obj().Name()
	}
	if types.IsInterface(t) {
		return "interface"
	}
	return "struct"
}
