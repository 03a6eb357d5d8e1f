// Package rt supports the code that futgen generates: it takes Go values apart, tests guards, and shares loops
// among cores. It is copied into the module that uses it, so it never differs in version from its callers.
package rt

import "unsafe"

// Supported reports whether int and pointers have 64 bits, as compiled regions assume. Elsewhere the source text runs.
const Supported = unsafe.Sizeof(int(0)) == 8 && unsafe.Sizeof(uintptr(0)) == 8

// A Slice is the header of a slice or string, whatever its element type.
type Slice struct {
	Data     unsafe.Pointer
	Len, Cap int64
}

// SliceOf returns the header of s. Its Data is nil exactly when s is.
func SliceOf[S ~[]E, E any](s S) Slice {
	return Slice{unsafe.Pointer(unsafe.SliceData(s)), int64(len(s)), int64(cap(s))}
}

// StringOf returns the header of s, whose capacity is its length.
func StringOf[S ~string](s S) Slice {
	return Slice{unsafe.Pointer(unsafe.StringData(string(s))), int64(len(s)), int64(len(s))}
}

// PointerOf returns p without its type.
func PointerOf[P ~*T, T any](p P) unsafe.Pointer { return unsafe.Pointer(p) }

// The compiler cannot know that never stays false, so it must assume that sink is written.
var (
	never bool
	sink  = new(unsafe.Pointer)
)

// Escape makes the compiler place what p points to on the heap, where it does not move.
func Escape(p unsafe.Pointer) {
	if never {
		*sink = p
	}
}

// Pin returns a copy on the heap, aligned to 8 bytes, of the size bytes at p, which must hold no pointers.
// Other goroutines may use the copy while the original stays on the stack.
func Pin(p unsafe.Pointer, size int64) unsafe.Pointer {
	pinned := unsafe.Pointer(unsafe.SliceData(make([]uint64, (size+7)/8)))
	copy(unsafe.Slice((*byte)(pinned), size), unsafe.Slice((*byte)(p), size))
	return pinned
}

// Unpin copies the size bytes at pinned back to p.
func Unpin(p, pinned unsafe.Pointer, size int64) {
	copy(unsafe.Slice((*byte)(p), size), unsafe.Slice((*byte)(pinned), size))
}

// Fault returns the [runtime.Error] for a check that failed at the source position pos.
func Fault(cause, pos string) error { return fault{cause, pos} }

// Retreat, when deferred, recovers from a [Fault]. It is for a region that has changed nothing, so that the source
// text can run in its place, and fail in its own way.
func Retreat() {
	switch r := recover().(type) {
	case nil:
	case fault:
		Unmet(r.pos, "no "+r.cause)
	default:
		panic(r)
	}
}

type fault struct{ cause, pos string }

func (f fault) Error() string { return "runtime error: " + f.cause + " at " + f.pos }

// RuntimeError marks f as a [runtime.Error].
func (f fault) RuntimeError() {}
