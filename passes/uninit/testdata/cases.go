package cases

import (
	"slices"

	"github.com/futgen/futgen/runtimes/soac"
)

// want: alloc:uninit loop
//
//futgen:entry
func Squares(n int) []int { return soac.Tabulate(n, func(i int) int { return i * i }) }

// want: alloc:uninit loop loop loop
//
//futgen:entry
func Joined(x, y []int) []int { return slices.Concat(x, y, x) }

// want: alloc:uninit loop
//
//futgen:entry
func Reversed(x []int) []int {
	out := make([]int, len(x))
	for i, v := range x {
		out[len(x)-1-i] = v
	}
	return out
}

// want: alloc:uninit loop
//
//futgen:entry
func Interleaved(x []int) []int {
	out := make([]int, 2*len(x))
	for i, v := range x {
		out[2*i+1], out[2*i] = v, -v
	}
	return out
}

// want: alloc:uninit loop{ loop }
//
//futgen:entry
func Outer(x, y []int) []int {
	out := make([]int, len(x)*len(y))
	for i := range x {
		for j := range y {
			out[i*len(y)+j] = x[i] * y[j]
		}
	}
	return out
}

// want: alloc:uninit loop
//
//futgen:entry
func FirstApart(x []int) []int {
	out := make([]int, len(x))
	out[0] = 7
	for i := 1; i < len(x); i++ {
		out[i] = x[i] - x[i-1]
	}
	return out
}

// want: alloc:uninit if{ loop | loop }
//
//futgen:entry
func EitherWay(x []int, negate bool) []int {
	out := make([]int, len(x))
	if negate {
		for i, v := range x {
			out[i] = -v
		}
	} else {
		copy(out, x)
	}
	return out
}

// The block of the step before is another block.
// want: loop{ alloc:uninit loop }
//
//futgen:entry
func Steps(x []int, steps int) []int {
	for range steps {
		x = soac.Map(x, func(v int) int { return v + 1 })
	}
	return x
}

// Two negative sides have a positive product, and then no iteration runs.
// want: alloc loop{ loop }
//
//futgen:entry
func Signed(rows, cols int) []int {
	out := make([]int, rows*cols)
	for i := range rows {
		for j := range cols {
			out[i*cols+j] = 1
		}
	}
	return out
}

// want: alloc loop
//
//futgen:entry
func Sometimes(x []int) []int {
	out := make([]int, len(x))
	for i, v := range x {
		if v > 50 {
			out[i] = v
		}
	}
	return out
}

// want: alloc loop
//
//futgen:entry
func Stops(x []int) []int {
	out := make([]int, len(x))
	for i, v := range x {
		out[i] = v
		if v > 50 {
			break
		}
	}
	return out
}

// want: alloc loop
//
//futgen:entry
func ReadsAhead(x []int) []int {
	out := make([]int, len(x))
	for i, v := range x {
		out[i] = v + out[len(x)-1]
	}
	return out
}

// want: alloc loop
//
//futgen:entry
func SpareRoom(x []int) []int {
	out := make([]int, len(x), len(x)+1)
	copy(out, x)
	return out
}

// want: alloc loop
//
//futgen:entry
func EveryOther(x []int) []int {
	out := make([]int, 2*len(x))
	for i, v := range x {
		out[2*i] = v
	}
	return out
}

// want: alloc loop{ alloc loop }
//
//futgen:entry
func ReadsThroughHeader(n int) [][]int {
	rows := make([][]int, n)
	for i := range rows {
		row := make([]int, n)
		rows[i] = row
		for j := range row {
			row[j] = rows[0][n-1] + 1
		}
	}
	return rows
}
