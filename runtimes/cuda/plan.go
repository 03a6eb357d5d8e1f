package cuda

import (
	"cmp"
	"slices"
	"unsafe"
)

// rowAlignment is the widest access of a kernel. Every copy keeps its host address modulo this.
const rowAlignment = 16

// A plan says where on the device a call's host memory goes. Extents that overlap form a segment. A segment lies in
// a mirror if it can, and otherwise in a parcel.
type plan struct {
	extents  []extent
	rowSets  []rowSet
	order    []int // the extents that have bytes, by address
	segments []segment
	parcels  []parcel
}

// An interval is the bytes from lo up to hi. The zero interval is empty.
type interval struct{ lo, hi int64 }

func (v interval) size() int64 { return v.hi - v.lo }

// cover extends v to hold w moved by offset.
func (v *interval) cover(w interval, offset int64) {
	switch {
	case w.size() == 0:
	case v.size() == 0:
		*v = interval{w.lo + offset, w.hi + offset}
	default:
		*v = interval{min(v.lo, w.lo+offset), max(v.hi, w.hi+offset)}
	}
}

// A traffic is what must cross to and from the device, as offsets into a segment or parcel.
type traffic struct {
	up, down interval
	staged   bool // it is uploaded from a copy, in which to translate pointers or with which to compare later
}

// A segment is a run of host memory that has one copy on the device.
type segment struct {
	span
	traffic
	isRow  bool
	mirror *mirror // if it is on the device already
	backup Ptr     // of what the call may write in the mirror
	parcel int
	at     int64 // how far it lies into the mirror or parcel
}

// A parcel is a block of device memory with at most one transfer each way. It holds one segment, or many rows.
type parcel struct {
	size int64
	traffic
	host       unsafe.Pointer // the byte that goes to up.lo, unless it is staged
	device     Ptr
	sent, back unsafe.Pointer // staging for the whole parcel
}

// reset empties the plan and lets go of the caller's memory, but keeps the plan's own.
func (p *plan) reset() {
	for i := range p.segments {
		if m := p.segments[i].mirror; m != nil {
			m.release()
		}
	}
	clear(p.extents)
	clear(p.segments)
	clear(p.parcels)
	*p = plan{p.extents[:0], p.rowSets[:0], p.order[:0], p.segments[:0], p.parcels[:0]}
}

// leastCost estimates the cost of the rows' transfers from below, without the work of arranging them.
func (p *plan) leastCost() (cost float64) {
	anyKept := kept.any()
	for i := range p.rowSets {
		r := &p.rowSets[i]
		var bytes int64
		for j := int64(0); j < r.n && !anyKept; j++ {
			_, size := p.row(r, j)
			bytes += size
		}
		cost = max(cost, extentCost*float64(r.n)+byteCost*float64(bytes))
	}
	return cost
}

// cost returns the nanoseconds that an arranged plan spends on transfers. Kept memory is free: it is uploaded once.
func (p *plan) cost() float64 {
	cost := extentCost * float64(len(p.extents))
	for _, parcel := range p.parcels {
		cost += byteCost * float64(parcel.up.size()+parcel.down.size())
		if parcel.staged {
			cost += compareCost * float64(parcel.down.size())
		}
	}
	return cost
}

// arrange forms the segments and the parcels. It does not touch the device.
func (p *plan) arrange(scope *Scope) error {
	for i := range p.rowSets {
		p.addRows(&p.rowSets[i])
	}
	p.merge()
	for _, r := range p.rowSets {
		p.segments[p.extents[r.table].segment].staged = true
	}
	var shared [2][2]int // for rows, by whether they go up and down: the parcel's index plus one
	for i := range p.segments {
		s := &p.segments[i]
		m, err := scope.find(s.span)
		if err != nil {
			return err
		}
		if m != nil {
			m.retain()
		} else if s.down.size() == 0 && !s.staged {
			m = kept.retain(s.span)
		}
		if m != nil {
			s.mirror, s.at = m, m.offset(s.host)
			continue
		}
		index := &shared[min(s.up.size(), 1)][min(s.down.size(), 1)]
		if !s.isRow {
			index = new(int)
		}
		if *index == 0 {
			p.parcels = append(p.parcels, parcel{})
			*index = len(p.parcels)
		}
		s.parcel = *index - 1
		p.parcels[s.parcel].add(s)
	}
	return nil
}

// merge forms the segments. Extents that merely touch stay apart, since they may be different objects.
func (p *plan) merge() {
	for i := range p.extents {
		if p.extents[i].size > 0 {
			p.order = append(p.order, i)
		}
	}
	slices.SortFunc(p.order, func(i, j int) int { return cmp.Compare(p.extents[i].start(), p.extents[j].start()) })
	var s *segment
	for _, i := range p.order {
		e := &p.extents[i]
		if s == nil || e.start()-uintptr(s.host) >= uintptr(s.size) {
			p.segments = append(p.segments, segment{span: span{host: e.host}, isRow: e.isRow})
			s = &p.segments[len(p.segments)-1]
		}
		e.segment = int32(len(p.segments) - 1)
		offset := s.offset(e.host)
		s.size = max(s.size, offset+e.size)
		if e.access.uploads() {
			s.up.cover(interval{0, e.size}, offset)
		}
		if e.access.downloads() {
			s.down.cover(interval{0, e.size}, offset)
		}
		s.staged = s.staged || e.access == Partial
	}
}

// add puts a segment at the end of the parcel.
func (p *parcel) add(s *segment) {
	alignment := int64(blockAlignment)
	if s.isRow {
		alignment = rowAlignment
	}
	p.staged = p.size > 0 || s.staged
	p.host = unsafe.Add(s.host, s.up.lo)
	s.at = p.size + (int64(uintptr(s.host))-p.size)&(alignment-1)
	p.size = s.at + s.size
	p.up.cover(s.up, s.at)
	p.down.cover(s.down, s.at)
}
