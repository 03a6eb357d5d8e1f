package schedule

import (
	"fmt"
	"slices"

	"github.com/futgen/futgen/ir/affine"
)

// verify returns an error unless t has each statement once and is proved to respect the dependences. It shares no
// reasoning with the scheduler: it asks the Omega test about integer points, where the scheduler looks at generators.
func (s *Scop) verify(t Tree, dependences []Dependence) error {
	leaves := slices.Sorted(slices.Values(t.Statements()))
	if len(leaves) != len(s.Statements) || len(slices.Compact(leaves)) != len(s.Statements) {
		return fmt.Errorf("the schedule has the statements %v, and not each of %d once", t.Statements(), len(s.Statements))
	}
	for _, d := range dependences {
		if d.Kind != Reduction && !respects(t, d) {
			return fmt.Errorf("the schedule may break the %v dependence from %s to %s on %s", d.Kind,
				s.Statements[d.From.Statement].Name, s.Statements[d.To.Statement].Name, s.Arrays[s.access(d.From).Array].Name)
		}
	}
	return nil
}

// respects reports whether t, which holds both statements of d, runs the source of each pair before its target.
//
// No member of a band may go backwards. Then neither do tiles, which round down, nor a wavefront, which adds; and a
// pair that the band leaves open has the same rows.
func respects(t Tree, d Dependence) bool {
	switch t := t.(type) {
	case *Band:
		if !every(t.Members, d.goesForwards) {
			return false
		}
		for _, m := range t.Members {
			d = d.within(m)
		}
		return d.isEmpty() || respects(t.Child, d)
	case Sequence:
		from, to := t.childWith(d.From.Statement), t.childWith(d.To.Statement)
		if from == to {
			return respects(t[from], d)
		}
		return from < to || d.isEmpty()
	}
	return d.isEmpty()
}

func (s Sequence) childWith(statement int) int {
	return slices.IndexFunc(s, func(child Tree) bool { return slices.Contains(child.Statements(), statement) })
}

func (d Dependence) isEmpty() bool { return d.Pairs.IsEmpty() == affine.Yes }

// goesForwards reports whether the distance along m is proved not to be negative.
func (d Dependence) goesForwards(m Member) bool {
	return d.Pairs.Implies(affine.Constraint{Expr: d.distance(m)})
}

// standsStill reports whether the distance along m is proved to be zero.
func (d Dependence) standsStill(m Member) bool {
	return d.Pairs.Implies(affine.Equal(d.distance(m), affine.Expr{}))
}

// within returns the pairs in one iteration of m; for a loop over tiles, all pairs.
func (d Dependence) within(m Member) Dependence {
	if m.Size == 1 {
		d.Pairs = d.Pairs.And(affine.Equal(d.distance(m), affine.Expr{}))
	}
	return d
}
