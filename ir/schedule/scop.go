// Package schedule reorders the statement instances of a loop nest in the polyhedral model. It knows nothing of the IR.
//
//	plan, err := schedule.New(scop, options) // dependences, private arrays, a schedule tree
//	tiles := plan.Tile(band, sizes)          // for bands of plan.Tree, as the caller sees fit
//	tiles.Wavefront(2)
//	code, err := plan.Code()                 // verified, and turned into loops
//
// An instance is one execution of a statement. A schedule tree orders instances: a Sequence by statement, and a Band
// by affine functions of the statements' indices. Any order that keeps the dependences computes the same.
//
// Integers do not wrap around here. The caller must keep parameters small enough that the loops' bounds do not either.
package schedule

import (
	"errors"

	"github.com/futgen/futgen/ir/affine"
)

// ErrTooHard says that a question ran out of its budget of work, or that a number overflowed.
var ErrTooHard = errors.New("the loops are too intricate to analyse")

// A Scop (static control part) is statements in loops whose bounds and conditions are affine.
type Scop struct {
	Params     []string   // names for printing; the k-th is the variable Param(k)
	Context    affine.Set // what is known of the parameters
	Arrays     []Array
	Statements []Statement
}

// Param returns the variable of the k-th parameter: an integer that is fixed while the Scop runs.
func Param(k int) affine.Var { return affine.Var(-1 - k) }

// Index returns the variable of the k-th loop from the outside, around a Statement or in Code.
func Index(k int) affine.Var { return affine.Var(k) }

// An Array is memory that overlaps no other Array. Different subscripts name different elements. A scalar variable
// is an Array without subscripts.
type Array struct {
	Name string
	// Temporary says that nothing reads the array afterwards, and that the caller can give it new storage if Code
	// has a Scope for it. If it has none, the array stays as it is.
	Temporary bool
}

// A Statement runs once for each point of its domain. Each instance reads before it writes.
type Statement struct {
	Name string
	// Position is the path to the statement in the original tree, one longer than its loops are deep. Position[k] is
	// the place, within the body of k loops, of the next loop or of the statement itself. So instances run in the
	// lexicographic order of (Position[0], Index(0), Position[1], Index(1), ...): all loops count upwards by one.
	Position []int
	// Domain bounds every index on both sides, in terms of indices and parameters alone. A statement under a
	// disjunction is given as several, with disjoint domains.
	Domain   affine.Set
	Accesses []Access
}

// Depth returns the number of loops around s.
func (s *Statement) Depth() int { return len(s.Position) - 1 }

// An Access touches one element in each instance of its statement.
type Access struct {
	Array      int // in Scop.Arrays
	Kind       AccessKind
	Subscripts []Subscript // as many in every access to the array; the last one is contiguous in memory
	Operator   int         // of an Update; its meaning is the caller's
}

// A Subscript is affine in indices and parameters, or else unknown.
type Subscript struct {
	Expr    affine.Expr
	Unknown bool
}

// An AccessKind says what happens to the element.
type AccessKind uint8

// The kinds of access.
const (
	Read      AccessKind = iota
	MayWrite             // under a condition that the domain does not express
	MustWrite            // in every instance
	// An Update reads the element, combines it with a value, and writes it back; the statement makes no other use of
	// what it read. Updates under one Operator may change places, but do not run concurrently.
	Update
)

func (a Access) reads() bool  { return a.Kind == Read || a.Kind == Update }
func (a Access) writes() bool { return a.Kind != Read }

// A Ref tags an access: it is Scop.Statements[Statement].Accesses[Access].
type Ref struct{ Statement, Access int }

func (s *Scop) access(r Ref) Access { return s.Statements[r.Statement].Accesses[r.Access] }

// refs returns the accesses to an array.
func (s *Scop) refs(array int) (refs []Ref) {
	for i, statement := range s.Statements {
		for j, a := range statement.Accesses {
			if a.Array == array {
				refs = append(refs, Ref{i, j})
			}
		}
	}
	return refs
}

// sharedLoops returns how many of the original loops are around all of the statements.
func (s *Scop) sharedLoops(statements ...int) int {
	first := &s.Statements[statements[0]]
	shared := first.Depth()
	for _, i := range statements[1:] {
		other, k := &s.Statements[i], 0
		for k < min(shared, other.Depth()) && first.Position[k] == other.Position[k] {
			k++
		}
		shared = k
	}
	return shared
}

func index(k int) affine.Expr { return affine.Term(1, Index(k)) }
