// Package cold holds loops that can panic or return an error.
package cold

import (
	"errors"
	"fmt"
	"math"
)

var ErrNegative = errors.New("negative")

// Positive returns n positive numbers, but for a negative one at the given fraction of the way, if that is below one.
func Positive(n int, at float64) []float64 {
	x := make([]float64, n)
	for i := range x {
		x[i] = float64(i%7 + 1)
	}
	if k := int(at * float64(n)); k < n {
		x[k] = -1
	}
	return x
}

// Into copies x to memory that is compared after the call.
func Into(dst, x []float64) []float64 { return dst[:copy(dst, x)] }

// call vector: Positive(n, 1)
// call fallback: Positive(n, 0.7)
//
//futgen:entry
func Total(x []float64) (float64, error) {
	sum := 0.0
	for i, v := range x { // want "parallel and vectorised"
		if v < 0 {
			return sum, fmt.Errorf("element %d: %w", i, ErrNegative)
		}
		sum += v
	}
	return sum, nil
}

// The elements past the first negative one must stay as they were. Those before it are the region's work.
//
// call vector: Into(Plain[float64](n), Positive(n, 1))
// call vector: Into(Plain[float64](n), Positive(n, 0.4))
// call vector: Into(Plain[float64](n), Positive(n, 0.999999))
// call fallback: Into(Plain[float64](n), Positive(n, 0))
//
//futgen:entry
func Roots(x []float64) error {
	for i := range x { // want "parallel and vectorised"
		if x[i] < 0 {
			return ErrNegative
		}
		x[i] = math.Sqrt(x[i])
	}
	return nil
}

// call source any: Into(Plain[float64](n), Positive(n, 1)), nil
//
//futgen:entry
func Late(x []float64, at []int) error {
	for i := range x { // want "stays Go"
		x[i] -= 2
		if x[len(at)] < 0 {
			return ErrNegative
		}
	}
	return nil
}

func root(v float64) (r float64, err error) {
	if v < 0 {
		err = ErrNegative
	}
	return math.Sqrt(v), err
}

// call vector tail: Positive(n, 1)
// call fallback: Positive(n, 0.9)
//
//futgen:entry
func Passed(x []float64) ([]float64, error) {
	out := make([]float64, len(x))
	for i, v := range x { // want "parallel and vectorised"
		r, err := root(v)
		if err != nil {
			return out[:i], err
		}
		out[i] = r
	}
	return out, nil
}

// An index past the error is out of range, and must not be seen to be.
//
// call fallback any: Positive(n, 0.2), Indices(n, n+1)
//
//futgen:entry
func Beyond(x []float64, at []int) (sum float64, err error) {
	for i, v := range x { // want "is parallel"
		if v < 0 {
			return sum, ErrNegative
		}
		sum += x[i+at[i]*(4*i/(len(x)+1))]
	}
	return sum, nil
}

// call vector: Plain[int32](n), 1
// call fallback any: Plain[int32](n), 2
//
//futgen:entry
func Mode(x []int32, mode int) {
	for i := range x { // want "parallel and vectorised"
		switch mode {
		case 0:
			x[i]++
		case 1:
			x[i] *= 3
		default:
			panic(fmt.Sprint("unknown mode ", mode))
		}
	}
}

// call vector: Plain[float64](n), Positive(n, 1)
// call vector any: Plain[float64](n), Positive(n, 0.5)
//
//futgen:entry
func Insists(dst, x []float64) {
	for i, v := range x { // want "parallel and vectorised"
		if v < 0 {
			panic(i)
		}
		dst[i] = v * v
	}
}

type failure struct{}

func (*failure) Error() string { return "failure" }

func typedNil(v float64) error {
	var err error
	if v < 0 {
		err = (*failure)(nil)
	}
	return err
}

// A nil pointer in an interface is not nil.
//
// call fallback: Positive(n, 0.5)
//
//futgen:entry
func Typed(x []float64) (bad int) {
	for _, v := range x { // want "is parallel"
		if typedNil(v) != nil {
			bad++
		}
		bad += int(v)
	}
	return bad
}
