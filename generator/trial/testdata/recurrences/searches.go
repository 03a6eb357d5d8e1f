package recurrences

// Needles returns n elements, of which those at the given places are the only negative ones.
func Needles(n int, places ...int) []int32 {
	x := make([]int32, n)
	for _, at := range places {
		if 0 <= at && at < n {
			x[at] = int32(-1 - at)
		}
	}
	return x
}

// call vector: Needles(n)
// call vector: Needles(n, n-1)
// call vector: Needles(n, n-n/8, n-n/8+1, n-2)
// call compiled: Needles(n, 0, n/2)
//
//futgen:entry
func FirstNegative(x []int32) (int, int32) {
	for i, v := range x { // want `parallel and vectorised \(search\)`
		if v < 0 {
			return i, v
		}
	}
	return -1, 0
}

// The limit may lie past the slice, which is harmless if the search ends first.
//
// call parallel: Needles(n, n-3), n
// call: Needles(n+1, n), n+1000
// call panics: Needles(n), n+1
//
//futgen:entry
func Within(x []int32, limit int) int {
	at := -1
	for i := 0; i < limit; i++ { // want `parallel and vectorised \(search\)`
		if x[i] < 0 {
			at = i
			break
		}
	}
	return at
}

// What follows the break must be neither written nor divided by.
//
// call: x := Needles(n, n/2); for i := range n/2 { x[i] = 3 }; Plain[int32](n), x
//
//futgen:entry
func UntilNegative(y, x []int32) (sum int32) {
	for i, v := range x { // want "stays Go: it can stop early, and does more than search"
		if v < 0 {
			break
		}
		y[i] = 100 / v
		sum += v
	}
	return sum
}
