package narrow

import (
	"math"
	"math/bits"

	"github.com/futgen/futgen/ir"
)

// An interval holds every value of an integer. An end past 2⁵² may have been rounded, so only says "huge".
type interval struct{ lo, hi float64 }

func whole(t ir.Type) interval {
	least, greatest := t.Limits()
	return interval{float64(least), float64(greatest)}
}

func (x interval) isExact() bool { return x.lo >= -0x1p52 && x.hi <= 0x1p52 }

func (x interval) fits(t ir.Type) bool {
	return x.isExact() && x.lo >= whole(t).lo && x.hi <= whole(t).hi
}

func (x interval) union(y interval) interval { return interval{min(x.lo, y.lo), max(x.hi, y.hi)} }

func (x interval) plus(y interval) interval { return interval{x.lo + y.lo, x.hi + y.hi} }

func (x interval) times(y interval) interval {
	a, b, c, d := x.lo*y.lo, x.lo*y.hi, x.hi*y.lo, x.hi*y.hi
	return interval{min(a, b, c, d), max(a, b, c, d)}
}

// holder returns the narrowest type of at least 16 bits that holds x, or else I64.
func (x interval) holder() ir.Type {
	for _, t := range []ir.Type{ir.U16, ir.I16, ir.I32, ir.U32} {
		if x.fits(t) {
			return t
		}
	}
	return ir.I64
}

func (fs *facts) rangeOf(v *ir.Value) interval {
	switch known, ok := fs.ranges[v]; {
	case ok:
		return known
	case !v.IsConst():
		return whole(v.Type)
	case v.Type.IsSigned():
		return interval{float64(v.Int()), float64(v.Int())}
	}
	return interval{float64(v.Bits()), float64(v.Bits())}
}

// derive bounds the kth result of s.
func (fs *facts) derive(s *ir.Stmt, k int) interval {
	t := s.Results[k].Type
	if known, ok := fs.unwrapped(s, k); ok && known.fits(t) {
		return known
	}
	return whole(t)
}

// unwrapped bounds the kth result of s as if its type had no limits.
func (fs *facts) unwrapped(s *ir.Stmt, k int) (interval, bool) {
	arg := func(k int) interval { return fs.rangeOf(s.Args[k]) }
	switch s.Op {
	case ir.If:
		return fs.rangeOf(s.Blocks[0].Yield[k]).union(fs.rangeOf(s.Blocks[1].Yield[k])), true
	case ir.Loop, ir.Screma:
		if _, total, ok := fs.sumOf(s, k); ok && fs.rangeOf(s.Inits()[k]).isExact() {
			return total.plus(fs.rangeOf(s.Inits()[k])), true
		}
	case ir.Select:
		return arg(1).union(arg(2)), true
	case ir.Check:
		return arg(1), true
	case ir.Convert:
		if s.Args[0].Type.IsInteger() {
			return arg(0), true
		}
	case ir.Neg:
		return interval{-arg(0).hi, -arg(0).lo}, true
	case ir.Add, ir.Sub, ir.Mul, ir.Div, ir.Rem, ir.Min, ir.Max, ir.And, ir.Or, ir.Xor, ir.Shl, ir.Shr:
		return binary(s.Op, arg(0), arg(1))
	}
	return interval{}, false
}

func binary(op ir.Op, x, y interval) (interval, bool) {
	switch {
	case op == ir.Min:
		return interval{min(x.lo, y.lo), min(x.hi, y.hi)}, true
	case op == ir.Max:
		return interval{max(x.lo, y.lo), max(x.hi, y.hi)}, true
	case op == ir.And && y.lo >= 0:
		return interval{0, y.hi}, true
	case op == ir.And && x.lo >= 0:
		return interval{0, x.hi}, true
	case op == ir.Rem && y.lo >= 1 && x.lo >= 0:
		return interval{0, min(x.hi, y.hi-1)}, true
	case op == ir.Rem && y.lo >= 1:
		return interval{1 - y.hi, y.hi - 1}, true
	case !x.isExact() || !y.isExact():
	case op == ir.Add:
		return x.plus(y), true
	case op == ir.Sub:
		return x.plus(interval{-y.hi, -y.lo}), true
	case op == ir.Mul:
		return x.times(y), true
	case op == ir.Div && y.lo >= 1:
		return interval{min(0, math.Floor(x.lo/y.lo)), max(0, math.Floor(x.hi/y.lo))}, true
	case op == ir.Shl && y.hi < 64:
		return x.times(interval{math.Exp2(y.lo), math.Exp2(y.hi)}), true
	case op == ir.Shr:
		scale := math.Exp2(min(y.lo, 64))
		return interval{min(0, math.Floor(x.lo/scale)), max(0, math.Floor(x.hi/scale))}, true
	case (op == ir.Or || op == ir.Xor) && x.lo >= 0 && y.lo >= 0:
		return interval{0, float64(uint64(1)<<bits.Len64(uint64(max(x.hi, y.hi))) - 1)}, true
	}
	return interval{}, false
}

// shiftQuotients rewrites x/2ᵏ to x>>k, and x%2ᵏ to a mask, where x is never negative.
func shiftQuotients(fs *facts) {
	for _, s := range fs.stmts {
		if s.Op != ir.Div && s.Op != ir.Rem || !fs.isFree(s) || fs.rangeOf(s.Args[0]).lo < 0 {
			continue
		}
		switch d := s.Args[1]; {
		case !d.IsConst() || d.Int() <= 0 || bits.OnesCount64(d.Bits()) != 1:
		case s.Op == ir.Div:
			s.Op, s.Args[1] = ir.Shr, ir.Int(ir.U64, int64(bits.TrailingZeros64(d.Bits())))
		default:
			s.Op, s.Args[1] = ir.And, ir.Const(d.Type, d.Bits()-1)
		}
	}
}
