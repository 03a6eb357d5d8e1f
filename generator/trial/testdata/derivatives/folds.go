package derivatives

import (
	"math"

	"github.com/futgen/futgen/runtimes/soac"
)

// call grad parallel: Factors(n, 0)
// call grad parallel: Factors(n, 1)
// call grad parallel: Factors(n, 2)
// call hvp: Factors(n, 1)
//
//futgen:entry
//futgen:grad x
//futgen:jvp x
//futgen:hvp x
func Product(x []float64) float64 {
	product := 1.0
	for _, v := range x { // want "parallel and vectorised" "HVP, loop is not parallel" "JVP, loop is not parallel"
		product *= v
	}
	return product
}

// Factors returns numbers near one, and some zeros.
func Factors(n, zeros int) []float64 {
	x := make([]float64, n)
	for i := range x {
		x[i] = 1 + float64(i%3-1)/1024
	}
	for k := range min(zeros, n) {
		x[(k+1)*n/3] = 0
	}
	return x
}

// call grad vector: Plain[float64](n + 1)
// call jvp vector: Plain[float64](n + 1)
// call hvp vector: Plain[float64](n + 1)
//
//futgen:entry
//futgen:grad x
//futgen:jvp x
//futgen:hvp x
func LogSumExp(x []float64) float64 {
	top, least := math.Inf(-1), x[0]
	for _, v := range x { // want "parallel and vectorised"
		top = max(top, v)
		if v < least {
			least = v
		}
	}
	sum := 0.0
	for _, v := range x { // want "parallel and vectorised"
		sum += math.Exp(v - top)
	}
	return top + math.Log(sum) + least*least
}

// call vjp vector: Plain[float64](n)
// call jvp parallel: Plain[float64](n)
//
//futgen:entry
//futgen:vjp x
//futgen:jvp x
func Totals(x []float64) []float64 { // want "parallel and vectorised"
	return soac.Scan(soac.Map(x, func(v float64) float64 { return v * v / 1024 }), 0, func(a, b float64) float64 { return a + b }) // want "parallel and vectorised" "fused"
}

type Line struct{ Slope, Offset float64 }

// call vjp: Plain[Line](n % 300)
// call jvp: Plain[Line](n % 300)
//
//futgen:entry
//futgen:vjp lines
//futgen:jvp lines
func Compose(lines []Line) (Line, int) {
	gentle := soac.Map(lines, func(l Line) Line { return Line{l.Slope / 4, l.Offset} })                                                      // want "fused"
	return soac.Reduce(gentle, Line{1, 0}, func(f, g Line) Line { return Line{f.Slope * g.Slope, f.Offset*g.Slope + g.Offset} }), len(lines) // want "JVP, loop is not parallel" "VJP, loop is not parallel" "is parallel"
}

// call vjp parallel: Plain[float64](50), Indices(n, 50), Plain[float64](n)
// call jvp parallel: Plain[float64](50), Indices(n, 50), Plain[float64](n)
// call vjp panics: Plain[float64](50), Indices(n, 51), Plain[float64](n)
//
//futgen:entry
//futgen:vjp table x
//futgen:jvp table x
func Gather(table []float64, at []int, x []float64) []float64 { // want "is parallel"
	out := make([]float64, len(at))
	for i, k := range at { // want "is parallel"
		out[i] = table[k] * x[i]
	}
	return out
}

// call vjp parallel: Plain[float64](n), Indices(n, 20)
// call jvp: Plain[float64](n), Indices(n, 20)
//
//futgen:entry
//futgen:vjp x
//futgen:jvp x
func Bins(x []float64, at []int) (sums, peaks []float64) { // want "parallel and vectorised"
	sums, peaks = make([]float64, 20), make([]float64, 20)
	for i, v := range x { // want "is parallel" "parallel and vectorised"
		sums[at[i]] += v * v / 1024
	}
	soac.Hist(peaks, at[:len(at)%100], x[:len(x)%100], math.Inf(-1), func(a, b float64) float64 { return max(a, b) }) // want "JVP, loop is not parallel" "VJP, loop is not parallel" "is parallel"
	return sums, peaks
}

// call vjp: Plain[float64](n), Plain[float64](n/2), Permutation(n)[:n/2]
// call jvp: Plain[float64](n), Plain[float64](n/2), Permutation(n)[:n/2]
//
//futgen:entry
//futgen:vjp base x
//futgen:jvp base x
func Patch(base, x []float64, at []int) []float64 { // want "parallel and vectorised"
	out := soac.Map(base, math.Sin) // want "parallel and vectorised"
	soac.Scatter(out, at, x)        // want "JVP, loop is not parallel" "VJP, loop is not parallel" "is parallel"
	return out
}

// call vjp parallel: Plain[float64](n), Plain[int8](n)
// call jvp parallel: Plain[float64](n), Plain[int8](n)
//
//futgen:entry
//futgen:vjp x
//futgen:jvp x
func Kept(x []float64, keep []int8) (out []float64) { // want "parallel and vectorised"
	for i, v := range x { // want "parallel and vectorised"
		if keep[i] > 0 {
			out = append(out, v*v)
		}
	}
	return out
}

// call grad vector: Plain[float64](5), Plain[float64](n)
// call grad vector: Plain[float64](200), Plain[float64](n / 64)
//
//futgen:entry
//futgen:grad means
//futgen:jvp means
func Mixture(means, x []float64) (likelihood float64) {
	for _, v := range x { // want "parallel and vectorised"
		density := 0.01
		for _, mean := range means { // want "is vectorised" "runs in order"
			density += math.Exp(-(v - mean) * (v - mean))
		}
		likelihood += math.Log(density)
	}
	return likelihood
}
