// Package golden has its whole output in output.golden.
package golden

// Shift adds by to each element, and returns the largest result.
//
// call vector: Wild[int32](n), 3
//
//futgen:entry
func Shift(x []int32, by int32) (largest int32) {
	for i := range x { // want "parallel and vectorised"
		x[i] += by
		largest = max(largest, x[i])
	}
	return largest
}
