package lower

import (
	"go/ast"
	"go/constant"
	"go/types"
	"strconv"

	"github.com/futgen/futgen/ir"
)

// A region leaves to Go what Go does as well. A whole function has no Go around it, so it also lowers what is here.

// isUnaided reports whether the function being built is a whole one.
func (l *lowerer) isUnaided() bool { return l.whole != nil && l.outside != nil }

// unaidedBuiltin lowers a call of panic or new, and reports whether e is one.
func (l *lowerer) unaidedBuiltin(e *ast.CallExpr) (value, bool) {
	id, _ := ast.Unparen(e.Fun).(*ast.Ident)
	switch object := l.Info.Uses[id]; {
	case l.whole == nil:
	case object == types.Universe.Lookup("panic"): // its argument is left to the source
		cause := "a call of panic"
		if arg := l.Info.Types[e.Args[0]]; arg.Value != nil && types.Default(arg.Type) == types.Typ[types.String] {
			cause = panicWith(constant.StringVal(arg.Value))
		}
		l.panicUnless(ir.False, ir.False, cause)
		return opaque{}, true
	case object == types.Universe.Lookup("new") && l.Info.Types[e.Args[0]].IsType():
		t := l.typeOf(e.Args[0])
		return addressOf(l.newPlace("", t, zeroOf(t))), true
	}
	return nil, false
}

// panicWith words the cause of a check so that package shadow can raise the message itself.
func panicWith(message string) string { return "panic " + strconv.Quote(message) }

// panicUnless returns x, and where ok does not hold stands for a call of panic.
func (l *lowerer) panicUnless(ok, x *ir.Value, cause string) *ir.Value {
	l.whole.Panics = true
	return l.b.Check(ok, x, cause)
}

// unaidedCall lowers a call of some functions of the standard library, and reports whether f is one.
func (l *lowerer) unaidedCall(f function, args []value) ([]value, bool) {
	if l.whole == nil || f.object == nil || f.object.Pkg() == nil {
		return nil, false
	}
	switch f.object.FullName() {
	case "math/cmplx.Sqrt", "math/cmplx.Asin", "math/cmplx.Acos", "math/cmplx.Atan", "math/cmplx.Asinh", "math/cmplx.Acosh",
		"math/cmplx.Atanh", "math.Jn", "math.Yn": // their source takes shortcuts at zero, along which a derivative is wrong
		l.decline(qualifiedName(f.object), "has no known derivative")
	case "math.Lgamma":
		return []value{scalar{l.lib("math.Lgamma", ir.F64, flatten(nil, args[0]))}, opaque{}}, true
	case "math.Copysign": // no derivative passes through bits
		size, sign := l.b.Op(ir.Abs, args[0].(scalar).Value), l.b.Typed(ir.Bitcast, ir.I64, args[1].(scalar).Value)
		return []value{scalar{l.b.Op(ir.Select, l.b.Op(ir.Lt, sign, ir.Int64(0)), l.b.Op(ir.Neg, size), size)}}, true
	case "slices.Min":
		return l.extreme(ir.Min, f, args[0])
	case "slices.Max":
		return l.extreme(ir.Max, f, args[0])
	}
	return nil, false
}

func (l *lowerer) extreme(op ir.Op, f function, list value) ([]value, bool) {
	elem := f.typeArgs[1]
	r, isSlice := list.(reference)
	if _, isNumber := scalarType(elem); !isSlice || !isNumber {
		return nil, false
	}
	at := func(i *ir.Value) *ir.Value { return l.element(r, elem, i).load(l).(scalar).Value }
	best := l.scope.declare("best", at(l.panicUnless(l.b.Op(ir.Lt, ir.Int64(0), r.len()), ir.Int64(0), panicWith(qualifiedName(f.object)+": empty list"))))
	l.repeat(r.len(), func(i *ir.Value) { l.scope.write(best, l.b.Op(op, l.scope.read(best), at(i))) })
	return []value{scalar{l.scope.read(best)}}, true
}

// gather puts the variadic arguments of a call in a new slice.
func (l *lowerer) gather(f function, args []value) []value {
	signature := f.signature()
	first := signature.Params().Len() - 1
	if signature.Recv() != nil {
		first++
	}
	elem, n := referent(signature.Params().At(signature.Params().Len()-1).Type()), ir.Int64(int64(len(args)-first))
	if !l.isUnaided() || !isPlain(elem) {
		l.decline("the call of "+f.name, "gathers its arguments into a slice")
	}
	list := nilReference
	if len(args) > first {
		list = l.allocate(l.newMemory("arguments"), elem, n, n)
	}
	for k, arg := range args[first:] {
		l.element(list, elem, ir.Int64(int64(k))).store(l, arg)
	}
	return append(args[:first:first], list)
}

// detached returns the first n elements of src, in new memory if they may overlap dst.
func (l *lowerer) detached(src, dst reference, elem types.Type, n *ir.Value) reference {
	if !l.isUnaided() || !mayOverlap(dst, src) {
		return src
	}
	copied := l.allocate(l.newMemory("a copy"), elem, n, n)
	l.copyElements(copied, ir.Int64(0), src, elem, n)
	return copied
}

// allocateArray gives memory to a local array that is too large for registers, or is sliced. Otherwise it returns nil.
func (l *lowerer) allocateArray(v *types.Var, t types.Type, init value) place {
	if !l.isUnaided() || !is[*types.Array](t) || !isPointerFree(t) || l.sizeOf(t) == 0 {
		return nil
	}
	isSliced := func(node ast.Node) bool {
		e, ok := node.(*ast.SliceExpr)
		return ok && holder(l.Info, e.X) == v
	}
	if leaves(t) <= maxLeaves && !holdsNode(l.active[len(l.active)-1], isSliced) {
		return nil
	}
	elem, n := t.Underlying().(*types.Array).Elem(), ir.Int64(t.Underlying().(*types.Array).Len())
	p := l.element(l.allocate(l.newMemory(v.Name()), elem, n, n), t, ir.Int64(0))
	if p.data.Name = v.Name(); !isZero(init) {
		p.store(l, init)
	}
	return p
}
