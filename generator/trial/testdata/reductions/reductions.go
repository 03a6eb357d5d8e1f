// Package reductions tests the scalars and elements that a loop carries.
package reductions

// call vector: Small[float32](n), Small[float32](n)
// call vector near: Plain[float32](n), Plain[float32](n)
//
//futgen:entry
func Dot(x, y []float32) (sum float32) {
	for i := range x { // want `parallel and vectorised \(sum into sum\)`
		sum += x[i] * y[i]
	}
	return sum
}

// call vector: Wild[int32](n)
// call vector: Small[int32](n)
//
//futgen:entry
func Folds(x []int32) (sum, product, xor, and, or, least int32, negatives int, any, all bool) {
	product, and, all = 1, -1, true
	for _, v := range x { // want "parallel and vectorised"
		sum -= v
		product *= v | 1
		xor ^= v
		and &= v | 0x70
		or |= v & 0xf0f
		least = min(least, v)
		if v < 0 {
			negatives++
		}
		any = any || v == 5
		all = all && v < 5
	}
	return
}

// The builtins spread a NaN, and the comparison skips it.
//
// call parallel: Wild[float64](n)
// call parallel: Small[float64](n)
// call parallel: x := make([]float64, n+1); x[n/2] = -x[0]; x
//
//futgen:entry
func Extremes(x []float64) (least, greatest, compared float64) {
	compared = -1
	for _, v := range x { // want "is parallel"
		least, greatest = min(least, v), max(greatest, v)
		if v > compared {
			compared = v
		}
	}
	return
}

// Ties go to the first.
//
// call parallel: Small[float32](n)
// call parallel: Wild[float32](n)
//
//futgen:entry
func Best(x []float32) (highest, lowest int, high, low float32) {
	highest, lowest = -1, -1
	for i, v := range x { // want "is parallel"
		if v > high {
			high, highest = v, i
		}
		if v < low {
			low, lowest = v, i
		}
	}
	return
}

// call parallel: Plain[uint8](n)
// call parallel: Small[uint8](n)
//
//futgen:entry
func Last(x []uint8) (at int, final uint8) {
	at = -1
	for i, v := range x { // want "is parallel"
		if v == 200 {
			at = i
		}
		final = v + 1
	}
	return
}

// None of these is an accumulator.
//
// call alone: Plain[float64](n), Plain[float64](n)
//
//futgen:entry
func Recurrences(y, x []float64) (sum, t float64, hash uint32) {
	var lost float64
	for _, v := range x { // want "stays Go"
		term := v - lost
		next := sum + term
		lost, sum = next-sum-term, next
	}
	for i := range y { // want "stays Go"
		t += 0.1
		y[i] = t
	}
	for i := range x { // want "stays Go"
		hash = hash*31 + uint32(i)
	}
	return
}

// An accumulator in memory becomes a scalar.
//
// call vector: Small[float32](rows), Small[float32](n), Small[float32](cols)
// call: y := Small[float32](max(rows, cols)); y[:rows], make([]float32, n), y[:cols]
//
//futgen:entry
func MatVec(y, a, x []float32) {
	for i := range y { // want "is parallel"
		for j := range x { // want "vectorised.*sum into"
			y[i] += a[i*len(x)+j] * x[j]
		}
	}
}

// call vector: Plain[int64](3), Plain[int64](n)
// call fallback: x := Plain[int64](n+3); x[n/2:], x
//
//futgen:entry
func TotalInto(out, x []int64) {
	for _, v := range x { // want "parallel and vectorised"
		out[2] += v
	}
}

// The element is an accumulator only until the loop reaches it.
//
// call alone: Plain[int64](n+3)
//
//futgen:entry
func TotalWithin(x []int64) {
	for i := range x { // want "stays Go"
		x[2] += x[i]
	}
}

// call vector: Small[float64](n), Small[float64](rows*5), Small[float64](5*cols), rows, 5, cols
//
//futgen:entry
func MatMul(c, a, b []float64, n, inner, m int) {
	for i := range n { // want "blocked matrix product" "is parallel"
		for k := range inner { // want "not parallel|sum into"
			for j := range m { // want "vectorised"
				c[i*m+j] += a[i*inner+k] * b[k*m+j]
			}
		}
	}
}

// Lanes go across the outer loop, where the loads are contiguous.
//
// call vector: Plain[int32](cols), Plain[int32](n), rows
//
//futgen:entry
func ColumnSums(out, a []int32, rows int) {
	for j := range out { // want "parallel and vectorised"
		var sum int32
		for i := range rows { // want "runs in order"
			sum += a[i*len(out)+j]
		}
		out[j] = sum
	}
}

// call compiled: Rows(Plain[uint8](n), rows, cols)
//
//futgen:entry
func Nested(m [][]uint8) (sum uint64) {
	for _, row := range m { // want "is parallel"
		for _, v := range row { // want "vectorised"
			sum += uint64(v)
		}
	}
	return sum
}

// Each row has bins of its own. The inner loop's update is a fine one, and its note must not say otherwise.
//
// call parallel: Rows(Plain[int](rows*256), rows, 256), Rows(Plain[uint8](n), rows, cols)
//
//futgen:entry
func BinsPerRow(h [][]int, m [][]uint8) {
	for r, row := range m { // want "is parallel"
		for _, v := range row { // want "may repeat an index; if it cannot"
			h[r][v]++
		}
	}
}
