package kernels

// call launched: Small[float32](n), Small[float32](rows*5), Small[float32](5*cols), rows, cols, 5
// call onhost panics: Small[float32](n), nil, nil, rows, 0, 5
//
//futgen:entry
func Streamed(c, a, b []float32, rows, cols, depth int) {
	for i := range rows { // want "a matrix product in tiles" "a map$"
		for k := range depth { // want "a segmented reduction"
			scale := a[i*depth+k]
			for j := range cols { // want "a map"
				c[i*cols+j] += scale * b[k*cols+j]
			}
		}
	}
}

// The steps of an element must keep their order.
//
// call launched: Plain[uint32](n), Rows(Plain[uint32](3*rows), 3, rows), Rows(Plain[uint32](3*cols), 3, cols), rows, cols
// call onhost panics: Plain[uint32](n+rows), Rows(Plain[uint32](3*rows), 3, rows), Rows(Plain[uint32](3*cols), 3, cols), rows, cols+1
//
//futgen:entry
func Outer(w []uint32, dy, x [][]uint32, rows, cols int) {
	for b := range x {
		for o := range rows { // want "a matrix product in tiles" "a map$"
			for i := range cols { // want "a map"
				w[o*cols+i] = w[o*cols+i]*5 + dy[b][o]*x[b][i]
			}
		}
	}
}

// Neighbouring rows share elements, so the loop over k stays where it is.
//
// call launched: Plain[int32](n+1), Plain[int32](3), rows, cols
//
//futgen:entry
func Overlapping(c, a []int32, rows, cols int) {
	for _, v := range a { // want "a histogram"
		for i := range rows {
			for j := range cols { // want "a segmented map"
				c[i+j] += v
			}
		}
	}
}

// The heads lie between the rows and the columns.
//
// call launched: make([]int32, 2*n), Plain[int32](rows*2*3), Plain[int32](cols*2*3), rows, cols, 2, 3
// call launched: nil, nil, nil, rows, cols, 0, 3
//
//futgen:entry
func Scores(out, q, key []int32, rows, cols, heads, size int) {
	for i := range rows { // want "a matrix product in tiles" "a map$"
		for h := range heads { // want "a map"
			for j := range cols { // want "a map"
				sum := int32(h)
				for k := range size { // want "a segmented reduction"
					sum += q[(i*heads+h)*size+k] * key[(j*heads+h)*size+k]
				}
				out[(i*heads+h)*cols+j] = sum
			}
		}
	}
}

// call launched: make([]float32, 2*n), Small[float32](2*rows*9), Small[float32](2*9*cols), 2, rows, cols, 9
//
//futgen:entry
func Batched(c, a, b []float32, count, rows, cols, depth int) {
	for m := range count { // want "a matrix product in tiles" "a map$"
		for i := range rows { // want "a map"
			for j := range cols { // want "a map"
				var sum float32
				for k := range depth { // want "a segmented reduction"
					sum += a[(m*rows+i)*depth+k] * b[(m*depth+k)*cols+j]
				}
				c[(m*rows+i)*cols+j] = sum
			}
		}
	}
}
