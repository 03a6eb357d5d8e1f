// Package products tests contractions, which are blocked as matrix products when they are large.
package products

import (
	"math"

	"github.com/futgen/futgen/runtimes/soac"
)

// Depth gives a third side to go with rows and cols. At the largest size it takes two slabs, of different lengths.
func Depth(rows int) int { return rows + 2 }

// Fifth shortens a side, to keep the source quick.
func Fifth(n int) int { return (n + 4) / 5 }

// Cut shortens one row of m, if m has it.
func Cut[T any](m [][]T, row int) [][]T {
	if row < len(m) && len(m[row]) > 0 {
		m[row] = m[row][: len(m[row])-1 : len(m[row])-1]
	}
	return m
}

// Dot keeps its accumulator in a scalar.
//
// call blocked: m, w, d := Fifth(rows), Fifth(cols), Depth(rows); Small[float32](m*w), Small[float32](m*d), Small[float32](d*w), m, w, d
// call blocked near: m, w, d := Fifth(rows), Fifth(cols), Depth(rows); Plain[float32](m*w), Plain[float32](m*d), Plain[float32](d*w), m, w, d
// call blocked: Small[float32](n), Small[float32](rows*17), Small[float32](17*cols), rows, cols, 17
// call blocked: m := Fifth(rows); x := Small[float32](m*m); Small[float32](m*m), x, x, m, m, m
// call plain: Small[float32](rows*4), Small[float32](n), Small[float32](cols*4), rows, 4, cols
// call plain panics: m, w, d := Fifth(rows), Fifth(cols), Depth(rows); Small[float32](m*w), Small[float32](m*d), Small[float32](max(d*w-1, 0)), m, w, d
//
//futgen:entry
func Dot(c, a, b []float32, m, n, d int) {
	for i := range m { // want "blocked matrix product" "parallel|vectorised|stays Go"
		for j := range n { // want "parallel|vectorised|stays Go"
			x := float32(0)
			for k := range d { // want "parallel|vectorised|stays Go"
				x += a[i*d+k] * b[k*n+j]
			}
			c[i*n+j] = x
		}
	}
}

// IJK accumulates in memory.
//
// call blocked: m, w, d := Fifth(rows), Fifth(cols), Depth(rows); Small[float32](m*w), Small[float32](m*d), Small[float32](d*w), m, w, d
//
//futgen:entry
func IJK(c, a, b []float32, m, n, d int) {
	for i := range m { // want "blocked matrix product" "parallel|vectorised|stays Go"
		for j := range n { // want "parallel|vectorised|stays Go"
			for k := range d { // want "parallel|vectorised|stays Go"
				c[i*n+j] += a[i*d+k] * b[k*n+j]
			}
		}
	}
}

// IKJ accumulates in memory.
//
// call blocked: m, w, d := Fifth(rows), Fifth(cols), Depth(rows); Wild[int32](m*w), Wild[int32](m*d), Wild[int32](d*w), m, w, d
// call plain: m := Fifth(rows); x := Small[int32](m*m); x, x, Small[int32](m*m), m, m, m
//
//futgen:entry
func IKJ(c, a, b []int32, m, n, d int) {
	for i := range m { // want "blocked matrix product" "parallel|vectorised|stays Go"
		for k := range d { // want "parallel|vectorised|stays Go"
			for j := range n { // want "parallel|vectorised|stays Go"
				c[i*n+j] += a[i*d+k] * b[k*n+j]
			}
		}
	}
}

// JIK accumulates in memory.
//
// call blocked: m, w, d := Fifth(rows), Fifth(cols), Depth(rows); Small[float32](m*w), Small[float32](m*d), Small[float32](d*w), m, w, d
//
//futgen:entry
func JIK(c, a, b []float32, m, n, d int) {
	for j := range n { // want "blocked matrix product" "parallel|vectorised|stays Go"
		for i := range m { // want "parallel|vectorised|stays Go"
			for k := range d { // want "parallel|vectorised|stays Go"
				c[i*n+j] += a[i*d+k] * b[k*n+j]
			}
		}
	}
}

// JKI accumulates in memory.
//
// call blocked: m, w, d := Fifth(rows), Fifth(cols), Depth(rows); Small[float64](m*w), Small[float64](m*d), Small[float64](d*w), m, w, d
//
//futgen:entry
func JKI(c, a, b []float64, m, n, d int) {
	for j := range n { // want "blocked matrix product" "parallel|vectorised|stays Go"
		for k := range d { // want "parallel|vectorised|stays Go"
			for i := range m { // want "parallel|vectorised|stays Go"
				c[i*n+j] += a[i*d+k] * b[k*n+j]
			}
		}
	}
}

// KIJ accumulates in memory.
//
// call blocked: m, w, d := Fifth(rows), Fifth(cols), Depth(rows); Small[float32](m*w), Small[float32](m*d), Small[float32](d*w), m, w, d
//
//futgen:entry
func KIJ(c, a, b []float32, m, n, d int) {
	for k := range d { // want "blocked matrix product" "parallel|vectorised|stays Go"
		for i := range m { // want "parallel|vectorised|stays Go"
			for j := range n { // want "parallel|vectorised|stays Go"
				c[i*n+j] += a[i*d+k] * b[k*n+j]
			}
		}
	}
}

// KJI accumulates in memory.
//
// call blocked: m, w, d := Fifth(rows), Fifth(cols), Depth(rows); Wild[int32](m*w), Wild[int32](m*d), Wild[int32](d*w), m, w, d
// call plain: m := Fifth(rows); x := Small[int32](m*m); x, x, Small[int32](m*m), m, m, m
//
//futgen:entry
func KJI(c, a, b []int32, m, n, d int) {
	for k := range d { // want "blocked matrix product" "parallel|vectorised|stays Go"
		for j := range n { // want "parallel|vectorised|stays Go"
			for i := range m { // want "parallel|vectorised|stays Go"
				c[i*n+j] += a[i*d+k] * b[k*n+j]
			}
		}
	}
}

// Transposed reads both operands across their rows.
//
// call blocked: m, w, d := Fifth(rows), Fifth(cols), Depth(rows); Small[float64](m*w), Small[float64](m*d), Small[float64](d*w), m, w, d
//
//futgen:entry
func Transposed(c, a, b []float64, m, n, d int) {
	for i := range m { // want "blocked matrix product" "parallel|vectorised|stays Go"
		for j := range n { // want "parallel|vectorised|stays Go"
			x := 0.0
			for k := range d { // want "parallel|vectorised|stays Go"
				x -= 2 * a[k*m+i] * b[j*d+k]
			}
			c[i*n+j] = x/2 + 3*c[i*n+j]
		}
	}
}

// Exact must keep the order of k, and starts from memory that it has just written.
//
// call blocked: m, w, d := Fifth(rows), Fifth(cols), Depth(rows); Plain[float32](m*w), Plain[float32](m*d), Plain[float32](d*w), m, w, d
// call blocked: m, w, d := Fifth(rows), Fifth(cols), Depth(rows); Wild[float32](m*w), Wild[float32](m*d), Wild[float32](d*w), m, w, d
//
//futgen:entry exact
func Exact(c, a, b []float32, m, n, d int) {
	for i := range m { // want "blocked matrix product" "parallel|vectorised|stays Go"
		for j := range n { // want "parallel|vectorised|stays Go"
			c[i*n+j] *= 0.3
			for k := range d { // want "parallel|vectorised|stays Go"
				c[i*n+j] += float32(a[i*d+k] * b[k*n+j])
			}
		}
	}
}

// ExactOutside has the loop over k outermost.
//
// call blocked: m, w, d := Fifth(rows), Fifth(cols), Depth(rows); Plain[float64](m*w), Plain[float64](m*d), Plain[float64](d*w), m, w, d
//
//futgen:entry exact
func ExactOutside(c, a, b []float64, m, n, d int) {
	for k := range d { // want "blocked matrix product" "parallel|vectorised|stays Go"
		for i := range m { // want "parallel|vectorised|stays Go"
			for j := range n { // want "parallel|vectorised|stays Go"
				c[i*n+j] += float64(a[i*d+k] * b[k*n+j])
			}
		}
	}
}

// ExactLate starts from what another loop leaves, so its first values cannot be had ahead.
//
// call plain: m, w, d := Fifth(rows), Fifth(cols), Depth(rows); Plain[float32](m*w), Plain[float32](m*d), Plain[float32](d*w), m, w, d
//
//futgen:entry exact
func ExactLate(c, a, b []float32, m, n, d int) {
	for i := range m { // want "parallel|vectorised|stays Go"
		for j := range n { // want "parallel|vectorised|stays Go"
			c[i*n+j] *= 0.5
		}
		for k := range d { // want "parallel|vectorised|stays Go"
			for j := range n { // want "parallel|vectorised|stays Go"
				c[i*n+j] += float32(a[i*d+k] * b[k*n+j])
			}
		}
	}
}

// Slices scales a row first, and works through sub-slices and a helper.
//
// call blocked: m, w, d := Fifth(rows), Fifth(cols), Depth(rows); Small[float32](m*w), Small[float32](m*d), Small[float32](d*w), m, w, d
//
//futgen:entry
func Slices(c, a, b []float32, m, n, d int) {
	for i := range m { // want "blocked matrix product" "parallel|vectorised|stays Go"
		row := c[i*n : (i+1)*n]
		for j := range row { // want "parallel|vectorised|stays Go"
			row[j] *= 2
		}
		for k, x := range a[i*d : (i+1)*d] { // want "parallel|vectorised|stays Go"
			axpy(row, x, b[k*n:(k+1)*n])
		}
	}
}

func axpy(y []float32, a float32, x []float32) {
	for j := range y { // want "vectorised"
		y[j] += a * x[j]
	}
}

// MinPlus folds with a comparison, which is not associative where there are NaNs.
//
// call blocked: m, w, d := Fifth(rows), Fifth(cols), Depth(rows); Wild[float32](m*w), Wild[float32](m*d), Wild[float32](d*w), m, w, d
//
//futgen:entry
func MinPlus(c, a, b []float32, m, n, d int) {
	for i := range m { // want "blocked matrix product" "parallel|vectorised|stays Go"
		for j := range n { // want "parallel|vectorised|stays Go"
			x := c[i*n+j]
			for k := range d { // want "parallel|vectorised|stays Go"
				if via := a[i*d+k] + b[k*n+j]; via < x {
					x = via
				}
			}
			c[i*n+j] = x
		}
	}
}

// Quantised widens its operands.
//
// call blocked: m, w, d := Fifth(rows), Fifth(cols), Depth(rows); Wild[int32](m*w), Wild[int8](m*d), Wild[int8](d*w), m, w, d
//
//futgen:entry
func Quantised(c []int32, a, b []int8, m, n, d int) {
	for i := range m { // want "blocked matrix product" "parallel|vectorised|stays Go"
		for j := range n { // want "parallel|vectorised|stays Go"
			x := int32(7)
			for k := range d { // want "parallel|vectorised|stays Go"
				x += (int32(a[i*d+k]) - 3) * int32(b[j*d+k])
			}
			c[i*n+j] = x
		}
	}
}

// Wrapping overflows in a narrow type.
//
// call blocked: m, w, d := Fifth(rows), Fifth(cols), Depth(rows); Wild[uint8](m*w), Wild[uint8](m*d), Wild[uint8](d*w), m, w, d
//
//futgen:entry
func Wrapping(c, a, b []uint8, m, n, d int) {
	for i := range m { // want "blocked matrix product" "parallel|vectorised|stays Go"
		for k := range d { // want "parallel|vectorised|stays Go"
			for j := range n { // want "parallel|vectorised|stays Go"
				c[i*n+j] += a[i*d+k] * b[k*n+j]
			}
		}
	}
}

// Nearest folds the squared distances of a row, and then those of all rows.
//
// call blocked: m, w, d := Fifth(rows), Fifth(cols), Depth(rows); Small[float32](m*d), Small[float32](w*d), m, w, d
//
//futgen:entry
func Nearest(a, b []float32, m, n, d int) (total float32) {
	for i := range m { // want "blocked matrix product" "parallel|vectorised|stays Go"
		best := float32(1e9)
		for j := range n { // want "parallel|vectorised|stays Go"
			var x float32
			for k := range d { // want "parallel|vectorised|stays Go"
				gap := a[i*d+k] - b[j*d+k]
				x += gap * gap
			}
			best = min(best, x)
		}
		total += best
	}
	return total
}

// Batch multiplies many pairs of matrices.
//
// call blocked: m := 48 + rows%5; k := Fifth(Fifth(cols)); Small[float32](k*m*m), Small[float32](k*m*m), Small[float32](k*m*m), k, m
// call blocked: m := Fifth(rows); Small[float32](2*m*m), Small[float32](2*m*m), Small[float32](2*m*m), 2, m
//
//futgen:entry
func Batch(c, a, b []float32, count, n int) {
	for p := range count { // want "parallel|vectorised|stays Go"
		for i := range n { // want "blocked matrix product" "parallel|vectorised|stays Go"
			for k := range n { // want "parallel|vectorised|stays Go"
				for j := range n { // want "parallel|vectorised|stays Go"
					c[(p*n+i)*n+j] += a[(p*n+i)*n+k] * b[(p*n+k)*n+j]
				}
			}
		}
	}
}

// Offset has loops that do not start at zero, and rows that grow shorter.
//
// call blocked: m := Fifth(rows); Small[float32](m*m), Small[float32](m*m), m
//
//futgen:entry
func Offset(c, a []float32, n int) {
	for i := 3; i < n; i++ { // want "blocked matrix product" "parallel|vectorised|stays Go"
		for j := i + 1; j < n; j++ { // want "parallel|vectorised|stays Go"
			var x float32
			for k := 5; k < n-1; k++ { // want "parallel|vectorised|stays Go"
				x += a[k*n+i] * a[(k+1)*n+j]
			}
			c[i*n+j] = x
		}
	}
}

// Closure reads what it writes.
//
// call plain: m := Fifth(rows); Small[int32](m*m), m
//
//futgen:entry
func Closure(c []int32, n int) {
	for k := range n { // want "parallel|vectorised|stays Go"
		for i := range n { // want "parallel|vectorised|stays Go"
			for j := range n { // want "parallel|vectorised|stays Go"
				c[i*n+j] = min(c[i*n+j], c[i*n+k]+c[k*n+j])
			}
		}
	}
}

// Ranges takes its bounds from the rows, which may be ragged.
//
// call blocked: m, w, d := Fifth(rows), Fifth(cols), Depth(rows); Rows(Small[float64](m*w), m, w), Rows(Small[float64](m*d), m, d), Rows(Small[float64](d*w), d, w)
// call plain: m, w, d := Fifth(rows), Fifth(cols), Depth(rows); Rows(Small[float64](m*w), m, w), Cut(Rows(Small[float64](m*d), m, d), 20), Rows(Small[float64](d*w), d, w)
// call plain: m, w, d := Fifth(rows), Fifth(cols), Depth(rows); Rows(Small[float64](m*w), m, w), Rows(Small[float64](m*d), m, d), Cut(Rows(Small[float64](d*w), d, w), 20)
// call panics: m, w, d := Fifth(rows), Fifth(cols), Depth(rows); Cut(Rows(Small[float64](m*w), m, w), 20), Rows(Small[float64](m*d), m, d), Rows(Small[float64](d*w), d, w)
// call plain: m := Fifth(rows); x := Rows(Small[float64](m*m), m, m); Twice(x), Rows(Small[float64](m*m), m, m), Rows(Small[float64](m*m), m, m)
//
//futgen:entry
func Ranges(c, a, b [][]float64) {
	for i, row := range c { // want "blocked matrix product" "parallel|vectorised|stays Go"
		for k, x := range a[i] { // want "parallel|vectorised|stays Go"
			for j, y := range b[k] { // want "parallel|vectorised|stays Go"
				row[j] += x * y
			}
		}
	}
}

// Twice makes the last row of m its first.
func Twice[T any](m [][]T) [][]T {
	if len(m) > 0 {
		m[len(m)-1] = m[0]
	}
	return m
}

// Syrk updates a triangle.
//
// call blocked: m, d := Fifth(rows), Depth(rows); Rows(Small[float64](m*m), m, m), Rows(Small[float64](m*d), m, d)
// call plain any: m, d := Fifth(rows), Depth(rows); Rows(Small[float64](m*m), m, m), Cut(Rows(Small[float64](m*d), m, d), m/2)
//
//futgen:entry
func Syrk(c, a [][]float64) {
	for i := range c { // want "blocked matrix product" "parallel|vectorised|stays Go"
		for j := 0; j <= i; j++ { // want "parallel|vectorised|stays Go"
			x := 0.0
			for k := range a[i] { // want "parallel|vectorised|stays Go"
				x += a[i][k] * a[j][k]
			}
			c[i][j] = 2*x + 3*c[i][j]
		}
	}
}

// Strict never multiplies its first row, which may be short.
//
// call blocked: m, d := Fifth(rows), Depth(rows); Rows(Small[float64](m*m), m, m), Cut(Rows(Small[float64](m*d), m, d), 0), Rows(Small[float64](m*d), m, d), d
//
//futgen:entry
func Strict(c, a, b [][]float64, d int) {
	for i := range c { // want "blocked matrix product" "parallel|vectorised|stays Go"
		for j := range i { // want "parallel|vectorised|stays Go"
			for k := range d { // want "parallel|vectorised|stays Go"
				c[i][j] += a[i][k] * b[j][k]
			}
		}
	}
}

// Made allocates its rows inside the nest.
//
// call blocked: m, w, d := Fifth(rows), Fifth(cols), Depth(rows); Rows(Small[float64](m*d), m, d), Rows(Small[float64](d*w), d, w), w
// call panics: m, w, d := Fifth(rows), Fifth(cols), Depth(rows); Cut(Rows(Small[float64](m*d), m, d), 30), Rows(Small[float64](d*w), d, w), w
// call panics: m, w, d := Fifth(rows), Fifth(cols), Depth(rows); Rows(Small[float64](m*d), m, d), Cut(Rows(Small[float64](d*w), d, w), 200), w
//
//futgen:entry
func Made(a, b [][]float64, n int) [][]float64 {
	c := make([][]float64, len(a))
	for i := range c { // want "blocked matrix product" "parallel|vectorised|stays Go"
		c[i] = make([]float64, n)
		for j := range n { // want "parallel|vectorised|stays Go"
			for k := range b { // want "parallel|vectorised|stays Go"
				c[i][j] += a[i][k] * b[k][j]
			}
		}
	}
	return c
}

// Combinators has no loops of its own.
//
// call blocked: m, w, d := Fifth(rows), Fifth(cols), Depth(rows); Rows(Small[float64](m*d), m, d), Rows(Small[float64](d*w), d, w)
// call panics: m, w, d := Fifth(rows), Fifth(cols), Depth(rows); Cut(Rows(Small[float64](m*d), m, d), 30), Rows(Small[float64](d*w), d, w)
//
//futgen:entry
func Combinators(a, b [][]float64) [][]float64 {
	columns := soac.Transpose(b)                       // want "parallel|vectorised|stays Go"
	return soac.Map(a, func(row []float64) []float64 { // want "blocked matrix product" "parallel|vectorised|stays Go"
		return soac.Map(columns, func(column []float64) float64 { // want "parallel|vectorised|stays Go"
			terms := soac.Map2(row, column, func(x, y float64) float64 { return x * y }) // want "fused"
			return soac.Reduce(terms, 0, func(x, y float64) float64 { return x + y })    // want "parallel|vectorised|stays Go"
		})
	})
}

// Fresh fills rows that an earlier loop has made.
//
// call blocked: m, w, d := Fifth(rows), Fifth(cols), Depth(rows); Rows(Small[float64](m*d), m, d), Rows(Small[float64](d*w), d, w), w
//
//futgen:entry
func Fresh(a, b [][]float64, n int) [][]float64 {
	c := blank(len(a), n)
	for i := range a { // want "blocked matrix product" "parallel"
		for j := range n { // want "vectorised"
			for k := range b { // want "independent"
				c[i][j] += a[i][k] * b[k][j]
			}
		}
	}
	return c
}

func blank(rows, cols int) [][]float64 {
	m := make([][]float64, rows)
	for i := range m { // want "loop"
		m[i] = make([]float64, cols)
	}
	return m
}

// Weighted has two operands on each side, a function of the indices among them.
//
// call blocked: m, w, d := Fifth(rows), Fifth(cols), Depth(rows); Wild[int64](m*w), Wild[int64](m*d), Wild[int64](d*w), m, w, d
//
//futgen:entry
func Weighted(c, a, b []int64, m, n, d int) {
	for j := range n { // want "blocked matrix product" "parallel"
		for i := range m { // want "parallel|vectorised"
			x := int64(i - j)
			for k := range d { // want "parallel|vectorised"
				x ^= (a[i*d+k] + b[k*n+j]) & (int64(i*k) | int64(j+k))
			}
			c[i*n+j] = x
		}
	}
}

// Indirect gathers its left operand, so that a check depends on data.
//
// call blocked: m, w, d := Fifth(rows), Fifth(cols), Depth(rows); Small[float32](m*w), Small[float32](9), Small[float32](d*w), Indices(m*d, 9), m, w, d
// call panics: m, w, d := Fifth(rows), Fifth(cols), Depth(rows); at := Indices(m*d, 9); Spoil(at); Small[float32](m*w), Small[float32](9), Small[float32](d*w), at, m, w, d
//
//futgen:entry
func Indirect(c, levels, b []float32, at []int, m, n, d int) {
	for i := range m { // want "blocked matrix product" "parallel"
		for k := range d { // want "parallel|vectorised"
			for j := range n { // want "parallel|vectorised"
				c[i*n+j] += levels[at[i*d+k]] * b[k*n+j]
			}
		}
	}
}

// Spoil makes the last index invalid.
func Spoil(at []int) {
	if len(at) > 0 {
		at[len(at)-1] = -1
	}
}

// Power multiplies what the round before has written.
//
// call blocked: m := Fifth(rows); Wild[uint32](m*m), Wild[uint32](m*m), Wild[uint32](m*m), m
//
//futgen:entry
func Power(c, a, b []uint32, n int) {
	for round := 0; round < n; round += 30 { // want "loop"
		for i := range n { // want "blocked matrix product" "parallel"
			for j := range n { // want "parallel|vectorised"
				var x uint32
				for k := range n { // want "parallel|vectorised"
					x += a[i*n+k] * b[k*n+j]
				}
				c[i*n+j] = x
			}
		}
		for at := range n * n { // want "parallel"
			b[at] += c[at]
		}
	}
}

// Fixed multiplies arrays that live on the stack.
//
// call blocked: [64][64]int32(Wild[[64]int32](64)), [64][64]int32(Wild[[64]int32](64))
//
//futgen:entry
func Fixed(a, b [64][64]int32) (c [64][64]int32) {
	for i := range 64 { // want "blocked matrix product" "parallel"
		for j := range 64 { // want "parallel|vectorised"
			for k := range 64 { // want "parallel|vectorised"
				c[i][j] += a[i][k] * b[k][j]
			}
		}
	}
	return c
}

// Unguarded has constant sizes and no memory, which leaves its guard nothing to test.
//
// call blocked: rows
//
//futgen:entry
func Unguarded(seed int) (all int) {
	for i := range 96 { // want "blocked matrix product" "parallel"
		for j := range 64 { // want "parallel|vectorised"
			x := 0
			for k := range 128 { // want "parallel|vectorised"
				x += (i ^ k ^ seed) * (k | j)
			}
			all ^= x
		}
	}
	return all
}

// Offsets uses an approximation both in its fold and after it. With operands of zero, the two cancel.
//
// call plain: m, w, d := Fifth(rows), Fifth(cols), Depth(rows); Plain[float64](m), Plain[float64](w), make([]float64, m*d), make([]float64, d*w), m, w, d
//
//futgen:entry
func Offsets(c, s, a, b []float64, m, n, d int) {
	for i := range m { // want "is parallel"
		h := 0.0
		for j := range n { // want "not parallel"
			e, x := math.Exp(s[j]), 0.0
			for k := range d { // want "vectorised"
				x = max(x, a[i*d+k]*b[k*n+j]+e)
			}
			h = math.Erfinv(h) + (x - e)
		}
		c[i] = h
	}
}

// Cosines has an approximation that only its right operand uses.
//
// call blocked near: m, w, d := Fifth(rows), Fifth(cols), Depth(rows); Plain[float64](m*w), Plain[float64](m*d), m, w, d
//
//futgen:entry
func Cosines(c, a []float64, m, n, d int) {
	for i := range m { // want "blocked matrix product" "parallel"
		for j := range n { // want "parallel|vectorised"
			x := 0.0
			for k := range d { // want "parallel|vectorised"
				x += a[i*d+k] * math.Cos(float64(j*k)/float64(d))
			}
			c[i*n+j] = x
		}
	}
}

// Advancing moves along its right operand, and the check at each k is right only if the one before has passed.
//
// call plain: m, w, d := Fifth(rows), Fifth(cols), Depth(rows); Small[float32](m*w), Small[float32](m*d), Rows(Small[float32](2*d*w), 2, d*w), m, w, d
// call plain panics: m, w, d := 16, 16*cols, 16*rows; make([]float32, m*w), make([]float32, m*d), Rows(make([]float32, w), 1, w), m, w, d
//
//futgen:entry
func Advancing(c, a []float32, batch [][]float32, m, n, d int) {
	for _, b := range batch { // want "histogram in c"
		for k := range d { // want "may run out"
			row := b[:n]
			b = b[n:]
			for i := range m { // want "parallel"
				for j := range n { // want "vectorised"
					c[i*n+j] += a[k*m+i] * row[j]
				}
			}
		}
	}
}
