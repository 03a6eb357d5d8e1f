// Package indices tests loops whose counts or indices take some work to see through.
package indices

import "unsafe"

// call parallel: Plain[int32](n)
// call parallel: Plain[int32](n+1)
//
//futgen:entry
func Halved(x []int32) {
	for i := 0; i < len(x); i += 2 { // want "is parallel"
		x[(2*len(x)-1-i)/2] += int32(i)
	}
}

// call parallel: Plain[int32](n), 0
// call fallback: Plain[int32](n), -3
//
//futgen:entry
func RoundedTowardZero(x []int32, shift int) {
	for i := range len(x) - 2 { // want "is parallel"
		x[(2*i+shift)/2+2] += int32(i)
	}
}

// call compiled: Plain[int32](n), 100
// call: Plain[int32](n), 1<<63-1-n
//
//futgen:entry
func Tiles(x []int32, tile int) {
	for start := 0; start < len(x); start += tile { // want "is parallel"
		for i := start; i < min(start+tile, len(x)); i++ { // want "is parallel"
			x[i] += int32(start)
		}
	}
}

// call parallel: Plain[int32](n), Plain[int32](n), rows, cols
//
//futgen:entry
func Clamped(y, x []int32, h, w int) {
	for r := range h { // want "is parallel"
		for c := range w { // want "independent"
			y[r*w+c] = x[max(r-1, 0)*w+c] + x[r*w+min(c+1, w-1)] + x[(r+1)%h*w+c/2]
		}
	}
}

// call parallel: Plain[int32](n), Plain[int32](n), rows, cols
// call fallback: x := Plain[int32](n); x, x, rows, cols
//
//futgen:entry
func Transpose(y, x []int32, h, w int) {
	at := 0
	for r := range h { // want "is parallel" "tiled"
		for c := range w { // want "independent"
			y[c*h+r] = x[at]
			at++
		}
	}
}

// call parallel: Plain[int32](n*2), 2, rows, cols
//
//futgen:entry
func Volume(x []int32, d, h, w int) {
	for k := range d { // want "is parallel"
		for r := 1; r < h-1; r++ { // want "is parallel"
			for c := w - 2; c > 0; c-- { // want "vectorised"
				x[(k*h+r)*w+c] += int32(k + r*c)
			}
		}
	}
}

// call parallel: Plain[int32](n), Plain[int32](n+3)
// call parallel: Plain[int32](n+3), Plain[int32](n)
//
//futgen:entry
func Shorter(y, x []int32) (i int) {
	for ; i < len(x) && i < len(y); i++ { // want "is parallel"
		y[i] += x[i]
	}
	return i
}

// Each counter comes close to the end of its type.
//
// call parallel: Plain[int32](n), 0
// call: Plain[int32](n), 1<<31-1-int32(n)
// call: Plain[int32](n), -1<<31
//
//futgen:entry
func NearTheEnd(x []int32, from int32) {
	for i := from; i < from+int32(len(x)); i++ { // want "is parallel"
		x[i-from] += i
	}
	for i := uint32(len(x)) - 1; i < uint32(len(x)); i-- { // want "stays Go"
		x[i] ^= int32(i)
	}
}

// call parallel: Plain[int64](n), 0
// call: Plain[int64](n), 1<<63-1-n
// call: Plain[int64](n), -1<<63
//
//futgen:entry
func FarAway(x []int64, from int) (sum int) {
	for i := from; i < from+len(x); i++ { // want "is parallel"
		x[i-from] += int64(i)
		sum += i >> 3
	}
	return sum
}

// The cursor wraps around where the counter does not.
//
// call parallel: Plain[int32](n), Plain[int32](256)
//
//futgen:entry
func NarrowCursor(y, table []int32) (at uint8) {
	for i := range y { // want "is parallel"
		y[i] = table[at]
		at += 7
	}
	return at
}

// call fallback: Plain[int32](n+5), n, 0, 5
// call fallback: Plain[int32](n+5), n, 5, 0
// call parallel: Plain[int32](2*n), n, n, 0
// call parallel: Plain[int32](n), n, 0, 0
//
//futgen:entry
func Move(x []int32, n, to, from int) {
	for i := range n { // want "is parallel"
		x[to+i] = x[from+i] + 1
	}
}

// call parallel: Plain[int32](rows*rows), rows
//
//futgen:entry
func Mirror(a []int32, n int) {
	for i := range n { // want "is parallel" "tiled"
		for j := range i { // want "is parallel and vectorised"
			a[i*n+j], a[j*n+i] = a[j*n+i], a[i*n+j]
		}
	}
}

// call compiled: Rows(Plain[int32](rows*rows), rows, rows)
//
//futgen:entry
func Eliminate(m [][]int32) {
	for k := range m { // want "stays Go"
		for i := k + 1; i < len(m) && k < 3; i++ { // want "stays Go"
			factor := m[i][k]
			for j := k; j < len(m); j++ { // want "is parallel"
				m[i][j] -= factor * m[k][j]
			}
		}
	}
}

// call compiled: Rows(Plain[int32](n), rows, cols), Rows(Plain[int32](n), rows, cols)
// call fallback: m := Rows(Plain[int32](n), rows, cols); m, m
// call: m := Rows(Plain[int32](n+cols), rows+1, cols); m[1:], m[:rows]
//
//futgen:entry
func RowStencil(y, x [][]int32) {
	for i := 1; i < len(x); i++ { // want "is parallel"
		for j := 1; j < len(x[i]); j++ { // want "vectorised"
			y[i][j] = x[i-1][j] + x[i][j-1]
		}
	}
}

// An element that is updated only sometimes must not be touched otherwise.
//
// call parallel: Plain[int32](2), Small[int32](n), 1, 3
// call: nil, Small[int32](n), 1, 9
// call panics: nil, Small[int32](n), 1, 3
//
//futgen:entry
func CountInto(counts, x []int32, at int, v int32) {
	for i := range x { // want "is parallel"
		if x[i] == v {
			counts[at]++
		}
	}
}

// call parallel: ReadOnly(), Small[int32](n), 9
//
//futgen:entry
func MarkIfAny(marks []uint8, x []int32, v int32) {
	for i := range x { // want "is parallel"
		if x[i] == v {
			marks[1] |= 4
		}
	}
}

// ReadOnly returns memory that it is fatal to write to, even with the value that it has.
func ReadOnly() []uint8 { return unsafe.Slice(unsafe.StringData("constant"), 8) }

// call parallel: Plain[int32](n), Plain[int32](8), 3
// call fallback: Plain[int32](n), Plain[int32](8), 1<<20
//
//futgen:entry
func NarrowProduct(y, x []int32, k int32) {
	for i := range y { // want "is parallel"
		y[i] = x[min(max(int(int32(i)*k)+i, 0), 7)]
	}
}

// call: Plain[int32](4), Plain[int32](n), 1, 2
// call: Plain[int32](4), Plain[int32](n), 1, 1
//
//futgen:entry
func TwoElements(out, x []int32, a, b int) {
	for _, v := range x { // want "stays Go"
		out[a] += v
		out[b] ^= v
	}
}

// call parallel: Plain[int32](n), Plain[int32](3), 2
// call: Plain[int32](n), nil, -1
//
//futgen:entry
func GuardedInvariant(y, x []int32, k int) {
	for i := range y { // want "is parallel"
		if y[i] > 0 && k >= 0 {
			y[i] = x[k]
		}
	}
}
