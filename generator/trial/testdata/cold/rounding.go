package cold

import (
	"math"
	"slices"
)

// JustBelow returns n copies of the number that lies some steps below v.
func JustBelow(n int, v float64, steps uint64) []float64 {
	return slices.Repeat([]float64{math.Float64frombits(math.Float64bits(v) - steps)}, n)
}

// Go's logarithm of these is 3, and that of vectors a little less. A probe in vectors would let the index through.
//
// call source: Plain[int](3), JustBelow(n, 1000, 5)
//
//futgen:entry
func Decades(bins []int, x []float64) error {
	for _, v := range x { // want "stays Go: whether it reaches .* depends on how the result at rounding.go:20:12 is rounded"
		k := int(math.Log10(v))
		if k < 0 || k >= len(bins) {
			return ErrNegative
		}
		bins[k]++
	}
	return nil
}

// A probe could group the sum otherwise, and let a zero through.
//
// call near: Into(Plain[float64](n), Positive(n, 1)), rows, cols
//
//futgen:entry
func Shares(m []float64, rows, cols int) error {
	for i := range rows { // want "stays Go: whether it reaches .* is rounded"
		row, sum := m[i*cols:(i+1)*cols], 0.0
		for _, v := range row { // want "vectorised"
			sum += v
		}
		if sum == 0 {
			return ErrNegative
		}
		for j := range row { // want "vectorised"
			row[j] /= sum
		}
	}
	return nil
}

// Only what no cold path depends on is inexact here.
//
// call vector near: Plain[float64](rows), Positive(n, 1), rows, cols
//
//futgen:entry
func Evidence(dst, m []float64, rows, cols int) error {
	for i := range rows { // want "is parallel"
		sum := 0.0
		for _, v := range m[i*cols : (i+1)*cols] { // want "vectorised"
			if v < 0 {
				return ErrNegative
			}
			sum += math.Log(v)
		}
		dst[i] = sum
	}
	return nil
}
