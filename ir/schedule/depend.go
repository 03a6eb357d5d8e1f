package schedule

import (
	"slices"

	"github.com/futgen/futgen/ir/affine"
)

// A Dependence is the pairs of instances in which two accesses may touch one element, and one of them writes. Pairs
// with another write between them are included: the order that they ask for follows from the rest anyway.
type Dependence struct {
	Kind     DependenceKind
	From, To Ref
	// Level is the outermost original loop in which the instances differ, or the number of loops that they share.
	Level int
	// Pairs relates the earlier instance, over Index, to the later one, over Target.
	Pairs affine.Set
}

// A DependenceKind says what the two accesses do.
type DependenceKind uint8

// The kinds of dependence. An Update counts as the first kind that fits.
const (
	Reduction DependenceKind = iota // two Updates under one operator: either may go first, but not both at once
	Flow                            // a write, then a read
	Anti                            // a read, then a write
	Output                          // two writes
)

func (k DependenceKind) String() string { return [...]string{"reduction", "flow", "anti", "output"}[k] }

// firstTarget lies beyond the loops of any nest.
const firstTarget affine.Var = 1 << 10

// Target returns the variable of the k-th index of the later instance in a Dependence.
func Target(k int) affine.Var { return firstTarget + affine.Var(k) }

// atTarget returns e with Target in place of Index.
func atTarget(e affine.Expr) affine.Expr {
	return e.Substitute(func(v affine.Var) affine.Expr {
		if v >= 0 {
			v += firstTarget
		}
		return affine.Term(1, v)
	})
}

// atSource returns e with Index in place of Target.
func atSource(e affine.Expr) affine.Expr {
	return e.Substitute(func(v affine.Var) affine.Expr { return affine.Term(1, v%firstTarget) })
}

// Dependences returns all dependences of s that are not proved empty.
func (s *Scop) Dependences() (all []Dependence) {
	for array := range s.Arrays {
		refs := s.refs(array)
		for _, from := range refs {
			for _, to := range refs {
				all = append(all, s.between(from, to)...)
			}
		}
	}
	return all
}

// conflicts counts the pairs of accesses that Dependences compares.
func (s *Scop) conflicts() (pairs int) {
	for array := range s.Arrays {
		refs := s.refs(array)
		readers := len(filter(refs, func(r Ref) bool { return !s.access(r).writes() }))
		pairs += len(refs)*len(refs) - readers*readers
	}
	return pairs
}

// between returns the dependences from one access to another of the same array, level by level.
func (s *Scop) between(from, to Ref) (found []Dependence) {
	a, b := s.access(from), s.access(to)
	if !a.writes() && !b.writes() {
		return nil
	}
	source, target := &s.Statements[from.Statement], &s.Statements[to.Statement]
	pairs := slices.Concat(s.Context, source.Domain, target.Domain.Map(atTarget))
	for i, x := range a.Subscripts {
		if y := b.Subscripts[i]; !x.Unknown && !y.Unknown {
			pairs = append(pairs, affine.Equal(x.Expr, atTarget(y.Expr)))
		}
	}
	add := func(level int, pairs affine.Set) {
		if pairs.IsEmpty() != affine.Yes {
			found = append(found, Dependence{kindOf(a, b), from, to, level, pairs})
		}
	}
	shared := s.sharedLoops(from.Statement, to.Statement)
	for k := range shared {
		add(k, pairs.And(affine.Less(index(k), atTarget(index(k)))))
		pairs = pairs.And(affine.Equal(index(k), atTarget(index(k))))
	}
	if source.Position[shared] < target.Position[shared] {
		add(shared, pairs)
	}
	return found
}

func kindOf(first, second Access) DependenceKind {
	switch {
	case first.Kind == Update && second.Kind == Update && first.Operator == second.Operator:
		return Reduction
	case first.writes() && second.reads():
		return Flow
	case first.reads():
		return Anti
	}
	return Output
}

// distance returns by how much m's row is greater at the later instance than at the earlier.
func (d Dependence) distance(m Member) affine.Expr {
	return atTarget(m.Rows[d.To.Statement]).Minus(m.Rows[d.From.Statement])
}

// isWithin reports whether both ends of d are among the statements.
func (d Dependence) isWithin(statements []int) bool {
	return slices.Contains(statements, d.From.Statement) && slices.Contains(statements, d.To.Statement)
}

// filter returns the elements that keep accepts, in a new slice.
func filter[T any](all []T, keep func(T) bool) (kept []T) {
	for _, x := range all {
		if keep(x) {
			kept = append(kept, x)
		}
	}
	return kept
}

// every reports whether all elements pass the test.
func every[T any](all []T, test func(T) bool) bool {
	return !slices.ContainsFunc(all, func(x T) bool { return !test(x) })
}
