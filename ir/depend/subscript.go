package depend

import (
	"cmp"
	"slices"

	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/ir/guard"
	"github.com/futgen/futgen/ir/poly"
)

// Delinearise recovers the subscripts of a multi-dimensional array from flat offsets: i*n+j becomes i and j.
//
// It returns one list of subscripts for each offset of xs, and for each of ys. In any two iterations of loop, an x
// equals a y only if all their subscripts do, provided that what it adds to claim holds. The offsets must not
// overflow. A product that it cannot take apart stays in the last subscript.
//
// With fixed set it also splits at large constant strides, which gains nothing unless distances matter.
func Delinearise(g *guard.Guard, claim *guard.Claim, loop *ir.Stmt, xs, ys []poly.Poly, fixed bool) (ofXs, ofYs [][]poly.Poly) {
	rest := slices.Concat(xs, ys)
	subscripts := make([][]poly.Poly, len(rest))
	for _, stride := range stridesOf(g, rest, fixed) {
		highs, lows := make([]poly.Poly, len(rest)), make([]poly.Poly, len(rest))
		for k, offset := range rest {
			highs[k], lows[k] = divide(offset, stride)
		}
		unit := poly.CommonFactor(highs...)
		step := stride.Times(poly.Const(unit))
		for k, low := range lows {
			// In a[i*n + n-1-j] the row is i, and not i+1.
			if len(low.Terms) > 0 && !slices.ContainsFunc(low.Terms, func(t poly.Term) bool { return t.Coef > 0 }) {
				highs[k], lows[k] = highs[k].Add(-unit), low.Plus(step)
			}
		}
		trial := g.Claim()
		if !within(trial, loop, lows[:len(xs)], lows[len(xs):], step) || !within(trial, loop, lows[len(xs):], lows[:len(xs)], step) {
			break
		}
		claim.Include(trial)
		for k, high := range highs {
			subscripts[k] = append(subscripts[k], high)
		}
		rest = lows
	}
	for k, low := range rest {
		subscripts[k] = append(subscripts[k], low)
	}
	return subscripts[:len(xs)], subscripts[len(xs):]
}

// longRow is the least constant stride, in bytes, that is taken for the length of a row.
const longRow = 128

// stridesOf lists what indices are multiplied by, presumably the largest first: those with more factors, then those
// of outer loops. Of strides that start alike, as n and the n+1 of a diagonal do, it takes the simplest.
func stridesOf(g *guard.Guard, offsets []poly.Poly, fixed bool) (strides []poly.Poly) {
	type use struct {
		stride poly.Poly
		index  *ir.Value
	}
	var uses []use
	var constants []int64
	for _, offset := range offsets {
		for _, t := range offset.Terms {
			at := slices.IndexFunc(t.Monomial, func(a poly.Atom) bool { return g.LoopOf(a.Value) != nil })
			if at < 0 {
				continue
			}
			factor, _ := offset.Divide(t.Monomial[at : at+1])
			_, factor = factor.Partition(g.Varies)
			if size, isConstant := factor.Constant(); !isConstant {
				uses = append(uses, use{primitive(factor), t.Monomial[at].Value})
			} else if size = max(size, -size); fixed && size >= longRow {
				constants = append(constants, size)
			}
		}
	}
	lead := func(p poly.Poly) poly.Monomial { return p.Terms[0].Monomial }
	slices.SortStableFunc(uses, func(a, b use) int {
		return cmp.Or(len(lead(b.stride))-len(lead(a.stride)), g.CompareOrder(a.index, b.index))
	})
	for _, u := range uses {
		at := slices.IndexFunc(strides, func(s poly.Poly) bool { return lead(s).Compare(lead(u.stride)) == 0 })
		if at < 0 {
			strides = append(strides, u.stride)
		} else if len(u.stride.Terms) < len(strides[at].Terms) {
			strides[at] = u.stride
		}
	}
	slices.Sort(constants)
	for _, size := range slices.Backward(slices.Compact(constants)) {
		strides = append(strides, poly.Const(size))
	}
	return strides
}

// primitive divides p by its first coefficient, or keeps only its first monomial if that leaves a fraction.
func primitive(p poly.Poly) poly.Poly {
	terms := slices.Clone(p.Terms)
	for k, t := range terms {
		if t.Coef%p.Terms[0].Coef != 0 {
			return poly.Sum(terms[0])
		}
		terms[k].Coef /= p.Terms[0].Coef
	}
	return poly.Sum(terms...)
}

// divide returns a high and a small low for which p = high*stride + low.
func divide(p, stride poly.Poly) (high, low poly.Poly) {
	size, isConstant := stride.Constant()
	if isConstant {
		terms := slices.Clone(p.Terms)
		for k, t := range terms {
			terms[k].Coef = t.Coef/size + 2*(t.Coef%size)/size // to the nearest
		}
		high = poly.Sum(terms...)
		return high, p.Minus(high.Times(stride))
	}
	// Each round takes out the multiples of highest degree, as long division does.
	for low = p; ; {
		multiples, _ := low.Divide(stride.Terms[0].Monomial)
		if len(multiples.Terms) == 0 {
			return high, low
		}
		next := poly.Sum(multiples.Terms[0])
		less := low.Minus(next.Times(stride))
		if less.TooBig || high.Plus(next).TooBig {
			return high, low
		}
		high, low = high.Plus(next), less
	}
}

// within claims that any x in one iteration exceeds any y in another by less than step.
func within(c *guard.Claim, loop *ir.Stmt, xs, ys []poly.Poly, step poly.Poly) bool {
	var greatest, least []poly.Poly
	for _, x := range xs {
		greatest = poly.KeepGreatest(greatest, x)
	}
	for _, y := range ys {
		least = poly.KeepLeast(least, y)
	}
	for _, x := range greatest {
		for _, y := range least {
			hi, hasHi := c.Max(x, loop)
			lo, hasLo := c.Min(y, loop)
			if !hasHi || !hasLo || !c.NonNegative(step.Minus(hi.Minus(lo)).Add(-1)) {
				return false
			}
		}
	}
	return true
}
