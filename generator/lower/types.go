package lower

import (
	"go/ast"
	"go/constant"
	"go/types"
	"slices"

	"github.com/futgen/futgen/ir"
)

// maxLeaves is the most scalars that an array may hold and still dissolve into registers.
const maxLeaves = 32

var byteType = types.Typ[types.Uint8]

var scalarTypes = map[types.BasicKind]ir.Type{
	types.Bool: ir.Bool,
	types.Int8: ir.I8, types.Int16: ir.I16, types.Int32: ir.I32, types.Int64: ir.I64, types.Int: ir.I64,
	types.Uint8: ir.U8, types.Uint16: ir.U16, types.Uint32: ir.U32, types.Uint64: ir.U64,
	types.Uint: ir.U64, types.Uintptr: ir.U64,
	types.Float32: ir.F32, types.Float64: ir.F64,
}

// scalarType returns the IR type of a Boolean or a real number.
func scalarType(t types.Type) (ir.Type, bool) {
	basic, ok := types.Default(t).Underlying().(*types.Basic)
	if !ok {
		return 0, false
	}
	scalar, ok := scalarTypes[basic.Kind()]
	return scalar, ok
}

// referent returns the type of what a slice, string or pointer refers to, or nil for any other type.
func referent(t types.Type) types.Type {
	switch t := t.Underlying().(type) {
	case *types.Slice:
		return t.Elem()
	case *types.Pointer:
		return t.Elem()
	case *types.Basic:
		if t.Info()&types.IsString != 0 {
			return byteType
		}
	}
	return nil
}

func is[T types.Type](t types.Type) bool {
	_, ok := t.Underlying().(T)
	return ok
}

// partTypes returns the fields of a struct, the elements of a small array or the parts of a complex number.
func partTypes(t types.Type) (parts []types.Type, ok bool) {
	if part := complexPart(t); part != nil {
		return []types.Type{part, part}, true
	}
	switch t := t.Underlying().(type) {
	case *types.Struct:
		for field := range t.Fields() {
			parts = append(parts, field.Type())
		}
		return parts, leaves(t) <= 8*maxLeaves
	case *types.Array:
		if leaves(t) <= maxLeaves {
			return slices.Repeat([]types.Type{t.Elem()}, int(t.Len())), true
		}
	}
	return nil, false
}

// leaves counts the values that t dissolves into. It stops counting soon after the limits are passed.
func leaves(t types.Type) int64 {
	switch t := t.Underlying().(type) {
	case *types.Struct:
		n := int64(0)
		for field := range t.Fields() {
			size := leaves(field.Type())
			if size > maxLeaves && is[*types.Array](field.Type()) {
				size = 1 // it stays whole
			}
			if n += size; n > 8*maxLeaves {
				break
			}
		}
		return max(n, 1)
	case *types.Array:
		return max(min(t.Len(), 1<<20)*min(leaves(t.Elem()), 1<<20), 1)
	}
	return 1
}

// isPlain reports whether t dissolves into scalars alone.
func isPlain(t types.Type) bool {
	if _, ok := scalarType(t); ok {
		return true
	}
	parts, ok := partTypes(t)
	return ok && !slices.ContainsFunc(parts, func(part types.Type) bool { return !isPlain(part) })
}

// isPointerFree reports whether t consists of scalars, however many.
func isPointerFree(t types.Type) bool {
	switch t := t.Underlying().(type) {
	case *types.Array:
		return isPointerFree(t.Elem())
	case *types.Struct:
		for field := range t.Fields() {
			if !isPointerFree(field.Type()) {
				return false
			}
		}
		return true
	}
	return isPlain(t)
}

// typeOf is the type of e in the current instance of a generic function.
func (l *lowerer) typeOf(e ast.Expr) types.Type { return l.resolve(l.Info.TypeOf(e)) }

// resolve replaces the type parameters in t by their arguments.
func (l *lowerer) resolve(t types.Type) types.Type {
	if len(l.frame.typeArgs) == 0 {
		return t
	}
	switch t := types.Unalias(t).(type) {
	case *types.TypeParam:
		if l.frame.typeArgs[t] == nil {
			l.decline("type "+t.Obj().Name(), "is not known to be a number")
		}
		return l.frame.typeArgs[t]
	case *types.Pointer:
		return types.NewPointer(l.resolve(t.Elem()))
	case *types.Slice:
		return types.NewSlice(l.resolve(t.Elem()))
	case *types.Array:
		return types.NewArray(l.resolve(t.Elem()), t.Len())
	case *types.Struct:
		var fields []*types.Var
		for f := range t.Fields() {
			fields = append(fields, types.NewField(f.Pos(), f.Pkg(), f.Name(), l.resolve(f.Type()), f.Embedded()))
		}
		return types.NewStruct(fields, nil)
	case *types.Named:
		if pkg := t.Obj().Pkg(); pkg != nil && t.Obj().Parent() != pkg.Scope() && !l.embedded {
			l.decline("type "+t.Obj().Name(), "is declared inside a function and used by a generic one")
		}
		if t.TypeArgs().Len() > 0 {
			instance, err := types.Instantiate(nil, t.Origin(), l.resolveAll(t.TypeArgs()), false)
			if err != nil {
				panic(err)
			}
			return instance
		}
	}
	return t
}

func (l *lowerer) resolveAll(list *types.TypeList) (resolved []types.Type) {
	for t := range list.Types() {
		resolved = append(resolved, l.resolve(t))
	}
	return resolved
}

// requirePortable declines a type whose layout the output could not rely on.
func (l *lowerer) requirePortable(t types.Type) {
	if named, ok := t.(interface{ Obj() *types.TypeName }); ok && named.Obj().Pkg() != nil && !l.user.Portable(named.Obj()) {
		l.decline("type "+named.Obj().Name(), "differs from platform to platform")
	}
}

// sizeOf is the distance between elements of type t.
func (l *lowerer) sizeOf(t types.Type) int64 {
	l.requirePortable(t)
	return l.Sizes.Sizeof(t)
}

// constantOf returns c as a value of the scalar type t.
func constantOf(t ir.Type, c constant.Value) *ir.Value {
	switch {
	case t == ir.Bool && constant.BoolVal(c):
		return ir.True
	case t == ir.Bool:
		return ir.False
	case t == ir.F32:
		x, _ := constant.Float32Val(constant.ToFloat(c))
		return ir.Float(t, float64(x)+0) // a constant that underflows is +0
	case t == ir.F64:
		x, _ := constant.Float64Val(constant.ToFloat(c))
		return ir.Float(t, x+0)
	}
	c = constant.ToInt(c)
	if n, exact := constant.Int64Val(c); exact {
		return ir.Int(t, n)
	}
	n, _ := constant.Uint64Val(c)
	return ir.Const(t, n)
}
