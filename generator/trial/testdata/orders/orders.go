// Package orders holds programs in which doing the same work in another order, or twice, would show.
package orders

import (
	"math"

	"github.com/futgen/futgen/runtimes/soac"
)

// Only the iterations of one Scatter may repeat a store. The rounds must stay in order.
//
// call tail: make([]int32, 7), Indices(n, 7), rows, cols
//
//futgen:entry
func Rounds(dst []int32, at []int, rows, cols int) {
	for r := range rows { // want ""
		soac.Scatter(dst, at[r*cols:(r+1)*cols], soac.Replicate(cols, int32(r))) // want ""
	}
}

// The spare room of dst is also written as y.
//
// call: y := make([]int64, n+2); y[:0:2], y, Plain[int64](n)
//
//futgen:entry
func SharedRoom(dst, y, x []int64) []int64 {
	for i := range x { // want ""
		dst = append(dst, int64(i+1))
		y[i] = -1
	}
	for i := range x { // want ""
		x[i] += 3
	}
	return dst
}

// Half of each element is copied, so the source cannot be built in the result.
//
// call tail: Plain[int64](n)
//
//futgen:entry
func HalfCopied(x []int64) [][2]int64 {
	pairs, s := make([][2]int64, len(x)), int64(1)
	for i, v := range x { // want ""
		s = s*3 + v
		pairs[len(x)-1-i] = [2]int64{s, 7}
	}
	firsts := make([][2]int64, len(x))
	for i := range pairs { // want ""
		firsts[i][0] = pairs[i][0]
	}
	return firsts
}

// The slice is invariant, and exists only when the test passes.
//
// call tail: Plain[int64](1), n, 9
// call tail: Plain[int64](3), n, 2
//
//futgen:entry
func Suffixes(x []int64, n, k int) [][]int64 {
	rows := make([][]int64, n)
	for i := range rows { // want ""
		if k >= 0 && k < len(x) {
			rows[i] = x[k:]
		}
	}
	return rows
}

// The iterations after the hit would not end.
//
// call: Endless(n)
//
//futgen:entry
func FirstEmpty(limits []int) int {
	for i, limit := range limits { // want "does more than search|leaves the loop early"
		s := 0
		for j := range limit { // want ""
			s += j ^ i
		}
		if s == 0 {
			return i
		}
	}
	return -1
}

// Endless returns a zero, and then n huge numbers.
func Endless(n int) []int { return append([]int{0}, soac.Replicate(n, math.MaxInt)...) }

// Counting the appends first would regroup the sums, and could count others than are made.
//
// call: Small[float32](n), rows, cols
//
//futgen:entry
func PositiveRows(m []float32, rows, cols int) (positive []int) {
	for i := range rows { // want "is not parallel"
		var sum float32
		for j := range cols { // want "vectorised"
			sum += m[i*cols+j]
		}
		if sum > 0 {
			positive = append(positive, i)
		}
	}
	return positive
}

// Likewise a block's total could come from another Exp than its stores do.
//
// call: make([]float64, n), Small[float64](n)
//
//futgen:entry
func AboveOne(out, x []float64) (kept int) {
	for _, v := range x { // want "kept carries a value"
		if math.Exp(v) > 2 {
			out[kept] = v
			kept++
		}
	}
	return kept
}

// The panic comes before the allocation, which could not succeed.
//
// call panics: Plain[int64](n), Plain[int64](n+1), 1<<44
//
//futgen:entry
func FailsFirst(x, y []int64, huge int) (int64, []int64) {
	var a, b int64
	for i := range y { // want ""
		a += x[i] * y[i]
	}
	room := make([]int64, huge)
	for _, v := range y { // want ""
		b += v
	}
	return a + b, room
}

// Nor may room be made for appends that a panic prevents.
//
// call panics: Plain[int64](n), 1<<44
//
//futgen:entry
func TooMany(x []int64, n int) (copied []int64) {
	for i := range n { // want ""
		copied = append(copied, x[i])
	}
	return copied
}

// The element that the loop saw is the one that is read afterwards.
//
// call tail: Small[float64](n + 1)
//
//futgen:entry
func OneValue(x []float64) bool {
	grown := soac.Map(x, func(v float64) float64 { return math.Exp(v * 0.0137) }) // want ""
	best, at := -1.0, 0
	for i, v := range grown { // want ""
		if v > best {
			best, at = v, i
		}
	}
	return grown[at] == best
}

// A running total stays in order, although nothing looks at what it stores.
//
// call: Plain[float64](n)
//
//futgen:entry
func LastOfPrefix(x []float64) float64 {
	totals, total := make([]float64, len(x)), 0.0
	for i, v := range x { // want "running total|carries a value"
		total += v * 0.1
		totals[i] = total
	}
	return total
}
