package schedule

import (
	"slices"

	"github.com/futgen/futgen/ir/affine"
)

// maxSkew bounds the coefficients of a row. Larger ones make poor loops, and long searches.
const maxSkew = 8

// The unknowns of the integer program for one member, in the order in which they are minimised. The first two are
// Pluto's measure of proximity; both are zero exactly for a coincident member. The rows' coefficients follow, inner
// loops first so that outer ones are preferred, and then their shifts. None is negative.
const (
	maxSlope       affine.Var = iota // of any dependence's distance, along the rays on which it has no end
	maxDistance                      // at any vertex
	coefficientSum                   // of all rows
	firstCoefficient
)

// A program is the constraints that all members of a band have in common.
type program struct {
	graph
	depth       int // of the deepest statement
	constraints affine.Set
}

func (p *program) coefficient(s, k int) affine.Var {
	return firstCoefficient + affine.Var(s*p.depth+p.depth-1-k)
}

func (p *program) shift(s int) affine.Var {
	return firstCoefficient + affine.Var(len(p.Statements)*p.depth+s)
}

func newProgram(g graph) *program {
	p := &program{graph: g}
	for _, s := range g.statements {
		p.depth = max(p.depth, g.Statements[s].Depth())
	}
	var sum affine.Expr
	for _, s := range g.statements {
		for k := range g.Statements[s].Depth() {
			c := affine.Term(1, p.coefficient(s, k))
			sum, p.constraints = sum.Plus(c), append(p.constraints, affine.LessEq(c, affine.Constant(maxSkew)))
		}
	}
	p.constraints = append(p.constraints, affine.LessEq(sum, affine.Term(1, coefficientSum)))

	for _, e := range g.edges {
		for _, at := range e.generators {
			distance := p.rowAt(e.To.Statement, at, Target).Minus(p.rowAt(e.From.Statement, at, Index))
			if distance.IsConstant() {
				continue
			}
			bound := affine.Term(at.Denominator(), maxDistance)
			if at.Denominator() == 0 {
				bound = affine.Term(1, maxSlope)
			}
			least := bound.Times(-1)
			if e.orders() {
				least = affine.Expr{}
			}
			p.constraints = append(p.constraints, affine.LessEq(least, distance), affine.LessEq(distance, bound))
		}
	}
	return p
}

// rowAt returns the row of statement s at a generator, in terms of the unknowns.
func (p *program) rowAt(s int, at affine.Generator, variable func(int) affine.Var) affine.Expr {
	row := affine.Term(at.Denominator(), p.shift(s))
	for k := range p.Statements[s].Depth() {
		row = row.Plus(affine.Term(at.Numerator(variable(k)), p.coefficient(s, k)))
	}
	return row
}

// progress returns constraints under which the statements that need the most loops get a row that is independent of
// those they have. That is not convex, so like Pluto it asks for one orthant.
func (p *program) progress(members []Member) (constraints affine.Set) {
	needed := p.loopsNeeded(members...)
	for _, s := range p.statements {
		free := p.freedom(s, members...)
		if len(free) < needed {
			continue
		}
		var sum affine.Expr
		for _, d := range free {
			slope := d.Substitute(func(v affine.Var) affine.Expr { return affine.Term(1, p.coefficient(s, int(v))) })
			sum, constraints = sum.Plus(slope), append(constraints, affine.Constraint{Expr: slope})
		}
		constraints = append(constraints, affine.Less(affine.Expr{}, sum))
	}
	return constraints
}

// widestBand returns as many permutable members as it can find, each with the shortest distances that are left.
func (g graph) widestBand() (members []Member) {
	p := newProgram(g)
	for g.loopsNeeded(members...) > 0 {
		solution, found := slices.Concat(p.constraints, p.progress(members)).LexMin()
		if found != affine.Yes {
			break
		}
		m := Member{Rows: make([]affine.Expr, len(g.Statements)), Size: 1}
		for _, s := range g.statements {
			m.Rows[s] = affine.Constant(solution[p.shift(s)])
			for k := range g.Statements[s].Depth() {
				m.Rows[s] = m.Rows[s].Plus(index(k).Times(solution[p.coefficient(s, k)]))
			}
		}
		m.Coincident = g.isCoincident(m)
		members = append(members, m)
	}
	return members
}
