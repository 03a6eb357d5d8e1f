package interp

import (
	"bytes"
	"encoding/binary"

	"github.com/futgen/futgen/ir"
)

// A pointer is the number of a block, counted from 1, above this many bits of offset.
const offsetBits = 32

// maxAllocation is the size of the largest block that a function may allocate.
const maxAllocation = 1 << 26

// Poison is every byte of an Uninit block, until it is written.
const Poison = 0xa5

// Alloc adds a block of memory that holds the given elements of type t, and returns a pointer to it.
// Adding a number of bytes to the pointer gives a pointer into the block.
func (m *Machine) Alloc(t ir.Type, elems ...uint64) uint64 {
	size := t.Size()
	block := make([]byte, len(elems)*size)
	for i, bits := range elems {
		encode(block[i*size:][:size], bits)
	}
	return m.Share(block)
}

// Share adds a block of memory that the caller owns, in little-endian order, and returns a pointer to it.
func (m *Machine) Share(block []byte) uint64 {
	m.blocks = append(m.blocks, block)
	return uint64(len(m.blocks)) << offsetBits
}

// allocate never gives the same pointer twice, so that any use of a block that was said to be dead is a fault.
func (m *Machine) allocate(s *ir.Stmt, count int64, spare uint64) uint64 {
	switch {
	case count < 0:
		stop(Faulted, s, "alloc of %d elements", count)
	case count > maxAllocation/max(s.Size, 1):
		stop(TooLong, s, "more than %d bytes", maxAllocation)
	}
	fill := []byte{0}
	if s.Flags&ir.Uninit != 0 {
		fill[0] = Poison
	}
	if s.Flags&ir.Placed != 0 {
		copy(m.access(s, spare, 0, int(count*s.Size)), bytes.Repeat(fill, int(count*s.Size)))
		return spare
	}
	if spare != 0 {
		m.access(s, spare, 0, int(count*s.Size))
		m.free(spare)
	} else if s.Flags&ir.Pooled == 0 {
		m.Allocations++
	}
	return m.Share(bytes.Repeat(fill, int(count*s.Size)))
}

func (m *Machine) free(p uint64) { m.blocks[p>>offsetBits-1] = nil }

func (m *Machine) offset(s *ir.Stmt, p uint64, count, offset int64, capacity uint64) uint64 {
	if int64(capacity) <= 0 || offset <= 0 || offset >= count*s.Size || p == 0 {
		return p
	}
	m.access(s, p, 0, int(count*s.Size))
	return p + uint64(offset)
}

// Read returns the elements of type t from p to the end of its block.
func (m *Machine) Read(t ir.Type, p uint64) (elems []uint64) {
	for offset := int64(0); ; offset += int64(t.Size()) {
		bytes := m.bytes(p, offset, t.Size())
		if bytes == nil {
			return elems
		}
		elems = append(elems, decode(t, bytes))
	}
}

// bytes returns size bytes at base plus offset, or nil unless they lie in the block that base points into.
func (m *Machine) bytes(base uint64, offset int64, size int) []byte {
	number, start := base>>offsetBits, int64(base%(1<<offsetBits))+offset
	if number == 0 || number > uint64(len(m.blocks)) || start < 0 || start > int64(len(m.blocks[number-1])-size) {
		return nil
	}
	return m.blocks[number-1][start:][:size]
}

func (m *Machine) access(s *ir.Stmt, base uint64, offset int64, size int) []byte {
	bytes := m.bytes(base, offset, size)
	if bytes == nil {
		stop(Faulted, s, "%s of %d bytes at %#x%+d is out of bounds", s.Op, size, base, offset)
	}
	return bytes
}

// element returns the bytes that a Load or Store touches.
func (r *run) element(s *ir.Stmt, base uint64, offset int64) []byte {
	size := s.Args[0].Array.Elem.Size()
	if window := s.Args[1]; window.Op() == ir.Window {
		if end := int64(r.value(window.Arg(1))) * window.Def.Size; offset < 0 || offset > end-int64(size) {
			stop(Faulted, s, "%s of %d bytes at %d leaves its window of %d", s.Op, size, offset, end)
		}
	}
	return r.access(s, base, offset, size)
}

func decode(t ir.Type, bytes []byte) uint64 {
	var word [8]byte
	copy(word[:], bytes)
	return t.Wrap(binary.LittleEndian.Uint64(word[:]))
}

func encode(bytes []byte, bits uint64) { copy(bytes, binary.LittleEndian.AppendUint64(nil, bits)) }

// An extent is some rows of bytes.
type extent []row

// A row is the addresses from lo up to hi.
type row struct{ lo, hi uint64 }

func (m *Machine) intern(e extent) uint64 {
	m.extents = append(m.extents, e)
	return uint64(len(m.extents) - 1)
}

func (m *Machine) rows(s *ir.Stmt, base uint64, lo, hi, stride, at int64, count uint64) (e extent) {
	if stride <= 0 {
		stop(Faulted, s, "rows has the stride %d", stride)
	}
	for offset := lo; offset < hi; offset += stride {
		start := decode(ir.Ptr, m.access(s, base, offset, ir.Ptr.Size()))
		if at != 0 {
			count = decode(ir.I64, m.access(s, base, offset+at, ir.I64.Size()))
		}
		e = append(e, row{start, start + count*uint64(s.Size)})
	}
	return e
}

func (e extent) disjoint(other extent) bool {
	for _, a := range e {
		for _, b := range other {
			if max(a.lo, b.lo) < min(a.hi, b.hi) {
				return false
			}
		}
	}
	return true
}

func (e extent) distinct() bool {
	for i := range e {
		if !e[:i].disjoint(e[i : i+1]) {
			return false
		}
	}
	return true
}
