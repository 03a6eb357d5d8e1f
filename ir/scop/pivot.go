package scop

import (
	"slices"

	"github.com/futgen/futgen/ir/affine"
	"github.com/futgen/futgen/ir/schedule"
)

// SplitAtPivots cuts a loop in three where all its iterations read what just one of them writes, as the rows of an
// elimination read the pivot's: into the iterations before that one, itself, and those after. The first and the last
// part may then be parallel. It reports whether it found such a loop.
func (n *Nest) SplitAtPivots() (found bool) {
	for 3*len(n.Statements) <= maxStatements && n.splitAtPivot() {
		found = true
	}
	return found
}

// splitAtPivot cuts the innermost such loop.
func (n *Nest) splitAtPivot() bool {
	for depth := maxDepth - 1; depth > 0; depth-- {
		for _, s := range n.Statements {
			if pivot, ok := pivotOf(s, schedule.Index(depth)); ok && depth < s.Depth() {
				n.split(s.Position[:depth+1], pivot)
				return true
			}
		}
	}
	return false
}

// pivotOf finds a write whose subscript is an index, and a read whose subscript is fixed by the loops around.
func pivotOf(s schedule.Statement, index affine.Var) (affine.Expr, bool) {
	for _, write := range s.Accesses {
		for _, read := range s.Accesses {
			if write.Kind == schedule.Read || read.Kind != schedule.Read || read.Array != write.Array {
				continue
			}
			for k, w := range write.Subscripts {
				r := read.Subscripts[k]
				pivot := r.Expr.Minus(w.Expr).Plus(affine.Term(1, index))
				if w.Unknown || r.Unknown || w.Expr.Coef(index) != 1 || !isOuter(pivot, index) {
					continue
				}
				at := affine.Equal(affine.Term(1, index), pivot)
				if s.Domain.And(at).IsEmpty() == affine.No && !s.Domain.Implies(at) {
					return pivot, true
				}
			}
		}
	}
	return affine.Expr{}, false
}

// isOuter reports whether e depends only on the loops around that of index.
func isOuter(e affine.Expr, index affine.Var) bool {
	for v := range e.Terms() {
		if v >= index {
			return false
		}
	}
	return true
}

// split cuts the loop at a position.
func (n *Nest) split(loop []int, pivot affine.Expr) {
	depth := len(loop) - 1
	index := affine.Term(1, schedule.Index(depth))
	statements, bodies := n.Statements, n.bodies
	n.Statements, n.bodies = nil, nil
	add := func(k, shift int, conditions ...affine.Constraint) {
		s := statements[k]
		if s.Domain = slices.Concat(s.Domain, conditions); s.Domain.IsEmpty() == affine.Yes {
			return
		}
		if s.Position = slices.Clone(s.Position); shift > 0 {
			s.Position[depth] += shift
		}
		n.Statements, n.bodies = append(n.Statements, s), append(n.bodies, bodies[k])
	}
	order := func(k int) int {
		position := statements[k].Position
		return slices.Compare(position[:min(len(position), len(loop))], loop)
	}
	for part, condition := range []affine.Constraint{affine.Less(index, pivot), affine.Equal(index, pivot), affine.Less(pivot, index)} {
		for k, s := range statements {
			switch {
			case order(k) == 0:
				add(k, part, condition)
			case order(k) < 0 && part == 0:
				add(k, 0)
			case order(k) > 0 && part == 2 && s.Depth() >= depth && slices.Equal(s.Position[:depth], loop[:depth]):
				add(k, 2)
			case order(k) > 0 && part == 2:
				add(k, 0)
			}
		}
	}
}
