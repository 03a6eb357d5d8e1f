package shadow

import (
	"cmp"
	"reflect"
	"slices"
	"unsafe"
)

// A Survey is the memory that the operands of a call reach.
type Survey struct {
	spare bool
	runs  []run // in order of address, and apart

	// Overlaps says that some memory which the call may write is reached in two ways.
	Overlaps bool
}

// A run is some adjacent bytes. They are on the heap, where they stay put, since their operands escape.
type run struct {
	start, end uintptr
	written    bool
	elem       *layout // the largest of the types that it is seen as
	origin     uintptr // the address of one element of that type
}

// Inspect surveys the variables that some pointers refer to. Spare is as for [Zero].
func Inspect(spare bool, written, read []any) *Survey {
	s := &Survey{spare: spare}
	for k, pointer := range slices.Concat(written, read) {
		v := reflect.ValueOf(pointer)
		s.add(layoutOf(v.Type().Elem()), header{v.UnsafePointer(), 1, 1}, k < len(written))
	}
	slices.SortFunc(s.runs, func(a, b run) int { return cmp.Compare(a.start, b.start) })
	merged := s.runs[:0]
	for _, r := range s.runs {
		if len(merged) == 0 || merged[len(merged)-1].end <= r.start {
			merged = append(merged, r)
			continue
		}
		last := &merged[len(merged)-1]
		last.end, last.written = max(last.end, r.end), last.written || r.written
		if s.Overlaps = s.Overlaps || last.written; r.elem.size > last.elem.size {
			last.elem, last.origin = r.elem, r.origin
		}
	}
	s.runs = merged
	return s
}

func (s *Survey) add(l *layout, h header, written bool) {
	start, n := uintptr(h.data), extent(h, s.spare)
	if n == 0 || l.size == 0 {
		return
	}
	s.runs = append(s.runs, run{start, start + uintptr(n)*l.size, written, l, start})
	for _, r := range l.references {
		for i := range n {
			s.add(r.elem, r.in(l.element(h.data, i)), written)
		}
	}
}

// A Space holds shadows that overlap exactly as the surveyed operands do.
type Space struct {
	*Survey
	blocks []unsafe.Pointer // for each run
}

// Space returns a new space, full of zeros.
func (s *Survey) Space() *Space { return &Space{s, make([]unsafe.Pointer, len(s.runs))} }

// In returns the shadow of a surveyed variable.
func In[T any](space *Space, v *T) *T {
	if unsafe.Sizeof(*v) == 0 {
		return v
	}
	shadow, b := space.at(unsafe.Pointer(v)), builder{spare: space.spare, space: space}
	b.build(layoutOf(reflect.TypeFor[T]()), shadow, unsafe.Pointer(v))
	return (*T)(shadow)
}

// at returns the shadow of a surveyed address.
func (s *Space) at(p unsafe.Pointer) unsafe.Pointer {
	k, _ := slices.BinarySearchFunc(s.runs, uintptr(p), func(r run, address uintptr) int { return cmp.Compare(r.end-1, address) })
	r := s.runs[k]
	size := r.elem.size
	first := r.origin - (r.origin-r.start+size-1)/size*size // so that pointers lie where the collector expects them
	if s.blocks[k] == nil {
		s.blocks[k] = r.elem.allocate(int((r.end - first + size - 1) / size))
	}
	return unsafe.Add(s.blocks[k], uintptr(p)-first)
}

// Seed adds each float of tangent to its counterpart in the shadow at total.
func Seed[T any](total *T, tangent T) { *total = Add(*total, tangent) }
