package lower

import (
	"go/constant"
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
	equal := l.scope.declare("", l.b.Op(ir.Eq, r.len(), i64(int64(len(text)))))
	if text == "" || r.memory == nil {
		return l.scope.read(equal)
	}
	l.when(l.scope.read(equal), func() {
		all := ir.True
		for k := range len(text) {
			b := l.element(r, byteType, i64(int64(k))).load(l).(scalar)
			all = l.b.Op(ir.And, all, l.b.Op(ir.Eq, b.Value, ir.Const(ir.U8, uint64(text[k]))))
		}
		l.scope.write(equal, all)
	})
	return l.scope.read(equal)
}
