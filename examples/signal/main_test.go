package main

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/futgen/futgen/examples/signal/series"
	"github.com/futgen/futgen/examples/signal/series/gen/normalize"
	"github.com/futgen/futgen/examples/signal/series/gen/smooth"
)

func TestEntriesAgreeWithSource(t *testing.T) {
	for _, n := range []int{0, 2, 7, 100, 200_003} {
		xs := noisyWave(n)
		near := func(a, b float64) bool { return math.Abs(a-b) <= 1e-11 } // the two sums are regrouped
		if !slices.EqualFunc(normalize.Normalize(xs, limit), series.Normalize(xs, limit), near) {
			t.Errorf("Normalize differs at %d values", n)
		}
		for times := range 4 {
			if !slices.Equal(smooth.Smooth(xs, times), series.Smooth(xs, times)) {
				t.Errorf("Smooth differs at %d values and %d steps", n, times)
			}
		}
	}
}

// AllocsPerRun uses one core, so this counts the slices and not the helpers' goroutines.
func TestOnlyResultsAreAllocated(t *testing.T) {
	xs := noisyWave(100_000)
	if got := testing.AllocsPerRun(3, func() { normalize.Normalize(xs, limit) }); got != 1 {
		t.Errorf("Normalize allocates %v times, want once", got)
	}
	if got := testing.AllocsPerRun(3, func() { smooth.Smooth(xs, 100) }); got != 2 {
		t.Errorf("Smooth allocates %v times in 100 steps, want twice", got)
	}
}

// BenchmarkNormalize returns 8 MiB, which is 8,388,608 B/op.
func BenchmarkNormalize(b *testing.B) {
	xs := noisyWave(1 << 20)
	b.ReportAllocs()
	for b.Loop() {
		normalize.Normalize(xs, limit)
	}
}

func BenchmarkSmooth(b *testing.B) {
	xs := noisyWave(1 << 16)
	for _, steps := range []int{10, 1000} {
		b.Run(fmt.Sprint("steps=", steps), func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				smooth.Smooth(xs, steps)
			}
		})
	}
}
