package simplify

import (
	"math"
	"slices"
	"strings"

	"github.com/futgen/futgen/ir"
)

// convertToSame drops a conversion to the operand's own type.
func convertToSame(_ *rewriter, v *ir.Value) *ir.Value {
	return when(v.Arg(0).Type == v.Type, v.Arg(0))
}

// convertChain rewrites T(M(x)) to T(x) for an integer x, where M keeps its value or all the bits that T keeps.
func convertChain(r *rewriter, v *ir.Value) *ir.Value {
	middle := v.Arg(0)
	if middle.Op() != ir.Convert || !middle.Arg(0).Type.IsInteger() {
		return nil
	}
	x, m := middle.Arg(0), middle.Type
	switch {
	case m.IsInteger() && v.Type.IsInteger() && v.Type.Size() <= m.Size():
	case m.IsInteger() && rangeOf(maxDepth, x).fits(m):
	case m.IsFloat() && v.Type.IsFloat() && x.Type.Size() < m.Size():
	default:
		return nil
	}
	return r.as(v, ir.Convert, x)
}

// Go's package math is all float64, so float32 code is full of conversions there and back. Computing in float32
// instead doubles the lanes of a vector. The rules below do so where every result stays the same.

// fitsF32 reports whether the F64 v is always a float32, and narrowed can compute it as one.
func fitsF32(depth int, v *ir.Value) bool {
	if v.IsConst() {
		return float64(float32(v.Float())) == v.Float() || math.IsNaN(v.Float())
	}
	switch v.Op() {
	case ir.Convert:
		return v.Arg(0).Type == ir.F32 || v.Arg(0).Type.Size() <= 2
	case ir.Neg, ir.Abs, ir.Min, ir.Max, ir.Floor, ir.Ceil, ir.Trunc, ir.RoundEven, ir.Select:
		return depth > 0 && operandsFitF32(depth-1, v)
	}
	return false
}

func operandsFitF32(depth int, v *ir.Value) bool {
	return !slices.ContainsFunc(v.Def.Args, func(x *ir.Value) bool { return x.Type == ir.F64 && !fitsF32(depth, x) })
}

// narrowed emits the operation that defines v again, on operands narrowed to F32, with a result of type t.
func (r *rewriter) narrowed(v *ir.Value, t ir.Type, flags ir.Flags) *ir.Value {
	args := slices.Clone(v.Def.Args)
	for i, x := range args {
		switch {
		case x.Type != ir.F64:
		case x.IsConst():
			args[i] = ir.Eval(ir.Convert, ir.F32, x)
		default:
			args[i] = r.narrowed(x, ir.F32, 0)
		}
	}
	from := *v.Def
	from.Flags |= flags
	return r.emit(&from, v.Op(), t, args...)
}

func isNarrowing(v *ir.Value) bool {
	return v.Type == ir.F32 && v.Arg(0).Type == ir.F64 && v.Arg(0).Def != nil
}

// narrowExact rewrites float32(math.Abs(float64(x))) to abs(x), and likewise any nest of operations that never round.
func narrowExact(r *rewriter, v *ir.Value) *ir.Value {
	if !isNarrowing(v) || !fitsF32(maxDepth, v.Arg(0)) {
		return nil
	}
	return r.narrowed(v.Arg(0), ir.F32, v.Def.Flags&ir.Exact)
}

// narrowRounded does the same for one operation that rounds. A float64 has over twice the digits of a float32, so
// rounding to one and then the other is as rounding once; and a Lib on F32 is defined that way. It declines if the
// wide result is wanted too, rather than compute both.
func narrowRounded(r *rewriter, v *ir.Value) *ir.Value {
	wide := v.Arg(0)
	if !isNarrowing(v) || r.uses[wide] > 1 {
		return nil
	}
	switch wide.Op() {
	case ir.Add, ir.Sub, ir.Mul, ir.Div, ir.Sqrt:
	case ir.Lib:
		if !strings.HasPrefix(wide.Def.Text, "math.") {
			return nil
		}
	default:
		return nil
	}
	if !operandsFitF32(maxDepth, wide) {
		return nil
	}
	return r.narrowed(wide, ir.F32, v.Def.Flags&ir.Exact)
}

// narrowComparison rewrites float64(x) < float64(y) to x < y.
func narrowComparison(r *rewriter, v *ir.Value) *ir.Value {
	if v.Arg(0).Type != ir.F64 || !operandsFitF32(maxDepth, v) {
		return nil
	}
	return r.narrowed(v, ir.Bool, 0)
}
