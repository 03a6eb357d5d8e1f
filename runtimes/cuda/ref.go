package cuda

import (
	"cmp"
	"slices"
	"unsafe"
)

// A Ref is a pointer as host code holds it between [Call.Start] and [Call.Commit]. It points into the caller's
// memory, which lies on both sides, or into an allocation, which lies on the device alone.
type Ref struct {
	host    unsafe.Pointer
	within  *allocation
	address Ptr
	via     Ptr // if not zero, address is relative to the pointer that lies here, which is read only if need be
}

// Nil is the nil pointer.
var Nil Ref

// An allocation is memory that a region has made.
type allocation struct {
	start Ptr
	size  int64
	host  unsafe.Pointer // once exported

	// If its elements hold pointers, words has a p for each that is one and an s for each other, and make allocates them.
	words string
	make  func(count int64) unsafe.Pointer
}

// allocations are those of one call.
type allocations struct {
	list   []*allocation
	sorted int // the length of list when it was last sorted
}

func (all *allocations) find(p Ptr) *allocation {
	if all.sorted != len(all.list) {
		slices.SortFunc(all.list, func(a, b *allocation) int { return cmp.Compare(a.start, b.start) })
		all.sorted = len(all.list)
	}
	at, exact := slices.BinarySearchFunc(all.list, p, func(a *allocation, p Ptr) int { return cmp.Compare(a.start, p) })
	switch {
	case exact:
		return all.list[at]
	case at > 0 && int64(p-all.list[at-1].start) < all.list[at-1].size:
		return all.list[at-1]
	}
	return nil
}

const errStray refusal = "a stored pointer leads outside the region's own memory"

// Ref returns the pointer base, for which m was mapped.
func (c *Call) Ref(base unsafe.Pointer, m Mapping) Ref { return Ref{host: base, address: c.Addr(m)} }

// Make allocates size zero bytes. If spare is not nil, it is an allocation of that size that may be used again.
func (c *Call) Make(spare Ref, size int64) Ref {
	r := c.MakeUninit(spare, size)
	c.Zero(r.address, size)
	return r
}

// MakeUninit is like [Call.Make], but the bytes may hold anything.
func (c *Call) MakeUninit(spare Ref, size int64) Ref {
	if spare.within != nil {
		return spare
	}
	a := &allocation{start: c.Alloc(size), size: size}
	c.fresh.list = append(c.fresh.list, a)
	return Ref{within: a, address: a.start}
}

// MakeTable allocates count zero elements that hold pointers. words has a letter for each of their words, p for a
// pointer, and onHost allocates such elements where the collector knows them.
func (c *Call) MakeTable(count int64, words string, onHost func(count int64) unsafe.Pointer) Ref {
	r := c.Make(Ref{}, count*int64(len(words))*8)
	r.within.words, r.within.make = words, onHost
	return r
}

// A Scratch is an allocation that is used again in each iteration of a loop, and that nothing outlives.
type Scratch struct{ held Ref }

// Uninit returns size bytes that may hold anything.
func (s *Scratch) Uninit(c *Call, size int64) Ref {
	if s.held.within == nil || s.held.within.size < size {
		s.Release(c)
		s.held = c.MakeUninit(Ref{}, size)
	}
	return s.held
}

// Zeroed returns size zero bytes.
func (s *Scratch) Zeroed(c *Call, size int64) Ref { return c.Make(s.Uninit(c, size), size) }

// Release gives the memory back, for later allocations to use.
func (s *Scratch) Release(c *Call) {
	if a := s.held.within; a != nil {
		c.Free(a.start)
		a.start, a.size, c.fresh.sorted = 0, 0, -1
	}
	s.held = Ref{}
}

// Address returns the word by which a kernel takes r.
func (c *Call) Address(r Ref) Ptr {
	if r.via != 0 {
		return Load[Ptr](c, r.via) + r.address
	}
	return r.address
}

// Is reports whether two pointers are equal.
func (r Ref) Is(other Ref) bool {
	return r.host == other.host && r.within == other.within && (r.within == nil || r.address == other.address)
}

// Offset returns the pointer for a slice that starts offset bytes into the size bytes at r, as rt.Offset does.
func (r Ref) Offset(size, offset, capacity int64) Ref {
	if capacity <= 0 || offset <= 0 || offset >= size || r.Is(Ref{}) {
		return r
	}
	if r.address += Ptr(offset); r.within == nil {
		r.host = unsafe.Add(r.host, offset)
	}
	return r
}

// Trim says that only the first size bytes of the allocation r will be used, so that no others are exported.
func (r Ref) Trim(size int64) { r.within.size = size }

// Range returns the arguments of rt.Span for the bytes from r+lo up to r+hi. An allocation's are its device addresses.
func (r Ref) Range(lo, hi int64) (base unsafe.Pointer, from, to int64) {
	if r.within != nil {
		return nil, int64(r.address) + lo, int64(r.address) + hi
	}
	return r.host, lo, hi
}

// Table returns where the host can read the headers at r. Those of an allocation are a copy, with device addresses.
func (c *Call) Table(r Ref) unsafe.Pointer {
	if r.within == nil {
		return r.host
	}
	if c.Failed() {
		return nil
	}
	return unsafe.Add(unsafe.Pointer(unsafe.SliceData(c.words(r.within))), r.address-r.within.start)
}

func (c *Call) words(a *allocation) []uint64 {
	words := make([]uint64, a.size/8)
	c.Fetch(unsafe.Pointer(unsafe.SliceData(words)), a.start, a.size)
	return words
}

// Header reads a length or capacity from the caller's memory, where nothing can change it.
func Header[T Scalar](r Ref, offset int64) T { return *(*T)(unsafe.Add(r.host, offset)) }

// At waits for the device and returns the scalar that lies offset bytes from r, or zero if the call has failed.
func At[T Scalar](c *Call, r Ref, offset int64) T {
	c.count(0)
	return Load[T](c, c.Address(r)+Ptr(offset))
}

// Pointer returns the pointer that lies offset bytes from r.
func (c *Call) Pointer(r Ref, offset int64) Ref {
	if r.within == nil {
		return Ref{host: *(*unsafe.Pointer)(unsafe.Add(r.host, offset)), via: c.Address(r) + Ptr(offset)}
	}
	return c.resolve(At[Ptr](c, r, offset))
}

// resolve finds the allocation that a stored pointer leads into.
func (c *Call) resolve(p Ptr) Ref {
	a := c.fresh.find(p)
	if p == 0 || a == nil && !c.check(errStray) {
		return Ref{}
	}
	return Ref{within: a, address: p}
}

// ToHost returns the pointer that r will be once the call has committed.
func (c *Call) ToHost(r Ref) unsafe.Pointer {
	a := r.within
	switch {
	case a == nil || c.Failed():
		return r.host
	case a.host != nil:
	case a.words == "":
		a.host = c.Export(a.start, a.size)
	default:
		c.exportTable(a)
	}
	if c.Failed() {
		return nil
	}
	return unsafe.Add(a.host, r.address-a.start)
}

// exportTable copies an allocation that holds pointers, and exports what they lead to.
func (c *Call) exportTable(a *allocation) {
	a.host = a.make(a.size / 8 / int64(len(a.words)))
	for k, word := range c.words(a) {
		if to := unsafe.Add(a.host, 8*k); a.words[k%len(a.words)] == 'p' {
			*(*unsafe.Pointer)(to) = c.ToHost(c.resolve(word))
		} else {
			*(*uint64)(to) = word
		}
	}
}
