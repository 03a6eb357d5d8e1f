package affine

import "slices"

// And returns the points of s that also satisfy the constraints. It leaves s alone.
func (s Set) And(constraints ...Constraint) Set { return slices.Concat(s, constraints) }

// Inequalities returns s with two inequalities in place of each equality.
func (s Set) Inequalities() (split Set) {
	for _, c := range s {
		split = append(split, Constraint{Expr: c.Expr})
		if c.Equality {
			split = append(split, Constraint{Expr: c.Expr.Times(-1)})
		}
	}
	return split
}

// Not returns the negation of c, which must be an inequality.
func (c Constraint) Not() Constraint { return Less(c.Expr, Expr{}) }

// Given returns s less the constraints that are proved to follow from the context and the others, so that the two
// sets agree within the context. Earlier constraints are dropped first.
func (s Set) Given(context Set) (needed Set) {
	for i, c := range s {
		if !slices.Concat(context, needed, s[i+1:]).Implies(c) {
			needed = append(needed, c)
		}
	}
	return needed
}

// A Union is the points that lie in any of its sets.
type Union []Set

// maxPieces is the most sets that a difference may have.
const maxPieces = 256

// Minus returns the points of u outside s, without the pieces that are proved empty. It returns false if there are too
// many pieces.
func (u Union) Minus(s Set) (rest Union, ok bool) {
	for _, piece := range u {
		if piece.And(s...).IsEmpty() == Yes {
			rest = append(rest, piece)
			continue
		}
		for _, c := range s.Inequalities() {
			if outside := piece.And(c.Not()); outside.IsEmpty() != Yes {
				rest, piece = append(rest, outside), piece.And(c)
			}
		}
	}
	if len(rest) > maxPieces {
		return nil, false
	}
	return rest, true
}
