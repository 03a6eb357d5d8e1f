package affine

import (
	"fmt"
	"iter"
	"strings"
)

// A Var names an integer variable. Its meaning is the caller's.
type Var int

// An Expr is a constant plus multiples of variables. It is immutable, and its zero value is 0.
type Expr struct {
	terms      []term // in Var order, with no zero coefficient
	constant   int64
	overflowed bool
}

type term struct {
	v    Var
	coef int64
}

// Constant returns the expression c.
func Constant(c int64) Expr { return Expr{constant: c} }

// Term returns the expression coef*v.
func Term(coef int64, v Var) Expr {
	if coef == 0 {
		return Expr{}
	}
	return Expr{terms: []term{{v, coef}}}
}

// Plus returns e + f.
func (e Expr) Plus(f Expr) Expr { return e.plusMultiple(1, f) }

// Minus returns e - f.
func (e Expr) Minus(f Expr) Expr { return e.plusMultiple(-1, f) }

// Times returns k * e.
func (e Expr) Times(k int64) Expr { return Expr{}.plusMultiple(k, e) }

// plusMultiple returns e + k*f.
func (e Expr) plusMultiple(k int64, f Expr) Expr {
	constant, ok := linear(1, e.constant, k, f.constant)
	if !ok || e.overflowed || f.overflowed {
		return Expr{overflowed: true}
	}
	if len(f.terms) == 0 {
		return Expr{terms: e.terms, constant: constant}
	}
	terms := make([]term, 0, len(e.terms)+len(f.terms))
	rest := e.terms
	for _, t := range f.terms {
		for len(rest) > 0 && rest[0].v < t.v {
			terms, rest = append(terms, rest[0]), rest[1:]
		}
		var own int64
		if len(rest) > 0 && rest[0].v == t.v {
			own, rest = rest[0].coef, rest[1:]
		}
		coef, ok := linear(1, own, k, t.coef)
		if !ok {
			return Expr{overflowed: true}
		}
		if coef != 0 {
			terms = append(terms, term{t.v, coef})
		}
	}
	return Expr{terms: append(terms, rest...), constant: constant}
}

// Overflowed reports whether some number in the making of e exceeded 2⁶³-1 in magnitude.
// Then e has lost its constant and terms, and every answer about a set that holds it is unknown.
func (e Expr) Overflowed() bool { return e.overflowed }

// Const returns the constant of e.
func (e Expr) Const() int64 { return e.constant }

// Coef returns the coefficient of v in e.
func (e Expr) Coef(v Var) int64 {
	for _, t := range e.terms {
		if t.v == v {
			return t.coef
		}
	}
	return 0
}

// Terms yields the variables of e in order, with their coefficients, none of which is zero.
func (e Expr) Terms() iter.Seq2[Var, int64] {
	return func(yield func(Var, int64) bool) {
		for _, t := range e.terms {
			if !yield(t.v, t.coef) {
				return
			}
		}
	}
}

// String returns e in the form "2*v0 - v3 + 1".
func (e Expr) String() string {
	if e.overflowed {
		return "overflow"
	}
	var parts []string
	for v, coef := range e.Terms() {
		switch coef {
		case 1:
			parts = append(parts, fmt.Sprintf("v%d", v))
		case -1:
			parts = append(parts, fmt.Sprintf("-v%d", v))
		default:
			parts = append(parts, fmt.Sprintf("%d*v%d", coef, v))
		}
	}
	if e.constant != 0 || len(parts) == 0 {
		parts = append(parts, fmt.Sprint(e.constant))
	}
	return strings.ReplaceAll(strings.Join(parts, " + "), "+ -", "- ")
}

// A Constraint says that Expr >= 0, or that Expr == 0.
type Constraint struct {
	Expr     Expr
	Equality bool
}

// LessEq returns the constraint a <= b.
func LessEq(a, b Expr) Constraint { return Constraint{Expr: b.Minus(a)} }

// Less returns the constraint a < b.
func Less(a, b Expr) Constraint { return Constraint{Expr: b.Minus(a).Minus(Constant(1))} }

// Equal returns the constraint a == b.
func Equal(a, b Expr) Constraint { return Constraint{Expr: a.Minus(b), Equality: true} }

func (c Constraint) String() string {
	if c.Equality {
		return c.Expr.String() + " == 0"
	}
	return c.Expr.String() + " >= 0"
}
