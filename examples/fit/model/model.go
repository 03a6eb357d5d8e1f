// Package model describes a spectrum as a sum of bell-shaped peaks.
package model

import "math"

//go:generate go tool futgen

// PerPeak is the number of parameters that a peak has: its height, its centre, and the logarithm of its width.
const PerPeak = 3

// At returns the height of the spectrum at x.
func At(params []float64, x float64) (y float64) {
	for k := 0; k < len(params); k += PerPeak {
		height, centre, sharpness := params[k], params[k+1], math.Exp(-params[k+2])
		distance := (x - centre) * sharpness
		y += height * math.Exp(-distance*distance/2)
	}
	return y
}

// Loss returns the mean squared error of the spectrum on some samples.
//
//futgen:entry
//futgen:grad params
func Loss(params, xs, ys []float64) float64 {
	sum := 0.0
	for i, x := range xs {
		miss := At(params, x) - ys[i]
		sum += miss * miss
	}
	return sum / float64(len(xs))
}
