package cuda

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"sync/atomic"
	"unsafe"

	"github.com/futgen/futgen/runtimes/cuda/driver"
	"github.com/futgen/futgen/runtimes/rt"
)

var errFreed = errors.New("futgen: a device.Slice is used after Free")

// A Slice is what package device offers under that name. Its elements have an address on the host too, by which
// guards and mappings know them. That memory is not touched unless the CPU needs them.
type Slice[T any] struct {
	elements []T
	claim    *claim // nil if there are no bytes
}

// A claim is one Slice's share in a mirror, which a result and the argument that it was cut from have in common.
type claim struct {
	mirror *mirror
	freed  atomic.Bool
}

func sliceIn[T any](m *mirror, elements []T) Slice[T] {
	m.retain()
	return Slice[T]{elements, &claim{mirror: m}}
}

func dataOf[T any](s []T) unsafe.Pointer { return unsafe.Pointer(unsafe.SliceData(s)) }
func sizeOf[T any](s []T) int64          { return int64(len(s)) * int64(unsafe.Sizeof(s[0])) }

// Upload returns a copy of s: on the device if there is one with room, and otherwise on the host.
func Upload[T any](s []T) (Slice[T], error) {
	if t := reflect.TypeFor[T](); hasPointers(t) {
		return Slice[T]{}, fmt.Errorf("futgen: a device.Slice cannot hold %v, which has pointers", t)
	}
	if sizeOf(s) == 0 {
		return Slice[T]{elements: slices.Clone(s)}, nil
	}
	elements := unsafe.Slice((*T)(rt.Reserve(sizeOf(s))), len(s))
	m := newMirror(spanOf(elements))
	if err := m.initialise(dataOf(s)); err != nil {
		return Slice[T]{}, err
	}
	if m.onHost {
		move(m.host, dataOf(s), m.size)
	}
	return sliceIn(m, elements), nil
}

// initialise uploads the contents of a new mirror, if the device can and should have them.
func (m *mirror) initialise(from unsafe.Pointer) error {
	const pos = "device.Upload"
	settings := environment()
	switch {
	case !driver.Present || settings.policy == never:
		return nil
	case settings.err != nil:
		return settings.err
	}
	err := enter()
	if err == nil {
		defer driver.Leave()
		err = m.fill(pos, from)
	}
	if m.onHost = err != nil; err == nil {
		return nil
	}
	if settings.policy == always {
		return deviceError(pos, err)
	}
	traceFailure(pos, err)
	return nil
}

func hasPointers(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Array:
		return hasPointers(t.Elem())
	case reflect.Struct:
		for i := range t.NumField() {
			if hasPointers(t.Field(i).Type) {
				return true
			}
		}
		return false
	}
	return t.Kind() > reflect.Complex128
}

// Len returns the number of elements.
func (s Slice[T]) Len() int { return len(s.elements) }

// Download returns a copy of the elements.
func (s Slice[T]) Download() ([]T, error) {
	const pos = "device.Download"
	switch {
	case s.claim == nil:
		return slices.Clone(s.elements), nil
	case s.claim.freed.Load():
		return nil, errFreed
	}
	m, elements := s.claim.mirror, make([]T, len(s.elements))
	if err := m.read(pos, dataOf(elements), m.offset(dataOf(s.elements)), sizeOf(elements)); err != nil {
		return nil, deviceError(pos, err)
	}
	return elements, nil
}

// Free releases the slice's device memory. A second call does nothing.
func (s Slice[T]) Free() {
	if s.claim != nil && !s.claim.freed.Swap(true) {
		s.claim.mirror.release()
	}
}
