package schedule

import "slices"

// A private array has a copy for each iteration of some outer loops.
type private struct{ array, loops int }

// privatise sets the plan's Scop to s with its private arrays expanded, and finds the dependences of that.
func (p *Plan) privatise(s *Scop) {
	expand := func(privates []private) {
		p.privates, p.scop = privates, s.expanded(privates)
		p.dependences = p.scop.Dependences()
	}
	var all []private
	for array, a := range s.Arrays {
		if !a.Temporary {
			continue
		}
		if loops := s.PrivateLoops(array); loops > 0 {
			all = append(all, private{array, loops})
		}
	}
	expand(all)

	// Copies of a whole array are worth their memory only if a loop is then parallel. Else tiles in time would need a
	// stencil's buffer once for every step.
	worthwhile := filter(all, func(private private) bool {
		user := s.refs(private.array)[0]
		for k := range private.loops {
			if !p.carries(user.Statement, k) {
				return true
			}
		}
		return len(s.access(user).Subscripts) == 0
	})
	if len(worthwhile) < len(all) {
		expand(worthwhile)
	}
}

// carries reports whether the k-th original loop around a statement must keep its iterations in order.
func (p *Plan) carries(statement, k int) bool {
	return slices.ContainsFunc(p.dependences, func(d Dependence) bool {
		return d.Kind != Reduction && d.Level == k && k < p.scop.sharedLoops(statement, d.From.Statement, d.To.Statement)
	})
}

// expanded returns s with the copies of each private array told apart by leading subscripts. That removes the
// dependences which come only from reusing storage; a Scope later takes back the storage that the new order can spare.
func (s *Scop) expanded(privates []private) *Scop {
	e := *s
	e.Statements = slices.Clone(s.Statements)
	for i := range e.Statements {
		e.Statements[i].Accesses = slices.Clone(e.Statements[i].Accesses)
	}
	for _, p := range privates {
		var copies []Subscript
		for k := range p.loops {
			copies = append(copies, Subscript{Expr: index(k)})
		}
		for _, r := range s.refs(p.array) {
			access := &e.Statements[r.Statement].Accesses[r.Access]
			access.Subscripts = slices.Concat(copies, access.Subscripts)
		}
	}
	return &e
}
