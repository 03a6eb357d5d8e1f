package running

import (
	"math"

	"github.com/futgen/futgen/runtimes/soac"
)

// call vector near: Plain[float64](n)
//
//futgen:entry
func Standardise(xs []float64) []float64 {
	mean := soac.ReduceCommutative(xs, 0, add) / float64(len(xs))            // want "parallel and vectorised"
	centred := soac.Map(xs, func(x float64) float64 { return x - mean })     // want "fused into the one at running.go:17"
	squares := soac.Map(centred, func(x float64) float64 { return x * x })   // want "fused into the one at running.go:16"
	norm := math.Sqrt(soac.ReduceCommutative(squares, 0, add) + 1)           // want "parallel and vectorised"
	return soac.Map(centred, func(x float64) float64 { return 10 + x/norm }) // want "parallel and vectorised"
}

func add(a, b float64) float64 { return a + b }

// call compiled: Plain[int32](n), Plain[int32](n)
// call fallback: x := Plain[int32](n); x, x
// call fallback: x := Plain[int32](n+1); x[1:], x[:n]
//
//futgen:entry
func Reverse(dst, src []int32) {
	doubled := soac.Map(src, func(x int32) int32 { return 2 * x }) // want "fused"
	for i := range dst {                                           // want "parallel"
		dst[i] = doubled[len(doubled)-1-i]
	}
}

// The second loop may read what the first writes, at another index.
//
// call compiled: Plain[int32](n), Plain[int32](n)
// call compiled: x := Plain[int32](n+1); x[:n], x[1:]
//
//futgen:entry
func Twins(xs, ys []int32) []int32 {
	out := make([]int32, len(xs))
	for i := range xs { // want "parallel"
		xs[i]++
	}
	for i, x := range xs { // want "parallel"
		out[i] = x ^ ys[i]
	}
	return out
}

// The exponentials keep their vectors.
//
// call vector near: Small[float64](n)
//
//futgen:entry
func Decay(xs []float64) (level float64) {
	weights := soac.Map(xs, math.Exp) // want "parallel and vectorised"
	for _, w := range weights {       // want "level carries a value"
		level = level/2 + w
	}
	return level
}

// Named results may be twins, as far as their arrays tell, and the scan must not read what it has just written.
//
// call vector: Plain[int32](n)
//
//futgen:entry
func Pack(sizes []int32) (padded, ends []int32, largest int32) {
	padded = soac.Map(sizes, func(size int32) int32 { return (size + 7) &^ 7 })              // want "fused"
	ends = soac.Scan(padded, 0, func(a, b int32) int32 { return a + b })                     // want "fused"
	largest = soac.ReduceCommutative(padded, 0, func(a, b int32) int32 { return max(a, b) }) // want "parallel and vectorised"
	return padded, ends, largest
}

// Each element is written at most once, but only its author knows, and only for that loop.
//
// call parallel: Permutation(n), Plain[int32](n)
//
//futgen:entry
func Permute(to []int, xs []int32) ([]int32, []int32) {
	moved, negated := make([]int32, len(xs)), make([]int32, len(xs))
	//futgen:independent
	for i, x := range xs { // want "is parallel"
		moved[to[i]] = x
	}
	for i, x := range xs { // want "parallel and vectorised"
		negated[i] = -x
	}
	return moved, negated
}
