// Package series cleans up a series of measurements, in small functions that each return a new slice.
package series

import (
	"math"

	"github.com/futgen/futgen/runtimes/soac"
)

//go:generate go tool futgen

// Normalize returns the standard scores of xs, clamped to between -limit and limit.
//
//futgen:entry
func Normalize(xs []float64, limit float64) []float64 {
	centre := mean(xs)
	deviations := soac.Map(xs, func(x float64) float64 { return x - centre })
	scale := 1 / math.Sqrt(mean(squares(deviations)))
	return soac.Map(deviations, func(d float64) float64 { return min(max(d*scale, -limit), limit) })
}

func mean(xs []float64) float64 {
	return soac.ReduceCommutative(xs, 0, func(a, b float64) float64 { return a + b }) / float64(len(xs))
}

func squares(xs []float64) []float64 {
	out := make([]float64, len(xs))
	for i, x := range xs {
		out[i] = x * x
	}
	return out
}

// Smooth averages each inner value with its neighbours, the given number of times, and sets the two ends to zero.
//
//futgen:entry
func Smooth(xs []float64, times int) []float64 {
	for range times {
		next := make([]float64, len(xs))
		for i := 1; i < len(xs)-1; i++ {
			next[i] = (xs[i-1] + xs[i] + xs[i+1]) / 3
		}
		xs = next
	}
	return xs
}
