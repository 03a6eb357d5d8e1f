package cuda

import (
	"unsafe"

	"github.com/futgen/futgen/runtimes/cuda/driver"
	"github.com/futgen/futgen/runtimes/rt"
)

// place gives each extent its device address, and uploads what kernels read.
func (c *Call) place() error {
	for i := range c.parcels {
		c.parcels[i].device = c.Alloc(c.parcels[i].size)
	}
	for i := range c.segments {
		if s := &c.segments[i]; s.mirror != nil && !c.Failed() {
			c.check(s.mirror.toDevice(c.pos))
		}
	}
	if c.Failed() {
		return c.err
	}
	for _, i := range c.order {
		e := &c.extents[i]
		s := &c.segments[e.segment]
		e.device = c.deviceOf(s) + Ptr(s.offset(e.host))
	}
	c.stage()
	for _, p := range c.parcels {
		from := p.host
		if p.staged {
			from = unsafe.Add(p.sent, p.up.lo)
		}
		if err := upload(c.pos, p.device+Ptr(p.up.lo), from, p.up.size()); err != nil {
			return err
		}
	}
	return nil
}

func (p *plan) deviceOf(s *segment) Ptr {
	if s.mirror != nil {
		return s.mirror.device() + Ptr(s.at)
	}
	return p.parcels[s.parcel].device + Ptr(s.at)
}

// stage copies the segments of staged parcels side by side, and translates the pointers to rows.
func (p *plan) stage() {
	for i := range p.parcels {
		if parcel := &p.parcels[i]; parcel.staged {
			parcel.sent = rt.AllocUninit(parcel.size)
		}
	}
	for i := range p.segments {
		if s := &p.segments[i]; s.mirror == nil && p.parcels[s.parcel].staged && s.up.size() > 0 {
			snapshot(unsafe.Add(p.parcels[s.parcel].sent, s.at+s.up.lo), unsafe.Add(s.host, s.up.lo), s.up.size())
		}
	}
	for i := range p.extents {
		if row := &p.extents[i]; row.isRow {
			parcel, offset := p.locate(&p.extents[row.table])
			*(*Ptr)(unsafe.Add(parcel.sent, offset+row.slot)) = row.device
		}
	}
}

// locate returns the parcel that holds an extent, and where in it. The parcel is nil if a mirror does.
func (p *plan) locate(e *extent) (*parcel, int64) {
	s := &p.segments[e.segment]
	if s.mirror != nil {
		return nil, 0
	}
	return &p.parcels[s.parcel], s.at + s.offset(e.host)
}

// backUp saves what the call may overwrite in mirrors. What it never reads needs no saving, since the CPU version
// would overwrite it too.
func (c *Call) backUp() {
	for i := range c.segments {
		s := &c.segments[i]
		if s.mirror == nil || s.down.size() == 0 || s.up.size() == 0 {
			continue
		}
		if backup := c.Alloc(s.down.size()); !c.Failed() && c.check(driver.Copy(backup, c.deviceOf(s)+Ptr(s.down.lo), s.down.size())) {
			s.backup = backup
		}
	}
}

// rollBack takes back the call's writes to mirrors.
func (c *Call) rollBack() {
	for i := range c.segments {
		s := &c.segments[i]
		if s.mirror == nil || s.down.size() == 0 || s.up.size() == 0 {
			continue
		}
		if s.backup == 0 || driver.Copy(c.deviceOf(s)+Ptr(s.down.lo), s.backup, s.down.size()) != nil {
			s.mirror.spoil()
		}
	}
}

// An export is a temporary that goes to fresh host memory when a call commits.
type export struct {
	span
	from Ptr
}

// Export returns fresh host memory that will hold, once the call has committed, the first size bytes of the temporary p.
// It is never nil. In an OnDevice function the bytes stay on the device, for [Adopt].
func (c *Call) Export(p Ptr, size int64) unsafe.Pointer {
	if !c.allows(size) {
		return rt.Alloc(0)
	}
	if c.scope != nil && c.blocks[p].capacity > 4*capacityFor(size) { // a short result must not hold on to a large block
		fitted := c.Alloc(size)
		if size > 0 && !c.Failed() {
			c.check(driver.Copy(fitted, p, size))
		}
		p = fitted
	}
	var host unsafe.Pointer
	if b, ok := c.blocks[p]; ok && c.scope != nil {
		host = b.reserve()
		c.blocks[p] = b
	} else {
		host = rt.AllocUninit((size + rowAlignment - 1) &^ (rowAlignment - 1)) // so aligned as p is
	}
	c.exports = append(c.exports, export{span{host, size}, p})
	return host
}

// Commit waits for the kernels and, if all went well, writes their results to host memory and reports true.
// Otherwise host memory is as it was: everything is downloaded before anything is changed.
func (c *Call) Commit() bool {
	if !c.passed() || !c.check(driver.Wait()) || !c.check(c.collect()) {
		return false
	}
	c.committed = true
	for _, i := range c.order {
		if e := &c.extents[i]; e.access.downloads() {
			c.writeBack(e)
		}
	}
	return true
}

// collect downloads all that the call has written, to memory that the caller cannot yet see.
func (c *Call) collect() error {
	for i := range c.parcels {
		if p := &c.parcels[i]; p.down.size() > 0 {
			p.back = rt.AllocUninit(p.size)
			if err := download(c.pos, unsafe.Add(p.back, p.down.lo), p.device+Ptr(p.down.lo), p.down.size()); err != nil {
				return err
			}
		}
	}
	for _, e := range c.exports {
		if b, ok := c.blocks[e.from]; ok && c.scope != nil && e.size > 0 {
			delete(c.blocks, e.from)
			c.scope.mirrors = append(c.scope.mirrors, mirrorOfBlock(e.span, b))
		} else if err := download(c.pos, e.host, e.from, e.size); err != nil {
			return err
		}
	}
	return nil
}

// writeBack makes the host see what kernels stored in an extent.
func (p *plan) writeBack(e *extent) {
	switch parcel, offset := p.locate(e); {
	case parcel == nil:
		p.segments[e.segment].mirror.changedOnDevice()
	case e.access == Partial:
		writeChanged(e.host, unsafe.Add(parcel.sent, offset), unsafe.Add(parcel.back, offset), e.size)
	default:
		move(e.host, unsafe.Add(parcel.back, offset), e.size)
	}
}
