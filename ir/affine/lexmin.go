package affine

import "slices"

// pivotBudget is the steps that one integer program may take. They are cheaper than those of an elimination.
const pivotBudget = 10 * budget

// LexMin returns the least point of s that has no negative coordinate, comparing the variables that s uses in their
// order, and whether there is one.
//
// It is the lexicographic dual simplex method, with Gomory's cuts, after Feautrier's PIP.
func (s Set) LexMin() (map[Var]int64, Answer) {
	sys, ok := newSystem(s)
	if !ok {
		return nil, Unknown
	}
	if sys.contradicted {
		return nil, No
	}
	t := newTableau(sys)
	for t.steps < pivotBudget && !t.relaxed {
		violated := slices.IndexFunc(t.rows, func(r fraction) bool { return r.vector[0] < 0 })
		if violated < 0 {
			fractional := slices.IndexFunc(t.rows[:len(t.vars)], func(r fraction) bool { return r.vector[0]%r.denominator != 0 })
			if fractional < 0 {
				return t.point(), Yes
			}
			violated, t.rows = len(t.rows), append(t.rows, t.gomoryCut(t.rows[fractional]))
		}
		column := t.gentlestColumn(t.rows[violated].vector)
		if column == 0 {
			return nil, No
		}
		t.pivot(t.rows[violated], column)
	}
	return nil, Unknown
}

// A tableau writes the variables, and then the constraints, in terms of as many columns as there are variables. Rows
// and columns all stand for integers that must not be negative. Every column is lexicographically positive, so no
// solution is less than the point where the columns are zero.
type tableau struct {
	*problem
	rows []fraction
}

type fraction struct {
	vector
	denominator int64
}

func newTableau(s *system) *tableau {
	t := &tableau{problem: s.problem}
	for _, x := range s.columns {
		unit := s.newVector()
		unit[x] = 1
		t.rows = append(t.rows, fraction{unit, 1})
	}
	for _, row := range s.equalities {
		t.rows = append(t.rows, fraction{row, 1}, fraction{s.affine(-1, row, 0), 1})
	}
	for _, row := range s.inequalities {
		t.rows = append(t.rows, fraction{row.vector, 1})
	}
	return t
}

func (t *tableau) point() map[Var]int64 {
	point := make(map[Var]int64, len(t.vars))
	for i, v := range t.vars {
		point[v] = t.rows[i].vector[0] / t.rows[i].denominator
	}
	return point
}

// gomoryCut returns a constraint that holds wherever r is an integer, but not where the columns are zero.
func (t *tableau) gomoryCut(r fraction) fraction {
	cut := fraction{t.newVector(), r.denominator}
	for i, a := range r.vector {
		if cut.vector[i] = a % r.denominator; cut.vector[i] < 0 {
			cut.vector[i] += r.denominator
		}
	}
	cut.vector[0] -= r.denominator
	return cut
}

// gentlestColumn returns the column that raises row to zero with the least rise of the point, or 0 if none raises it.
func (t *tableau) gentlestColumn(row vector) (best int) {
	isGentler := func(x int) bool {
		for _, r := range t.rows[:len(t.vars)] {
			t.steps++
			if r.vector[x] == 0 && r.vector[best] == 0 {
				continue
			}
			difference, ok := linear(r.vector[x], row[best], -r.vector[best], row[x])
			if t.relaxed = t.relaxed || !ok; difference != 0 {
				return difference < 0
			}
		}
		return false
	}
	for _, x := range t.columns {
		if row[x] > 0 && (best == 0 || isGentler(x)) {
			best = x
		}
	}
	return best
}

// pivot makes column x stand for the row by.
func (t *tableau) pivot(by fraction, x int) {
	by.vector = slices.Clone(by.vector)
	t.steps += len(t.rows)
	for i := range t.rows {
		r := &t.rows[i]
		own := r.vector[x]
		if own == 0 {
			continue
		}
		t.steps += len(r.vector)
		okRow := r.setLinear(by.vector[x], slices.Clone(r.vector), -own, by.vector)
		coef, okCoef := product(own, by.denominator)
		denominator, okDenominator := product(r.denominator, by.vector[x])
		if !okRow || !okCoef || !okDenominator {
			t.relaxed = true
			return
		}
		r.vector[x], r.denominator = coef, denominator
		if denominator > 1 {
			factor := gcd(gcd(r.content(), r.vector[0]), denominator)
			r.divide(factor)
			r.denominator /= factor
		}
	}
}
