package guard

import (
	"math"
	"strings"

	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/ir/interval"
	"github.com/futgen/futgen/ir/poly"
)

// Range returns what is known of an integer at compile time. A U64 is read as an I64, as the atoms of polynomials are.
func (g *Guard) Range(v *ir.Value) interval.Interval {
	known := g.rangeOf(v, 6)
	switch {
	case v.IsConst():
		return interval.Of(ir.Int64(v.Int()))
	case v.Type == ir.U64:
		return known.In(ir.I64)
	}
	return known
}

func (g *Guard) rangeOf(v *ir.Value, depth int) interval.Interval {
	switch {
	case v.IsConst():
	case g.lengths[v]:
		return interval.Between(0, ir.MaxAllocation)
	case v.Def == nil || depth == 0:
	case v.Op() == ir.Lib && strings.HasPrefix(v.Def.Text, "bits."):
		return interval.Between(0, 64)
	default:
		return interval.Unwrapped(v.Def, func(arg *ir.Value) interval.Interval { return g.rangeOf(arg, depth-1) }).In(v.Type)
	}
	return interval.Of(v)
}

func (g *Guard) termRange(t poly.Term) interval.Interval {
	product := interval.Of(ir.Int64(t.Coef))
	for _, a := range t.Monomial {
		product = product.Times(g.Range(a.Value))
	}
	return product
}

// polyRange bounds p from the ranges of its atoms. An end that rounding may have moved is infinite.
func (g *Guard) polyRange(p poly.Poly) interval.Interval {
	var sum interval.Interval
	for _, t := range p.Terms {
		term := g.termRange(t)
		if sum.Lo += term.Lo; math.Abs(term.Lo) > 0x1p52 || math.Abs(sum.Lo) > 0x1p52 {
			sum.Lo = math.Inf(-1)
		}
		if sum.Hi += term.Hi; math.Abs(term.Hi) > 0x1p52 || math.Abs(sum.Hi) > 0x1p52 {
			sum.Hi = math.Inf(1)
		}
	}
	return sum
}
