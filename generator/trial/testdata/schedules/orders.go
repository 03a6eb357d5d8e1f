package schedules

// call reordered: Plain[float64](n), Plain[float64](n), rows, cols
// call inorder: x := Plain[float64](n); x, x, rows, cols
//
//futgen:entry
func Transpose(to, from []float64, m, n int) {
	for i := range m { // want "parallel and vectorised" "reordered or tiled"
		for j := range n { // want "independent, and runs in order within a parallel loop"
			to[j*m+i] = from[i*n+j]
		}
	}
}

// call reordered vector: Plain[float64](n), rows, cols
//
//futgen:entry
func ByColumns(a []float64, m, n int) {
	for j := range n { // want "parallel and vectorised" "reordered or tiled"
		for i := range m { // want "independent, and runs in order within a parallel loop"
			a[i*n+j] += float64(i - j)
		}
	}
}

// call reordered vector: Plain[int32](n), Plain[int32](cols), rows, cols
// call inorder: a := Plain[int32](n+cols); a, a[:cols], rows, cols
//
//futgen:entry
func Reverse(a, scratch []int32, m, n int) {
	for i := range m { // want "reordered, with a parallel loop outermost" "otherwise stays Go"
		for j := range n { // want "parallel and vectorised"
			scratch[j] = a[i*n+j] + 1
		}
		for j := range n { // want "parallel and vectorised"
			a[i*n+j] = scratch[n-1-j]
		}
	}
}

// Leak reads what the row before has left in its scratch.
//
// call inorder: Plain[int32](n), Plain[int32](cols), rows, cols
//
//futgen:entry
func Leak(a, scratch []int32, m, n int) {
	for i := range m { // want "stays Go"
		for j := range n { // want "parallel and vectorised"
			a[i*n+j] += scratch[n-1-j]
		}
		for j := range n { // want "parallel and vectorised"
			scratch[j] = a[i*n+j] + 1
		}
	}
}

// call reordered: k := min(rows, cols, 70); Plain[int32](k*k), k
//
//futgen:entry
func Paths(d []int32, n int) {
	for k := range n { // want "split at its pivot" "otherwise stays Go"
		for i := range n { // want "parallel and vectorised"
			for j := range n { // want "not parallel"
				d[i*n+j] = min(d[i*n+j], d[i*n+k]+d[k*n+j])
			}
		}
	}
}

// Shingled has tiles that overlap.
//
// call compiled: Plain[int32](n), 1000
//
//futgen:entry
func Shingled(a []int32, size int) {
	for s := 0; s < len(a); s += size { // want "stays Go"
		for i := s; i < min(s+size+1, len(a)); i++ { // want "parallel and vectorised"
			a[i] = 3*a[i] + int32(s)
		}
	}
}

// Mirrored has scratch that holds pointers, which private storage would hide from the collector.
//
// call inorder: Rows(Plain[int32](2*rows), 2*rows, 1), min(rows, 100)
//
//futgen:entry
func Mirrored(rows [][]int32, n int) (grid, scratch [][]int32) {
	grid, scratch = make([][]int32, n*n), make([][]int32, n)
	for i := range n { // want "not parallel"
		for j := range n { // want "stores a pointer"
			scratch[j] = rows[i+j]
		}
		scratch[0] = nil
		for j := range n { // want "stores a pointer"
			grid[i*n+j] = scratch[n-1-j]
		}
	}
	return grid, scratch
}
