package affine

// A variable x with the bounds β <= b*x and a*x <= α has a rational value when a*β <= b*α. Those constraints, for
// all pairs of bounds, are the real shadow, which contains the projection along x. It is sure to have an integer
// value when b*α - a*β >= (a-1)*(b-1). That is the dark shadow, which the projection contains.
type shade bool

const (
	realShadow shade = false
	darkShadow shade = true
)

// nextColumn solves the equalities, and returns the hidden column that is best eliminated next, and whether its
// coefficients show that its two shadows are the same. The column is 0 when there is nothing more to do.
func (s *system) nextColumn() (column int, exact bool) {
	s.solveEqualities()
	if s.contradicted || s.spent() {
		return 0, false
	}
	s.steps += len(s.hidden) * len(s.inequalities) / 2
	var leastGrowth int
	for _, x := range s.hidden {
		var lower, upper int
		var greatest, least int64
		for _, row := range s.inequalities {
			if a := row.vector[x]; a > 0 {
				lower, greatest = lower+1, max(greatest, a)
			} else if a < 0 {
				upper, least = upper+1, min(least, a)
			}
		}
		if lower+upper == 0 {
			continue
		}
		growth, unit := lower*upper-lower-upper, greatest <= 1 || least >= -1
		if unit && growth < 0 {
			return x, true
		}
		if column == 0 || unit && !exact || unit == exact && growth < leastGrowth {
			column, exact, leastGrowth = x, unit, growth
		}
	}
	return column, exact
}

// eliminate replaces the bounds of column x, which no equality uses, by a shadow.
// It reports whether the other shadow would have been the same.
func (s *system) eliminate(x int, kind shade) (exact bool) {
	exact = true
	bounds := s.takeBounds(x)
	for _, lower := range bounds {
		if lower[x] < 0 {
			continue
		}
		for _, upper := range bounds {
			if upper[x] > 0 {
				continue
			}
			if s.contradicted || s.spent() {
				return false
			}
			a, b := -upper[x], lower[x]
			row := s.combine(a, lower, b, upper)
			if a > 1 && b > 1 {
				darkConstant, ok := linear(1, row[0], 1-a, b-1)
				exact = exact && ok && admitsSame(row, darkConstant)
				if kind == darkShadow {
					row[0] = darkConstant
				}
				if kind == darkShadow && !ok {
					s.relaxed = true
					continue
				}
			}
			s.add(row, false)
		}
	}
	return exact
}

// admitsSame reports whether row >= 0 holds at the same integer points if its constant is replaced.
func admitsSame(row vector, constant int64) bool {
	if g := row.content(); g != 0 {
		return floorDiv(row[0], g) == floorDiv(constant, g)
	}
	return (row[0] >= 0) == (constant >= 0)
}

// castShadow eliminates all hidden columns without splitting, which may add points.
func (s *system) castShadow() {
	for x, _ := s.nextColumn(); x != 0; x, _ = s.nextColumn() {
		s.eliminate(x, realShadow)
	}
	s.strides = nil
}
