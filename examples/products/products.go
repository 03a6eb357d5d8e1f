// Package products spells the matrix product in many ways, all of which futgen compiles to the same blocked code.
// The script run generates them into a temporary module, and reports the rate of each.
package products

import "github.com/futgen/futgen/runtimes/soac"

// Dot sets c to the product of a and b, all n by n, with an inner product for each element.
//
//futgen:entry
func Dot(c, a, b []float32, n int) {
	for i := range n {
		for j := range n {
			var sum float32
			for k := range n {
				sum += a[i*n+k] * b[k*n+j]
			}
			c[i*n+j] = sum
		}
	}
}

// IJK adds the product of a and b to c.
//
//futgen:entry
func IJK(c, a, b []float32, n int) {
	for i := range n {
		for j := range n {
			for k := range n {
				c[i*n+j] += a[i*n+k] * b[k*n+j]
			}
		}
	}
}

// IKJ adds the product of a and b to c.
//
//futgen:entry
func IKJ(c, a, b []float32, n int) {
	for i := range n {
		for k := range n {
			for j := range n {
				c[i*n+j] += a[i*n+k] * b[k*n+j]
			}
		}
	}
}

// JIK adds the product of a and b to c.
//
//futgen:entry
func JIK(c, a, b []float32, n int) {
	for j := range n {
		for i := range n {
			for k := range n {
				c[i*n+j] += a[i*n+k] * b[k*n+j]
			}
		}
	}
}

// JKI adds the product of a and b to c.
//
//futgen:entry
func JKI(c, a, b []float32, n int) {
	for j := range n {
		for k := range n {
			for i := range n {
				c[i*n+j] += a[i*n+k] * b[k*n+j]
			}
		}
	}
}

// KIJ adds the product of a and b to c.
//
//futgen:entry
func KIJ(c, a, b []float32, n int) {
	for k := range n {
		for i := range n {
			for j := range n {
				c[i*n+j] += a[i*n+k] * b[k*n+j]
			}
		}
	}
}

// KJI adds the product of a and b to c.
//
//futgen:entry
func KJI(c, a, b []float32, n int) {
	for k := range n {
		for j := range n {
			for i := range n {
				c[i*n+j] += a[i*n+k] * b[k*n+j]
			}
		}
	}
}

// LeftTransposed multiplies the transpose of a by b.
//
//futgen:entry
func LeftTransposed(c, a, b []float32, n int) {
	for i := range n {
		for j := range n {
			var sum float32
			for k := range n {
				sum += a[k*n+i] * b[k*n+j]
			}
			c[i*n+j] = sum
		}
	}
}

// RightTransposed multiplies a by the transpose of b.
//
//futgen:entry
func RightTransposed(c, a, b []float32, n int) {
	for i := range n {
		for j := range n {
			var sum float32
			for k := range n {
				sum += a[i*n+k] * b[j*n+k]
			}
			c[i*n+j] = sum
		}
	}
}

// MinPlus sets c to the lengths of the shortest paths that take one edge of a and one of b.
//
//futgen:entry
func MinPlus(c, a, b []int32, n int) {
	for i := range n {
		for j := range n {
			best := int32(1 << 30)
			for k := range n {
				best = min(best, a[i*n+k]+b[k*n+j])
			}
			c[i*n+j] = best
		}
	}
}

// Double is Dot in float64.
//
//futgen:entry
func Double(c, a, b []float64, n int) {
	for i := range n {
		for j := range n {
			var sum float64
			for k := range n {
				sum += a[i*n+k] * b[k*n+j]
			}
			c[i*n+j] = sum
		}
	}
}

// Rows adds the product of a and b to c, a row at a time.
//
//futgen:entry
func Rows(c, a, b [][]float64) {
	for i, row := range c {
		for k, x := range a[i] {
			for j, y := range b[k] {
				row[j] += x * y
			}
		}
	}
}

// Combinators returns the product of a and b.
//
//futgen:entry
func Combinators(a, b [][]float32) [][]float32 {
	columns := soac.Transpose(b)
	return soac.Map(a, func(row []float32) []float32 {
		return soac.Map(columns, func(column []float32) float32 {
			terms := soac.Map2(row, column, func(x, y float32) float32 { return x * y })
			return soac.Reduce(terms, 0, func(x, y float32) float32 { return x + y })
		})
	})
}
