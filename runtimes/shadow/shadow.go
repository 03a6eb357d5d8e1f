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
