package rt

import (
	"sync"
	"unsafe"
)

// A scratch is room for sorting rows: on the stack for a few, and pooled for more.
type scratch struct {
	local  [64]interval
	pooled *[]interval
}

var scratchPool = sync.Pool{New: func() any { return new([]interval) }}

func (s *scratch) reserve(n int64) []interval {
	if n <= int64(len(s.local)) {
		return s.local[:n]
	}
	s.pooled = scratchPool.Get().(*[]interval)
	if int64(len(*s.pooled)) < n {
		*s.pooled = make([]interval, n)
	}
	return (*s.pooled)[:n]
}

func (s *scratch) release() {
	if s.pooled != nil {
		scratchPool.Put(s.pooled)
	}
}

// sort returns the rows of a and of b in address order, as they lay at one moment. The results live in s.
func (s *scratch) sort(a, b *RowSet) (RowSet, RowSet) {
	n := a.n + b.n
	room := s.reserve(2 * n)
	xs, ys, spare := room[:a.n], room[a.n:n], room[n:]
	steadily(func() {
		a.copyTo(xs)
		b.copyTo(ys)
	})
	return rowsOf(mergeSort(xs, spare[:a.n])), rowsOf(mergeSort(ys, spare[a.n:]))
}

func (r *RowSet) copyTo(dst []interval) {
	for i := range dst {
		dst[i] = r.row(int64(i))
	}
}

// rowsOf views intervals as rows of bytes.
func rowsOf(intervals []interval) RowSet {
	return RowSet{
		first:  unsafe.Pointer(unsafe.SliceData(intervals)),
		n:      int64(len(intervals)),
		stride: int64(unsafe.Sizeof(interval{})),
		at:     int64(unsafe.Offsetof(interval{}.size)),
		size:   1,
	}
}

// mergeSort sorts src by start, and returns the result, which is src or spare. It merges the ascending runs that
// src already has, since rows that were allocated one by one form only a few.
func mergeSort(src, spare []interval) []interval {
	for {
		merges := 0
		for lo := 0; lo < len(src); merges++ {
			mid := runEnd(src, lo)
			hi := runEnd(src, mid)
			merge(spare[lo:hi], src[lo:mid], src[mid:hi])
			lo = hi
		}
		if merges <= 1 {
			return spare
		}
		src, spare = spare, src
	}
}

// runEnd returns the end of the ascending run that starts at s[i].
func runEnd(s []interval, i int) int {
	for i++; i < len(s); i++ {
		if s[i].start < s[i-1].start {
			return i
		}
	}
	return len(s)
}

func merge(dst, xs, ys []interval) {
	i, j := 0, 0
	for i < len(xs) && j < len(ys) {
		if xs[i].start <= ys[j].start {
			dst[i+j] = xs[i]
			i++
		} else {
			dst[i+j] = ys[j]
			j++
		}
	}
	copy(dst[i+j:], xs[i:])
	copy(dst[len(xs)+j:], ys[j:])
}
