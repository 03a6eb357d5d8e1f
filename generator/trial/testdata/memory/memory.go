// Package memory tests the kinds of data and of call that are lowered.
package memory

// Body has fields of several widths, and padding.
type Body struct {
	Pos, Vel Vec
	alive    bool
	Age      uint16
	Mass     float64
}

// Vec is passed by value.
type Vec struct{ X, Y float32 }

func (v Vec) plus(w Vec) Vec { return Vec{X: v.X + w.X, Y: v.Y + w.Y} }

func (b *Body) age() { b.Age++ }

// call parallel: Wild[Body](n), Vec{1, -2}
//
//futgen:entry
func Advance(bodies []Body, pull Vec) (still int) {
	for i := range bodies { // want "is parallel"
		b := &bodies[i]
		if !b.alive {
			continue
		}
		b.Vel = b.Vel.plus(pull)
		b.Pos = b.Pos.plus(b.Vel)
		b.age()
		if b.Vel == (Vec{}) {
			still++
		}
	}
	return still
}

// call parallel: Plain[[3]int32](n), [3]int32{1, 2, 3}
//
//futgen:entry
func Arrays(x [][3]int32, weights [3]int32) (total [3]int32) {
	for i, v := range x { // want "is parallel"
		var rotated [3]int32
		for k := range v { // want "unrolled"
			rotated[(k+1)%3] = v[k] * weights[k]
		}
		x[i] = rotated
		total[1] += v[0]
	}
	return total
}

// Table is a package variable, read at each call.
var Table [256]uint16

// Total is written by a region.
var Total uint64

var offset uint16

// SetOffset changes an unexported variable.
func SetOffset(v int) { offset = uint16(v) }

// call parallel: copy(Table[:], Plain[uint16](256+n%5)); SetOffset(n); Total = 1; Watch(&Total); Plain[uint16](n), string(Plain[byte](n))
//
//futgen:entry
func Globals(out []uint16, text string) {
	for i := 0; i < len(text); i++ { // want "is parallel"
		out[i] = Table[text[i]] + offset
		Total += uint64(out[i])
	}
}

// Image holds a slice.
type Image struct {
	Pix           []uint8
	Width, Height int
}

func (m *Image) row(y int) []uint8 { return m.Pix[y*m.Width : (y+1)*m.Width] }

// call vector: &Image{Plain[uint8](n), cols, rows}
// call panics: &Image{Plain[uint8](n), cols, rows + 1}
//
//futgen:entry
func (m *Image) Invert() {
	for y := 0; y < m.Height; y++ { // want "is parallel"
		invert(m.row(y))
	}
}

func invert(row []uint8) {
	for x := range row { // want "vectorised"
		row[x] = ^row[x]
	}
}

// A slice may be cut beyond its length, up to its capacity.
//
// call parallel: Plain[int](n), Plain[int](n+2)[:0]
// call panics: Plain[int](n), Plain[int](n+1)[:0]
//
//futgen:entry
func Windows(out, x []int) {
	for i := range out { // want "is parallel"
		w := x[i : i+2 : i+3]
		out[i] = w[1] - w[0] + len(w)*cap(w)
	}
}

// call parallel: Plain[float32](rows), Small[float32](n), Indices(n, cols), Starts(rows, cols), Small[float32](cols)
//
//futgen:entry
func Sparse(y, values []float32, columns, starts []int, x []float32) {
	for i := range y { // want "is parallel"
		var sum float32
		for k := starts[i]; k < starts[i+1]; k++ { // want "sum into sum"
			sum += values[k] * x[columns[k]]
		}
		y[i] = sum
	}
}

// Starts cuts rows*cols elements into rows of uneven length.
func Starts(rows, cols int) []int {
	starts := make([]int, rows+1)
	for i := range starts {
		starts[i] = i * i * cols / max(rows, 1)
	}
	return starts
}

func divide(a, b int32) (quotient, remainder int32) {
	if b == 0 {
		return
	}
	return a / b, a % b
}

func firstAbove(x []int32, limit int32) int32 {
	for _, v := range x { // want "stop early"
		if v > limit {
			return v
		}
	}
	return limit
}

func twice[T any](f func(T) T, v T) T { return f(f(v)) }

// call parallel: Wild[int32](n), Wild[int32](n), Plain[int32](9)
//
//futgen:entry
func Helpers(y, x, steps []int32) {
	for i := range y { // want "is parallel"
		q, r := divide(y[i], x[i])
		y[i] = twice(func(v int32) int32 { return v*3 + r }, firstAbove(steps, q))
	}
}

func fibonacci(n int8) int8 {
	if n < 2 {
		return n
	}
	return fibonacci(n-1) + fibonacci(n-2)
}

// The order of calls that cannot be seen must be kept.
//
// call alone: var last int8; f := func(v int8) int8 { last += v; return last }; Small[int8](n), f
//
//futgen:entry
func Unseen(x []int8, f func(int8) int8) {
	for i := range x { // want "recursive"
		x[i] = fibonacci(x[i])
	}
	for i := range x { // want "not known until run time"
		x[i] = f(x[i])
	}
}
