package affine

import "slices"

// A condition is a Constraint in dense form.
type condition struct {
	row      vector
	equality bool
}

// irredundant returns the constraints of s, less those that are proved to follow from the rest.
// Equalities come first, each with a positive first coefficient.
func (s *system) irredundant() Set {
	var conditions []condition
	for _, row := range slices.Concat(s.equalities, s.strides) {
		if first := slices.IndexFunc(row[1:], func(coef int64) bool { return coef != 0 }); row[1+first] < 0 {
			row = s.affine(-1, row, 0)
		}
		conditions = append(conditions, condition{row, true})
	}
	for _, row := range s.inequalities {
		conditions = append(conditions, condition{row.vector, false})
	}

	// Going backwards prefers equalities to inequalities, and the caller's constraints to derived ones.
	for i := len(conditions) - 1; i >= 0 && !s.spent(); i-- {
		if rest := slices.Concat(conditions[:i], conditions[i+1:]); s.implies(rest, conditions[i]) {
			conditions = rest
		}
	}

	set := make(Set, len(conditions))
	for i, c := range conditions {
		set[i] = Constraint{s.expr(c.row), c.equality}
	}
	return set
}

// implies reports whether c is proved to hold wherever the premises do.
func (p *problem) implies(premises []condition, c condition) bool {
	excludes := func(sign int64) bool {
		p.steps += len(premises) * len(p.columns)
		s := &system{problem: p, inequalities: make([]inequality, 0, len(premises)+1)}
		for _, premise := range premises {
			s.add(premise.row, premise.equality)
		}
		s.add(p.affine(sign, c.row, -1), false)
		return s.provedEmpty()
	}
	return excludes(-1) && (!c.equality || excludes(1))
}
