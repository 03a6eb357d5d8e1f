package guard

import (
	"math"
	"strings"

	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/ir/poly"
)

// An Interval holds every value of something. Its ends are exact up to 2⁵³, and mean "huge" past that.
type Interval struct{ Lo, Hi float64 }

// IsSmall reports whether the ends of the interval are exact, and can be coefficients.
func (v Interval) IsSmall() bool { return v.Lo >= -0x1p52 && v.Hi <= 0x1p52 }

func (v Interval) times(w Interval) Interval {
	a, b, c, d := v.Lo*w.Lo, v.Lo*w.Hi, v.Hi*w.Lo, v.Hi*w.Hi
	return Interval{min(a, b, c, d), max(a, b, c, d)}
}

func typeInterval(t ir.Type) Interval {
	if t == ir.U64 {
		t = ir.I64 // as atoms are read
	}
	least, greatest := t.Limits()
	return Interval{float64(least), float64(greatest)}
}

// Range returns what is known of an integer at compile time.
func (g *Guard) Range(v *ir.Value) Interval { return g.rangeOf(v, 6) }

func (g *Guard) rangeOf(v *ir.Value, depth int) Interval {
	whole := typeInterval(v.Type)
	switch {
	case v.IsConst():
		return Interval{float64(v.Int()), float64(v.Int())}
	case g.lengths[v]:
		return Interval{0, ir.MaxAllocation}
	case v.Def == nil || depth == 0:
		return whole
	}
	known := g.derive(v, func(k int) Interval { return g.rangeOf(v.Arg(k), depth-1) })
	if !known.IsSmall() || known.Lo < whole.Lo || known.Hi > whole.Hi {
		return whole
	}
	return known
}

// derive bounds v from its operands, as if nothing wrapped around.
func (g *Guard) derive(v *ir.Value, arg func(int) Interval) Interval {
	unknown := Interval{math.Inf(-1), math.Inf(1)}
	if !v.Op().IsScalar() && v.Op() != ir.Check {
		return unknown
	}
	switch v.Op() {
	case ir.Check:
		return arg(1)
	case ir.Select:
		return Interval{min(arg(1).Lo, arg(2).Lo), max(arg(1).Hi, arg(2).Hi)}
	case ir.Convert:
		if v.Arg(0).Type.IsInteger() {
			return arg(0)
		}
		return unknown
	case ir.Lib:
		if strings.HasPrefix(v.Def.Text, "bits.") {
			return Interval{0, 64}
		}
		return unknown
	case ir.Add, ir.Sub, ir.Mul, ir.And, ir.Min, ir.Max, ir.Rem, ir.Div, ir.Shr:
	default:
		return unknown
	}
	x, y := arg(0), arg(1)
	ordered := v.Type != ir.U64 || x.Lo >= 0 && y.Lo >= 0
	switch op := v.Op(); {
	case op == ir.And && y.Lo >= 0:
		return Interval{0, y.Hi}
	case op == ir.Rem && y.Lo >= 1 && (x.Lo >= 0 || v.Type == ir.U64):
		return Interval{0, y.Hi - 1}
	case op == ir.Shr && x.Lo >= 0 && y.Lo >= 0:
		return Interval{0, math.Floor(x.Hi / math.Exp2(y.Lo))}
	case op == ir.Min && ordered:
		return Interval{min(x.Lo, y.Lo), min(x.Hi, y.Hi)}
	case op == ir.Max && ordered:
		return Interval{max(x.Lo, y.Lo), max(x.Hi, y.Hi)}
	case !x.IsSmall() || !y.IsSmall():
	case op == ir.Add:
		return Interval{x.Lo + y.Lo, x.Hi + y.Hi}
	case op == ir.Sub:
		return Interval{x.Lo - y.Hi, x.Hi - y.Lo}
	case op == ir.Mul:
		return x.times(y)
	case op == ir.Div && ordered && y.Lo >= 1:
		return Interval{min(0, math.Floor(x.Lo/y.Lo)), max(0, math.Floor(x.Hi/y.Lo))}
	}
	return unknown
}

func (g *Guard) termRange(t poly.Term) Interval {
	product := Interval{float64(t.Coef), float64(t.Coef)}
	for _, a := range t.Monomial {
		product = product.times(g.Range(a.Value))
	}
	return product
}

// polyRange bounds p from the ranges of its atoms. An end that rounding may have moved is infinite.
func (g *Guard) polyRange(p poly.Poly) Interval {
	var sum Interval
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
