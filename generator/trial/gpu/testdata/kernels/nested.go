package kernels

import "github.com/futgen/futgen/runtimes/soac"

// call launched: make([]int32, n), Plain[int32](n), rows, cols
//
//futgen:entry
func Columnwise(dst, src []int32, rows, cols int) {
	for j := range cols { // want "along which threads lie"
		for i := range rows { // want "a map, of which each thread takes a run"
			dst[i*cols+j] = src[i*cols+j] + int32(j)
		}
	}
}

// call launched: make([]int32, n), Plain[int32](n), rows, cols
// call launched: x := Plain[int32](n); x, x, rows, cols
// call launched: make([]int32, n), Plain[int32](n), n/9, 9
// call launched: make([]int32, n), Plain[int32](n), n/3, 3
// call launched: make([]int32, n), Plain[int32](n), 50, n/50
// call launched: make([]int32, n), Plain[int32](n), 2, n/2
//
//futgen:entry
func Centre(dst, src []int32, rows, cols int) (total int32) {
	for i := range rows { // want "a reduction"
		var sum int32
		for j := range cols { // want "a segmented reduction" "a reduction with wide"
			sum += src[i*cols+j]
		}
		running := sum
		for j := range cols { // want "a segmented scan" "a scan"
			running -= src[i*cols+j]
			dst[i*cols+j] = running
		}
		total ^= sum
	}
	return total
}

// call launched: Rows(Plain[Affine](n), rows, cols)
//
//futgen:entry
func ComposeRows(table [][]Affine) []Affine {
	return soac.Map(table, func(fs []Affine) Affine { // want "a map"
		return soac.Reduce(soac.Map(fs, odd), Affine{1, 0}, then) // want "a segmented reduction in order"
	})
}

// Starts cuts n elements into rows of uneven lengths, some of them empty.
func Starts(n int) []int {
	starts := []int{0}
	for k := 0; starts[k] < n; k++ {
		starts = append(starts, min(n, starts[k]+k*k%97))
	}
	return starts
}

// call launched: make([]float64, len(Starts(n))-1), Starts(n), Indices(n, n), Small[float64](n)
// call onhost panics: make([]float64, len(Starts(n+1))-1), Starts(n+1), append(Indices(n, n), n), Small[float64](n)
//
//futgen:entry
func Sparse(y []float64, starts, columns []int, x []float64) {
	for i := range y { // want "a map"
		var sum float64
		for k := starts[i]; k < starts[i+1]; k++ { // want "a segmented reduction"
			sum += x[columns[k]]
		}
		y[i] = sum
	}
}

// Ragged cuts flat at its Starts.
func Ragged(flat []int32) (table [][]int32) {
	starts := Starts(len(flat))
	for k, end := range starts[1:] {
		table = append(table, flat[starts[k]:end:end])
	}
	return append(table, nil)
}

// call launched: Ragged(Plain[int32](n))
//
//futgen:entry
func Evens(table [][]int32) [][]int32 {
	return soac.Map(table, func(row []int32) []int32 { // want "a map" "a scan"
		return soac.Filter(row, func(v int32) bool { return v&1 == 0 }) // want "a segmented reduction" "a segmented scan"
	})
}

// call launched: Ragged(Plain[int32](n))
// call onhost: x := Plain[int32](n); [][]int32{x, x}
//
//futgen:entry
func Bump(table [][]int32) {
	for i, row := range table { // want "a map"
		for j := range row { // want "a segmented map"
			row[j] += int32(i)
		}
	}
}

// call launched: Indices(n/9, 7)
// call onhost panics: append(Indices(n/9, 7), -1)
//
//futgen:entry
func Jagged(lengths []int) [][]int {
	table := make([][]int, len(lengths))
	for i, length := range lengths { // want "a map" "a scan"
		if length == 3 {
			continue
		}
		row := make([]int, length, length+2)
		for j := range row { // want "a segmented map"
			row[j] = i * j
		}
		table[i] = row
	}
	return table
}

// call launched: Small[int](n/9)
//
//futgen:entry
func Notched(sizes []int) (sum int) {
	for _, size := range sizes { // want "a map" "a scan" "a reduction"
		if size > 0 {
			notches := make([]int, size)
			notches[size/2] = size
			sum += notches[size/3]
		}
	}
	return sum
}

// call launched: Plain[uint32](n), 5
//
//futgen:entry
func Scratch(seeds []uint32, size int) {
	for i, seed := range seeds { // want "a map"
		work := make([]uint32, size)
		for k := 1; k < size; k++ {
			work[k] += work[k-1]*seed + 1
		}
		seeds[i] = work[seed%uint32(size)]
	}
}

// call launched: Small[float32](n), Small[float32](rows*11), Small[float32](11*cols), rows, cols, 11
// call launched: Small[float32](n), nil, nil, rows, cols, 0
//
//futgen:entry
func Gemm(c, a, b []float32, rows, cols, depth int) {
	for i := range rows { // want "a matrix product in tiles" "a map$"
		for j := range cols { // want "a map"
			c[i*cols+j] *= 2
			for k := range depth { // want "a segmented reduction"
				c[i*cols+j] += 3 * a[i*depth+k] * b[k*cols+j]
			}
		}
	}
}

// The step is neither a product nor associative.
//
// call launched: make([]uint64, n), Rows(Plain[uint64](rows*9), rows, 9), Rows(Plain[uint64](cols*9), cols, 9), 9
// call onhost panics: make([]uint64, n), Rows(Plain[uint64](rows*9), rows, 9), Rows(Plain[uint64](cols*9), cols, 9), 10
//
//futgen:entry
func Mix(c []uint64, a, b [][]uint64, depth int) {
	for i := range a { // want "a matrix product in tiles" "a map$"
		for j := range b { // want "a map"
			x := uint64(i - j)
			for k := range depth {
				x = x*3 ^ (a[i][k] + b[j][k])
			}
			c[i*len(b)+j] = x
		}
	}
}

// call launched: Rows(Plain[int32](n), rows, cols), cols
// call onhost panics: Rows(Plain[int32](n), rows, cols), cols+1
//
//futgen:entry
func ColumnSums(table [][]int32, width int) []int32 {
	return soac.Reduce(table, make([]int32, width), func(a, b []int32) []int32 { // want "a segmented reduction" "a map" "a reduction"
		return soac.Map2(a, b, func(x, y int32) int32 { return x + y }) // want "a map"
	})
}

// call launched: Rows(Plain[float32](n), rows, cols), Plain[float32](cols)
//
//futgen:entry
func Decay(table [][]float32, level []float32) [][]float32 {
	levels := make([][]float32, len(table))
	for k, row := range table { // want "a map"
		next := make([]float32, len(level))
		for j := range next { // want "a map"
			next[j] = level[j] + row[j]
		}
		levels[k], level = next, next
	}
	return levels
}

// call launched: make([]int32, n), Plain[int32](n), rows, cols
//
//futgen:entry
func Transpose(dst, src []int32, rows, cols int) {
	for i := range rows { // want "along which threads lie in strips"
		for j := 1; j < cols; j++ { // want "a map$"
			dst[j*rows+i] = src[i*cols+j]
		}
	}
}

// call launched: make([]int32, rows), Small[int32](rows*5), Small[int32](cols*5), cols, 5
// call launched: make([]int32, rows), nil, nil, cols, 0
//
//futgen:entry
func Nearest(gaps, points, centres []int32, count, dims int) {
	for i := range gaps { // want "a map"
		least := int32(1 << 30)
		for c := range count { // want "a segmented reduction"
			var gap int32
			for d := range dims {
				gap += max(points[i*dims+d]-centres[c*dims+d], 0)
			}
			least = min(least, gap+int32(c))
		}
		gaps[i] = least
	}
}
