package affine

import (
	"math"
	"slices"
)

// A cut stands for the planes bound == 0, bound == 1 and so on, in each of which there is one variable fewer.
type cut struct {
	bound  vector
	planes int64
}

// planesIn counts planes, well enough to compare numbers within the budget.
func planesIn(cuts []cut) (planes int64) {
	for _, c := range cuts {
		planes += min(c.planes, budget)
	}
	return planes
}

// splinters returns cuts that hold all points that the dark shadow along x misses. Such a point lies close to some
// lower bound of x, and also close to some upper bound, so either side will do.
func (s *system) splinters(x int) []cut {
	side := func(sign int64) (cuts []cut) {
		var steepest int64 // of the opposite bounds
		for _, row := range s.inequalities {
			steepest = max(steepest, -sign*row.vector[x])
		}
		for _, row := range s.inequalities {
			if b := sign * row.vector[x]; b > 1 {
				cuts = append(cuts, cut{row.vector, b + floorDiv(-b, steepest)})
			}
		}
		return cuts
	}
	lower, upper := side(1), side(-1)
	if planesIn(upper) < planesIn(lower) {
		return upper
	}
	return lower
}

// unbounded is the cut along a direction in which no end of a system is known.
var unbounded = cut{planes: math.MaxInt64}

// between returns the cut that holds the points where 0 <= bound <= width.
func between(bound vector, width int64) cut { return cut{bound, min(width, math.MaxInt64-1) + 1} }

// narrowBand looks for one cut that holds all of s and involves a hidden column, as an alternative to the given
// number of splinters along x, which grows with the coefficients.
func (s *system) narrowBand(x int, splinters int64) cut {
	const fewPlanes = 4 // that are sooner tried than improved on
	best := unbounded
	consider := func(c cut) {
		if c.planes < best.planes {
			best = c
		}
	}
	s.steps += len(s.inequalities) * len(s.inequalities) / 8
	for i, a := range s.inequalities {
		j := slices.IndexFunc(s.inequalities[:i], a.opposes)
		if j >= 0 && slices.ContainsFunc(s.hidden, func(y int) bool { return a.vector[y] != 0 }) {
			if width, ok := linear(1, a.vector[0], 1, s.inequalities[j].vector[0]); ok {
				consider(between(a.vector, width))
			}
		}
	}
	// Large coefficients mostly come from flattened indices. Where 64*i + j == 64*k + l and the columns j and l
	// are short, so is the range of i - k, which is a bound of i divided by 64.
	for _, row := range s.inequalities {
		if min(best.planes, splinters) > fewPlanes && abs(row.vector[x]) > 1 {
			consider(s.bandAlong(x, s.quotients(row.vector, x)))
		}
	}
	return best
}

// bandAlong returns a cut that holds all of s, in planes on which the column x plus shift is constant.
func (s *system) bandAlong(x int, shift vector) cut {
	line := s.clone()
	line.hideAll()
	line.rewrite(x, 1, -1, shift) // column x now stands for the sum
	line.hidden = slices.Delete(slices.Clone(s.columns), x-1, x)
	line.castShadow()

	var lo, hi int64
	switch bounds := line.inequalities; {
	case s.spent():
		return unbounded
	case line.contradicted:
		return cut{}
	case len(line.equalities) > 0:
		lo = -line.equalities[0][0] * line.equalities[0][x]
		hi = lo
	case len(bounds) == 2 && bounds[0].vector[x] > 0:
		lo, hi = -bounds[0].vector[0], bounds[1].vector[0]
	case len(bounds) == 2:
		lo, hi = -bounds[1].vector[0], bounds[0].vector[0]
	default:
		return unbounded
	}
	width, okWidth := linear(1, hi, -1, lo)
	constant, okConstant := linear(1, shift[0], -1, lo)
	if !okWidth || !okConstant {
		return unbounded
	}
	bound := slices.Clone(shift)
	bound[0], bound[x] = constant, 1
	return between(bound, width)
}
