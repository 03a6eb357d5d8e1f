package rt

import (
	"slices"
	"strings"
	"unsafe"
)

// minUnzeroed is the size from which it pays to avoid zeroing.
const minUnzeroed = 1024

// Alloc returns size zero bytes, aligned to 8, in which no pointer may be stored. It is never nil.
func Alloc(size int64) unsafe.Pointer {
	return unsafe.Pointer(unsafe.SliceData(make([]uint64, (size+7)/8)))
}

// AllocUninit is like Alloc, but the bytes may hold anything. It is for memory that is about to be written.
func AllocUninit(size int64) unsafe.Pointer {
	p := Reserve(size)
	populate(unsafe.Slice((*byte)(p), size))
	return p
}

// Reserve is like AllocUninit, for memory that may never be touched.
func Reserve(size int64) unsafe.Pointer {
	if size < minUnzeroed {
		return Alloc(size)
	}
	// Only a Builder hands out memory that it has not written. Its string does not outlive this function, so that
	// no string is ever seen to change; and it has one byte, since an empty one need not point anywhere.
	var b strings.Builder
	b.Grow(int(size+7) &^ 7)
	b.WriteByte(0)
	return unsafe.Pointer(unsafe.StringData(b.String()))
}

// Reuse is like [Alloc], but takes the size bytes at spare unless that is nil.
func Reuse(spare unsafe.Pointer, size int64) unsafe.Pointer {
	if spare == nil {
		return Alloc(size)
	}
	return zero(spare, size)
}

// ReuseUninit is to [Reuse] as [AllocUninit] is to [Alloc].
func ReuseUninit(spare unsafe.Pointer, size int64) unsafe.Pointer {
	if spare == nil {
		return AllocUninit(size)
	}
	return spare
}

func zero(p unsafe.Pointer, size int64) unsafe.Pointer {
	for piece := range slices.Chunk(unsafe.Slice((*byte)(p), size), 256<<10) {
		zeroPiece(piece)
	}
	return p
}

// zeroPiece is a call, since clear cannot be preempted and the collector must not wait for a large block.
//
//go:noinline
func zeroPiece(piece []byte) { clear(piece) }

// AllocOf returns count zero elements, which the collector scans as it does a T. It is never nil.
func AllocOf[T any](count int64) unsafe.Pointer {
	return unsafe.Pointer(unsafe.SliceData(make([]T, count)))
}

// Offset returns the pointer for a slice that starts offset bytes into the size bytes at p. A slice without capacity
// gets p itself, because a pointer past the end would belong to the next object.
func Offset(p unsafe.Pointer, size, offset, capacity int64) unsafe.Pointer {
	if capacity <= 0 || offset <= 0 || offset >= size || p == nil { // the last three only where nothing uses the result
		return p
	}
	return unsafe.Add(p, offset)
}
