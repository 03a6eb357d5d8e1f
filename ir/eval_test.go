package ir_test

import (
	"math"
	"testing"

	"github.com/futgen/futgen/ir"
)

func TestEval(t *testing.T) {
	i8 := func(n int64) *ir.Value { return ir.Int(ir.I8, n) }
	u64 := func(n uint64) *ir.Value { return ir.Const(ir.U64, n) }
	f32 := func(x float64) *ir.Value { return ir.Float(ir.F32, x) }
	f64 := func(x float64) *ir.Value { return ir.Float(ir.F64, x) }
	args := func(values ...*ir.Value) []*ir.Value { return values }
	minusZero, nan := f32(math.Copysign(0, -1)), ir.Const(ir.F32, 0x7fc00000)
	for i, test := range []struct {
		op     ir.Op
		result ir.Type
		args   []*ir.Value
		want   *ir.Value
	}{
		{ir.Add, ir.I8, args(i8(127), i8(1)), i8(-128)},
		{ir.Div, ir.I8, args(i8(-128), i8(-1)), i8(-128)},
		{ir.Rem, ir.I8, args(i8(-7), i8(2)), i8(-1)},
		{ir.Div, ir.I8, args(i8(1), i8(0)), nil},
		{ir.Shr, ir.I8, args(i8(-5), u64(200)), i8(-1)},
		{ir.Shl, ir.I8, args(i8(1), u64(64)), i8(0)},
		{ir.Lt, ir.Bool, args(u64(1), u64(math.MaxUint64)), ir.True},
		{ir.Not, ir.Bool, args(ir.True), ir.False},
		{ir.Le, ir.Bool, args(nan, nan), ir.False},
		{ir.Div, ir.F32, args(f32(0), f32(0)), nan},
		{ir.Min, ir.F32, args(f32(0), minusZero), minusZero},
		{ir.Max, ir.F32, args(f32(1), nan), nan},
		{ir.Bitcast, ir.I32, args(minusZero), ir.Int(ir.I32, math.MinInt32)},
		{ir.Convert, ir.I8, args(f32(-128.9)), i8(-128)},
		{ir.Convert, ir.I8, args(f32(128)), nil},
		{ir.Convert, ir.I64, args(f64(1 << 63)), nil},
		{ir.Convert, ir.U64, args(f64(1 << 63)), u64(1 << 63)},
		{ir.Convert, ir.U64, args(nan), nil},
		{ir.Lib, ir.F32, args(f32(1)), nil},
		{ir.Neg, ir.I8, args(&ir.Value{Type: ir.I8}), nil},
		// Rounding to float64 first would make a tie of each of these, and break it the wrong way.
		{ir.Convert, ir.F32, args(u64(1<<60 + 1<<36 + 1)), f32(1<<60 + 1<<37)},
		{ir.FMA, ir.F32, args(f32(1+0x1p-12), f32(1+0x1p-12), f32(0x1p-80)), f32(1 + 0x1p-11 + 0x1p-23)},
	} {
		if got := ir.Eval(test.op, test.result, test.args...); got != test.want {
			t.Errorf("case %d, %s: got %+v, want %+v", i, test.op, got, test.want)
		}
	}
}
