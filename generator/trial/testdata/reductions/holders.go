package reductions

// call vector: Wild[float32](n)
// call vector: Small[float32](n)
//
//futgen:entry
func Top(x []float32) (best int) {
	for i := range x { // want `vectorised \(greatest x\[best\] with best\)`
		if x[i] > x[best] {
			best = i
		}
	}
	return best
}

// The first index may be out of range.
//
// call vector: Small[int32](n+1), 0
// call any: Small[int32](n), cols*cols
// call any: Small[int32](n), -1
//
//futgen:entry
func Bottom(x []int32, best int) int {
	for i := 1; i < len(x); i++ { // want `vectorised \(least x\[best\] with best\)`
		if x[i] < x[best] {
			best = i
		}
	}
	return best
}

// call vector: Plain[int](rows), Small[float64](n), cols
//
//futgen:entry
func Tops(labels []int, scores []float64, classes int) {
	for r := range labels { // want "parallel"
		row, best := scores[r*classes:(r+1)*classes], 0
		for c, score := range row { // want "greatest"
			if score > row[best] {
				best = c
			}
		}
		labels[r] = best
	}
}

// The winner's index is beyond the slice that it is looked up in.
//
// call any: Small[int32](n)
//
//futgen:entry
func Beyond(x []int32) (best int) {
	front := x[:len(x)/2]
	for i, v := range x { // want "stays Go"
		if v > front[best] {
			best = i
		}
	}
	return best
}
