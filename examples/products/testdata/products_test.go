package products_test

import (
	"flag"
	"math"
	"testing"
	"time"

	"github.com/futgen/futgen/runtimes/soac"

	"products/gen/combinators"
	"products/gen/dot"
	"products/gen/double"
	"products/gen/ijk"
	"products/gen/ikj"
	"products/gen/jik"
	"products/gen/jki"
	"products/gen/kij"
	"products/gen/kji"
	"products/gen/lefttransposed"
	"products/gen/minplus"
	"products/gen/righttransposed"
	"products/gen/rows"
)

var size = flag.Int("size", 1008, "the side of the matrices")

func BenchmarkProduct(b *testing.B) {
	b.Run("Dot", flat(dot.Dot))
	b.Run("IJK", flat(ijk.IJK))
	b.Run("IKJ", flat(ikj.IKJ))
	b.Run("JIK", flat(jik.JIK))
	b.Run("JKI", flat(jki.JKI))
	b.Run("KIJ", flat(kij.KIJ))
	b.Run("KJI", flat(kji.KJI))
	b.Run("LeftTransposed", flat(lefttransposed.LeftTransposed))
	b.Run("RightTransposed", flat(righttransposed.RightTransposed))
	b.Run("MinPlus", flat(minplus.MinPlus))
	b.Run("Double", flat(double.Double))
	b.Run("Rows", func(b *testing.B) {
		c, x, y := square[float64](), square[float64](), square[float64]()
		measure(b, func() { rows.Rows(c, x, y) })
	})
	b.Run("Combinators", func(b *testing.B) {
		x, y := square[float32](), square[float32]()
		measure(b, func() { combinators.Combinators(x, y) })
	})
}

type number interface{ int32 | float32 | float64 }

func flat[T number](multiply func(c, a, b []T, n int)) func(*testing.B) {
	return func(b *testing.B) {
		c, x, y := elements[T](), elements[T](), elements[T]()
		measure(b, func() { multiply(c, x, y, *size) })
	}
}

func elements[T number]() []T {
	return soac.Tabulate(*size**size, func(i int) T { return T(i%7 - 3) })
}

func square[T number]() [][]T { return soac.Unflatten(elements[T](), *size, *size) }

// measure reports the rate of the fastest call, which is the one that other programs disturbed least.
func measure(b *testing.B, multiply func()) {
	fastest := time.Duration(math.MaxInt64)
	for b.Loop() {
		start := time.Now()
		multiply()
		fastest = min(fastest, time.Since(start))
	}
	n := float64(*size)
	b.ReportMetric(2*n*n*n/float64(fastest.Nanoseconds()), "GFLOP/s")
}
