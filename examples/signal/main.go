// Signal standardises and smooths four million measurements, and times the source against the generated code.
//
// It shows functions that each allocate a result being fused into three passes, and a loop that allocates in each
// step alternating between two buffers.
package main

import (
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/futgen/futgen/examples/internal/timing"
	"github.com/futgen/futgen/examples/signal/series"
	"github.com/futgen/futgen/examples/signal/series/gen/normalize"
	"github.com/futgen/futgen/examples/signal/series/gen/smooth"
)

const (
	limit = 2
	times = 10
)

func main() {
	xs := noisyWave(4_000_000)
	var cleaned []float64
	timing.Compare(
		func() { cleaned = series.Smooth(series.Normalize(xs, limit), times) },
		func() { cleaned = smooth.Smooth(normalize.Normalize(xs, limit), times) },
	)
	fmt.Printf("\nmeasured %6.2f\ncleaned  %6.2f\n", xs[100:108], cleaned[100:108])
}

// noisyWave returns n measurements, the same on every run.
func noisyWave(n int) []float64 {
	rng := rand.New(rand.NewPCG(1, 2))
	xs := make([]float64, n)
	for i := range xs {
		xs[i] = 20 + 5*math.Sin(float64(i)/50) + rng.NormFloat64()
	}
	return xs
}
