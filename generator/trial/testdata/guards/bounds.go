package guards

// call vector: Plain[int16](n), rows, cols, cols
// call vector: Plain[int16](n+3*rows), rows, cols, cols+3
// call: Plain[int16](n+1), rows, cols, max(cols-1, 0)
// call: Plain[int16](n+cols), rows, cols, 0
// call panics: Plain[int16](n), rows+1, cols, cols
// call panics: Plain[int16](n), rows, cols, -cols
// call panics: Plain[int16](n), rows, cols, 1<<62
//
//futgen:entry
func Strided(a []int16, rows, cols, stride int) {
	for i := range rows { // want "is parallel"
		for j := range cols { // want "vectorised"
			a[i*stride+j] += int16(i - j)
		}
	}
}

// call parallel: Plain[float64](n), Wild[float64](n), Indices(n, n)
// call panics: at := Indices(n+1, n); at[n] = n; Plain[float64](n+1), Plain[float64](n), at
// call panics: at := Indices(n+1, n); at[n/2] = -1; Plain[float64](n+1), Plain[float64](n), at
//
//futgen:entry
func Gather(y, x []float64, at []int) {
	for i, k := range at { // want "is parallel"
		y[i] = x[k]
	}
}

// The branch keeps the index in range, so the guard must not ask for more.
//
// call parallel: Plain[int32](n), Plain[int32](n)
// call parallel: Plain[int32](n), Plain[int32](n/2)
//
//futgen:entry
func Padded(y, x []int32) {
	for i := range y { // want "is parallel"
		if i+1 < len(x) {
			y[i] = x[i+1]
		} else {
			y[i] = -1
		}
	}
}

// call parallel: Plain[int32](n), nil, false
// call parallel: Plain[int32](n), Plain[int32](n), true
// call panics: Plain[int32](n), nil, true
//
//futgen:entry
func OptionalBias(y, bias []int32, biased bool) {
	for i := range y { // want "is parallel"
		y[i] *= 3
		if biased {
			y[i] += bias[i]
		}
	}
}

// call vector: Plain[float32](n), int32(rows), int32(cols)
//
//futgen:entry
func NarrowIndex(a []float32, h, w int32) {
	for y := int32(0); y < h; y++ { // want "is parallel"
		for x := int32(0); x < w; x++ { // want "vectorised"
			a[y*w+x] += 1
		}
	}
}

// This index does wrap around, and iterations meet.
//
// call: Plain[int32](256), n
//
//futgen:entry
func WrappedIndex(a []int32, n int) {
	for i := range n { // want "may repeat an index"
		a[uint8(i)] = a[uint8(i)]*3 + int32(i)
	}
}

// call vector: Wild[int32](n), Plain[int32](n), 1
// call panics: Wild[int32](n), Small[int32](n), 0
//
//futgen:entry
func Divide(y, x []int32, set int32) {
	for i := range y { // want "is parallel"
		y[i] = y[i]/(x[i]|set) + y[i]%(x[i]|set)
	}
}

// What was written before a panic can be seen after the recover.
//
// call: at := Indices(n+1, n); at[n/2] = n; Plain[int32](n+1), Plain[int32](n), at
//
//futgen:entry
func Recovered(y, x []int32, at []int) (failed bool) {
	defer func() { failed = recover() != nil }()
	for i, k := range at { // want "after a recover"
		y[i] = x[k]
	}
	return false
}

// call panics: Small[int32](n)
//
//futgen:entry
func Refuse(x []int32) {
	for i := range x { // want "parallel and vectorised"
		if x[i] == 4 {
			panic("four")
		}
		x[i]++
	}
}
