package rt

import "unsafe"

// Bytes is a run of memory. It keeps its offset apart from its pointer, because their sum may lie outside the
// object, and an address in an integer goes stale when the stack moves.
type Bytes struct {
	base         unsafe.Pointer
	offset, size uintptr
}

// Span returns the bytes from base+lo up to base+hi. There are none if hi <= lo.
func Span(base unsafe.Pointer, lo, hi int64) Bytes {
	return Bytes{base, uintptr(lo), uintptr(max(lo, hi) - lo)}
}

// Disjoint reports whether a and b share no byte.
func Disjoint(a, b Bytes) bool {
	// Distances wrap around, so that no offset is too large: each run must start beyond the other's end.
	ahead := uintptr(b.base) + b.offset - uintptr(a.base) - a.offset
	return ahead >= a.size && -ahead >= b.size || a.size == 0 || b.size == 0
}
