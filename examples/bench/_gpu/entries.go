package main

import (
	"math"
	"slices"

	"github.com/futgen/futgen/examples/bench/cases"
	"github.com/futgen/futgen/examples/bench/kernels"
	"github.com/futgen/futgen/examples/bench/kernels/gen/blackscholes"
	"github.com/futgen/futgen/examples/bench/kernels/gen/blur"
	"github.com/futgen/futgen/examples/bench/kernels/gen/dot"
	"github.com/futgen/futgen/examples/bench/kernels/gen/filter"
	"github.com/futgen/futgen/examples/bench/kernels/gen/histogram"
	"github.com/futgen/futgen/examples/bench/kernels/gen/jacobi"
	"github.com/futgen/futgen/examples/bench/kernels/gen/kmeans"
	"github.com/futgen/futgen/examples/bench/kernels/gen/mandelbrot"
	"github.com/futgen/futgen/examples/bench/kernels/gen/matmul"
	"github.com/futgen/futgen/examples/bench/kernels/gen/matvec"
	"github.com/futgen/futgen/examples/bench/kernels/gen/nbody"
	"github.com/futgen/futgen/examples/bench/kernels/gen/normalize"
	"github.com/futgen/futgen/examples/bench/kernels/gen/prefixsum"
	"github.com/futgen/futgen/examples/bench/kernels/gen/saxpy"
	"github.com/futgen/futgen/examples/bench/kernels/gen/softmax"
	"github.com/futgen/futgen/examples/bench/kernels/gen/spmv"
)

// An entry is one of the scoreboard's functions, with inputs of any size. The functions have sixteen types, so they
// are called by reflection.
type entry struct {
	name                   string
	source, fast, onDevice any
	scoreboard             func() cases.Job // the generated function, bound to the scoreboard's own input
	small, large           int              // sizes for tests and for timing
	args                   func(n int) []any
	traffic                func(n int) int // the bytes that it must read and write, if memory bounds it
	peer                   string          // the library that peers.cu has for it, if any
}

// size returns one between the small and the large, for a scale from 0 to 1.
func (e entry) size(scale float64) int {
	if *small {
		return e.small
	}
	return int(math.Round(float64(e.small) * math.Pow(float64(e.large)/float64(e.small), scale)))
}

func entryNamed(name string) entry {
	return entries[slices.IndexFunc(entries, func(e entry) bool { return e.name == name })]
}

func caseNamed(name string) cases.Case {
	return cases.All[slices.IndexFunc(cases.All, func(c cases.Case) bool { return c.Name == name })]
}

const jacobiSteps = 9

var entries = []entry{
	{
		name: "Saxpy", source: kernels.Saxpy, fast: saxpy.Saxpy, onDevice: saxpy.SaxpyOnDevice,
		small: 5003, large: 1 << 27, peer: "cuBLAS",
		scoreboard: func() cases.Job { return cases.Saxpy(saxpy.Saxpy) },
		args:       func(n int) []any { return list(float32(1.5), coarse[float32](1, n, 256), coarse[float32](2, n, 256)) },
		traffic:    func(n int) int { return 12 * n },
	},
	{
		name: "Dot", source: kernels.Dot, fast: dot.Dot, onDevice: dot.DotOnDevice,
		small: 5003, large: 1 << 27, peer: "CUB",
		scoreboard: func() cases.Job { return cases.Dot(dot.Dot) },
		args:       func(n int) []any { return list(coarse[float32](1, n, 16), coarse[float32](2, n, 16)) },
		traffic:    func(n int) int { return 8 * n },
	},
	{
		name: "BlackScholes", source: kernels.BlackScholes, fast: blackscholes.BlackScholes, onDevice: blackscholes.BlackScholesOnDevice,
		small: 1003, large: 1 << 25,
		scoreboard: func() cases.Job { return cases.BlackScholes(blackscholes.BlackScholes) },
		args: func(n int) []any {
			return list(junk[float64](n), junk[float64](n),
				uniform[float64](1, n, 50, 150), uniform[float64](2, n, 50, 150), uniform[float64](3, n, 0.25, 5), 0.03, 0.25)
		},
	},
	{
		name: "Mandelbrot", source: kernels.Mandelbrot, fast: mandelbrot.Mandelbrot, onDevice: mandelbrot.MandelbrotOnDevice,
		small: 75, large: 8192,
		scoreboard: func() cases.Job { return cases.Mandelbrot(mandelbrot.Mandelbrot) },
		args: func(n int) []any {
			return list(junk[int32](n*n), n, n, float32(-2), float32(-0.3), 2.5/float32(n), int32(256))
		},
	},
	{
		name: "NBody", source: kernels.NBody, fast: nbody.NBody, onDevice: nbody.NBodyOnDevice,
		small: 301, large: 1 << 16,
		scoreboard: func() cases.Job { return cases.NBody(nbody.NBody) },
		args: func(n int) []any {
			return list(view[kernels.Vec](junk[float32](3*n)), view[kernels.Body](uniform[float32](1, 4*n, 1, 5)), float32(0.01))
		},
	},
	{
		name: "MatMul", source: kernels.MatMul, fast: matmul.MatMul, onDevice: matmul.MatMulOnDevice,
		small: 139, large: 4096, peer: "cuBLAS",
		scoreboard: func() cases.Job { return cases.MatMul(matmul.MatMul) },
		args: func(n int) []any {
			return list(junk[float32](n*n), coarse[float32](1, n*n, 128), coarse[float32](2, n*n, 128), n)
		},
	},
	{
		name: "MatVec", source: kernels.MatVec, fast: matvec.MatVec, onDevice: matvec.MatVecOnDevice,
		small: 301, large: 1 << 14, peer: "cuBLAS",
		scoreboard: func() cases.Job { return cases.MatVec(matvec.MatVec) },
		args: func(n int) []any {
			return list(junk[float32](n), coarse[float32](1, n*n, 64), coarse[float32](2, n, 64))
		},
		traffic: func(n int) int { return 4 * n * n },
	},
	{
		name: "Softmax", source: kernels.Softmax, fast: softmax.Softmax, onDevice: softmax.SoftmaxOnDevice,
		small: 37, large: 1 << 17,
		scoreboard: func() cases.Job { return cases.Softmax(softmax.Softmax) },
		args:       func(n int) []any { return list(junk[float32](n*1000), uniform[float32](1, n*1000, -8, 8), n, 1000) },
		traffic:    func(n int) int { return 8 * n * 1000 },
	},
	{
		name: "Blur", source: kernels.Blur, fast: blur.Blur, onDevice: blur.BlurOnDevice,
		small: 75, large: 1 << 14,
		scoreboard: func() cases.Job { return cases.Blur(blur.Blur) },
		args:       func(n int) []any { return list(junk[uint8](n*n), uniform[uint8](1, n*n, 0, 256), n, n) },
		traffic:    func(n int) int { return 2 * n * n },
	},
	{
		name: "Jacobi", source: kernels.Jacobi, fast: jacobi.Jacobi, onDevice: jacobi.JacobiOnDevice,
		small: 75, large: 8192,
		scoreboard: func() cases.Job { return cases.Jacobi(jacobi.Jacobi) },
		args: func(n int) []any {
			return list(uniform[float64](1, n*n, 0, 100), uniform[float64](1, n*n, 0, 100), n, jacobiSteps)
		},
		traffic: func(n int) int { return 16 * n * n * jacobiSteps },
	},
	{
		name: "KMeans", source: kernels.KMeans, fast: kmeans.KMeans, onDevice: kmeans.KMeansOnDevice,
		small: 1003, large: 1 << 23,
		scoreboard: func() cases.Job { return cases.KMeans(kmeans.KMeans) },
		args: func(n int) []any {
			return list(junk[int32](n), junk[float32](32*16), junk[int32](32), coarse[float32](1, n*16, 16), coarse[float32](2, 32*16, 16), 16)
		},
	},
	{
		name: "Histogram", source: kernels.Histogram, fast: histogram.Histogram, onDevice: histogram.HistogramOnDevice,
		small: 50003, large: 1 << 29, peer: "CUB",
		scoreboard: func() cases.Job { return cases.Histogram(histogram.Histogram) },
		args:       func(n int) []any { return list(uniform[uint8](1, n, 0, 256)) },
		traffic:    func(n int) int { return n },
	},
	{
		name: "PrefixSum", source: kernels.PrefixSum, fast: prefixsum.PrefixSum, onDevice: prefixsum.PrefixSumOnDevice,
		small: 50003, large: 1 << 27, peer: "CUB",
		scoreboard: func() cases.Job { return cases.PrefixSum(prefixsum.PrefixSum) },
		args:       func(n int) []any { return list(junk[int32](n), uniform[int32](1, n, -1000, 1000)) },
		traffic:    func(n int) int { return 8 * n },
	},
	{
		name: "Filter", source: kernels.Filter, fast: filter.Filter, onDevice: filter.FilterOnDevice,
		small: 50003, large: 1 << 27, peer: "CUB",
		scoreboard: func() cases.Job { return cases.Filter(filter.Filter) },
		args:       func(n int) []any { return list(uniform[float32](1, n, 0, 1), float32(0.5)) },
		traffic:    func(n int) int { return 6 * n },
	},
	{
		name: "SpMV", source: kernels.SpMV, fast: spmv.SpMV, onDevice: spmv.SpMVOnDevice,
		small: 1003, large: 1 << 22,
		scoreboard: func() cases.Job { return cases.SpMV(spmv.SpMV) },
		args:       sparseArgs,
	},
	{
		name: "Normalize", source: kernels.Normalize, fast: normalize.Normalize, onDevice: normalize.NormalizeOnDevice,
		small: 5003, large: 1 << 26,
		scoreboard: func() cases.Job { return cases.Normalize(normalize.Normalize) },
		args:       func(n int) []any { return list(uniform[float64](1, n, -10, 30), 1.5) },
		traffic:    func(n int) int { return 32 * n },
	},
}
