// Package recurrences tests the scans, filters, histograms and searches that are written as plain loops.
package recurrences

// call vector: Plain[int32](n), Plain[int32](n)
// call: x := Plain[int32](n); x, x
// call fallback: x := Plain[int32](n+1); x[1:], x[:n]
//
//futgen:entry
func Offsets(starts, sizes []int32) (total int32) {
	for i, size := range sizes { // want `parallel and vectorised \(running sum into total\)`
		starts[i] = total
		total += size
	}
	return total
}

// call parallel: Plain[int64](n)
//
//futgen:entry
func Peaks(x []int64) {
	peak := int64(-1 << 63)
	for i := len(x) - 1; i >= 0; i-- { // want `parallel and vectorised \(running maximum into peak\)`
		peak = max(peak, x[i])
		x[i] = peak
	}
}

// The loop reads its sum, so it is no accumulator and must round as the source does.
//
// call alone: Plain[float32](n), Plain[float32](n)
//
//futgen:entry
func FloatPrefix(y, x []float32) {
	var sum float32
	for i, v := range x { // want "stays Go: sum carries a value from one iteration to the next"
		sum += v
		y[i] = sum
	}
}

// call parallel: Small[int32](n), 0
// call tail: Small[int32](n), 9
//
//futgen:entry
func Above(x []int32, limit int32) (kept []int32) {
	for _, v := range x { // want `parallel and vectorised \(filter into kept, running sum into len\(kept\)\)`
		if v > limit {
			kept = append(kept, v)
		}
	}
	return kept
}

// The spare capacity suffices, just runs out, and is the input itself.
//
// call: Plain[int32](n+3)[:3], Small[int32](n)
// call: Plain[int32](n/8+3)[:3], Small[int32](n)
// call: x := Small[int32](n); x[:0], x
// call: x := Small[int32](n+2); x[:2], x[:n]
//
//futgen:entry
func AppendOdd(dst, x []int32) []int32 {
	for _, v := range x { // want `stays Go: the assignment to dst at \S+ changes a slice from outside the loop`
		if v&1 != 0 {
			dst = append(dst, v)
		}
	}
	return dst
}

// call vector: Small[int32](n), n
// call vector: Small[int32](n), n/8
//
//futgen:entry
func Reserved(x []int32, room int) (kept, spare []int32) {
	kept = make([]int32, 1, 1+room)
	spare = kept[:cap(kept)]
	for _, v := range x { // want `parallel and vectorised \(filter into a new slice, running sum into len\(kept\)\)`
		if v&1 != 0 {
			kept = append(kept, v)
		}
	}
	return kept, spare
}

// call parallel: Plain[uint16](n), Small[uint16](n)
// call: x := Small[uint16](n); x, x
// call panics: Plain[uint16](n/2), Small[uint16](n)
//
//futgen:entry
func Pack(dst, x []uint16) (kept int) {
	for _, v := range x { // want `parallel and vectorised \(filter into dst, running sum into kept\)`
		if v != 0 {
			dst[kept] = v
			kept++
		}
	}
	return kept
}

// call: Small[int64](n)
//
//futgen:entry
func InPlace(x []int64) []int64 {
	kept := x[:0]
	for _, v := range x { // want `stays Go: the assignment to kept at \S+ changes a slice from outside the loop`
		if v >= 0 {
			kept = append(kept, v)
		}
	}
	return kept
}

// The total starts as a value that the terms use too.
//
// call vector tail: Plain[int32](n), 77
//
//futgen:entry
func Salted(x []int32, salt int32) []int32 {
	sums, sum := make([]int32, len(x)), salt
	for i, v := range x { // want `parallel and vectorised \(running sum into sum\)`
		sum += v ^ salt
		sums[i] = sum * sum
	}
	return sums
}
