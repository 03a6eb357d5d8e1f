// Package search compares embeddings: vectors that point the same way when their subjects are alike.
package search

import "math"

//go:generate go tool futgen

// Dot returns the inner product of x and y.
//
//futgen:entry
func Dot(x, y []float32) float32 {
	var sum float32
	for i := range x {
		sum += x[i] * y[i]
	}
	return sum
}

// An Index holds embeddings of Dims elements each, one after another.
type Index struct {
	Dims    int
	Vectors []float32
}

// Cosines stores in scores the cosine of the angle between query and each embedding.
//
//futgen:entry
func (index *Index) Cosines(scores, query []float32) {
	querySquare := Dot(query, query)
	for i := range scores {
		var product, square float32
		for j, v := range index.Vectors[i*index.Dims : (i+1)*index.Dims] {
			product += v * query[j]
			square += v * v
		}
		scores[i] = product / float32(math.Sqrt(float64(square*querySquare)))
	}
}
