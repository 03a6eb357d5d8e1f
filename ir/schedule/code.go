package schedule

import "github.com/futgen/futgen/ir/affine"

// Code is steps that run in order. Its expressions are over parameters and the variables of the loops around them.
type Code []Step

// A Step is a *Loop, an *If, a *Scope or an *Instance.
type Step interface{ step() }

// A Loop counts Var upwards by one, from the greatest of Lower to the least of Upper inclusive. That may be no
// iteration at all, with the end far below the start.
type Loop struct {
	Var   affine.Var // Index(k), with k greater than in any loop around it
	Lower []Bound    // each rounded up
	Upper []Bound    // each rounded down
	// Parallel says that no iteration touches an element that another writes, but for arrays with a Scope inside.
	Parallel bool
	Tile     int64 // the size of the tiles that the loop counts, or 1
	Body     Code
}

// A Bound is Expr / Divisor. The divisor is positive; the expression may be negative.
type Bound struct {
	Expr    affine.Expr
	Divisor int64
}

// An If runs its body when all of its conditions hold.
type If struct {
	Conditions affine.Set
	Body       Code
}

// An Instance runs a statement once.
type Instance struct {
	Statement int           // in Scop.Statements
	Indices   []affine.Expr // the values of its original indices
}

// A Scope gives a private array new storage, which need not be cleared, for one run of its body. An array that has a
// Scope is accessed only within one.
//
// The storage has one copy of the array for each iteration of the outermost len(Copies) original loops that the body
// takes part in: an instance uses the copy [Indices[0] - Copies[0].First, Indices[1] - Copies[1].First, ...].
type Scope struct {
	Array  int // in Scop.Arrays
	Copies []Span
	Body   Code
}

// A Span is Count integers from First on. Count is often the constant 1. It may be negative where the Scope's body
// does not touch the array. Where statements are distributed it is the length of a source loop, so the caller should
// weigh the memory that this takes.
type Span struct{ First, Count affine.Expr }

func (*Loop) step()     {}
func (*If) step()       {}
func (*Instance) step() {}
func (*Scope) step()    {}
