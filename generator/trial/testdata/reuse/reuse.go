// Package reuse has programs whose memory is pooled, merged or used again.
package reuse

import (
	"slices"

	"github.com/futgen/futgen/runtimes/soac"
)

func add(a, b int32) int32 { return a + b }

// call: Plain[int32](n), 5
//
//futgen:entry
func Alternates(x []int32, steps int) []int32 {
	for range steps { // want "not parallel"
		x = soac.Tabulate(len(x), func(i int) int32 { return x[len(x)-1-i] + int32(i) }) // want "is parallel"
	}
	return x
}

// call: Plain[uint32](n), 7
//
//futgen:entry
func ScratchPerWorker(x []uint32, bins int) []int32 {
	return soac.Map(x, func(v uint32) int32 { // want "is parallel"
		counts := make([]int32, bins)
		counts[v%7]++
		counts[v/7%7] += 2
		return counts[0] + counts[3]
	})
}

// call: Plain[int32](n), Plain[int32](cols)
//
//futgen:entry
func InPlace(x, y []int32) []int32 {
	sums := soac.Scan(x, 0, add)  // want "loop"
	return slices.Concat(y, sums) // want "loop"
}

// call: rows, cols
//
//futgen:entry
func Slab(rows, cols int) [][]int32 {
	out := make([][]int32, rows)
	for i := range out { // want "is parallel"
		out[i] = make([]int32, cols)
		for j := range cols { // want "loop"
			out[i][j] = int32(i - j)
		}
	}
	return out
}
