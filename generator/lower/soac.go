package lower

import (
	"fmt"
	"go/constant"
	"go/types"

	"github.com/futgen/futgen/ir"
)

// The combinators are lowered from their own source, as any generic function is. Only the few functions that say
// what Go cannot are known here.

// SoacPath is the import path of the combinators.
const SoacPath = "github.com/futgen/futgen/runtimes/soac"

// inSoac returns a function of package soac as the embedded copy of that package declares it.
func inSoac(f function) function {
	if lib := soacLibrary(); f.object != nil && f.object.Pkg() != nil && f.object.Pkg().Path() == SoacPath {
		if object, ok := lib.types.Scope().Lookup(f.object.Name()).(*types.Func); ok {
			f.object, f.source = object, lib.source
		}
	}
	return f
}

// soacIntrinsic lowers a call of a function of intrinsics.go, and reports whether f is one.
func (l *lowerer) soacIntrinsic(f function, args []value) ([]value, bool) {
	if f.source != soacLibrary().source || f.object == nil {
		return nil, false
	}
	switch f.object.Name() {
	case "require":
		ok := args[0].(scalar).Value
		l.b.Check(ok, ok, constant.StringVal(args[1].(opaque).constant))
		return nil, true
	case "scatter":
		defer func(outer ir.Flags) { l.b.Flags = outer }(l.b.Flags)
		p := l.deref(args[0], f.typeArgs[0])
		if isPlain(f.typeArgs[0]) { // a torn pointer is never harmless
			l.b.Flags |= ir.Scatter
			l.scope.innermostLoop().Flags |= ir.Scatter
		}
		p.store(l, args[1])
		return nil, true
	case "associative":
		return l.applyOperator(args, f.typeArgs[0], 0), true
	case "commutative":
		return l.applyOperator(args, f.typeArgs[0], ir.Commutative), true
	}
	return nil, false
}

// applyOperator lowers op(a, b), given op, neutral, a and b. It calls an ir.Operator if op is a pure function of
// scalars. Otherwise nothing is claimed for it.
func (l *lowerer) applyOperator(args []value, t types.Type, flags ir.Flags) []value {
	op, known := args[0].(function)
	if !known {
		l.decline("the operator", "is a function that is not known until run time")
	}
	if !isPlain(t) || l.rehearsal != nil {
		return l.apply(op, args[2:], nil)
	}
	block, inner := &ir.Block{}, newScope(l.scope)
	operand := func() value {
		return assemble(t, func(t ir.Type) *ir.Value {
			block.Params = append(block.Params, &ir.Value{Type: t})
			return block.Params[len(block.Params)-1]
		})
	}
	l.within(inner, block, func() { block.Yield = flatten(nil, l.apply(op, []value{operand(), operand()}, nil)[0]) })
	operand() // the neutral values
	if len(inner.written) > 0 || !isPure(block) {
		return l.apply(op, args[2:], nil)
	}
	f, free := ir.Enclose(block, fmt.Sprint("operator", len(l.program.Funcs)), ir.Operator, l.b.Pos)
	l.program.Funcs = append(l.program.Funcs, f)
	results := l.b.Call(f, append(flatten(nil, aggregate{args[2], args[3], args[1]}), free...)...)
	l.b.Block.Stmts[len(l.b.Block.Stmts)-1].Flags |= flags
	return []value{assembleFrom(t, &results)}
}

// isPure reports whether b computes scalars from scalars, and cannot fail.
func isPure(b *ir.Block) bool {
	for s := range b.All() {
		if !s.Op.IsScalar() && s.Op != ir.If && (s.Op != ir.Call || !isPure(s.Callee.Body)) {
			return false
		}
	}
	return true
}
