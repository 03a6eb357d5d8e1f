package shadow

import (
	"reflect"
	"sync"
	"unsafe"
)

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
