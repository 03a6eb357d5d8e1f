// Package interval bounds the result of an operation on integers, given bounds of its operands. What is known of
// parameters, loops and memory is left to its users.
package interval

import (
	"math"
	"math/bits"

	"github.com/futgen/futgen/ir"
)

// An Interval holds every value of something. An end past 2⁵² may have been rounded, so only says "huge".
type Interval struct{ Lo, Hi float64 }

// Between returns the interval with the given ends.
func Between(lo, hi float64) Interval { return Interval{lo, hi} }

// Whole returns the values of a type.
func Whole(t ir.Type) Interval {
	least, greatest := t.Limits()
	return Interval{float64(least), float64(greatest)}
}

// Of returns what a value says of itself: a constant its value, and any other its type.
func Of(v *ir.Value) Interval {
	switch {
	case !v.IsConst():
		return Whole(v.Type)
	case v.Type.IsSigned():
		return Interval{float64(v.Int()), float64(v.Int())}
	}
	return Interval{float64(v.Bits()), float64(v.Bits())}
}

// IsExact reports whether neither end is huge.
func (x Interval) IsExact() bool { return x.Lo >= -0x1p52 && x.Hi <= 0x1p52 }

// Fits reports whether x is exact, and the type t holds all of it.
func (x Interval) Fits(t ir.Type) bool {
	return x.IsExact() && x.Lo >= Whole(t).Lo && x.Hi <= Whole(t).Hi
}

// In returns what is left of x once it has wrapped around in the type t.
func (x Interval) In(t ir.Type) Interval {
	if x.Fits(t) {
		return x
	}
	return Whole(t)
}

// Union holds both x and y.
func (x Interval) Union(y Interval) Interval { return Interval{min(x.Lo, y.Lo), max(x.Hi, y.Hi)} }

// Plus holds every sum.
func (x Interval) Plus(y Interval) Interval { return Interval{x.Lo + y.Lo, x.Hi + y.Hi} }

// Times holds every product.
func (x Interval) Times(y Interval) Interval {
	a, b, c, d := x.Lo*y.Lo, x.Lo*y.Hi, x.Hi*y.Lo, x.Hi*y.Hi
	return Interval{min(a, b, c, d), max(a, b, c, d)}
}

func (x Interval) neg() Interval { return Interval{-x.Hi, -x.Lo} }

var unknown = Interval{math.Inf(-1), math.Inf(1)}

// Unwrapped bounds the result of s as if its type had no limits. It asks rangeOf about the operands.
func Unwrapped(s *ir.Stmt, rangeOf func(*ir.Value) Interval) Interval {
	switch s.Op {
	case ir.Select:
		return rangeOf(s.Args[1]).Union(rangeOf(s.Args[2]))
	case ir.Check:
		return rangeOf(s.Args[1])
	case ir.Convert:
		if s.Args[0].Type.IsInteger() {
			return rangeOf(s.Args[0])
		}
	case ir.Neg:
		return rangeOf(s.Args[0]).neg()
	case ir.Add, ir.Sub, ir.Mul, ir.Div, ir.Rem, ir.Min, ir.Max, ir.And, ir.Or, ir.Xor, ir.Shl, ir.Shr:
		return binary(s.Op, rangeOf(s.Args[0]), rangeOf(s.Args[1]))
	}
	return unknown
}

func binary(op ir.Op, x, y Interval) Interval {
	quotient := func(least float64) Interval {
		return Interval{min(0, math.Floor(x.Lo/least)), max(0, math.Floor(x.Hi/least))}
	}
	switch {
	case op == ir.Min:
		return Interval{min(x.Lo, y.Lo), min(x.Hi, y.Hi)}
	case op == ir.Max:
		return Interval{max(x.Lo, y.Lo), max(x.Hi, y.Hi)}
	case op == ir.And && y.Lo >= 0:
		return Interval{0, y.Hi}
	case op == ir.And && x.Lo >= 0:
		return Interval{0, x.Hi}
	case op == ir.Rem && y.Lo >= 1 && x.Lo >= 0:
		return Interval{0, min(x.Hi, y.Hi-1)}
	case op == ir.Rem && y.Lo >= 1:
		return Interval{1 - y.Hi, y.Hi - 1}
	case op == ir.Shr && x.IsExact():
		return quotient(math.Exp2(min(y.Lo, 64)))
	case !x.IsExact() || !y.IsExact():
	case op == ir.Add:
		return x.Plus(y)
	case op == ir.Sub:
		return x.Plus(y.neg())
	case op == ir.Mul:
		return x.Times(y)
	case op == ir.Div && y.Lo >= 1:
		return quotient(y.Lo)
	case op == ir.Shl && y.Hi < 64:
		return x.Times(Interval{math.Exp2(y.Lo), math.Exp2(y.Hi)})
	case (op == ir.Or || op == ir.Xor) && x.Lo >= 0 && y.Lo >= 0:
		return Interval{0, float64(uint64(1)<<bits.Len64(uint64(max(x.Hi, y.Hi))) - 1)}
	}
	return unknown
}
