// Package cases fixes the input of every entry, and is the Go side of the worker protocol.
package cases

import (
	"math"
	"slices"

	"github.com/futgen/futgen/examples/bench/kernels"
)

// A Case is a row of the scoreboard.
type Case struct {
	Name string
	// Tolerance is the error allowed in an element, relative to its size or to the mean size of its
	// array, whichever is larger. Zero demands the same bits.
	Tolerance float64
	Source    func() Job
}

// All lists the cases. The function of the same name binds any implementation to the same input.
var All = []Case{
	{"Saxpy", 0, func() Job { return Saxpy(kernels.Saxpy) }},
	{"Dot", 0, func() Job { return Dot(kernels.Dot) }},
	{"BlackScholes", 1e-12, func() Job { return BlackScholes(kernels.BlackScholes) }},
	{"Mandelbrot", 0, func() Job { return Mandelbrot(kernels.Mandelbrot) }},
	{"NBody", 5e-5, func() Job { return NBody(kernels.NBody) }},
	{"MatMul", 0, func() Job { return MatMul(kernels.MatMul) }},
	{"MatVec", 0, func() Job { return MatVec(kernels.MatVec) }},
	{"Softmax", 1e-5, func() Job { return Softmax(kernels.Softmax) }},
	{"Blur", 0, func() Job { return Blur(kernels.Blur) }},
	{"Jacobi", 0, func() Job { return Jacobi(kernels.Jacobi) }},
	{"KMeans", 0, func() Job { return KMeans(kernels.KMeans) }},
	{"Histogram", 0, func() Job { return Histogram(kernels.Histogram) }},
	{"PrefixSum", 0, func() Job { return PrefixSum(kernels.PrefixSum) }},
	{"Filter", 0, func() Job { return Filter(kernels.Filter) }},
	{"SpMV", 0, func() Job { return SpMV(kernels.SpMV) }},
	{"Normalize", 1e-11, func() Job { return Normalize(kernels.Normalize) }},
}

func Saxpy(f func(a float32, x, y []float32)) Job {
	const n = 16 << 20
	a, x, y := float32(1.5), coarse[float32](1, n, 256), coarse[float32](2, n, 256)
	return Job{list(a, x, y), func() { f(a, x, y) }, fixed(y)}
}

func Dot(f func(x, y []float32) float32) Job {
	const n = 32 << 10
	x, y, sum := coarse[float32](1, n, 16), coarse[float32](2, n, 16), make([]float32, 1)
	return Job{list(x, y), func() { sum[0] = f(x, y) }, fixed(sum)}
}

func BlackScholes(f func(call, put, spot, strike, years []float64, rate, vol float64)) Job {
	const n, rate, vol = 1 << 20, 0.03, 0.25
	call, put := junk[float64](n), junk[float64](n)
	spot, strike, years := uniform[float64](1, n, 50, 150), uniform[float64](2, n, 50, 150), uniform[float64](3, n, 0.25, 5)
	return Job{
		list(call, put, spot, strike, years, rate, vol),
		func() { f(call, put, spot, strike, years, rate, vol) },
		fixed(call, put),
	}
}

// Mandelbrot looks off centre, so the first rows hold most of the work.
func Mandelbrot(f func(counts []int32, width, height int, x0, y0, step float32, limit int32)) Job {
	const width, height, limit = 1280, 768, int32(256)
	const x0, y0, step float32 = -2, -0.3, 0.002
	counts := junk[int32](width * height)
	return Job{
		list(counts, width, height, x0, y0, step, limit),
		func() { f(counts, width, height, x0, y0, step, limit) },
		fixed(counts),
	}
}

func NBody(f func(acc []kernels.Vec, bodies []kernels.Body, softening float32)) Job {
	const n, softening = 4096, float32(0.01)
	flat := junk[float32](3 * n)
	acc, bodies := view[kernels.Vec](flat), view[kernels.Body](uniform[float32](1, 4*n, 1, 5))
	return Job{list(acc, bodies, softening), func() { f(acc, bodies, softening) }, fixed(flat)}
}

func MatMul(f func(c, a, b []float32, n int)) Job {
	const n = 1008 // at 1024 every column of b collides in the caches, and the source takes seconds longer
	c, a, b := junk[float32](n*n), coarse[float32](1, n*n, 128), coarse[float32](2, n*n, 128)
	return Job{list(c, a, b, n), func() { f(c, a, b, n) }, fixed(c)}
}

func MatVec(f func(y, a, x []float32)) Job {
	const n = 4096
	y, a, x := junk[float32](n), coarse[float32](1, n*n, 64), coarse[float32](2, n, 64)
	return Job{list(y, a, x), func() { f(y, a, x) }, fixed(y)}
}

func Softmax(f func(dst, src []float32, rows, cols int)) Job {
	const rows, cols = 2048, 1000
	dst, src := junk[float32](rows*cols), uniform[float32](1, rows*cols, -8, 8)
	return Job{list(dst, src, rows, cols), func() { f(dst, src, rows, cols) }, fixed(dst)}
}

func Blur(f func(dst, src []uint8, width, height int)) Job {
	const width, height = 1920, 1080
	dst, src := junk[uint8](width*height), uniform[uint8](1, width*height, 0, 256)
	return Job{list(dst, src, width, height), func() { f(dst, src, width, height) }, fixed(dst)}
}

func Jacobi(f func(cur, next []float64, n, steps int) []float64) Job {
	const n, steps = 2048, 40
	cur := uniform[float64](1, n*n, 0, 100)
	next := slices.Clone(cur)
	var last []float64
	return Job{list(cur, next, n, steps), func() { last = f(cur, next, n, steps) }, func() []any { return list(last) }}
}

func KMeans(f func(labels []int32, sums []float32, counts []int32, points, centroids []float32, dims int)) Job {
	const n, dims, k = 200_000, 16, 32
	labels, sums, counts := junk[int32](n), junk[float32](k*dims), junk[int32](k)
	points, centroids := coarse[float32](1, n*dims, 64), coarse[float32](2, k*dims, 64)
	return Job{
		list(labels, sums, counts, points, centroids, dims),
		func() { f(labels, sums, counts, points, centroids, dims) },
		fixed(labels, sums, counts),
	}
}

func Histogram(f func(pixels []uint8) [256]int) Job {
	pixels := view[uint8](uniform[uint32](1, 8<<20, 0, 1<<32))
	var bins [256]int
	return Job{list(pixels), func() { bins = f(pixels) }, fixed(bins[:])}
}

func PrefixSum(f func(dst, src []int32)) Job {
	const n = 8 << 20
	dst, src := junk[int32](n), uniform[int32](1, n, -1000, 1000)
	return Job{list(dst, src), func() { f(dst, src) }, fixed(dst)}
}

func Filter(f func(xs []float32, limit float32) []float32) Job {
	xs, limit := uniform[float32](1, 8<<20, 0, 1), float32(0.5)
	var kept []float32
	return Job{list(xs, limit), func() { kept = f(xs, limit) }, func() []any { return list(kept) }}
}

// SpMV has row lengths with a heavy tail, and longer rows towards the top. Each row's columns
// ascend and are spread over the whole width.
func SpMV(f func(y []float64, starts, cols []int32, values, x []float64)) Job {
	const n = 256 << 10
	rng, starts := random(1), make([]int32, n+1)
	for i := range n {
		shortest := 12 - 11*float64(i)/n
		starts[i+1] = starts[i] + int32(min(shortest*math.Pow(rng.next(), -0.7), n/8))
	}
	cols := make([]int32, starts[n])
	for i := range n {
		row := cols[starts[i]:starts[i+1]]
		gap := n / len(row)
		for k := range row {
			row[k] = int32(k*gap + int(rng.next()*float64(gap)))
		}
	}
	y, values, x := junk[float64](n), coarse[float64](2, len(cols), 1<<16), coarse[float64](3, n, 1<<16)
	return Job{list(y, starts, cols, values, x), func() { f(y, starts, cols, values, x) }, fixed(y)}
}

func Normalize(f func(xs []float64, limit float64) []float64) Job {
	xs, limit := uniform[float64](1, 4<<20, -10, 30), 1.5
	var scores []float64
	return Job{list(xs, limit), func() { scores = f(xs, limit) }, func() []any { return list(scores) }}
}
