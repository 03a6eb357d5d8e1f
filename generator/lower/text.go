package lower

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"

	"github.com/futgen/futgen/ir"
)

// maxCompared is the length of the longest constant that a region compares strings with.
const maxCompared = 32

func isString(t types.Type) bool { return is[*types.Basic](t) && referent(t) != nil }

// equalText compares a string with a constant one, or returns nil if the operands are not such.
func (l *lowerer) equalText(x, y value) *ir.Value {
	if _, first := x.(opaque); first {
		x, y = y, x
	}
	r, isReference := x.(reference)
	c, _ := y.(opaque)
	if !isReference || c.constant == nil || len(constant.StringVal(c.constant)) > maxCompared {
		return nil
	}
	text := constant.StringVal(c.constant)
	equal := l.scope.declare("", l.b.Op(ir.Eq, r.len(), ir.Int64(int64(len(text)))))
	if text == "" || r.memory == nil {
		return l.scope.read(equal)
	}
	l.when(l.scope.read(equal), func() {
		all := ir.True
		for k := range len(text) {
			b := l.element(r, byteType, ir.Int64(int64(k))).load(l).(scalar)
			all = l.b.Op(ir.And, all, l.b.Op(ir.Eq, b.Value, ir.Const(ir.U8, uint64(text[k]))))
		}
		l.scope.write(equal, all)
	})
	return l.scope.read(equal)
}

// inMemoryIfConstant makes an input of a constant string, so that it can be indexed. It returns any other v as it is.
func (l *lowerer) inMemoryIfConstant(v value) value {
	c, _ := v.(opaque)
	if c.constant == nil || constant.StringVal(c.constant) == "" || l.outside == nil || l.whole != nil {
		return v
	}
	o, text := l.outside, constant.StringVal(c.constant)
	if _, passed := o.texts[text]; !passed {
		data, n := &ir.Value{Type: ir.Ptr, Name: "text"}, ir.Int64(int64(len(text)))
		o.input(Operand{Var: types.NewVar(token.NoPos, nil, "", types.Typ[types.String]), Text: text}, data, &ir.Value{Type: ir.I64}, &ir.Value{Type: ir.I64})
		m := l.memoryAt("constant "+text, "a constant string", true)
		m.Alone = true
		o.texts[text] = l.newReference(l.b.In(&o.prelude), m, types.Typ[types.String], data, n, n)
	}
	return o.texts[text]
}

// withoutCopy returns s for []byte(s), which will do where the bytes are only read, and any other e as it is.
func (l *lowerer) withoutCopy(e ast.Expr) ast.Expr {
	call, ok := e.(*ast.CallExpr)
	if ok && l.Info.Types[call.Fun].IsType() && is[*types.Slice](l.typeOf(e)) && types.Identical(referent(l.typeOf(e)), byteType) &&
		isString(l.typeOf(call.Args[0])) && l.Info.Types[call.Args[0]].Value == nil {
		return call.Args[0]
	}
	return e
}

// applyRunes lowers a call of a function of package runes.
func (l *lowerer) applyRunes(name string, args ...value) []value {
	lib := runesLibrary()
	return l.apply(function{name: name, object: lib.types.Scope().Lookup(name).(*types.Func), source: lib.source}, args, nil)
}

// rangeString lowers a range over a string as a loop over its bytes, which skips those within a rune.
func (l *lowerer) rangeString(s *ast.RangeStmt, label *types.Label) {
	l.evaluateCalls(s.X)
	text := l.reference(s.X)
	next := l.scope.declare("the place of the next rune", ir.Int64(0))
	loop := l.b.Loop(ir.Int64(0), text.len())
	l.markLoop(loop, s)
	l.fillLoop(loop, nil, func() *ir.Value {
		again, index := l.scope.declare("", ir.True), scalar{loop.Index()}
		l.when(l.b.Op(ir.Eq, l.scope.read(next), index.Value), func() {
			decoded := l.applyRunes("Decode", text, index)
			l.scope.write(next, l.b.Op(ir.Add, index.Value, decoded[1].(scalar).Value))
			l.evaluateCalls(s.Key, s.Value)
			l.assign([]ast.Expr{s.Key, s.Value}, []value{index, decoded[0]})
			l.scope.write(again, l.iteration(s.Body, label))
		})
		return l.scope.read(again)
	})
}
