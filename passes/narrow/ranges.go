package narrow

import (
	"math/bits"

	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/ir/interval"
)

// holder returns the narrowest type of at least 16 bits that holds x, or else I64.
func holder(x interval.Interval) ir.Type {
	for _, t := range []ir.Type{ir.U16, ir.I16, ir.I32, ir.U32} {
		if x.Fits(t) {
			return t
		}
	}
	return ir.I64
}

func (fs *facts) rangeOf(v *ir.Value) interval.Interval {
	if known, ok := fs.ranges[v]; ok {
		return known
	}
	return interval.Of(v)
}

// derive bounds the kth result of s.
func (fs *facts) derive(s *ir.Stmt, k int) interval.Interval {
	t := s.Results[k].Type
	switch s.Op {
	case ir.If:
		return fs.rangeOf(s.Blocks[0].Yield[k]).Union(fs.rangeOf(s.Blocks[1].Yield[k])).In(t)
	case ir.Loop, ir.Screma:
		if _, total, ok := fs.sumOf(s, k); ok && fs.rangeOf(s.Inits()[k]).IsExact() {
			return total.Plus(fs.rangeOf(s.Inits()[k])).In(t)
		}
	}
	return interval.Unwrapped(s, fs.rangeOf).In(t)
}

// shiftQuotients rewrites x/2ᵏ to x>>k, and x%2ᵏ to a mask, where x is never negative.
func shiftQuotients(fs *facts) {
	for _, s := range fs.stmts {
		if s.Op != ir.Div && s.Op != ir.Rem || !fs.isFree(s) || fs.rangeOf(s.Args[0]).Lo < 0 {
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
