package cse

import (
	"slices"

	"github.com/futgen/futgen/ir"
)

// maxWrites bounds the writes across which an element is recalled, and so the time that a load takes.
const maxWrites = 1024

// memory is what is known of the elements of arrays. It ignores versions, since every store is in place.
type memory struct {
	contents scoped[element, content]
	writes   []element // those that may have happened on the way here, in order
}

// An element is what an access touches. Without a base it is any element of the array.
type element struct {
	array        *ir.Array
	base, offset *ir.Value
}

type content struct {
	value *ir.Value
	since int // the number of writes when the element held the value
}

func elementOf(access *ir.Stmt) element {
	return element{access.Args[0].Array, access.Args[1], access.Args[2]}
}

func (m *memory) remember(e element, v *ir.Value) { m.contents.set(e, content{v, len(m.writes)}) }

// recall returns the value that e is known to hold, or nil.
func (m *memory) recall(e element) *ir.Value {
	if table := e.array.Memory.Table; e.offset.IsConst() {
		if k := e.offset.Bits() / uint64(e.array.Elem.Size()); k < uint64(len(table)) {
			return table[k]
		}
	}
	known := m.contents.entries[e]
	if known.value == nil {
		return nil
	}
	if later := m.writes[known.since:]; len(later) > maxWrites || slices.ContainsFunc(later, e.mayOverlap) {
		return nil
	}
	return known.value
}

func (m *memory) store(e element, v *ir.Value) {
	m.writes = append(m.writes, e)
	m.remember(e, v)
}

// clobber notes a write to the whole array of each version among values.
func (m *memory) clobber(values []*ir.Value) {
	for _, v := range values {
		if v.Type == ir.Version {
			m.writes = append(m.writes, element{array: v.Array})
		}
	}
}

// either visits the arms of a branch. Neither sees the writes of the other, and what follows sees them all.
func (m *memory) either(then, otherwise func()) {
	before := len(m.writes)
	then()
	byThen := slices.Clone(m.writes[before:])
	m.writes = m.writes[:before]
	otherwise()
	m.writes = append(m.writes, byThen...)
}

// mayOverlap tells elements of one array apart only where their offsets from one base differ by a constant.
func (e element) mayOverlap(other element) bool {
	if e.array != other.array {
		return ir.Twins(e.array, other.array)
	}
	if e.base != other.base {
		return true
	}
	x, c := split(e.offset)
	y, d := split(other.offset)
	size := int64(e.array.Elem.Size())
	return x != y || -size < c-d && c-d < size
}

// split returns an offset as the sum of a value, or nil, and a constant.
func split(offset *ir.Value) (*ir.Value, int64) {
	switch {
	case offset.IsConst():
		return nil, offset.Int()
	case offset.Op() == ir.Add && offset.Arg(1).IsConst():
		return offset.Arg(0), offset.Arg(1).Int()
	}
	return offset, 0
}
