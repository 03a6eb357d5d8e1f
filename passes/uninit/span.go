package uninit

import (
	"slices"

	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/ir/poly"
	"github.com/futgen/futgen/passes/internal/sizes"
)

// A span is the bytes from lo up to hi, and is empty if hi is less. Spans that meet end to end may be joined even so:
// any way from the first start to the last end passes every byte between them going up.
type span struct{ lo, hi poly.Poly }

// spans holds no two that meet.
type spans []span

func (all spans) has(x span) bool {
	return slices.ContainsFunc(all, func(y span) bool { return x.lo.Equal(y.lo) && x.hi.Equal(y.hi) })
}

func (all spans) with(more ...span) spans {
	for _, x := range more {
		var apart spans
		for _, y := range all {
			switch {
			case y.hi.Equal(x.lo):
				x.lo = y.lo
			case x.hi.Equal(y.lo):
				x.hi = y.hi
			default:
				apart = append(apart, y)
			}
		}
		all = append(apart, x)
	}
	return all
}

// sweep returns what x amounts to over all iterations of a loop, if it moves up or down by its own width in each.
func (x span) sweep(loop *ir.Stmt, known sizes.Known) (all span, ok bool) {
	inside, lo, hi := loop.Inside(), known.Of(loop.Lo()), known.Bound(loop.Hi())
	varies := func(v *ir.Value) bool { return inside[v] }
	width := x.hi.Minus(x.lo)
	stride, start := x.lo.Divide(known.Index(loop))
	if width.TooBig || width.Any(varies) || start.Any(varies) || !isModest(lo, known) || !isModest(hi, known) {
		return span{}, false
	}
	// A negative width times a negative number of iterations would look like something stored.
	if c, isConstant := width.Constant(); (!isConstant || c < 0) && !known.IsSize(hi.Minus(lo)) {
		return span{}, false
	}
	first, last := start.Plus(stride.Times(lo)), start.Plus(stride.Times(hi))
	if stride.Equal(width) {
		return span{first, last}, true
	}
	return span{last.Plus(width), first.Plus(width)}, stride.Equal(width.Neg())
}

// isModest reports whether a bound is so near to a size that it cannot have wrapped around.
func isModest(bound poly.Poly, known sizes.Known) bool {
	const slack = 1 << 10
	return known.IsSize(bound) || known.IsSize(bound.Add(slack))
}
