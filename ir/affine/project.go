package affine

import (
	"math"
	"slices"
)

// project consumes s, and yields systems whose union is its projection, and which have hidden columns only in
// strides. It returns false if it stopped early, because yield said so or the budget is spent.
func (s *system) project(yield func(*system) bool) bool {
	x, exact := s.nextColumn()
	for ; exact; x, exact = s.nextColumn() {
		s.eliminate(x, realShadow)
	}
	switch {
	case s.contradicted:
		return true
	case s.spent():
		return false
	case x == 0:
		return yield(s)
	}

	dark := s.clone()
	if exact := dark.eliminate(x, darkShadow); exact {
		return dark.project(yield)
	}
	if s.hasNoShadow() {
		return true
	}
	cuts := s.splinters(x)
	if band, ok := s.narrowestBand(); ok && band.planes <= planesIn(cuts) {
		cuts = []cut{band}
	} else if !dark.project(yield) {
		return false
	}
	for _, c := range cuts {
		for distance := range c.planes {
			plane := s.clone()
			plane.add(s.affine(1, c.bound, -distance), true)
			if s.spent() || !plane.project(yield) {
				return false
			}
		}
	}
	return true
}

// provedEmpty consumes s, and reports whether it certainly has no point.
func (s *system) provedEmpty() bool {
	s.hideAll()
	return s.project(func(*system) bool { return false })
}

// hasNoShadow is a test for emptiness that never splits, and so may miss it.
func (s *system) hasNoShadow() bool {
	shadow := s.clone()
	shadow.hideAll()
	shadow.castShadow()
	return shadow.contradicted
}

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

// narrowestBand returns a cut that holds all of s, between two opposite bounds that involve a hidden column.
// With large coefficients it has far fewer planes than the splinters do.
func (s *system) narrowestBand() (band cut, ok bool) {
	s.steps += len(s.inequalities) * len(s.inequalities) / 8
	band.planes = math.MaxInt64
	for i, a := range s.inequalities {
		j := slices.IndexFunc(s.inequalities[:i], a.opposes)
		if j < 0 || !slices.ContainsFunc(s.hidden, func(x int) bool { return a.vector[x] != 0 }) {
			continue
		}
		if width, fits := linear(1, a.vector[0], 1, s.inequalities[j].vector[0]); fits && width < band.planes-1 {
			band, ok = cut{a.vector, width + 1}, true
		}
	}
	return band, ok
}
