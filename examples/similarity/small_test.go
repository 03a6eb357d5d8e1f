package main

import (
	"math"
	"math/rand/v2"
	"runtime"
	"strconv"
	"testing"
	"time"

	"github.com/futgen/futgen/examples/similarity/search"
	"github.com/futgen/futgen/examples/similarity/search/gen/dot"
)

// smallSizes are lengths at which the cost of entering generated code could outweigh what it saves.
var smallSizes = []int{16, 64, 256, 1000, 2000}

// sink keeps the calls from being optimised away.
var sink float32

func TestSmallDotDoesNotAllocate(t *testing.T) {
	for _, n := range smallSizes {
		x, y := make([]float32, n), make([]float32, n)
		if allocs := mallocsPerCall(func() { sink = dot.Dot(x, y) }); allocs != 0 {
			t.Errorf("%d elements: %d allocations per call", n, allocs)
		}
	}
}

// mallocsPerCall is testing.AllocsPerRun without its GOMAXPROCS of 1, under which no call shares its work.
func mallocsPerCall(f func()) uint64 {
	const calls = 1000
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	for range calls {
		f()
	}
	runtime.ReadMemStats(&after)
	return (after.Mallocs - before.Mallocs) / calls
}

// BenchmarkDot times the source and the generated Dot in alternating batches, so that both meet the same
// machine, and reports the best batch of each in nanoseconds per call. A negative extra-ns is a gain.
// Both are called directly, so Go is free to inline the source. The allocations are those of a pair of batches.
func BenchmarkDot(b *testing.B) {
	const batch = 1000
	rng := rand.New(rand.NewPCG(1, 2))
	for _, n := range smallSizes {
		x, y := randomVector(rng, n), randomVector(rng, n)
		b.Run(strconv.Itoa(n), func(b *testing.B) {
			b.ReportAllocs()
			source, generated := math.Inf(1), math.Inf(1)
			for b.Loop() {
				source = min(source, float64(timeSource(x, y, batch))/batch)
				generated = min(generated, float64(timeGenerated(x, y, batch))/batch)
			}
			b.ReportMetric(0, "ns/op") // hides the time of a pair of batches
			b.ReportMetric(source, "source-ns")
			b.ReportMetric(generated, "generated-ns")
			b.ReportMetric(generated-source, "extra-ns")
		})
	}
}

func timeSource(x, y []float32, calls int) time.Duration {
	start := time.Now()
	for range calls {
		sink = search.Dot(x, y)
	}
	return time.Since(start)
}

func timeGenerated(x, y []float32, calls int) time.Duration {
	start := time.Now()
	for range calls {
		sink = dot.Dot(x, y)
	}
	return time.Since(start)
}
