package kernels

import (
	"errors"
	"fmt"
)

// call launched: Plain[int32](n), Plain[int32](n)
// call panics: Plain[int32](n), Plain[int32](n+1)
//
//futgen:entry
func Guarded(x, y []int32) []int32 {
	if len(x) != len(y) {
		panic(fmt.Sprint("lengths differ: ", len(x)))
	}
	for i := range x { // want "a map"
		y[i] -= x[i]
	}
	return y
}

// call launched [int32]: Plain[int32](n), 3
//
//futgen:entry
func Scaled[T int32 | float32](x []T, by T) []T {
	y := make([]T, len(x))
	for i, v := range x { // want "a map"
		y[i] = v * by
	}
	return y
}

// call launched [int32]: Plain[int32](n), Plain[int32](n)
//
//futgen:entry
func Shifted[T int32 | float32](x, y []T) {
	if len(x) != len(y) {
		panic(fmt.Sprint("lengths differ: ", len(x)))
	}
	for i := range x { // want "a map"
		y[i] += x[i]
	}
	if len(x) == 1 {
		y[0] += T(len(fmt.Sprint(y[0])))
	}
}

// call launched: Plain[int32](n+1), Plain[int32](n)
//
//futgen:entry
func Pointed(x, y []int32) int {
	first := &x[0]
	for i := range x { // want "a map"
		x[i] += 100
	}
	for i := range y { // want "a map"
		y[i] += *first
	}
	return len(fmt.Sprint(len(y)))
}

var ErrNegative = errors.New("negative")

func square(dst, src []int) error {
	for i, v := range src { // want "a map"
		if v < 0 {
			return ErrNegative
		}
		dst[i] = v * v
	}
	return nil
}

// call launched: make([]int, n), Indices(n, 9)
// call onhost: Plain[int](n+2), append(Indices(n, 9), -1, 1)
//
//futgen:entry
func Squared(dst, src []int) bool { return square(dst, src) == nil }
