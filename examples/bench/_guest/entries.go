package main

import (
	"github.com/futgen/futgen/examples/bench/cases"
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

// entries binds each generated function to its input.
var entries = map[string]func() cases.Job{
	"Saxpy":        func() cases.Job { return cases.Saxpy(saxpy.Saxpy) },
	"Dot":          func() cases.Job { return cases.Dot(dot.Dot) },
	"BlackScholes": func() cases.Job { return cases.BlackScholes(blackscholes.BlackScholes) },
	"Mandelbrot":   func() cases.Job { return cases.Mandelbrot(mandelbrot.Mandelbrot) },
	"NBody":        func() cases.Job { return cases.NBody(nbody.NBody) },
	"MatMul":       func() cases.Job { return cases.MatMul(matmul.MatMul) },
	"MatVec":       func() cases.Job { return cases.MatVec(matvec.MatVec) },
	"Softmax":      func() cases.Job { return cases.Softmax(softmax.Softmax) },
	"Blur":         func() cases.Job { return cases.Blur(blur.Blur) },
	"Jacobi":       func() cases.Job { return cases.Jacobi(jacobi.Jacobi) },
	"KMeans":       func() cases.Job { return cases.KMeans(kmeans.KMeans) },
	"Histogram":    func() cases.Job { return cases.Histogram(histogram.Histogram) },
	"PrefixSum":    func() cases.Job { return cases.PrefixSum(prefixsum.PrefixSum) },
	"Filter":       func() cases.Job { return cases.Filter(filter.Filter) },
	"SpMV":         func() cases.Job { return cases.SpMV(spmv.SpMV) },
	"Normalize":    func() cases.Job { return cases.Normalize(normalize.Normalize) },
}
