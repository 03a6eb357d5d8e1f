// Package tails tests the regions that run to the end of a function.
package tails

import (
	"slices"
	"strconv"
)

// call vector makes1: Plain[int32](n+2)
//
//futgen:entry
func Shares(x []int32) (inner, fresh, half, none []int32, capacity int) {
	fresh = make([]int32, len(x), len(x)+5)
	for i, v := range x { // want "parallel and vectorised"
		fresh[i] = -v
	}
	return x[1 : len(x)-1], fresh, fresh[len(x)/2:], nil, cap(fresh)
}

// call vector makes0: Plain[float32](n+1), Plain[float32](n)
// call vector makes1: Plain[float32](n/2), Plain[float32](n)
// call makes0: x := Plain[float32](n+1); x[1:], x[:n]
//
//futgen:entry
func Into(buffer, x []float32) []float32 {
	if cap(buffer) < len(x) {
		buffer = make([]float32, len(x))
	}
	buffer = buffer[:len(x)]
	for i, v := range x { // want "parallel and vectorised"
		buffer[i] = v / 2
	}
	return buffer
}

// call vector makes1: Plain[int64](n), 3
// call makes0: Plain[int64](n), 0
// call makes0: Plain[int64](n), 1
//
//futgen:entry
func Early(x []int64, by int64) (y []int64, changed bool) {
	if by == 0 {
		return
	}
	if y = x; by == 1 {
		return
	}
	y = make([]int64, len(x))
	for i, v := range x { // want "parallel and vectorised"
		y[i] = v + by
	}
	return y, true
}

// The results are swapped on the way out.
//
// call tail: Plain[int32](n)
//
//futgen:entry
func Crossed(x []int32) (a, b []int32) {
	a, b = x, slices.Clone(x) // want "is fused"
	for i := range b {        // want "parallel and vectorised"
		b[i]++
	}
	return b, a
}

// The tail starts after a call that futgen cannot see into, and takes over a named result.
//
// call vector makes1: "12", Plain[int](n)
// call source: "twelve", Plain[int](n)
//
//futgen:entry
func Midway(text string, x []int) (y []int, by int) {
	by, err := strconv.Atoi(text)
	if err != nil {
		return x, -1
	}
	y = make([]int, len(x))
	for i, v := range x { // want "parallel and vectorised"
		y[i] = v + by
	}
	return
}

// call tail: Plain[int32](n), 3
// call tail: Plain[int32](n), 4
// call tail: Plain[int32](n), 0
//
//futgen:entry
func Steps(x []int32, steps int) []int32 {
	for range steps { // want "is not parallel: x carries a value from one iteration to the next"
		next := make([]int32, len(x))
		for i := 1; i < len(x); i++ { // want "parallel and vectorised"
			next[i] = x[i] - x[i-1]
		}
		x = next
	}
	return x
}

// The rows are too few to be worth sharing, but for their length.
//
// call vector: Rows(Plain[uint8](3*n), 2, 3*n/2)
//
//futgen:entry
func HugeRows(m [][]uint8) []uint32 {
	sums := make([]uint32, len(m))
	for i, row := range m { // want "is parallel"
		for _, v := range row { // want `parallel and vectorised \(sum into sums\[i\]\)`
			sums[i] += uint32(v)
		}
	}
	return sums
}

// call vector: Plain[float32](3*n), Plain[float32](3*n), 3, n
//
//futgen:entry
func HugeFlatRows(y, x []float32, rows, cols int) {
	for i := range rows { // want "is parallel"
		for j := range cols { // want "parallel and vectorised"
			y[i*cols+j] = x[i*cols+j] - x[i*cols]
		}
	}
}

// The rows are cut from one block, and none has room to grow into the next.
//
// call parallel makes2: Plain[int32](n), rows, cols
// call panics: Plain[int32](n/2), rows, cols
//
//futgen:entry
func KeptRows(x []int32, rows, cols int) (m [][]int32, room int) {
	m = make([][]int32, rows)
	for i := range m { // want "is parallel"
		m[i] = make([]int32, cols)
		for j := range cols { // want "vectorised"
			m[i][j] = x[i*cols+j]
		}
	}
	if rows > 0 {
		room = cap(m[0])
	}
	return m, room
}
