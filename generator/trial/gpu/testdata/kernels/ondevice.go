package kernels

import "fmt"

// call launched: Plain[int32](n), Plain[int32](n)
// call panics: Plain[int32](n), Plain[int32](n+1)
//
//futgen:entry
func Guarded(x, y []int32) []int32 {
	if len(x) != len(y) {
		panic(fmt.Sprint("lengths differ: ", len(x)))
	}
	for i := range x { // want "a map"
		y[i] -= x[i]
	}
	return y
}
