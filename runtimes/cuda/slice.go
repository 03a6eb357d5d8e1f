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
	elements := unsafe.Slice((*T)(rt.AllocUninit(sizeOf(s))), len(s))
	m := newMirror(dataOf(elements), sizeOf(s))
	if err := m.initialise(dataOf(s)); err != nil {
		return Slice[T]{}, err
	}
	if m.onHost {
		copy(elements, s)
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
	err := driver.Enter()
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

// A Scope holds the slices of one call of an OnDevice function. The zero value is ready.
type Scope struct {
	mirrors   []*mirror
	err       error
	abandoned bool // Sync is unwinding to Run
}

// View returns the Go slice that stands for s within the scope. Its address and length are good for guards and for
// [Call.Map], but its elements must not be read or written before [Scope.ToHost].
func View[T any](scope *Scope, s Slice[T]) []T {
	switch {
	case s.claim == nil:
	case s.claim.freed.Load():
		scope.err = errFreed
	default:
		scope.mirrors = append(scope.mirrors, s.claim.mirror)
	}
	return s.elements
}

// ToHost readies the scope's views for code that runs on the CPU. It reports any error that the scope has met.
func (s *Scope) ToHost() error {
	const pos = "device.Slice"
	for _, m := range s.mirrors {
		if s.err != nil {
			break
		}
		if err := m.toHost(pos); err != nil {
			s.err = deviceError(pos, err)
		}
	}
	return s.err
}

// Run calls f, which may call [Scope.Sync], and reports any error that the scope has met.
func (s *Scope) Run(f func()) (err error) {
	defer func() {
		if err = s.err; s.abandoned {
			recover()
		}
	}()
	if s.err == nil {
		f()
	}
	return nil
}

// Sync is [Scope.ToHost] within [Scope.Run], which it leaves if there is an error.
func (s *Scope) Sync() {
	if s.abandoned = s.ToHost() != nil; s.abandoned {
		panic(s.err)
	}
}

// Adopt returns the Slice for a result. One that is cut from a view or was exported stays where it is. Any other is
// copied, since Go code may still refer to it.
func Adopt[T any](scope *Scope, result []T) Slice[T] {
	if sizeOf(result) == 0 {
		return Slice[T]{elements: slices.Clip(result)}
	}
	if m, _ := scope.find(dataOf(result), sizeOf(result)); m != nil {
		return sliceIn(m, result)
	}
	elements := slices.Clip(slices.Clone(result))
	return sliceIn(newMirror(dataOf(elements), sizeOf(elements)), elements)
}

// find returns the mirror that holds the size bytes at p, or nil if none has any of them. The scope may be nil.
func (s *Scope) find(p unsafe.Pointer, size int64) (*mirror, error) {
	if s == nil {
		return nil, nil
	}
	for _, m := range s.mirrors {
		if m.holds(p, size) {
			return m, nil
		}
		if m.meets(p, size) {
			return nil, errOverlap
		}
	}
	return nil, nil
}
