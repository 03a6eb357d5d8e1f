// Similarity finds the embedding nearest to a query, and times the source against the generated code.
//
// It shows a method as an entry, and a parallel loop around two sums that are computed in one pass.
package main

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/futgen/futgen/examples/internal/timing"
	"github.com/futgen/futgen/examples/similarity/search"
	"github.com/futgen/futgen/examples/similarity/search/gen/cosines"
)

func main() {
	const embeddings, dims, wanted = 20_000, 384, 12_345
	rng := rand.New(rand.NewPCG(1, 2))
	index := &search.Index{Dims: dims, Vectors: randomVector(rng, embeddings*dims)}

	// The query is one of the embeddings, under noise as strong as itself.
	query := randomVector(rng, dims)
	for j := range query {
		query[j] += index.Vectors[wanted*dims+j]
	}

	scores := make([]float32, embeddings)
	timing.Compare(
		func() { index.Cosines(scores, query) },
		func() { cosines.Cosines(index, scores, query) },
	)
	best := slices.Max(scores)
	fmt.Printf("a noisy copy of embedding %d is nearest to embedding %d of %d, at cosine %.3f\n",
		wanted, slices.Index(scores, best), embeddings, best)
}

func randomVector(rng *rand.Rand, n int) []float32 {
	vector := make([]float32, n)
	for i := range vector {
		vector[i] = float32(rng.NormFloat64())
	}
	return vector
}
