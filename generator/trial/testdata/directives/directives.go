// Package directives tests what the author can say about a statement or an entry.
package directives

import "math"

// call vector: Plain[int32](n)
//
//futgen:entry package=insisted
func Insist(x []int32) {
	//futgen:parallel
	for i := range x { // want "parallel and vectorised"
		x[i] *= 7
	}
}

// call parallel: Plain[int32](n), Plain[int32](n), Permutation(n)
// call panics: at := Permutation(n+1); Plain[int32](n), Plain[int32](n+1), at
//
//futgen:entry
func Vouch(y, x []int32, at []int) {
	//futgen:independent
	for i, k := range at { // want "is parallel"
		y[k] += x[i]
	}
}

// call alone: Plain[int32](n), rows, cols
//
//futgen:entry
func InOrder(a []int32, rows, cols int) {
	//futgen:sequential
	for i := range rows { // want "sequential"
		for j := range cols { // want "sequential"
			a[i*cols+j]++
		}
	}
}

// call vector: Plain[int32](2*n), 2, n
//
//futgen:entry
func OuterInOrder(a []int32, rows, cols int) {
	//futgen:sequential_outer
	for i := range rows { // want "sequential"
		for j := range cols { // want "parallel and vectorised"
			a[i*cols+j]++
		}
	}
}

// Only the second sum may be regrouped, and its terms are whole.
//
// call vector: Plain[float32](n), Small[float32](n)
//
//futgen:entry
func ExactStatement(x, y []float32) (exact, loose float32) {
	//futgen:exact
	for _, v := range x { // want "stays Go.*exact"
		exact += v
	}
	for _, v := range y { // want "parallel and vectorised"
		loose += v
	}
	return
}

// call parallel: Plain[float64](rows), Plain[float64](n), cols
//
//futgen:entry exact
func ExactEntry(y, a []float64, cols int) {
	for i := range y { // want "is parallel"
		for _, v := range a[i*cols:][:cols] { // want "not parallel.*exact"
			y[i] += math.Exp(v)
		}
	}
}
