package amd64

import (
	"math"

	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/targets/vector/vir"
)

// convert selects a [vir.Convert] of vectors. A float that is out of range converts as in Go's own amd64 code:
// a signed result is then the least integer, and a U32 is the lower half of the I64.
func (s selector) convert(to, from ir.Type, half int, args ...vir.Reg) vir.Reg {
	if r, ok := s.resizeMask(to, from, half, args); ok {
		return r
	}
	switch {
	case to.Size() > from.Size():
		return s.widen(to, from, s.half(args[0], half))
	case to.Size() < from.Size():
		return s.shorten(to, from, args[0], args[1])
	}
	switch x := args[0]; {
	case to == ir.F64:
		return s.int64ToFloat(from, x)
	case from == ir.F64:
		return s.floatToInt64(to, x)
	case to == ir.I32:
		return s.vector("VCVTTPS2DQ y0*, yd", x)
	case to == ir.U32:
		return s.narrow(s.convert(ir.I64, from, 0, x), s.convert(ir.I64, from, 1, x))
	case from == ir.I32:
		return s.vector("VCVTDQ2PS y0*, yd", x)
	case s.evex():
		return s.vector("VCVTUDQ2PS y0*, yd", x)
	default:
		// Both halves of a U32 convert exactly, so only their sum is rounded.
		high := s.convert(to, ir.I32, 0, s.opConst(vir.Shr, from, x, 16))
		low := s.convert(to, ir.I32, 0, s.opConst(vir.And, from, x, 1<<16-1))
		return s.Op(vir.FMA, to, high, s.Fill(to, ir.Float(to, 1<<16).Bits()), low)
	}
}

// widen converts the lower half of x.
func (s selector) widen(to, from ir.Type, x vir.Reg) vir.Reg {
	switch {
	case from == ir.F32 && to == ir.F64:
		return s.vector("VCVTPS2PD h0, yd", x)
	case from == ir.F32:
		return s.floatToInt64(to, s.widen(ir.F64, from, x))
	case from == ir.I32 && to == ir.F64:
		return s.vector("VCVTDQ2PD h0, yd", x)
	case from == ir.I32:
		return s.vector("VPMOVSXDQ h0, yd", x)
	case to == ir.F64:
		biased := s.opConst(vir.Or, ir.U64, s.widen(ir.U64, from, x), math.Float64bits(1<<52))
		return s.opConst(vir.Sub, to, biased, math.Float64bits(1<<52))
	}
	return s.vector("VPMOVZXDQ h0, yd", x)
}

func (s selector) shorten(to, from ir.Type, low, high vir.Reg) vir.Reg {
	switch {
	case from == ir.F64 && to == ir.F32:
		return s.join(s.vector("VCVTPD2PSY y0*, hd", low), s.vector("VCVTPD2PSY y0*, hd", high))
	case from == ir.F64 && to == ir.I32:
		return s.join(s.vector("VCVTTPD2DQY y0*, hd", low), s.vector("VCVTTPD2DQY y0*, hd", high))
	case from == ir.F64:
		return s.narrow(s.floatToInt64(ir.I64, low), s.floatToInt64(ir.I64, high))
	case to == ir.F32 && from == ir.I64 && s.evex():
		return s.join(s.vector("VCVTQQ2PS y0*, hd", low), s.vector("VCVTQQ2PS y0*, hd", high))
	case to == ir.F32:
		return s.shorten(to, ir.F64, s.int64ToFloat(from, s.roundToOdd(from, low)), s.int64ToFloat(from, s.roundToOdd(from, high)))
	}
	return s.narrow(low, high)
}

// int64ToFloat plants each half of x in the fraction of a float, removes what that added, and rounds only the sum.
func (s selector) int64ToFloat(from ir.Type, x vir.Reg) vir.Reg {
	if s.evex() && from.IsSigned() {
		return s.vector("VCVTQQ2PD y0*, yd", x)
	} else if s.evex() {
		return s.vector("VCVTUQQ2PD y0*, yd", x)
	}
	highBias := float64(1 << 84)
	if from.IsSigned() {
		highBias += 1 << 63
	}
	low := s.blend(x, s.Fill(ir.F64, math.Float64bits(1<<52)), oddWords)
	high := s.opConst(vir.Xor, ir.U64, s.upper(x), math.Float64bits(highBias))
	return s.op(vir.Add, ir.F64, s.opConst(vir.Sub, ir.F64, high, math.Float64bits(highBias+1<<52)), low)
}

// roundToOdd makes a 64-bit integer exact as an F64 without changing the F32 that it rounds to. If it has more than
// 53 bits, its lowest 11 are replaced by one above them that says whether any was set.
func (s selector) roundToOdd(t ir.Type, x vir.Reg) vir.Reg {
	const lowest = 1<<11 - 1
	sticky := s.opConst(vir.Add, t, s.opConst(vir.And, t, x, lowest), lowest)
	rounded := s.opConst(vir.And, t, s.op(vir.Or, t, x, sticky), ^uint64(lowest))
	size := x
	if t.IsSigned() {
		size = s.opConst(vir.Add, t, x, 1<<52)
	}
	return s.choose(t, s.opConst(vir.Eq, t, s.opConst(vir.Shr, ir.U64, size, 53), 0), x, rounded)
}

// floatToInt64 shifts the significand of an F64 into place.
func (s selector) floatToInt64(to ir.Type, x vir.Reg) vir.Reg {
	const t, top = ir.U64, 1 << 63
	if to == ir.U64 {
		small := s.opConst(vir.Lt, ir.F64, x, math.Float64bits(top))
		reduced := s.choose(t, small, x, s.opConst(vir.Sub, ir.F64, x, math.Float64bits(top)))
		return s.op(vir.Or, t, s.floatToInt64(ir.I64, reduced), s.op(vir.AndNot, t, s.Fill(t, top), small))
	}
	if s.evex() {
		return s.vector("VCVTTPD2QQ y0*, yd", x)
	}
	// Every magnitude that is out of range, and a NaN, becomes 2^63, which is its own negation.
	size := s.binary("VMINPD", s.opConst(vir.And, ir.F64, x, top-1), s.Fill(ir.F64, math.Float64bits(top)))
	significand := s.opConst(vir.Or, t, s.opConst(vir.Shl, t, size, 11), top)
	magnitude := s.op(vir.Shr, t, significand, s.op(vir.Sub, t, s.Fill(t, 1023+63), s.opConst(vir.Shr, t, size, 52)))
	sign := s.negative(x)
	return s.op(vir.Sub, t, s.op(vir.Xor, t, magnitude, sign), sign)
}
