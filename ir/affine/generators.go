package affine

import (
	"cmp"
	"slices"
)

// A Generator is a vertex of a polyhedron, or a ray: a direction in which it has no end.
type Generator struct{ homogeneous Expr }

// Denominator returns the positive denominator of a vertex's coordinates, or 0 for a ray.
func (g Generator) Denominator() int64 { return g.homogeneous.constant }

// Numerator returns the numerator of a coordinate.
func (g Generator) Numerator(v Var) int64 { return g.homogeneous.Coef(v) }

// Sign returns the sign of e at a vertex, or of its slope along a ray. It returns false on overflow.
func (g Generator) Sign(e Expr) (int, bool) {
	sum, ok := product(e.constant, g.Denominator())
	for _, t := range e.terms {
		if !ok {
			break
		}
		sum, ok = linear(1, sum, t.coef, g.Numerator(t.v))
	}
	return cmp.Compare(sum, 0), ok && !e.overflowed
}

// Generators returns the vertices and rays of a rational polyhedron, over the variables that s uses, whose integer
// points are s. A line counts as two rays. It returns false if the budget ran out or a number overflowed.
//
// They give Farkas' lemma in its dual form, with no multipliers to eliminate: an expression is nowhere negative on the
// polyhedron exactly if its sign is negative at no generator. That is linear in the expression's coefficients.
func (s Set) Generators() ([]Generator, bool) {
	sys, ok := newSystem(s)
	if !ok || len(sys.equalities)+len(sys.inequalities) >= 64 {
		return nil, false
	}
	if sys.contradicted {
		return nil, true
	}
	c := cone{problem: sys.problem}
	for i := range len(sys.vars) + 1 {
		c.lines = append(c.lines, sys.newVector())
		c.lines[i][i] = 1
	}
	positiveDenominator := slices.Clone(c.lines[0])
	for _, row := range sys.equalities {
		c.intersect(row, true)
	}
	c.intersect(positiveDenominator, false)
	for _, row := range sys.inequalities {
		c.intersect(row.vector, false)
	}
	if sys.spent() || sys.relaxed {
		return nil, false
	}
	if !slices.ContainsFunc(c.rays, func(r ray) bool { return r.vector[0] > 0 }) {
		return nil, true
	}
	var generators []Generator
	for _, r := range c.rays {
		generators = append(generators, Generator{sys.expr(r.vector)})
	}
	for _, line := range c.lines {
		generators = append(generators, Generator{sys.expr(line)}, Generator{sys.expr(line).Times(-1)})
	}
	return generators, true
}

// A cone is the state of Motzkin's double description method: the lines and extreme rays of the constraints so far,
// with the constant as one more coordinate.
type cone struct {
	*problem
	lines       []vector
	rays        []ray
	constraints int
}

type ray struct {
	vector
	tight uint64 // the constraints that it meets with equality
}

func (c *cone) intersect(row vector, equality bool) {
	bit := uint64(1) << c.constraints
	c.constraints++
	if i := slices.IndexFunc(c.lines, func(line vector) bool { return c.dot(row, line) != 0 }); i >= 0 {
		// Everything else slides along the line into the constraint's plane, and at most half of the line is left.
		line := c.lines[i]
		if c.lines = slices.Delete(c.lines, i, i+1); c.dot(row, line) < 0 {
			line = c.affine(-1, line, 0)
		}
		for j, other := range c.lines {
			c.lines[j] = c.crossing(row, line, other)
		}
		for j, r := range c.rays {
			c.rays[j] = ray{c.crossing(row, line, r.vector), r.tight | bit}
		}
		if !equality {
			c.rays = append(c.rays, ray{line, bit - 1})
		}
		return
	}

	// Equalities come first, when there are no rays yet.
	var kept []ray
	var inside, outside []int
	for i, r := range c.rays {
		switch side := c.dot(row, r.vector); {
		case side == 0:
			kept = append(kept, ray{r.vector, r.tight | bit})
		case side > 0:
			kept, inside = append(kept, r), append(inside, i)
		default:
			outside = append(outside, i)
		}
	}
	for _, i := range inside {
		for _, j := range outside {
			if a, b := c.rays[i], c.rays[j]; !c.spent() && c.adjacent(i, j) {
				kept = append(kept, ray{c.crossing(row, a.vector, b.vector), a.tight&b.tight | bit})
			}
		}
	}
	c.rays = kept
}

// adjacent reports whether two rays span a face that holds no other.
func (c *cone) adjacent(i, j int) bool {
	c.steps += len(c.rays)
	face := c.rays[i].tight & c.rays[j].tight
	for k, r := range c.rays {
		if k != i && k != j && r.tight&face == face {
			return false
		}
	}
	return true
}

// crossing returns the combination of inside and other that lies in the plane of row, in lowest terms.
func (c *cone) crossing(row, inside, other vector) vector {
	v := c.combine(c.dot(row, inside), other, -c.dot(row, other), inside)
	v.divide(gcd(v.content(), v[0]))
	return v
}

// dot returns the scalar product, or 0 on overflow.
func (p *problem) dot(x, y vector) (sum int64) {
	p.steps += len(x)
	for i, a := range x {
		if a == 0 {
			continue
		}
		var ok bool
		if sum, ok = linear(1, sum, a, y[i]); !ok {
			p.relaxed = true
			return 0
		}
	}
	return sum
}

// divide divides v by a common factor.
func (v vector) divide(factor int64) {
	if factor > 1 {
		for i := range v {
			v[i] /= factor
		}
	}
}
