package cuda

import "unsafe"

// An Access says what kernels do with mapped memory.
type Access uint8

const (
	Read    Access = iota // they only read it
	Write                 // they store every byte, and read none before that; it is not uploaded
	Update                // they read it, and store every byte
	Partial               // they may store any of it; only the bytes that changed are written back
)

func (a Access) uploads() bool   { return a != Write }
func (a Access) downloads() bool { return a != Read }

// A Mapping names host memory that a call has mapped.
type Mapping int

// An extent is a run of host memory that kernels use. Its pointer escapes to the heap, so its address holds still.
type extent struct {
	host   unsafe.Pointer // nil if it has no bytes
	size   int64
	access Access
	isRow  bool
	lo     int64 // how far it lies from the pointer that kernels know it by
	device Ptr   // where its first byte is, once the call has started

	segment int32 // that it lies in
	table   int32 // for a row: the extent that holds its pointer,
	slot    int64 // and how far into it
}

func (e *extent) start() uintptr { return uintptr(e.host) }

// A rowSet is the arguments of MapRows. Its rows become extents only if the call may be worth it.
type rowSet struct {
	table                      Mapping
	n, stride, at, count, size int64
	access                     Access
}

// Map announces, before [Call.Start], that kernels use the bytes from base+lo up to base+hi, which must all be part
// of one Go object. There are none if hi <= lo. Mappings that overlap share one copy on the device.
func (c *Call) Map(base unsafe.Pointer, lo, hi int64, access Access) Mapping {
	e := extent{access: access}
	switch {
	case base == nil:
	case hi <= lo:
		e.device = nowhere + Ptr(uintptr(base)%rowAlignment)
	case c.allows(hi - lo):
		e.host, e.size, e.lo = unsafe.Add(base, lo), hi-lo, lo
	}
	c.extents = append(c.extents, e)
	return Mapping(len(c.extents) - 1)
}

// MapRows is like [Call.Map] for the rows whose pointers lie at base+lo and every stride bytes after it, below
// base+hi. A row has elements of size bytes: as many as the int64 that lies at bytes after its pointer, or count of
// them when at is zero. The access is that of the elements.
//
// The mapping is of the pointers and lengths themselves, which kernels may only read. On the device, those pointers
// lead to the rows' copies.
func (c *Call) MapRows(base unsafe.Pointer, lo, hi, stride, at, count, size int64, access Access) Mapping {
	if base == nil || hi <= lo {
		return c.Map(base, 0, 0, Read)
	}
	n := (hi-lo-1)/stride + 1
	table := c.Map(base, lo, lo+(n-1)*stride+at+8, Read)
	if !c.Failed() {
		c.rowSets = append(c.rowSets, rowSet{table, n, stride, at, count, size, access})
	}
	return table
}

// Addr returns, after [Call.Start], the device address that stands for a mapping's base. The two are congruent
// modulo 16, and nil stays zero.
func (c *Call) Addr(m Mapping) Ptr { return c.extents[m].device - Ptr(c.extents[m].lo) }

// row returns the pointer and the size in bytes of a row.
func (p *plan) row(r *rowSet, i int64) (unsafe.Pointer, int64) {
	header, count := unsafe.Add(p.extents[r.table].host, i*r.stride), r.count
	if r.at != 0 {
		count = *(*int64)(unsafe.Add(header, r.at))
	}
	return *(*unsafe.Pointer)(header), max(count, 0) * r.size
}

// addRows makes an extent of each row that is not nil.
func (p *plan) addRows(r *rowSet) {
	for i := range r.n {
		host, size := p.row(r, i)
		if host == nil {
			continue
		}
		e := extent{access: r.access, isRow: true, device: nowhere, table: int32(r.table), slot: i * r.stride}
		if size > 0 {
			e.host, e.size = host, size
		}
		p.extents = append(p.extents, e)
	}
}
