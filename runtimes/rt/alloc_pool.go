package rt

import (
	"math/bits"
	"sync"
	"unsafe"
)

// A Scratch is a temporary that comes from a pool. It keeps its memory from one use to the next, so that the
// iterations of a loop share it. The zero Scratch is ready to use, and one that is never released is just garbage.
type Scratch struct {
	data unsafe.Pointer
	size int64
}

// Uninit is like [AllocUninit]. What s returned before must not be used again.
func (s *Scratch) Uninit(size int64) unsafe.Pointer {
	if size > s.size || s.data == nil {
		s.grow(size)
	}
	return s.data
}

// Zeroed is like [Alloc]. What s returned before must not be used again.
func (s *Scratch) Zeroed(size int64) unsafe.Pointer { return zero(s.Uninit(size), size) }

// Release gives the memory back to the pool.
func (s *Scratch) Release() {
	if s.data == nil {
		return
	}
	class, _ := classOf(s.size)
	if s.size >= minShared {
		// A Pool hides the first thing that it is given from other cores, and the next call may well run on one.
		pools[class].Put(unsafe.Pointer(nil))
	}
	pools[class].Put(s.data)
	*s = Scratch{}
}

func (s *Scratch) grow(size int64) {
	s.Release()
	var class int
	class, s.size = classOf(size)
	for s.data == nil {
		if item := pools[class].Get(); item != nil {
			s.data = item.(unsafe.Pointer)
		} else {
			s.data = AllocUninit(s.size)
		}
	}
}

const (
	minScratch = 256      // makes every size a multiple of a cache line, so that workers share none
	minShared  = 32 << 10 // the size from which a buffer is too dear to keep one for each core
)

// pools holds free memory by class. The collector empties those that are no longer used.
var pools [4 * 48]sync.Pool

// classOf rounds size up by at most a quarter, and numbers the sizes that this gives.
func classOf(size int64) (class int, rounded int64) {
	last := uint64(max(size, minScratch) - 1)
	shift := bits.Len64(last) - 3
	return 4*shift + int(last>>shift&3), int64(last>>shift+1) << shift
}
