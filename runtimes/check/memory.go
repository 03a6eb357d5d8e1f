package check

import (
	"bytes"
	"cmp"
	"reflect"
	"slices"
	"sort"
	"unsafe"
)

// A memory is all that some arguments reach through pointers and slices, or a copy of that. What lies behind maps,
// channels, functions and interfaces is not part of it, since a checked entry does not go there.
type memory struct {
	*layout
	bases     []unsafe.Pointer // of each block
	byAddress []int            // the blocks, in the order of their bases
}

// A layout is what the copies of a memory have in common.
type layout struct {
	blocks   []block
	params   []array    // the variables that hold the arguments
	arrays   []array    // what each pointer and slice refers to, up to its length
	pointers []location // where the pointers and the headers of slices lie
}

// A block is a stretch of memory that overlaps no other.
type block struct {
	elem reflect.Type // nil if it holds no pointers
	size uintptr
}

type location struct {
	block  int
	offset uintptr
}

// An array is some consecutive elements.
type array struct {
	location
	elem   reflect.Type
	length int
}

// A span is an array in the caller's memory, before that is cut into blocks.
type span struct {
	start            unsafe.Pointer
	elem             reflect.Type
	length, capacity int
}

func (s span) end() uintptr { return uintptr(s.start) + uintptr(s.capacity)*s.elem.Size() }

// capture returns the memory of the arguments of a function. It returns nil if things overlap in a way that only
// package unsafe can bring about, and that no copy could have.
func capture(function reflect.Type, args []any) *memory {
	var spans []span
	var pointers []unsafe.Pointer
	for k, arg := range args {
		v := variable(function.In(k), reflect.ValueOf(arg))
		spans = append(spans, span{v.Addr().UnsafePointer(), v.Type(), 1, 1})
	}
	seen := map[span]bool{}
	for next := 0; next < len(spans); next++ { // the list grows
		if s := spans[next]; hasPointers(s.elem) {
			leaves(reflect.SliceAt(s.elem, s.start, s.capacity), func(v reflect.Value) {
				if target, ok := targetOf(v); ok {
					if pointers = append(pointers, v.Addr().UnsafePointer()); !seen[target] {
						seen[target], spans = true, append(spans, target)
					}
				}
			})
		}
	}

	m := &memory{layout: &layout{}}
	if !m.cut(spans) {
		return nil
	}
	for k, s := range spans {
		at, _ := m.locate(s.start)
		if m.arrays = append(m.arrays, array{at, s.elem, s.length}); k < len(args) {
			m.params = m.arrays
		}
	}
	for _, p := range pointers {
		at, _ := m.locate(p)
		m.pointers = append(m.pointers, at)
	}
	slices.SortFunc(m.pointers, func(a, b location) int { return cmp.Or(a.block-b.block, cmp.Compare(a.offset, b.offset)) })
	m.pointers = slices.Compact(m.pointers)
	return m
}

// targetOf returns what v refers to, if it is a pointer or a slice and that takes any room.
func targetOf(v reflect.Value) (s span, ok bool) {
	switch v.Kind() {
	case reflect.Pointer:
		s = span{v.UnsafePointer(), v.Type().Elem(), 1, 1}
	case reflect.Slice:
		s = span{v.UnsafePointer(), v.Type().Elem(), v.Len(), v.Cap()}
	}
	return s, s.start != nil && s.end() > uintptr(s.start)
}

// cut merges the spans that overlap into blocks, and reports whether each block has a type.
func (m *memory) cut(spans []span) bool {
	spans = slices.DeleteFunc(slices.Clone(spans), func(s span) bool { return s.end() == uintptr(s.start) })
	slices.SortFunc(spans, func(a, b span) int {
		return cmp.Or(cmp.Compare(uintptr(a.start), uintptr(b.start)), cmp.Compare(b.end(), a.end()))
	})
	var end uintptr
	for _, s := range spans {
		elem := innermost(s.elem)
		if uintptr(s.start) >= end {
			m.byAddress = append(m.byAddress, len(m.blocks))
			m.bases, m.blocks = append(m.bases, s.start), append(m.blocks, block{elem: elem})
		}
		last := len(m.blocks) - 1
		if s.end() > end {
			if m.blocks[last].elem != elem {
				return false
			}
			end = s.end()
			m.blocks[last].size = end - uintptr(m.bases[last])
		}
	}
	return true
}

// innermost returns the element of nested arrays, or nil if it holds no pointers.
func innermost(t reflect.Type) reflect.Type {
	for t.Kind() == reflect.Array {
		t = t.Elem()
	}
	if !hasPointers(t) {
		return nil
	}
	return t
}

// clone returns a copy of m whose pointers refer to the copy.
func (m *memory) clone() *memory {
	c := &memory{layout: m.layout, byAddress: slices.Clone(m.byAddress)}
	for k, b := range m.blocks {
		if b.elem != nil { // the collector must know its type
			n := int(b.size / b.elem.Size())
			copied := reflect.MakeSlice(reflect.SliceOf(b.elem), n, n)
			reflect.Copy(copied, reflect.SliceAt(b.elem, m.bases[k], n))
			c.bases = append(c.bases, copied.UnsafePointer())
			continue
		}
		words := make([]uint64, b.size/8+2)
		base := unsafe.Add(unsafe.Pointer(&words[0]), uintptr(m.bases[k])%8)
		copy(bytesAt(base, b.size), bytesAt(m.bases[k], b.size))
		c.bases = append(c.bases, base)
	}
	slices.SortFunc(c.byAddress, func(a, b int) int { return cmp.Compare(uintptr(c.bases[a]), uintptr(c.bases[b])) })
	for _, at := range m.pointers {
		pointer := (*unsafe.Pointer)(c.address(at))
		if target, ok := m.locate(*pointer); ok {
			*pointer = c.address(target)
		}
	}
	return c
}

func (m *memory) address(at location) unsafe.Pointer { return unsafe.Add(m.bases[at.block], at.offset) }

// locate finds p in m. If it is not there, the location's block is -1.
func (m *memory) locate(p unsafe.Pointer) (at location, ok bool) {
	after := sort.Search(len(m.byAddress), func(k int) bool { return uintptr(m.bases[m.byAddress[k]]) > uintptr(p) })
	if after > 0 {
		k := m.byAddress[after-1]
		if offset := uintptr(p) - uintptr(m.bases[k]); offset < m.blocks[k].size {
			return location{k, offset}, true
		}
	}
	return location{block: -1}, false
}

// elements returns an array of m as a slice.
func (m *memory) elements(a array) reflect.Value {
	if a.block < 0 { // it takes no room
		return reflect.MakeSlice(reflect.SliceOf(a.elem), a.length, a.length)
	}
	return reflect.SliceAt(a.elem, m.address(a.location), a.length)
}

func (m *memory) arguments() (args []reflect.Value) {
	for _, param := range m.params {
		args = append(args, m.elements(param).Index(0))
	}
	return args
}

// isAsIn reports whether v lies in m, and has the value that it has in an earlier copy.
func (m *memory) isAsIn(earlier *memory, v reflect.Value) bool {
	now, size := v.Addr().UnsafePointer(), v.Type().Size()
	at, ok := m.locate(now)
	if !ok {
		return false
	}
	then := earlier.address(at)
	if v.Kind() == reflect.Pointer || v.Kind() == reflect.Slice {
		if target, ok := m.locate(v.UnsafePointer()); ok {
			const word = unsafe.Sizeof(now)
			return earlier.address(target) == *(*unsafe.Pointer)(then) && bytes.Equal(bytesAt(now, size)[word:], bytesAt(then, size)[word:])
		}
	}
	return bytes.Equal(bytesAt(now, size), bytesAt(then, size))
}

func bytesAt(p unsafe.Pointer, size uintptr) []byte { return unsafe.Slice((*byte)(p), size) }

// variable returns a new variable of type t that holds v, unless v is the nil of an interface.
func variable(t reflect.Type, v reflect.Value) reflect.Value {
	held := reflect.New(t).Elem()
	if v.IsValid() {
		held.Set(v)
	}
	return held
}

// leaves visits the elements of a slice or array, taking arrays and structs apart.
func leaves(list reflect.Value, visit func(reflect.Value)) {
	var part func(v reflect.Value)
	part = func(v reflect.Value) {
		switch v.Kind() {
		case reflect.Array:
			leaves(v, visit)
		case reflect.Struct:
			for k := range v.NumField() {
				part(v.Field(k))
			}
		default:
			visit(v)
		}
	}
	for k := range list.Len() {
		part(list.Index(k))
	}
}

func hasPointers(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Array:
		return t.Len() > 0 && hasPointers(t.Elem())
	case reflect.Struct:
		for k := range t.NumField() {
			if hasPointers(t.Field(k).Type) {
				return true
			}
		}
		return false
	}
	return t.Kind() > reflect.Complex128
}
