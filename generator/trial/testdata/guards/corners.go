package guards

import "math"

// The row shrinks until an index fails, which must happen before any access past its end.
//
// call: Rows(Plain[int32](6*n), n, 6), n, 3
// call panics: Rows(Plain[int32](6*n), n, 6), n, 4
// call panics: Rows(Plain[int32](5*n), n, 5), n, 3
// call panics: Rows(Plain[int32](n), n, 1), n, 1<<30
//
//futgen:entry
func Shrinking(a [][]int32, n, m int) {
	for i := range n { // want "is parallel"
		s := a[i]
		for range m { // want `not parallel: the slice at \S+ may run out, and later iterations rely on its check`
			s[0]++
			s = s[2:]
		}
	}
}

// Go accepts the index because it is a variable, so the output must not spell it as a constant.
//
// call: Small[int32](n), 9
// call panics: Small[int32](n), 4
//
//futgen:entry
func PastArray(x []int32, key int32) {
	for i, v := range x { // want "parallel and vectorised"
		table, at := [3]int32{v, 1, 2}, 5
		if v == key {
			x[i] = table[at]
		} else {
			x[i] = table[v&1]
		}
	}
}

func advance(at, steps *int32) { *at, *steps = *at+1, *steps+1 }

// A break skips the post statement.
//
// call parallel: Small[int32](n)
//
//futgen:entry
func PostCall(x []int32) {
	for i, v := range x { // want "parallel and vectorised"
		var steps int32
		for at := int32(0); at < 4; advance(&at, &steps) { // want "is unrolled"
			if at == v {
				break
			}
		}
		x[i] = steps
	}
}

// x[-1] would be the last element of y, but is never read.
//
// call parallel: s := Plain[int32](2*n); s[:n], s[n:]
// call parallel: s := Plain[int32](2*n); s[n:], s[:n]
//
//futgen:entry
func Adjacent(y, x []int32) {
	for i := range y { // want "parallel and vectorised"
		if i > 0 {
			y[i] = x[i-1]
		}
	}
}

// The source panics in its first iteration, and so never starts the endless ones.
//
// call panics: x := make([]int, n+1); x[0] = -1; x, []uint64{0}
// call: make([]int, n), []uint64{1}
//
//futgen:entry
func Endless(at []int, seeds []uint64) (sum int) {
	for _, k := range at { // want `stays Go: index out of range is possible at \S+, and then the loop at \S+ might not end, in an iteration that the source never reaches`
		v := seeds[k]
		for range int64(math.MaxInt64) { // want "stays Go: it can stop early, and v carries a value from one iteration to the next"
			if v *= 3; v&1 != 0 {
				break
			}
			sum++
		}
	}
	return sum
}

// An element's result may not depend on whether it falls in a vector, in the remainder, or in another core's block.
//
// call compiled: Plain[float64](8193), Plain[float64](1)[0]*float64(cols)/50
// call vector: Plain[float64](n+1), 0.7312
//
//futgen:entry
func EqualExps(y []float64, v float64) (different int) {
	for i := range y { // want "parallel and vectorised"
		y[i] = v
	}
	for i := range y { // want "parallel and vectorised"
		y[i] = math.Exp(y[i])
	}
	for _, e := range y { // want `parallel and vectorised \(sum into different\)`
		if e != y[0] {
			different++
		}
	}
	clear(y)
	return different
}

// Only rows of no length are independent. A guard for that would always fail, and take the inner loop's vectors with it.
//
// call vector: Plain[float32](n+255), Plain[float32](n+255), Plain[uint8](3)
//
//futgen:entry
func TrimmedRows(acc, x []float32, trim []uint8) {
	for _, t := range trim { // want "stays Go: .* may read what another iteration writes"
		for j := 0; j < len(acc)-int(t); j++ { // want "parallel and vectorised"
			acc[j] = acc[j]/2 + x[j]
		}
	}
}
