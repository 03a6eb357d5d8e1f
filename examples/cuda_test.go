//go:build cuda

package examples

import (
	"slices"
	"testing"

	"github.com/futgen/futgen/examples/signal/series"
	"github.com/futgen/futgen/examples/signal/series/gen/normalize"
	"github.com/futgen/futgen/examples/similarity/search/gen/dot"
)

// Each output folder has its own copy of the CUDA runtime, with the same C symbols.
func TestTwoRuntimesShareAProgram(t *testing.T) {
	if got := dot.Dot([]float32{1, 2, 3}, []float32{4, 5, 6}); got != 32 {
		t.Errorf("the inner product is %v", got)
	}
	samples := []float64{1, 3, 1, 3}
	if got, want := normalize.Normalize(samples, 2), series.Normalize(samples, 2); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
