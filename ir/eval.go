package ir

import "math"

// Eval folds a scalar operation on constants into a constant of type result. It returns nil when an operand is not
// a constant, and when [EvalBits] has no answer.
func Eval(op Op, result Type, args ...*Value) *Value {
	if !op.IsScalar() {
		return nil
	}
	var bits [3]uint64
	for i, arg := range args {
		if !arg.IsConst() {
			return nil
		}
		bits[i] = arg.Bits()
	}
	folded, ok := EvalBits(op, result, args[0].Type, bits[0], bits[1], bits[2])
	if !ok {
		return nil
	}
	return Const(result, folded)
}

// EvalBits is [Eval] on bits in the form of [Type.Wrap]. The type operand is that of x; spare operands are ignored.
//
// The answer is the same on every host: nothing is fused, and arithmetic gives one canonical NaN. There is none for
// Lib, for an integer division by zero, or for a float that is out of range for Convert.
func EvalBits(op Op, result, operand Type, x, y, z uint64) (bits uint64, ok bool) {
	switch {
	case op == Select && x != 0:
		return y, true
	case op == Select:
		return z, true
	case op == Bitcast:
		return result.Wrap(x), true
	case op == Convert:
		return evalConvert(result, operand, x)
	case operand.IsFloat():
		return evalFloat(op, operand, x, y, z)
	}
	bits, ok = evalInteger(op, operand, x, y)
	return result.Wrap(bits), ok
}

// FloatOf returns the float of type t that has the given bits.
func (t Type) FloatOf(bits uint64) float64 {
	if t == F32 {
		return float64(math.Float32frombits(uint32(bits)))
	}
	return math.Float64frombits(bits)
}

// BitsOf returns the bits of x rounded to the float type t. Every NaN gives the same bits.
func (t Type) BitsOf(x float64) uint64 {
	switch {
	case t == F32 && math.IsNaN(x):
		return 0x7fc00000
	case t == F32:
		return uint64(math.Float32bits(float32(x)))
	case math.IsNaN(x):
		return 0x7ff8000000000000
	}
	return math.Float64bits(x)
}

func truth(b bool) uint64 {
	if b {
		return 1
	}
	return 0
}

// evalInteger also serves Bool and Ptr. The caller wraps its result.
func evalInteger(op Op, t Type, x, y uint64) (uint64, bool) {
	less := x < y
	if t.IsSigned() {
		less = int64(x) < int64(y)
	}
	switch op {
	case Add:
		return x + y, true
	case Sub:
		return x - y, true
	case Mul:
		return x * y, true
	case Div, Rem:
		return evalDivision(op, t, x, y)
	case Neg:
		return -x, true
	case Min, Max:
		if less == (op == Min) {
			return x, true
		}
		return y, true
	case And:
		return x & y, true
	case Or:
		return x | y, true
	case Xor:
		return x ^ y, true
	case Not:
		if t == Bool {
			return x ^ 1, true
		}
		return ^x, true
	case Shl:
		return x << y, true
	case Shr:
		if t.IsSigned() {
			return uint64(int64(x) >> y), true
		}
		return x >> y, true
	case Eq:
		return truth(x == y), true
	case Ne:
		return truth(x != y), true
	case Lt:
		return truth(less), true
	case Le:
		return truth(less || x == y), true
	}
	return 0, false
}

func evalDivision(op Op, t Type, x, y uint64) (uint64, bool) {
	switch {
	case y == 0:
		return 0, false
	case t.IsSigned() && op == Div:
		return uint64(int64(x) / int64(y)), true
	case t.IsSigned():
		return uint64(int64(x) % int64(y)), true
	case op == Div:
		return x / y, true
	}
	return x % y, true
}

// evalFloat computes in float64, which has over twice the digits of float32, so that rounding twice is harmless for
// every operation but FMA.
func evalFloat(op Op, t Type, xBits, yBits, zBits uint64) (uint64, bool) {
	x, y, sign := t.FloatOf(xBits), t.FloatOf(yBits), uint64(1)<<(t.Bits()-1)
	var r float64
	switch op {
	case Eq:
		return truth(x == y), true
	case Ne:
		return truth(x != y), true
	case Lt:
		return truth(x < y), true
	case Le:
		return truth(x <= y), true
	case Neg:
		return xBits ^ sign, true
	case Abs:
		return xBits &^ sign, true
	case Add:
		r = x + y
	case Sub:
		r = x - y
	case Mul:
		r = x * y
	case Div:
		r = x / y
	case Min:
		r = min(x, y)
	case Max:
		r = max(x, y)
	case Sqrt:
		r = math.Sqrt(x)
	case Floor:
		r = math.Floor(x)
	case Ceil:
		r = math.Ceil(x)
	case Trunc:
		r = math.Trunc(x)
	case RoundEven:
		r = math.RoundToEven(x)
	case FMA:
		if t == F32 {
			r = sumToOdd(float64(x*y), t.FloatOf(zBits))
		} else {
			r = math.FMA(x, y, t.FloatOf(zBits))
		}
	default:
		return 0, false
	}
	return t.BitsOf(r), true
}

// sumToOdd returns x+y, with an odd last bit if it is inexact. Rounding that to float32 is rounding the true sum.
func sumToOdd(x, y float64) float64 {
	sum := x + y
	yPart := sum - x
	lost := (x - (sum - yPart)) + (y - yPart)
	if lost == 0 || math.IsNaN(lost) || math.Float64bits(sum)&1 == 1 {
		return sum
	}
	return math.Nextafter(sum, math.Copysign(math.Inf(1), lost))
}

func evalConvert(to, from Type, x uint64) (uint64, bool) {
	switch {
	case from.IsFloat() && to.IsFloat():
		return to.BitsOf(from.FloatOf(x)), true
	case from.IsFloat():
		return truncate(to, from.FloatOf(x))
	case to == F32 && from.IsSigned():
		return to.BitsOf(float64(float32(int64(x)))), true
	case to == F32:
		return to.BitsOf(float64(float32(x))), true
	case to == F64 && from.IsSigned():
		return to.BitsOf(float64(int64(x))), true
	case to == F64:
		return to.BitsOf(float64(x)), true
	}
	return to.Wrap(x), true
}

// truncate converts x to the integer type t, if it fits.
func truncate(t Type, x float64) (uint64, bool) {
	x = math.Trunc(x)
	least, _ := t.Limits()
	end := float64(least) + math.Ldexp(1, t.Bits())
	switch {
	case !(float64(least) <= x && x < end):
		return 0, false
	case x < 0:
		return uint64(int64(x)), true
	}
	return uint64(x), true
}
