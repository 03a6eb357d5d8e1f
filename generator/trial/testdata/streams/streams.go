// Package streams holds kernels that read several streams at once, and that write past the caches.
package streams

// call vector: Plain[int32](rows), Plain[int32](n), Plain[int32](cols)
// call vector: Plain[int32](2), Plain[int32](2*n), Plain[int32](n)
// call vector: Plain[int32](n), Plain[int32](9*n), Plain[int32](9)
// call any: x := Plain[int32](rows+cols); x[:rows], Plain[int32](n), x[:cols]
//
//futgen:entry
func Update(y, a, x []int32) (total int32) {
	for i := range y { // want "parallel"
		for j, v := range x { // want "vectorised"
			y[i] += a[i*len(x)+j] * v
		}
		total ^= y[i]
	}
	return total
}

// call vector: Plain[float32](rows), Rows(Wild[float32](n), rows, cols), cols
// call any: Plain[float32](rows), append(Rows(Plain[float32](n), rows, cols)[:max(0, rows-1)], nil), cols
//
//futgen:entry
func Peaks(peaks []float32, m [][]float32, cols int) {
	for i := range peaks { // want "parallel"
		peak := float32(0)
		for j := range cols { // want "vectorised"
			peak = max(peak, m[i][j])
		}
		peaks[i] = peak
	}
}

// call vector: Plain[int](n), Small[int32](5*n), Small[int32](5*7), 5
// call vector: Plain[int](n), Small[int32](3*n), Small[int32](3*8), 3
// call: Plain[int](n), Small[int32](3*n), nil, 3
//
//futgen:entry
func Nearest(labels []int, points, centres []int32, dims int) {
	count := len(centres) / dims
	for i := range labels { // want "blocked matrix product" "parallel and vectorised"
		best, least := -1, int32(1<<30)
		for c := range count { // want "least"
			var distance int32
			for d := range dims { // want "sum into distance"
				step := points[i*dims+d] - centres[c*dims+d]
				distance += step * step
			}
			if distance < least {
				best, least = c, distance
			}
		}
		labels[i] = best
	}
}

// call vector: Plain[float64](4*n), Plain[int64](4*n), Plain[float64](4*n)
// call vector: Plain[float64](2*n+1)[1:], Plain[int64](2*n), Plain[float64](2*n)
//
//futgen:entry
func Fill(halves []float64, places []int64, x []float64) {
	for i, v := range x { // want "parallel and vectorised"
		halves[i], places[i] = v/2, int64(i)
	}
}

// call vector: Small[int32](n)
//
//futgen:entry
func FirstLeast(x []int32) (at int) {
	least := int32(1 << 30)
	for i, v := range x { // want "parallel and vectorised"
		if v < least {
			at, least = i, v
		}
	}
	return at
}

// call vector: Plain[float32](n), 0
// call vector: Plain[float32](n), -1000
//
//futgen:entry
func Above(x []float32, limit float32) (kept []float32) {
	for _, v := range x { // want "parallel and vectorised"
		if v > limit {
			kept = append(kept, v)
		}
	}
	return kept
}

// Heaviest jams rows that start past the first, that may fail a check, and of which the earliest wins a tie.
//
// call vector: Small[int32](9*n), []int{0, 8, 3, 3, 7, 1, 3, 2, 6, 8, 5, 4}, n
// call vector: Small[int32](9*n), []int{0, 8, 3, 3, 7, 1, 3, 2, 6, 8}, n
// call any: Small[int32](9*n), []int{0, 8, 3, 3, 7, 1, 3, 2, 6, 9}, n
//
//futgen:entry
func Heaviest(a []int32, picks []int, cols int) (at int, most int32) {
	for i := 1; i < len(picks); i++ { // want "parallel"
		var sum int32
		for _, v := range a[picks[i]*cols:][:cols] { // want "vectorised"
			sum += v
		}
		if sum > most {
			at, most = i, sum
		}
	}
	return at, most
}

// Step repeats iterations to align its stores, but only when its slices differ.
//
// call vector: Plain[int32](n+1)[1:], Plain[int32](n)
// call vector: x := Plain[int32](n+1)[1:]; x, x
//
//futgen:entry
func Step(dst, src []int32) {
	for i, v := range src { // want "parallel and vectorised"
		dst[i] = v + 1
	}
}

// Greys counts into several tables in a long block, and has only as many bins as it needs.
//
// call parallel: Plain[int16](256), Plain[uint8](12*n)
// call parallel: Plain[int16](100), Below(100, Plain[uint8](12*n))
// call any: Plain[int16](99), Below(100, Plain[uint8](12*n))
//
//futgen:entry
func Greys(bins []int16, pixels []uint8) {
	for _, p := range pixels { // want "parallel"
		bins[p] += 3
	}
}

// Below reduces each of x modulo a limit.
func Below(limit uint8, x []uint8) []uint8 {
	for i := range x {
		x[i] %= limit
	}
	return x
}

// Cluster adds each point to the sum of its nearest centre, a tile of points at a time.
//
// call vector: Plain[int32](7*16), Small[int32](16*n), Small[int32](16*7), 16
// call vector: Plain[int32](7*11), Small[int32](11*n), Small[int32](11*7), 11
// call vector: Plain[int32](5*3), Small[int32](3*n), Small[int32](3*5), 3
// call any: Plain[int32](7*9-1), Small[int32](9*n), Small[int32](9*7), 9
//
//futgen:entry
func Cluster(sums, points, centres []int32, dims int) {
	count := len(centres) / dims
	for i := range len(points) / dims { // want "parallel"
		best, least := 0, int32(1<<30)
		for c := range count { // want "least"
			var distance int32
			for d := range dims { // want "sum into distance"
				step := points[i*dims+d] - centres[c*dims+d]
				distance += step * step
			}
			if distance < least {
				best, least = c, distance
			}
		}
		for d := range dims { // want "vectorised"
			sums[best*dims+d] += points[i*dims+d]
		}
	}
}
