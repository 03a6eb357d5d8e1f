package affine

import (
	"math"
	"slices"
)

// budget is the steps that one question may take. A step is about one coefficient computed.
const budget = 2_000_000

// A problem is the state that all systems derived from one question share.
type problem struct {
	vars    []Var // in order; column i+1 is vars[i]
	columns []int // all of them
	steps   int
	relaxed bool     // a constraint overflowed and was dropped: emptiness is still proved, but a point may be false
	arena   []int64  // for new vectors
	pending []vector // scratch of one elimination
}

func (p *problem) spent() bool { return p.steps > budget }

// newVector returns a vector of zeros.
func (p *problem) newVector() vector {
	width := len(p.vars) + 1
	p.steps += width
	if len(p.arena) < width {
		p.arena = make([]int64, 32*width)
	}
	v := p.arena[:width:width]
	p.arena = p.arena[width:]
	return v
}

// combine returns a*x + b*y. On overflow it returns zero, which constrains nothing.
func (p *problem) combine(a int64, x vector, b int64, y vector) vector {
	v := p.newVector()
	if !v.setLinear(a, x, b, y) {
		p.relaxed = true
		clear(v)
	}
	return v
}

// affine returns a*x + c, or zero on overflow.
func (p *problem) affine(a int64, x vector, c int64) vector {
	constant := p.newVector()
	constant[0] = c
	return p.combine(a, x, 1, constant)
}

// A system is a set in dense form, whose hidden columns are to be eliminated. Its rows have coprime coefficients,
// and no two of its inequalities have the same ones. A row never changes once added, so clones share them.
type system struct {
	*problem
	hidden       []int
	equalities   []vector
	inequalities []inequality
	strides      []vector // equalities with one hidden column, which no other row uses
	contradicted bool
}

type inequality struct {
	vector
	hash uint64 // its direction
}

// newSystem returns s with all variables hidden. It returns false if s has overflowed, or is so large that reading it
// spends the greatest budget.
func newSystem(s Set) (*system, bool) {
	p := &problem{vars: make([]Var, 0, 16)}
	for _, c := range s {
		if c.Expr.overflowed || c.Expr.constant == math.MinInt64 {
			return nil, false
		}
		for _, t := range c.Expr.terms {
			if t.coef == math.MinInt64 {
				return nil, false
			}
			if i, found := slices.BinarySearch(p.vars, t.v); !found {
				p.vars = slices.Insert(p.vars, i, t.v)
			}
		}
	}
	p.columns = make([]int, len(p.vars))
	for i := range p.columns {
		p.columns[i] = i + 1
	}
	p.pending = make([]vector, 0, len(s))

	sys := &system{problem: p, hidden: p.columns, inequalities: make([]inequality, 0, len(s))}
	for _, c := range s {
		v := p.newVector()
		v[0] = c.Expr.constant
		for _, t := range c.Expr.terms {
			i, _ := slices.BinarySearch(p.vars, t.v)
			v[i+1] = t.coef
		}
		if sys.add(v, c.Equality); p.steps > pivotBudget {
			return nil, false
		}
	}
	return sys, true
}

// expr returns v in sparse form.
func (p *problem) expr(v vector) Expr {
	e := Constant(v[0])
	for i, coef := range v[1:] {
		if coef != 0 {
			e.terms = append(e.terms, term{p.vars[i], coef})
		}
	}
	return e
}

// keep hides just the variables that are not kept.
func (s *system) keep(kept func(Var) bool) {
	s.hidden = slices.DeleteFunc(slices.Clone(s.columns), func(x int) bool { return kept(s.vars[x-1]) })
}

// hideAll hides every variable, so that projection decides emptiness.
func (s *system) hideAll() {
	s.hidden = s.columns
	s.equalities, s.strides = append(s.equalities, s.strides...), nil
}

func (s *system) clone() *system {
	s.steps += len(s.equalities) + len(s.inequalities)
	c := *s
	c.equalities, c.inequalities, c.strides = slices.Clone(s.equalities), slices.Clone(s.inequalities), slices.Clone(s.strides)
	return &c
}

// add constrains v to be zero, or else not negative. It may change v, unless its coefficients are coprime.
func (s *system) add(v vector, equality bool) {
	g := v.content()
	if g == 0 {
		s.contradicted = s.contradicted || v[0] < 0 || equality && v[0] != 0
		return
	}
	if g > 1 {
		s.contradicted = s.contradicted || equality && v[0]%g != 0
		for i := range v {
			v[i] = floorDiv(v[i], g) // rounding the constant down loses no integer point
		}
	}
	if equality {
		s.equalities = append(s.equalities, v)
	} else {
		s.addInequality(inequality{v, v.direction()})
	}
}

// addInequality keeps the tighter of two parallel bounds, and turns opposite bounds that meet into an equality.
func (s *system) addInequality(row inequality) {
	s.steps += len(s.inequalities) / 4
	looser := -1
	for i, old := range s.inequalities {
		switch {
		case old.hash == row.hash && row.isParallel(1, old.vector):
			if old.vector[0] <= row.vector[0] {
				return
			}
			looser = i
		case row.opposes(old) && row.vector[0] < -old.vector[0]:
			s.contradicted = true
			return
		case row.opposes(old) && row.vector[0] == -old.vector[0]:
			s.equalities = append(s.equalities, row.vector)
			s.inequalities = slices.Delete(s.inequalities, i, i+1)
			return
		}
	}
	if looser >= 0 {
		s.inequalities[looser] = row
	} else {
		s.inequalities = append(s.inequalities, row)
	}
}

// opposes reports whether a and b bound the same expression from opposite sides.
func (a inequality) opposes(b inequality) bool {
	return a.hash == -b.hash && a.isParallel(-1, b.vector)
}

// takeBounds removes the inequalities that use column x, and returns them. The result is valid until the next call.
func (s *system) takeBounds(x int) []vector {
	bounds, rest := s.pending[:0], s.inequalities[:0]
	for _, row := range s.inequalities {
		if row.vector[x] != 0 {
			bounds = append(bounds, row.vector)
		} else {
			rest = append(rest, row)
		}
	}
	s.pending, s.inequalities = bounds, rest
	return bounds
}
