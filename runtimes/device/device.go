// Package device keeps data on the GPU between calls of generated functions.
//
// An entry F over flat slices also has FOnDevice, which takes and returns a [Slice] in place of each:
//
//	x, err := device.Upload(values)
//	...
//	defer x.Free()
//	y, err := scale.ScaleOnDevice(x, 2)
//	...
//	defer y.Free()
//	values, err = y.Download()
//
// Without the cuda build tag, or without a GPU, the data lives in host memory, so one program builds both ways.
package device

import "github.com/futgen/futgen/runtimes/cuda"

// A Slice is a slice in device memory. Like a Go slice it refers to its elements, so its copies share them, and its
// zero value is nil. Many goroutines may read one at a time, but one that a call writes must have no other user.
type Slice[T any] cuda.Slice[T]

// Upload returns a copy of s, whose elements must hold no pointers. If there is no GPU or it has no room, the copy is
// in host memory; under FUTGEN_DEVICE=cuda that is an error instead.
func Upload[T any](s []T) (Slice[T], error) {
	uploaded, err := cuda.Upload(s)
	return Slice[T](uploaded), err
}

// Len returns the number of elements.
func (s Slice[T]) Len() int { return cuda.Slice[T](s).Len() }

// Download returns a copy of the elements in host memory.
func (s Slice[T]) Download() ([]T, error) { return cuda.Slice[T](s).Download() }

// Free releases the device memory now, rather than when the garbage collector finds it unused.
// Any later use of the slice's elements is an error. A second Free does nothing.
func (s Slice[T]) Free() { cuda.Slice[T](s).Free() }

// Keep promises that s, such as a model's weights, will not change until release is called.
// Generated functions that read it, or any part of it, then upload it only once.
func Keep[T any](s []T) (release func()) { return cuda.Keep(s) }
