package recurrences

import "math"

// call parallel: Plain[int](100), Indices(n, 100)
// call panics: Plain[int](99), Indices(n, 100)
//
//futgen:entry
func Counts(bins, keys []int) {
	for _, key := range keys { // want `is parallel \(histogram in bins\); not vectorised: two lanes could update the same element of bins\[key\] at \S+`
		bins[key]++
	}
}

// call parallel: Plain[uint8](256), Plain[uint8](n)
// call fallback: x := Plain[uint8](n+256); x[n/2:][:256], x[:n]
//
//futgen:entry
func Toggles(bins, keys []uint8) {
	for _, key := range keys { // want `is parallel \(histogram in bins\); not vectorised: two lanes could update the same element of bins\[key\] at \S+`
		bins[key] ^= key | 1
	}
}

// MinusZeros returns a slice of -0, which adding the +0 of an empty partial sum would change.
func MinusZeros(n int) []float64 {
	x := make([]float64, n)
	for i := range x {
		x[i] = math.Copysign(0, -1)
	}
	return x
}

// call parallel: MinusZeros(20), Indices(n, 10), Small[float64](n)
// call parallel: MinusZeros(20), Indices(n, 10), MinusZeros(n)
//
//futgen:entry
func Weights(bins []float64, keys []int, weights []float64) {
	for i, key := range keys { // want `is parallel \(histogram in bins\); not vectorised: two lanes could update the same element of bins\[key\] at \S+`
		bins[key] += weights[i]
	}
}

// A Bin has fields with different operators, and one that no loop touches.
type Bin struct {
	Count     int32
	Tag       uint8
	Sum, Peak int64
}

// call parallel: Plain[Bin](30), Indices(n, 30), Plain[int64](n)
//
//futgen:entry
func Summaries(bins []Bin, keys []int, x []int64) {
	for i, key := range keys { // want `is parallel \(histogram in bins\); not vectorised: two lanes could update the same element of b\.Count at \S+`
		b := &bins[key]
		b.Count++
		b.Sum += x[i]
		b.Peak = max(b.Peak, x[i])
	}
}

// call parallel: Plain[uint8](n)
//
//futgen:entry
func Residues(x []uint8) (few [4]int32, many [256]int) {
	for _, v := range x { // want `is parallel \(histogram in few, histogram in many\); not vectorised: two lanes could update the same element of few\[v % 4\] at \S+`
		few[v%4]++
		many[v]++
	}
	return few, many
}

// call parallel: Rows(Plain[int32](5*9), 5, 9), Indices(n, 5), Indices(n, 9)
// call parallel: x := Plain[int32](30); [][]int32{x[20:], nil, x[:3]}, make([]int, n), Indices(n, 10)
// call: x := Plain[int32](9); [][]int32{x, x}, Indices(n, 2), Indices(n, 9)
// call panics: Rows(Plain[int32](5*9), 5, 9), Indices(n, 5), Indices(n, 10)
//
//futgen:entry
func RowsOfBins(counts [][]int32, rows, columns []int) {
	for i, row := range rows { // want "histogram in counts"
		for k := range columns[i] + 1 { // want "loop is"
			counts[row][k] += int32(i)
		}
	}
}

// call vector: Plain[int32](6), Plain[int32](n)
// call parallel: Plain[int32](300), Plain[int32](n / 50)
//
//futgen:entry
func Moments(sums, x []int32) {
	for _, v := range x { // want "parallel and vectorised .histogram in sums"
		power := v
		for k := range sums { // want "loop is"
			sums[k] += power
			power *= v
		}
	}
}

// call alone: Plain[float64](n+1), Plain[float64](n)
//
//futgen:entry
func Exchange(speeds, impulses []float64) {
	for i, impulse := range impulses { // want "stays Go"
		speeds[i] += impulse
		speeds[i+1] -= impulse
	}
}
