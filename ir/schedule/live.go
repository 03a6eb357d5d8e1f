package schedule

import (
	"slices"

	"github.com/futgen/futgen/ir/affine"
)

// LiveIn returns the instances in which a read may see a value from before the current iteration of the given number
// of outer loops, and so for 0 from before the Scop. Where the question is too hard, it returns more.
func (s *Scop) LiveIn(read Ref, loops int) affine.Union {
	var covers []Dependence
	for _, write := range s.refs(s.access(read).Array) {
		if s.overwrites(write, read) {
			covers = append(covers, filter(s.between(write, read), func(d Dependence) bool { return d.Level >= loops })...)
		}
	}
	return s.instancesOutside(read.Statement, covers)
}

// overwrites reports whether write certainly sets the element of other in each pair of a dependence between them.
func (s *Scop) overwrites(write, other Ref) bool {
	known := func(x Subscript) bool { return !x.Unknown }
	w := s.access(write)
	return w.Kind == MustWrite && every(w.Subscripts, known) && every(s.access(other).Subscripts, known)
}

// instancesOutside returns the statement's instances that are the target of none of the dependences.
func (s *Scop) instancesOutside(statement int, dependences []Dependence) affine.Union {
	keep := func(v affine.Var) bool { return v < 0 || v >= firstTarget }
	hasStride := func(c affine.Constraint) bool { return !usesOnly(c.Expr, keep) }
	rest := affine.Union{s.Context.And(s.Statements[statement].Domain...)}
	for _, d := range dependences {
		ends, _ := d.Pairs.Project(keep) // taking less away is safe
		for _, end := range ends {
			if slices.ContainsFunc(end, hasStride) {
				continue
			}
			if smaller, ok := rest.Minus(end.Map(atSource)); ok {
				rest = smaller
			}
		}
	}
	return rest
}

// PrivateLoops returns the greatest number of outer loops in each iteration of which the array is written before it is
// read. Unless its values are wanted afterwards, each such iteration can have a copy of its own.
func (s *Scop) PrivateLoops(array int) int {
	refs := s.refs(array)
	if len(refs) == 0 {
		return 0
	}
	loops := s.sharedLoops(s.users(array)...)
	for _, r := range refs {
		for loops > 0 && s.access(r).reads() && len(s.LiveIn(r, loops)) > 0 {
			loops--
		}
	}
	return loops
}

// users returns the statements that access the array.
func (s *Scop) users(array int) (statements []int) {
	for _, r := range s.refs(array) {
		statements = append(statements, r.Statement)
	}
	return slices.Compact(statements)
}
