package kernels

// call launched: x := Plain[float64](n); x, append([]float64(nil), x...), 3
// call launched: Plain[float64](n), Plain[float64](n), 0
// call onhost: x := Plain[float64](n); x, x, 3
//
//futgen:entry
func Relax(cur, next []float64, steps int) []float64 {
	for t := int32(0); t < int32(steps); t++ {
		for i := 1; i < len(cur)-1; i++ { // want "a map"
			next[i] = (cur[i-1] + cur[i+1]) / 2
		}
		cur, next = next, cur
	}
	return cur
}

// The second loop's guard can fail after the first has run.
//
// call launched: Plain[int32](n), make([]int32, n), 0
// call onhost: x := Plain[int32](n+1); x[:n], x[1:], 0
// call onhost panics: Plain[int32](n), make([]int32, n), 1
//
//futgen:entry
func Late(x, y []int32, extra int) {
	for i := range x { // want "a map"
		x[i]++
	}
	for i := range len(x) + extra { // want "a map"
		y[i] = x[i] * 2
	}
}

// call launched: Plain[int64](n+2), make([]int64, 2)
//
//futgen:entry
func Rebase(x, notes []int64) {
	var sum int64
	for _, v := range x { // want "a reduction"
		sum += v
	}
	first := x[0]
	notes[0], notes[1] = sum, first
	for i := range x { // want "a map"
		x[i] -= first + sum/8
	}
}

// call launched: Plain[int32](n)
//
//futgen:entry
func Shrink(x []int32) (rounds int) {
	for large := true; large; rounds++ {
		large = false
		for i, v := range x { // want "a reduction"
			x[i] = v / 256
			large = large || v > 256
		}
	}
	return rounds
}

// call launched: Plain[uint32](n), rows, cols
//
//futgen:entry
func Wave(a []uint32, rows, cols int) {
	for i := 1; i < rows; i++ { // want "a map"
		for j := 1; j < cols; j++ {
			a[i*cols+j] += a[(i-1)*cols+j]*3 ^ a[i*cols+j-1]
		}
	}
}

type Layer struct {
	Weights []float32
	Gain    float32
	Calls   int
}

// call launched: &Layer{Weights: Plain[float32](n), Gain: 3}
// call onhost panics: nil
//
//futgen:entry
func Amplify(l *Layer) {
	for i := range l.Weights { // want "a map"
		l.Weights[i] *= l.Gain
	}
	l.Calls++
}

// call launched: Plain[int32](n), map[int]int32{1: 5}
//
//futgen:entry
func Between(x []int32, table map[int]int32) int32 {
	var sum int32
	for _, v := range x { // want "a reduction"
		sum += v
	}
	return sum + table[1]
}

// call launched: Plain[uint8](n), 3
//
//futgen:entry
func Steps(x []uint8, steps int) {
	for t := 0; t < steps; t++ { // want "a map"
		for i := range x {
			x[i] = x[i]*x[i] + uint8(t)
		}
	}
}

// call onhost panics: Plain[int32](n+1), append(Indices(n, n), -1), 1<<62
//
//futgen:entry
func Forever(x []int32, at []int, steps int) (sum int32) {
	y := make([]int32, len(x))
	for range steps {
		for i, k := range at { // want "a map"
			y[i] = x[k]
		}
		copy(x, y) // want "a map"
	}
	return x[0]
}

// The sequential loop keeps the tail on the CPU, whose nests then go to the GPU one by one, with rows that the CPU made.
//
// call launched: Plain[uint32](n), rows, cols
//
//futgen:entry
func Partly(flat []uint32, rows, cols int) [][]uint32 {
	table := make([][]uint32, rows)
	var h uint32
	for i := range table {
		table[i] = make([]uint32, cols)
		for j := range cols {
			h = h*31 ^ flat[i*cols+j]
			table[i][j] = h
		}
	}
	for _, row := range table { // want "a map"
		for j := range row { // want "a map"
			row[j] += h
		}
	}
	return table
}

var Squares = [8]int32{0, 1, 4, 9, 16, 25, 36, 49}

// call launched: string(Plain[byte](n))
//
//futgen:entry
func Spell(text string) (sum int32) {
	for i := range len(text) { // want "a reduction"
		sum += Squares[text[i]&7]
	}
	return sum
}

// call launched: Plain[int16](n), Plain[int16](n/2), true
// call launched: Plain[int16](n), Plain[int16](n/2), false
//
//futgen:entry
func Either(x, y []int16, first bool) []int16 {
	chosen := y[len(y)/3:]
	if first {
		chosen = x[:len(x)/2]
	}
	for i := range chosen { // want "a map"
		chosen[i] ^= int16(i)
	}
	return chosen[len(chosen)/2:]
}

// call launched: make([]int32, rows*cols), Plain[int32](rows*cols), rows, cols
//
//futgen:entry
func Soften(dst, src []int32, rows, cols int) {
	for i := 1; i < rows-1; i++ { // want "a map, of which each thread takes a run"
		for j := 0; j < cols; j++ { // want "along which threads lie"
			dst[i*cols+j] = src[(i-1)*cols+j] + 2*src[i*cols+j] + src[(i+1)*cols+j]
		}
	}
}
