// Package affine decides questions about the integer points that satisfy affine constraints.
//
// It eliminates variables one at a time, after Pugh's Omega test: by substitution where there is an equality, and
// otherwise by pairing lower with upper bounds, splitting into cases where that alone would admit points between
// the integers. Variables are unbounded integers; they do not wrap around.
//
// The problem is NP-complete, and coefficients are int64. So each question has a budget of work, counted in steps
// and never in time, and arithmetic is checked. An answer is either right or says that it is unknown.
package affine

import (
	"slices"
	"strings"
)

// A Set is the integer points that satisfy all of its constraints.
type Set []Constraint

// An Answer is the outcome of a question that may be too hard.
type Answer uint8

// The answers.
const (
	Unknown Answer = iota
	Yes
	No
)

func (a Answer) String() string { return [...]string{Unknown: "unknown", Yes: "yes", No: "no"}[a] }

// IsEmpty reports whether s has no point.
func (s Set) IsEmpty() Answer {
	sys, ok := newSystem(s)
	switch {
	case !ok:
		return Unknown
	case sys.provedEmpty():
		return Yes
	case sys.spent() || sys.relaxed:
		return Unknown
	}
	return No
}

// Implies reports whether every point of s is proved to satisfy c.
func (s Set) Implies(c Constraint) bool {
	excludes := func(c Constraint) bool { return append(slices.Clip(s), c).IsEmpty() == Yes }
	return excludes(Less(c.Expr, Expr{})) && (!c.Equality || excludes(Less(Expr{}, c.Expr)))
}

// Project returns the values that the kept variables take in s, exactly, as a union of sets. None of those is
// empty or has a redundant constraint, but they may overlap. It returns false if the budget ran out or a number
// overflowed.
//
// A stride needs an existential variable: the projection of x == 2*y on x says that x is twice something. Such a
// variable occurs in one equality and nowhere else in its set. It borrows the name of a variable that is not kept,
// but not its meaning.
func (s Set) Project(keep func(Var) bool) (union []Set, ok bool) {
	sys, ok := newSystem(s)
	if !ok {
		return nil, false
	}
	sys.keep(keep)
	sys.project(func(piece *system) bool {
		if !piece.clone().provedEmpty() {
			union = append(union, piece.irredundant())
		}
		return true
	})
	if sys.spent() || sys.relaxed {
		return nil, false
	}
	return union, true
}

// Shadow returns one set over the kept variables alone that contains the projection of s. Each of its constraints
// has coprime coefficients, and does not follow from the others. The shadow of an empty set is -1 >= 0.
// It returns false if the budget ran out or s holds an expression that overflowed.
func (s Set) Shadow(keep func(Var) bool) (Set, bool) {
	sys, ok := newSystem(s)
	if !ok {
		return nil, false
	}
	if sys.clone().provedEmpty() {
		return Set{{Expr: Constant(-1)}}, true
	}
	sys.keep(keep)
	sys.castShadow()
	shadow := sys.irredundant()
	if sys.spent() {
		return nil, false
	}
	return shadow, true
}

// String returns s in the form "{v0 >= 0, v0 - 2*v1 == 0}".
func (s Set) String() string {
	parts := make([]string, len(s))
	for i, c := range s {
		parts[i] = c.String()
	}
	return "{" + strings.Join(parts, ", ") + "}"
}
