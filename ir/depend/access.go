// Package depend is the dependence analysis: it finds whether different iterations of a loop touch the same element,
// one of them writing it.
//
// The question becomes a system of affine constraints on the indices of two iterations. A product of an index and a
// run-time stride, as in a[i*n+j], is split into one equation per stride, on the condition that what is left is
// smaller than the stride. Where a dependence exists only for some values of the region's inputs, as in
// a[i] = a[i-d], the system is projected onto the inputs and the guard excludes those values.
//
// Only accesses to one [Piece] are compared. The guard keeps pieces apart, and the rows within one.
package depend

import (
	"slices"

	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/ir/guard"
	"github.com/futgen/futgen/ir/origin"
	"github.com/futgen/futgen/ir/poly"
)

// An Access is a Load or a Store.
type Access struct {
	*ir.Stmt
	Path  guard.Path
	Piece Piece
	Row   *ir.Stmt // in a piece of rows, the Load that fetches the base pointer

	// Allocs are, when the base pointer is always one that the nest allocates, the statements that may have done so.
	Allocs []*ir.Value
}

// A Piece is the part of a memory that one invariant pointer reaches: directly, or through the row pointers that it
// points to.
type Piece struct {
	Memory  *ir.Memory
	Pointer *ir.Value // nil when the way to the memory is longer than that
	Rows    bool
}

// Array is the array that a touches.
func (a Access) Array() *ir.Array { return a.Args[0].Array }

// Base is the base pointer of a, usually a Window.
func (a Access) Base() *ir.Value { return a.Args[1] }

// Offset is the byte offset of a from its base.
func (a Access) Offset() *ir.Value { return a.Args[2] }

// Writes reports whether a is a Store.
func (a Access) Writes() bool { return a.Op == ir.Store }

// PrivateTo reports whether a touches only memory that the same iteration of loop has allocated.
func (a Access) PrivateTo(g *guard.Guard, loop *ir.Stmt) bool {
	return a.Allocs != nil && !slices.ContainsFunc(a.Allocs, func(v *ir.Value) bool { return !g.Inside(loop)(v) })
}

// Accesses lists the accesses of a region in order, except those to headers, which nothing writes.
func Accesses(g *guard.Guard) []Access {
	var accesses []Access
	origins := origin.Trace(g.Func)
	for s, path := range g.Walk() {
		if s.Op != ir.Load && s.Op != ir.Store || s.Args[0].Array.Header {
			continue
		}
		a := Access{Stmt: s, Path: path, Piece: Piece{Memory: s.Args[0].Array.Memory}}
		if pointer := a.Base().Pointer(); !g.Varies(pointer) {
			a.Piece.Pointer = pointer
		} else if pointer.Op() == ir.Load && g.Invariant(pointer.Arg(0), pointer.Arg(1)) {
			a.Piece.Pointer, a.Piece.Rows, a.Row = pointer.Arg(1).Pointer(), true, pointer.Def
		} else if roots := origins.Of(pointer); !slices.ContainsFunc(roots, func(v *ir.Value) bool { return v.Op() != ir.Alloc || !g.Varies(v) }) {
			a.Allocs = roots
		}
		accesses = append(accesses, a)
	}
	for k := range accesses {
		accesses[k].joinRows(accesses)
	}
	return accesses
}

// joinRows moves an access to a fixed row, such as a border, to the piece of the rows that vary, if there is one. As
// a piece of its own it could not be among them.
func (a *Access) joinRows(accesses []Access) {
	pointer := a.Piece.Pointer
	if pointer == nil || a.Piece.Rows || pointer.Op() != ir.Load {
		return
	}
	for _, other := range accesses {
		if other.Row != nil && other.Piece.Memory == a.Piece.Memory && slices.Equal(other.Row.Args[:2], pointer.Def.Args[:2]) {
			a.Piece, a.Row = other.Piece, pointer.Def
			return
		}
	}
}

// Slot says where a Load finds a word of a row's header: at field bytes into records of stride bytes, which are all alike.
func Slot(g *guard.Guard, row *ir.Stmt) (stride, field int64, ok bool) {
	if row.Args[1].Op() != ir.Window {
		return 0, 0, false
	}
	stride = row.Args[1].Def.Size
	terms := g.Polys.Of(row.Args[2]).Terms
	for _, t := range terms {
		if len(t.Monomial) == 0 {
			field = (t.Coef%stride + stride) % stride
		}
	}
	return stride, field, !slices.ContainsFunc(terms, func(t poly.Term) bool { return len(t.Monomial) > 0 && t.Coef%stride != 0 })
}
