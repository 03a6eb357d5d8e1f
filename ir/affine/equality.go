package affine

import "slices"

// solveEqualities removes the hidden columns from all equalities, setting aside those that are strides.
func (s *system) solveEqualities() {
	for !s.contradicted && !s.spent() {
		i, x := s.pivot()
		if x == 0 {
			return
		}
		e := s.equalities[i]
		a := e[x]
		if abs(a) > 1 && slices.ContainsFunc(s.hidden, func(y int) bool { return y != x && e[y] != 0 }) {
			// A step of Euclid's algorithm. Shifting x by multiples of the other variables maps integer points
			// one to one, and leaves e with their remainders by a.
			s.rewrite(x, 1, -1, s.quotients(e, x))
			continue
		}
		s.equalities = slices.Delete(s.equalities, i, i+1)
		s.rewrite(x, abs(a), -a/abs(a), e)
		if abs(a) > 1 {
			s.strides = append(s.strides, e)
		}
	}
}

// pivot returns the equality and the hidden column with the least coefficient. The column is 0 if there is none.
func (s *system) pivot() (row, column int) {
	var least int64
	for i, e := range s.equalities {
		for _, x := range s.hidden {
			if a := abs(e[x]); a != 0 && (least == 0 || a < least) {
				row, column, least = i, x, a
			}
		}
		if least == 1 {
			break
		}
	}
	return row, column
}

// quotients returns v divided by v[x] and rounded to the nearest, but for a zero in column x.
func (p *problem) quotients(v vector, x int) vector {
	q, a := p.newVector(), abs(v[x])
	for i := range v {
		if q[i] = floorDiv(v[i], a); v[i]-q[i]*a > a/2 {
			q[i]++
		}
		q[i] *= v[x] / a
	}
	q[x] = 0
	return q
}

// rewrite replaces each row that uses column x by scale*row + sign*row[x]*v.
func (s *system) rewrite(x int, scale, sign int64, v vector) {
	equalities := s.equalities
	s.equalities = equalities[:0] // each is read before its place is reused
	for _, row := range equalities {
		if row[x] != 0 {
			row = s.combine(scale, row, sign*row[x], v)
		}
		s.add(row, true)
	}
	for _, row := range s.takeBounds(x) {
		s.add(s.combine(scale, row, sign*row[x], v), false)
	}
}
