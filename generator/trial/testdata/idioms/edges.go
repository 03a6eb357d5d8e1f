package idioms

// call vector: Plain[float32](n), Wild[float32](n), 5
// call fallback: x := Plain[float32](n); x, x, 5
//
//futgen:entry
func Steps(dst, x []float32, previous float32) float32 {
	for i, v := range x { // want "parallel and vectorised"
		dst[i] = v - previous
		previous = v
	}
	return previous
}

// call vector: Small[float64](n), Small[float64](n)
//
//futgen:entry
func Shoelace(x, y []float64) (area float64) {
	for i, j := 0, len(x)-1; i < len(x); i, j = i+1, i { // want "is parallel"
		area += x[j]*y[i] - x[i]*y[j]
	}
	return area
}

// call vector: Wild[float32](n)
// call vector: Plain[float32](n)
//
//futgen:entry
func Greatest(x []float32) (best float32, at int) {
	at = -1
	for i, v := range x { // want "parallel and vectorised"
		if i == 0 || v > best {
			best, at = v, i
		}
	}
	return best, at
}

// The first iteration shows the value that low had before it.
//
// call source: Plain[int32](n)
//
//futgen:entry
func Shown(x []int32) (low int32) {
	for i, v := range x { // want "stays Go"
		x[i] = low
		if i == 0 {
			low = v
		}
		low = low/2 + v
	}
	return low
}

// call reordered: Plain[float32](n + 2)
//
//futgen:entry
func Ahead(x []float32) {
	for i := 0; i < len(x)-2; i++ { // want "vectorised in pieces" "otherwise stays Go"
		x[i] = (x[i] + x[i+1]) / (3 + x[i+2]*x[i+2])
	}
}

// call reordered: Plain[float32](n)
//
//futgen:entry
func Backward(x []float32) {
	for i := len(x) - 1; i > 0; i-- { // want "vectorised in pieces" "otherwise stays Go"
		x[i] = (x[i] - x[i-1]) / 3
	}
}

// call source: Plain[float32](n)
//
//futgen:entry
func Behind(x []float32) {
	for i := 1; i < len(x); i++ { // want "stays Go"
		x[i] = (x[i] - x[i-1]) / 3
	}
}

// call parallel: Rows(Small[float32](n), rows, cols), Small[float32](cols+1)
//
//futgen:entry
func Unrolled(m [][]float32, query []float32) []float32 {
	out := make([]float32, 0, len(m))
	for _, a := range m { // want "is parallel"
		var even, odd float32
		for b := query; len(a) >= 2 && len(b) > 1; a, b = a[2:], b[2:] { // want "vectorised"
			even, odd = even+a[0]*b[0], odd+a[1]*b[1]
		}
		out = append(out, even-odd)
	}
	return out
}
