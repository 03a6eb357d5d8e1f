package schedule

import (
	"slices"

	"github.com/futgen/futgen/ir/affine"
)

// A direction is a step from one instance of a statement to another, as the sum of step[k] * Index(k).
type direction struct{ affine.Expr }

// slope returns by how much e changes in one step.
func (d direction) slope(e affine.Expr) (change int64) {
	for v, step := range d.Terms() {
		change += step * e.Coef(v)
	}
	return change
}

// deepest returns the last variable of e and its coefficient, or zeros.
func deepest(e affine.Expr) (last affine.Var, coef int64) {
	for last, coef = range e.Terms() {
	}
	return last, coef
}

// freedom returns a basis of the directions in which statement s can move within one iteration of the loops above and
// of the members. Each goes forwards in its deepest index.
func (g graph) freedom(s int, members ...Member) (basis []direction) {
	for k := range g.Statements[s].Depth() {
		basis = append(basis, direction{index(k)})
	}
	for _, m := range slices.Concat(g.outer, members) {
		// Euclid's algorithm leaves one direction along which the row changes.
		row := m.Rows[s]
		pivot := slices.IndexFunc(basis, func(d direction) bool { return d.slope(row) != 0 })
		if pivot < 0 {
			continue
		}
		for i := pivot + 1; i < len(basis); i++ {
			for basis[i].slope(row) != 0 {
				quotient := basis[pivot].slope(row) / basis[i].slope(row)
				basis[pivot], basis[i] = basis[i], direction{basis[pivot].Minus(basis[i].Times(quotient))}
			}
		}
		basis = slices.Delete(basis, pivot, pivot+1)
	}
	for i, d := range basis {
		if _, step := deepest(d.Expr); step < 0 {
			basis[i].Expr = d.Times(-1)
		}
	}
	return basis
}

// loopsNeeded returns the most loops that any statement still needs inside the members.
func (g graph) loopsNeeded(members ...Member) (most int) {
	for _, s := range g.statements {
		most = max(most, len(g.freedom(s, members...)))
	}
	return most
}
