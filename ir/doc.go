// Package ir is the compiler's one intermediate representation: typed, structured, and in A-normal form.
//
// A [Program] holds functions, a [Func] holds a [Block], and a block holds statements. Each [Stmt] applies an [Op] to
// values and defines new ones; control flow is statements that hold blocks. op.go lists every operation.
//
// # Arrays
//
// Arrays are values. [Store] consumes one version of an [Array] and defines the next, and branches and loops carry
// versions as they carry scalars. A consumed version is never used again, so every update is in place and a target
// may ignore array values altogether.
//
// An array holds one scalar type. A slice of structs is therefore several arrays, one per field, that interleave in
// one [Memory] with Go's layout. An access names the array, a base pointer and a byte offset. The rows of a [][]T
// are one memory whose base pointer differs from row to row.
//
// # Regions
//
// A region is a function compiled from source statements. Its [Assume] statements are its guard: they precede every
// store, and when one fails the caller runs the source text instead. The guard shows that different memories do not
// overlap, with one exception that every pass respects: two arrays may be [Twins], the very same slice under two
// names. A pass that reorders accesses to twins must first set [Memory.Alone] on one of them.
package ir
