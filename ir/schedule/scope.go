package schedule

import (
	"slices"

	"github.com/futgen/futgen/ir/affine"
)

// scope returns body, which runs the parts, in a Scope with as few copies of the array as it can prove enough.
// The variables from inner on belong to loops within the body.
func (s *scanner) scope(p private, parts []part, context affine.Set, inner affine.Var, body Code) Code {
	users := s.users(p.array)
	parts = filter(parts, func(p part) bool { return slices.Contains(users, p.Statement) })
	if len(parts) == 0 || len(body) == 0 {
		return body
	}
	scope := &Scope{Array: p.array, Body: body}
	for k := range p.loops {
		span, ok := s.span(k, parts, context, inner)
		s.failed = s.failed || !ok
		scope.Copies = append(scope.Copies, span)
	}
	return Code{scope}
}

// span returns a range that holds the k-th original index of all the parts, in terms of the variables before inner.
func (s *scanner) span(k int, parts []part, context affine.Set, inner affine.Var) (best Span, found bool) {
	x := Target(k)
	var sets []affine.Set
	var candidates affine.Set
	for _, p := range parts {
		set := slices.Concat(context, p.set).And(affine.Equal(affine.Term(1, x), p.Indices[k]))
		near, _ := set.Shadow(func(v affine.Var) bool { return v < inner || v == x })
		// A shadow omits redundant bounds, which may be the only ones that the statements have in common.
		far := s.sourceBounds(p.Statement, k).Map(atTarget)
		sets, candidates = append(sets, set), slices.Concat(candidates, near, far)
	}

	var firsts, lasts []affine.Expr
	for _, c := range candidates.Inequalities() {
		// Leaving a division out often leaves a bound, if a wasteful one.
		coef, rest := c.Expr.Coef(x), c.Expr.Replace(x, affine.Expr{})
		c.Expr = rest.Plus(affine.Term(max(-1, min(coef, 1)), x))
		switch {
		case coef == 0 || !every(sets, func(set affine.Set) bool { return set.Implies(c) }):
		case coef > 0:
			firsts = append(firsts, rest.Times(-1))
		default:
			lasts = append(lasts, rest)
		}
	}
	for _, first := range firsts {
		for _, last := range lasts {
			count := last.Minus(first).Plus(affine.Constant(1))
			if !count.Overflowed() && (!found || isSmaller(count, best.Count)) {
				best, found = Span{first, count}, true
			}
		}
	}
	return best, found
}

// sourceBounds returns the bounds on a statement's k-th index in terms of parameters, from each constraint on it alone
// and from its domain as a whole.
func (s *Scop) sourceBounds(statement, k int) affine.Set {
	keep := func(v affine.Var) bool { return v < 0 || v == Index(k) }
	domain := s.Statements[statement].Domain
	bounds, _ := domain.Shadow(keep)
	return append(bounds, filter(domain, func(c affine.Constraint) bool { return usesOnly(c.Expr, keep) })...)
}

// isSmaller prefers a constant count, and among those the lesser.
func isSmaller(a, b affine.Expr) bool {
	return a.IsConstant() && (!b.IsConstant() || a.Const() < b.Const())
}

func usesOnly(e affine.Expr, allowed func(affine.Var) bool) bool {
	for v := range e.Terms() {
		if !allowed(v) {
			return false
		}
	}
	return true
}
