package rt

import "unsafe"

// A RowSet is the memory that some pointers refer to, such as the rows of a [][]T.
type RowSet struct {
	first           unsafe.Pointer // where the first pointer lies
	n, stride       int64
	at, count, size int64
}

// Rows returns the rows whose pointers lie at base+lo and every stride bytes after it, below base+hi.
// All of those must be readable, and stride positive. A row has elements of size bytes: as many as the int64 that
// lies at bytes after its pointer, or count of them when at is zero. A nil row is empty.
func Rows(base unsafe.Pointer, lo, hi, stride, at, count, size int64) RowSet {
	if hi <= lo || base == nil {
		return RowSet{}
	}
	return RowSet{unsafe.Add(base, lo), (hi-lo-1)/stride + 1, stride, at, count, size}
}

// RowsAvoid reports whether no row of r shares a byte with b.
func RowsAvoid(r RowSet, b Bytes) (avoid bool) {
	if b.size == 0 {
		return true
	}
	steadily(func() { avoid = r.avoids(interval{uintptr(b.base) + b.offset, int64(b.size)}) })
	return avoid
}

// Distinct reports whether no two rows of r share a byte.
func Distinct(r RowSet) bool {
	var s survey
	steadily(func() { s = r.survey() })
	if s.sorted || s.spaced {
		return s.spaced
	}
	var space scratch
	defer space.release()
	sorted, _ := space.sort(&r, &RowSet{})
	return sorted.survey().spaced
}

// RowsDisjoint reports whether no row of a shares a byte with a row of b.
func RowsDisjoint(a, b RowSet) bool {
	var decided, disjoint bool
	steadily(func() {
		switch sa, sb := a.survey(), b.survey(); {
		case sa.hi <= sb.lo || sb.hi <= sa.lo:
			decided, disjoint = true, true
		case sa.sorted && sb.sorted:
			decided, disjoint = true, interleave(&a, &b)
		default:
			decided = false
		}
	})
	if decided {
		return disjoint
	}
	var space scratch
	defer space.release()
	sortedA, sortedB := space.sort(&a, &b)
	return interleave(&sortedA, &sortedB)
}

// steadily calls read until the stack has not moved during the call. Rows may lie on the stack, and only
// addresses that were read between two moves can be compared.
func steadily(read func()) {
	var anchor byte
	for {
		before := uintptr(unsafe.Pointer(&anchor))
		read()
		if uintptr(unsafe.Pointer(&anchor)) == before {
			return
		}
	}
}

// An interval is where a row lay when it was read.
type interval struct {
	start uintptr
	size  int64
}

func (v interval) isEmpty() bool { return v.size <= 0 || v.start == 0 }
func (v interval) end() uintptr  { return v.start + uintptr(v.size) }

func (r *RowSet) row(i int64) interval {
	p, count := unsafe.Add(r.first, i*r.stride), r.count
	if r.at != 0 {
		count = *(*int64)(unsafe.Add(p, r.at))
	}
	return interval{*(*uintptr)(p), count * r.size}
}

func (r *RowSet) avoids(v interval) bool {
	for i := range r.n {
		row := r.row(i)
		if ahead := v.start - row.start; (ahead < uintptr(row.size) || -ahead < uintptr(v.size)) && !row.isEmpty() {
			return false
		}
	}
	return true
}

// A survey is what one pass tells about the rows that are not empty.
type survey struct {
	lo, hi uintptr // their hull
	sorted bool    // their starts ascend
	spaced bool    // each lies outside the hull of those before it, so they are distinct
}

func (r *RowSet) survey() survey {
	s := survey{lo: ^uintptr(0), sorted: true, spaced: true}
	var previous uintptr
	for i := range r.n {
		row := r.row(i)
		if row.isEmpty() {
			continue
		}
		if row.start < previous {
			s.sorted = false
		}
		if row.start < s.hi && s.lo < row.end() {
			s.spaced = false
		}
		previous, s.lo, s.hi = row.start, min(s.lo, row.start), max(s.hi, row.end())
	}
	return s
}

// interleave reports whether two sorted sets of rows are disjoint.
func interleave(a, b *RowSet) bool {
	for i, j := int64(0), int64(0); i < a.n && j < b.n; {
		switch x, y := a.row(i), b.row(j); {
		case y.isEmpty():
			j++
		case x.isEmpty() || x.end() <= y.start:
			i++
		case y.end() <= x.start:
			j++
		default:
			return false
		}
	}
	return true
}
