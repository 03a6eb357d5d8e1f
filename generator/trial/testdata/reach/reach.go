// Package reach holds loops that need something from outside themselves.
package reach

import (
	"bytes"
	"errors"
	"iter"

	"example.com/trial/reach/lib"
)

var ErrRange = errors.New("out of range")

// Ones returns n ones, but for v two thirds of the way.
func Ones(n int, v float64) []float64 {
	x := make([]float64, n)
	for i := range x {
		x[i] = 1
	}
	if n > 0 {
		x[2*n/3] = v
	}
	return x
}

// call parallel: Plain[int32](n)
//
//futgen:entry
func Gained(x []int32) {
	for i, v := range x { // want "is parallel"
		x[i] = lib.Gain(v)
	}
}

// call vector: Plain[float64](n), Ones(n, 2), nil
// call vector: Plain[float64](n), Ones(n, -2), nil
// call fallback: Plain[float64](n), Ones(n, 2), ErrRange
//
//futgen:entry
func Halved(y, x []float64, stale error) (err error) {
	err = stale
	for i, v := range x { // want "parallel and vectorised"
		var half float64
		if half, err = lib.Halve(v); err != nil {
			return
		}
		y[i] = half
	}
	return
}

// call vector: Plain[float32](n), Ones(n, 2)
// call fallback: Plain[float32](n), Ones(n, 0.1)
//
//futgen:entry
func Narrowed(y []float32, x []float64) (done int, err error) {
	for i, v := range x { // want "parallel and vectorised"
		if float64(float32(v)) != v {
			err = ErrRange
			break
		}
		y[i] = float32(v)
		done++
	}
	return done, err
}

// Each call of Next takes bytes from the buffer, so it must be made once.
//
// call vector: Plain[uint8](n), Plain[uint8](2*n)
// call any: Plain[uint8](n/2), Plain[uint8](2*n)
//
//futgen:entry
func Taken(y, x []uint8) int {
	b, sequence := bytes.NewBuffer(x), uint8(3)
each:
	for i, v := range b.Next(len(x) / 2) { // want "parallel and vectorised"
		if v == 0 {
			continue each
		}
		y[i] = v + sequence
	}
	for i := range b.Len() { // want "parallel and vectorised"
		y[i]++
	}
	return b.Len()
}

// call vector: Plain[int32](n), 3
//
//futgen:entry
func Closures(x []int32, gain int32) (total int32) {
	scaled := func(v int32) int32 { return v * gain }
	add := func(v int32) { total += scaled(v) }
	gain++
	for _, v := range x { // want "parallel and vectorised"
		add(v)
	}
	return total
}

// call source: Plain[int32](n), 3
//
//futgen:entry
func Shadowed(x []int32, gain int32) {
	scaled := func(v int32) int32 { return v * gain }
	changed := func(v int32) int32 { return v }
	if gain > 0 {
		gain := int32(5)
		changed = scaled
		for i, v := range x { // want "not known until run time"
			x[i] = scaled(v) + gain
		}
	}
	for i, v := range x { // want "not known until run time"
		x[i] = changed(v)
	}
}

func counted(x []int32, calls *int) iter.Seq[int] {
	return func(yield func(int) bool) {
		for i := range x { // want "."
			if !yield(i) {
				break
			}
		}
		*calls += 5
	}
}

// The iterator changes the result after the return statement has set it.
//
// call: Plain[int32](n)
//
//futgen:entry
func Returned(x []int32) (at int) {
	for i := range counted(x, &at) { // want "."
		if x[i]%4 == 0 {
			return i
		}
	}
	return at + 100
}

var Clipped int

// call vector: Plain[float32](n)
//
//futgen:entry
func Clip(x []float32) (clipped int) {
	Clipped = 0
	for i, v := range x { // want "parallel and vectorised"
		if v > 1 {
			x[i] = 1
			Clipped++
		} else if v < -1 {
			x[i] = -1
			Clipped++
		}
	}
	return Clipped
}

// call vector: Plain[int32](n), Plain[int32](n)
// call vector: make([]int32, n), make([]int32, n)
//
//futgen:entry
func Flags(y, x []int32) (some, all bool) {
	all = true
	for i, v := range x { // want "parallel and vectorised"
		if v == 1 {
			y[i], some, all = 1, true, false
		} else if v == 2 {
			y[i], some, all = 2, true, false
		}
	}
	return some, all
}

// call: Plain[int32](n)
//
//futgen:entry
func Captured(x []int32) (at int) {
	each := func(yield func(int) bool) {
		for i := range x { // want "."
			if !yield(i) {
				at = i
				return
			}
		}
	}
	for i := range each { // want "."
		if x[i]%4 == 0 {
			return
		}
	}
	return -1
}

type Series struct{ Values []int32 }

func (s *Series) All(yield func(int32) bool) {
	for _, v := range s.Values { // want "."
		if !yield(v) {
			return
		}
	}
}

// call vector: &Series{Plain[int32](n)}, string(Plain[uint8](n))
//
//futgen:entry
func Totals(s *Series, text string) (sum int32) {
	for v := range s.All { // want "parallel and vectorised"
		sum += v
	}
	for _, b := range []byte(text) { // want "parallel and vectorised"
		sum += int32(b)
	}
	return sum
}

// The name of a generic type has no layout.
//
// call vector: Plain[int32](n)
//
//futgen:entry
func Widths(x []int32) {
	for i, v := range x { // want "parallel and vectorised"
		s := lib.Span[int32]{Lo: v / 2, Hi: v}
		x[i] = s.Hi - s.Lo
	}
}
