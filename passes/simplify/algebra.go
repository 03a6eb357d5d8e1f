package simplify

import (
	"math"

	"github.com/futgen/futgen/ir"
)

// fold evaluates an operation on constants.
func fold(_ *rewriter, v *ir.Value) *ir.Value { return ir.Eval(v.Op(), v.Type, v.Def.Args...) }

// constantRight rewrites c+x to x+c, so that other rules need look on one side only.
func constantRight(r *rewriter, v *ir.Value) *ir.Value {
	if !v.Arg(0).IsConst() || v.Arg(1).IsConst() || !v.Def.Commutes() {
		return nil
	}
	return r.as(v, v.Op(), v.Arg(1), v.Arg(0))
}

// identityOperand rewrites x+0, x*1 and the like to x. The identity of a float sum is -0, since -0 + 0 is 0.
func identityOperand(_ *rewriter, v *ir.Value) *ir.Value {
	c := v.Arg(1)
	if !c.IsConst() {
		return nil
	}
	identity := ir.Zero(c.Type)
	switch op, t := v.Op(), v.Type; {
	case op == ir.Add && t.IsFloat():
		identity = ir.Float(t, math.Copysign(0, -1))
	case (op == ir.Mul || op == ir.Div) && t.IsFloat():
		identity = ir.Float(t, 1)
	case op == ir.Mul || op == ir.Div:
		identity = ir.Int(t, 1)
	case op == ir.And:
		identity = allOnes(t)
	}
	return when(c == identity, v.Arg(0))
}

// absorbingOperand rewrites x*0, x&0 and x|-1 to the constant, but not for floats: Inf*0 is NaN.
func absorbingOperand(r *rewriter, v *ir.Value) *ir.Value {
	c := v.Arg(1)
	if !c.IsConst() || v.Type.IsFloat() {
		return nil
	}
	absorbing := ir.Zero(v.Type)
	if v.Op() == ir.Or {
		absorbing = allOnes(v.Type)
	}
	return r.without(when(c == absorbing, c), v.Arg(0))
}

func allOnes(t ir.Type) *ir.Value { return ir.Eval(ir.Not, t, ir.Zero(t)) }

// idempotent rewrites min(x, x), x&x and the like to x.
func idempotent(_ *rewriter, v *ir.Value) *ir.Value { return when(v.Arg(0) == v.Arg(1), v.Arg(0)) }

// involution rewrites - -x, !!x and a Bitcast there and back to x.
func involution(_ *rewriter, v *ir.Value) *ir.Value {
	if v.Arg(0).Op() != v.Op() {
		return nil
	}
	x := v.Arg(0).Arg(0)
	return when(x.Type == v.Type, x)
}

// xorSelf rewrites x^x to 0.
func xorSelf(r *rewriter, v *ir.Value) *ir.Value {
	if v.Arg(0) != v.Arg(1) {
		return nil
	}
	return r.without(ir.Zero(v.Type), v.Arg(0))
}

// remByOne rewrites x%1 to 0.
func remByOne(r *rewriter, v *ir.Value) *ir.Value {
	return r.without(when(v.Arg(1) == ir.Int(v.Type, 1), ir.Zero(v.Type)), v.Arg(0))
}

// byConstant reports whether v is an integer of the form x op c.
func byConstant(op ir.Op, v *ir.Value) bool {
	return v.Op() == op && v.Type.IsInteger() && v.Arg(1).IsConst()
}

// subConstant rewrites x-c to x+(-c), for integers.
func subConstant(r *rewriter, v *ir.Value) *ir.Value {
	if !byConstant(ir.Sub, v) {
		return nil
	}
	return r.as(v, ir.Add, v.Arg(0), r.as(v, ir.Neg, v.Arg(1)))
}

// subFromZero rewrites 0-x to -x, for integers only: 0-0 is not -0.
func subFromZero(r *rewriter, v *ir.Value) *ir.Value {
	if !v.Type.IsInteger() || v.Arg(0) != ir.Zero(v.Type) {
		return nil
	}
	return r.as(v, ir.Neg, v.Arg(1))
}

// subCommonTerm rewrites x-x to 0, (x+y)-x to y and (x+y)-(x+z) to y-z, as in the length of s[i:i+n].
// It is for integers only: Inf-Inf is NaN.
func subCommonTerm(r *rewriter, v *ir.Value) *ir.Value {
	if !v.Type.IsInteger() {
		return nil
	}
	for _, left := range sums(v.Arg(0)) {
		for _, right := range sums(v.Arg(1)) {
			if left[0] == right[0] && !r.checked[left[0]] {
				return r.as(v, ir.Sub, left[1], right[1])
			}
		}
	}
	return nil
}

// sums lists the evident ways to write an integer as the sum of two.
func sums(v *ir.Value) [][2]*ir.Value {
	ways := [][2]*ir.Value{{v, ir.Zero(v.Type)}}
	if v.Op() == ir.Add {
		ways = append(ways, [2]*ir.Value{v.Arg(0), v.Arg(1)}, [2]*ir.Value{v.Arg(1), v.Arg(0)})
	}
	return ways
}

// gatherConstants rewrites (x+c)+d to x+(c+d), for each associative operation on integers.
func gatherConstants(r *rewriter, v *ir.Value) *ir.Value {
	op, inner := v.Op(), v.Arg(0)
	if !byConstant(op, v) || !byConstant(op, inner) {
		return nil
	}
	return r.as(v, op, inner.Arg(0), r.as(v, op, inner.Arg(1), v.Arg(1)))
}

// addToDifference rewrites (c-x)+d to (c+d)-x, for integers.
func addToDifference(r *rewriter, v *ir.Value) *ir.Value {
	inner := v.Arg(0)
	if !byConstant(ir.Add, v) || inner.Op() != ir.Sub || !inner.Arg(0).IsConst() {
		return nil
	}
	return r.as(v, ir.Sub, r.as(v, ir.Add, inner.Arg(0), v.Arg(1)), inner.Arg(1))
}

// distribute rewrites (x+c)*k to x*k + c*k, for integers, so that neighbouring elements share x*k.
func distribute(r *rewriter, v *ir.Value) *ir.Value {
	inner, k := v.Arg(0), v.Arg(1)
	if !byConstant(ir.Mul, v) || !byConstant(ir.Add, inner) {
		return nil
	}
	return r.as(v, ir.Add, r.as(v, ir.Mul, inner.Arg(0), k), r.as(v, ir.Mul, inner.Arg(1), k))
}

// divByPowerOfTwo rewrites a float x/c to x*(1/c), where 1/c is exact.
func divByPowerOfTwo(r *rewriter, v *ir.Value) *ir.Value {
	if !v.Type.IsFloat() || !v.Arg(1).IsConst() || !isPowerOfTwo(v.Arg(1)) {
		return nil
	}
	reciprocal := ir.Float(v.Type, 1/v.Arg(1).Float())
	if !isPowerOfTwo(reciprocal) {
		return nil
	}
	return r.as(v, ir.Mul, v.Arg(0), reciprocal)
}

func isPowerOfTwo(c *ir.Value) bool {
	fraction, _ := math.Frexp(c.Float())
	return math.Abs(fraction) == 0.5
}
