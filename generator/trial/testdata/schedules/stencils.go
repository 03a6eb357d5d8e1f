// Package schedules holds nests that run in another order. A call that is to be large has three times the rows and
// columns, which takes two grids past the cache.
package schedules

// call reordered: Plain[float64](9*n), Plain[float64](9*n), 3*rows, 3*cols, 5
// call inorder vector: Plain[float64](n), Plain[float64](n), rows, cols, 4
// call inorder: x := Plain[float64](9*n); x, x, 3*rows, 3*cols, 3
// call inorder panics: Plain[float64](9*n), Plain[float64](8*n), 3*rows, 3*cols, 3
//
//futgen:entry
func Swap(cur, next []float64, m, n, steps int) []float64 {
	for t := 1; t <= steps; t++ { // want "not parallel" "diamonds"
		for i := 1; i < m-1; i++ { // want "is parallel"
			for j := 1; j < n-1; j++ { // want "parallel and vectorised"
				next[i*n+j] = (cur[(i-1)*n+j] + cur[(i+1)*n+j] + cur[i*n+j-1] + cur[i*n+j+1]) / 4
			}
		}
		cur, next = next, cur
	}
	return cur
}

// call reordered: Plain[float64](3*n), Plain[float64](3*n), Plain[float64](3*n), 7
//
//futgen:entry
func Leapfrog(old, cur, next []float64, steps int) ([]float64, []float64) {
	for range steps { // want "not parallel" "diamonds"
		for i := 1; i < len(cur)-1; i++ { // want "parallel and vectorised"
			next[i] = cur[i-1] + cur[i+1] - old[i]
		}
		old, cur, next = cur, next, old
	}
	return old, cur
}

// call reordered: Rows(Plain[int64](9*n), 3*rows, 3*cols), Rows(Plain[int64](9*n), 3*rows, 3*cols), 5
// call inorder: a := Rows(Plain[int64](9*n), 3*rows, 3*cols); Shorten(a); a, Rows(Plain[int64](9*n), 3*rows, 3*cols), 3
//
//futgen:entry
func Parity(a, b [][]int64, steps int) {
	for t := range steps { // want "diamonds" "otherwise stays Go"
		from, to := a, b
		if t%2 == 1 {
			from, to = b, a
		}
		for i := 1; i < len(a)-1; i++ { // want "is parallel"
			for j := 1; j < len(a[i])-2; j++ { // want "parallel and vectorised"
				to[i][j] = from[i-1][j] + 3*from[i+1][j] - from[i][j-1] ^ from[i][j+1]
			}
		}
	}
}

// Shorten takes an element off the middle row.
func Shorten(a [][]int64) {
	if k := len(a) / 2; k > 0 && len(a[k]) > 0 {
		a[k] = a[k][1:]
	}
}

// Fields has a border row among the others, and three fields that lag behind each other.
//
// call reordered: g := func() [][]float64 { return Rows(Plain[float64](4*n), 2*rows, 2*cols) }; g(), g(), g(), Plain[float64](3), 2*rows, 2*cols
//
//futgen:entry
func Fields(ex, ey, hz [][]float64, source []float64, m, n int) {
	for t := range source { // want "diamonds" "otherwise stays Go"
		for j := range min(n, m*n) { // want "parallel and vectorised"
			ey[0][j] = source[t]
		}
		for i := 1; i < m; i++ { // want "is parallel"
			for j := 1; j < n; j++ { // want "parallel and vectorised"
				ey[i][j] -= hz[i][j] - hz[i-1][j]
				ex[i][j] -= hz[i][j] - hz[i][j-1]
			}
		}
		for i := range m - 1 { // want "is parallel"
			for j := range n - 1 { // want "parallel and vectorised"
				hz[i][j] -= (ex[i][j+1] - ex[i][j] + ey[i+1][j] - ey[i][j]) / 4
			}
		}
	}
}

// call reordered parallel: Plain[float64]((rows+2)*(cols+2)), rows, cols, 9
// call reordered: Plain[float64]((rows+2)*(cols+2)), rows, cols, 2
//
//futgen:entry
func InPlace(a []float64, m, n, steps int) {
	for range steps { // want "wavefront" "otherwise stays Go"
		for i := 1; i <= m; i++ { // want "wavefront" "otherwise stays Go"
			for j := 1; j <= n; j++ { // want "stays Go"
				at := i*(n+2) + j
				a[at] = (a[at-n-2] + a[at+n+2] + a[at-1] + a[at+1]) / 4
			}
		}
	}
}

// Spill's rows are longer than their stride, so that its subscripts are not what they seem.
//
// call inorder: Plain[float64](n+cols+2), rows, cols+2, cols
// call reordered: Plain[float64](n), rows, cols, cols
//
//futgen:entry
func Spill(a []float64, m, n, stride int) {
	for i := 1; i < m; i++ { // want "wavefront" "otherwise stays Go"
		for j := 1; j < n; j++ { // want "stays Go"
			a[i*stride+j] = (a[(i-1)*stride+j] + a[i*stride+j-1]) / 2
		}
	}
}
