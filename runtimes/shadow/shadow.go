// Package shadow makes the memory in which generated derivatives are computed: values of the same shape as the
// arguments, with derivatives in the place of their floats. It is copied into the module that uses it.
//
// The shape of a value is the lengths of the slices, and which pointers are nil, on the way to its floats.
package shadow

import (
	"reflect"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"unsafe"
)

// Zero returns a value of the shape of v that shares no memory, and is otherwise zero. With spare, as much memory lies
// beyond the end of each slice as does in v.
func Zero[T any](v T, spare bool) (zero T) {
	b := builder{spare: spare}
	b.build(layoutOf(reflect.TypeFor[T]()), unsafe.Pointer(&zero), unsafe.Pointer(&v))
	return zero
}

// Add adds each float of v to its counterpart in total, and returns that. It panics if their shapes differ.
func Add[T any](total, v T) T {
	pair(layoutOf(reflect.TypeFor[T]()), unsafe.Pointer(&total), unsafe.Pointer(&v), 1, true)
	return total
}

// Copy returns the floats of v in new memory.
func Copy[T any](v T) T { return Add(Zero(v, false), v) }

// Fit returns tangent. It panics unless that has the shape of v.
func Fit[T any](v, tangent T) T {
	pair(layoutOf(reflect.TypeFor[T]()), unsafe.Pointer(&v), unsafe.Pointer(&tangent), 1, false)
	return tangent
}

// Repanic is given what a derivative has recovered, if its function calls panic, which compiled code turns into a fault.
// It raises the function's own value instead, by running it again. Again is nil if the function has changed its
// arguments; only a constant message is then known.
func Repanic(fault any, again func()) {
	if fault == nil {
		return
	}
	if again != nil {
		again()
	}
	if err, ok := fault.(runtime.Error); ok {
		quoted, _ := strconv.QuotedPrefix(strings.TrimPrefix(err.Error(), "runtime error: panic "))
		if message, err := strconv.Unquote(quoted); err == nil {
			panic(message)
		}
	}
	panic(fault)
}

// Require panics unless the compiled code has run.
func Require(ran bool) {
	if !ran {
		panic("futgen: derivatives need a 64-bit platform")
	}
}

// A layout says where the floats and the references are in a type.
type layout struct {
	size       uintptr
	slice      reflect.Type // of such elements
	floats     []float
	references []reference
	hasFloats  bool // at any depth
}

type float struct {
	offset uintptr
	wide   bool
}

// A reference is a slice or a pointer.
type reference struct {
	offset  uintptr
	elem    *layout
	isSlice bool
}

// A header is a slice, whatever its elements.
type header struct {
	data     unsafe.Pointer
	len, cap int
}

// in returns the reference in the value at p, as a slice.
func (r reference) in(p unsafe.Pointer) header {
	if p = unsafe.Add(p, r.offset); r.isSlice {
		return *(*header)(p)
	}
	if data := *(*unsafe.Pointer)(p); data != nil {
		return header{data, 1, 1}
	}
	return header{}
}

// layouts caches layoutOf.
var layouts sync.Map

// layoutOf must not be given a recursive type.
func layoutOf(t reflect.Type) *layout {
	if l, ok := layouts.Load(t); ok {
		return l.(*layout)
	}
	l := &layout{size: t.Size(), slice: reflect.SliceOf(t)}
	l.add(t, 0)
	layouts.Store(t, l)
	return l
}

func (l *layout) add(t reflect.Type, offset uintptr) {
	switch t.Kind() {
	case reflect.Float32, reflect.Float64:
		l.floats, l.hasFloats = append(l.floats, float{offset, t.Kind() == reflect.Float64}), true
	case reflect.Complex64, reflect.Complex128:
		wide := t.Kind() == reflect.Complex128
		l.floats, l.hasFloats = append(l.floats, float{offset, wide}, float{offset + t.Size()/2, wide}), true
	case reflect.Slice, reflect.Pointer:
		elem := layoutOf(t.Elem())
		l.references, l.hasFloats = append(l.references, reference{offset, elem, t.Kind() == reflect.Slice}), l.hasFloats || elem.hasFloats
	case reflect.Struct:
		for k := range t.NumField() {
			l.add(t.Field(k).Type, offset+t.Field(k).Offset)
		}
	case reflect.Array:
		for k := range t.Len() {
			l.add(t.Elem(), offset+uintptr(k)*t.Elem().Size())
		}
	}
}

func (l *layout) element(p unsafe.Pointer, i int) unsafe.Pointer {
	return unsafe.Add(p, uintptr(i)*l.size)
}

func (l *layout) allocate(n int) unsafe.Pointer {
	return reflect.MakeSlice(l.slice, n, n).UnsafePointer()
}

// A builder builds one shadow.
type builder struct {
	spare bool
	space *Space // if not nil, where its memory is

	last       header // the slice that got a block most recently; its length is how much of that is taken
	lastShadow unsafe.Pointer
	lastLayout *layout
}

// build sets the references of the zero value at shadow to the shadows of those at p.
func (b *builder) build(l *layout, shadow, p unsafe.Pointer) {
	for _, r := range l.references {
		h := r.in(p)
		if !r.elem.hasFloats || h.data == nil {
			continue
		}
		data := b.block(r.elem, h)
		if to := unsafe.Add(shadow, r.offset); r.isSlice {
			*(*header)(to) = header{data, h.len, extent(h, b.spare)}
		} else {
			*(*unsafe.Pointer)(to) = data
		}
		for i := 0; i < extent(h, b.spare) && len(r.elem.references) > 0; i++ {
			b.build(r.elem, r.elem.element(data, i), r.elem.element(h.data, i))
		}
	}
}

func extent(h header, spare bool) int {
	if spare {
		return h.cap
	}
	return h.len
}

func (b *builder) block(elem *layout, h header) unsafe.Pointer {
	n := extent(h, b.spare)
	if b.space != nil && n > 0 {
		return b.space.at(h.data)
	}
	// Rows that are cut from one slice have the later rows as their capacity. Their shadows are cut alike, or else they
	// would take the square of the memory.
	ahead := int((uintptr(h.data) - uintptr(b.last.data)) / elem.size)
	if b.spare && elem == b.lastLayout && b.last.len <= ahead && ahead < b.last.cap && ahead+n <= b.last.cap && n > 0 {
		b.last.len = ahead + h.len
		return elem.element(b.lastShadow, ahead)
	}
	b.last, b.lastShadow, b.lastLayout = h, elem.allocate(n), elem
	return b.lastShadow
}

// pair goes through n elements at x and at y together, checks their shapes, and if asked adds the latter's floats.
func pair(l *layout, x, y unsafe.Pointer, n int, add bool) {
	for _, f := range l.floats {
		for i := 0; add && i < n; i++ {
			if to, from := unsafe.Add(l.element(x, i), f.offset), unsafe.Add(l.element(y, i), f.offset); f.wide {
				*(*float64)(to) += *(*float64)(from)
			} else {
				*(*float32)(to) += *(*float32)(from)
			}
		}
	}
	for _, r := range l.references {
		for i := 0; r.elem.hasFloats && i < n; i++ {
			to, from := r.in(l.element(x, i)), r.in(l.element(y, i))
			if to.len != from.len {
				panic(mismatch{})
			}
			pair(r.elem, to.data, from.data, to.len, add)
		}
	}
}

// A mismatch is a runtime.Error, as an index out of range is.
type mismatch struct{}

func (mismatch) Error() string { return "runtime error: a tangent differs in shape from its parameter" }
func (mismatch) RuntimeError() {}
