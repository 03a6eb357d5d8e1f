package ir

import "math"

// Identity returns the value of type t that leaves every other unchanged under op, which is Add, Mul, Min, Max, And,
// Or or Xor.
func Identity(op Op, t Type) *Value {
	switch {
	case op == Add && t.IsFloat():
		return Float(t, math.Copysign(0, -1)) // +0 would turn a sum of -0s into +0
	case op == Mul:
		return Eval(Convert, t, Int(I64, 1))
	case op == And:
		return Eval(Not, t, Zero(t))
	case op == Min && t.IsFloat():
		return Float(t, math.Inf(1))
	case op == Max && t.IsFloat():
		return Float(t, math.Inf(-1))
	case op == Min:
		_, greatest := t.Limits()
		return Const(t, greatest)
	case op == Max:
		least, _ := t.Limits()
		return Int(t, least)
	}
	return Zero(t)
}
