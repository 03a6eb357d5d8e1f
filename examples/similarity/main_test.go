package main

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/futgen/futgen/examples/similarity/search"
	"github.com/futgen/futgen/examples/similarity/search/gen/cosines"
	"github.com/futgen/futgen/examples/similarity/search/gen/dot"
)

// wholeVector returns small odd numbers. Their sums of products never round, so every grouping gives the same bits.
func wholeVector(rng *rand.Rand, n int) []float32 {
	vector := make([]float32, n)
	for i := range vector {
		vector[i] = float32(2*rng.IntN(8) - 7)
	}
	return vector
}

func TestDotAgreesWithSource(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for _, n := range []int{0, 1, 7, 16, 65, 2000, 300_001} {
		x, y := wholeVector(rng, n), wholeVector(rng, n)
		if got, want := dot.Dot(x, y), search.Dot(x, y); got != want {
			t.Errorf("%d elements: got %v, want %v", n, got, want)
		}
	}
}

func TestCosinesAgreesWithSource(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for _, size := range [][2]int{{0, 4}, {1, 1}, {9, 3}, {5, 384}, {3001, 100}} {
		embeddings, dims := size[0], size[1]
		index := &search.Index{Dims: dims, Vectors: wholeVector(rng, embeddings*dims)}
		query := wholeVector(rng, dims)
		got, want := make([]float32, embeddings), make([]float32, embeddings)
		cosines.Cosines(index, got, query)
		index.Cosines(want, query)
		if !slices.Equal(got, want) {
			t.Errorf("%d embeddings of %d elements: the scores differ", embeddings, dims)
		}
	}
}
