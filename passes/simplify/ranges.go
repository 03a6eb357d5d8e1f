package simplify

import "github.com/futgen/futgen/ir"

// An interval is the integers of type t from lo to hi, both included and in the form of [ir.Type.Wrap].
type interval struct {
	t      ir.Type
	lo, hi uint64
}

// rangeOf bounds an integer by its type, and by the conversions, masks and shifts that compute it.
func rangeOf(depth int, v *ir.Value) interval {
	t := v.Type
	switch {
	case v.IsConst():
		return interval{t, v.Bits(), v.Bits()}
	case depth == 0:
	case v.Op() == ir.Convert && v.Arg(0).Type.IsInteger():
		if x := rangeOf(depth-1, v.Arg(0)); x.fits(t) {
			return interval{t, x.lo, x.hi}
		}
	case byConstant(ir.And, v) && v.Arg(1).Int() >= 0:
		return interval{t, 0, v.Arg(1).Bits()}
	case byConstant(ir.Rem, v) && !t.IsSigned() && v.Arg(1).Bits() != 0:
		return interval{t, 0, v.Arg(1).Bits() - 1}
	case byConstant(ir.Shr, v), byConstant(ir.Min, v), byConstant(ir.Max, v):
		// These never fall as their first operand rises.
		x := rangeOf(depth-1, v.Arg(0))
		lo, _ := ir.EvalBits(v.Op(), t, t, x.lo, v.Arg(1).Bits(), 0)
		hi, _ := ir.EvalBits(v.Op(), t, t, x.hi, v.Arg(1).Bits(), 0)
		return interval{t, lo, hi}
	}
	least, greatest := t.Limits()
	return interval{t, uint64(least), greatest}
}

// fits reports whether the integer type t holds all of x.
func (x interval) fits(t ir.Type) bool {
	holds := func(bits uint64) bool {
		return t.Wrap(bits) == bits && (t.IsSigned() == x.t.IsSigned() || int64(bits) >= 0)
	}
	return holds(x.lo) && holds(x.hi)
}

// always reports whether op, Lt or Le, holds between everything in x and everything in y.
func (x interval) always(op ir.Op, y interval) bool {
	holds, _ := ir.EvalBits(op, ir.Bool, x.t, x.hi, y.lo, 0)
	return holds != 0
}

// compareRanges decides a comparison from the ranges of its operands, as in int(b) < 256 for a byte b.
func compareRanges(r *rewriter, v *ir.Value) *ir.Value {
	if !v.Arg(0).Type.IsInteger() {
		return nil
	}
	x, y := rangeOf(maxDepth, v.Arg(0)), rangeOf(maxDepth, v.Arg(1))
	switch op := v.Op(); {
	case x.always(ir.Lt, y):
		return r.without(boolean(op != ir.Eq), v.Def.Args...)
	case y.always(ir.Lt, x):
		return r.without(boolean(op == ir.Ne), v.Def.Args...)
	case op == ir.Le && x.always(ir.Le, y), op == ir.Lt && y.always(ir.Le, x):
		return r.without(boolean(op == ir.Le), v.Def.Args...)
	}
	return nil
}
