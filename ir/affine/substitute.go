package affine

// Substitute returns e with each variable replaced by its value, all at once.
func (e Expr) Substitute(value func(Var) Expr) Expr {
	sum := Expr{constant: e.constant, overflowed: e.overflowed}
	for _, t := range e.terms {
		sum = sum.plusMultiple(t.coef, value(t.v))
	}
	return sum
}

// Replace returns e with f in place of v.
func (e Expr) Replace(v Var, f Expr) Expr {
	coef := e.Coef(v)
	if coef == 0 {
		return e
	}
	return e.Minus(Term(coef, v)).plusMultiple(coef, f)
}

// IsConstant reports whether e has no variable.
func (e Expr) IsConstant() bool { return len(e.terms) == 0 && !e.overflowed }

// Map returns s with f applied to the expression of each constraint. If f substitutes, that is a preimage of s.
func (s Set) Map(f func(Expr) Expr) Set {
	mapped := make(Set, len(s))
	for i, c := range s {
		mapped[i] = Constraint{f(c.Expr), c.Equality}
	}
	return mapped
}
