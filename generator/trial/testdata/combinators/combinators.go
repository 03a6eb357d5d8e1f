// Package combinators tests package soac. Every call is also made with no elements.
package combinators

import "github.com/futgen/futgen/runtimes/soac"

func add(a, b int32) int32 { return a + b }

// call vector makes2: n, 7
// call panics: -1-n, 7
//
//futgen:entry
func Fills(n int, v int16) ([]int, []int16) {
	counted := soac.Iota(n)              // want "parallel and vectorised"
	return counted, soac.Replicate(n, v) // want "parallel and vectorised"
}

// The slices between the steps are never made.
//
// call vector makes0: Plain[int32](n), Plain[int32](n)
// call vector makes0: x := Plain[int32](n); x, x
// call panics: Plain[int32](n), Plain[int32](n+1)
// call panics: Plain[int32](n+1), Plain[int32](n)
//
//futgen:entry
func Chain(x, y []int32) int32 {
	ramp := soac.Tabulate(len(x), func(i int) int32 { return int32(i) })   // want "is fused"
	mixed := soac.Map2(x, ramp, func(a, b int32) int32 { return a ^ b })   // want "is fused"
	scaled := soac.Map2(mixed, y, func(a, b int32) int32 { return a * b }) // want "is fused"
	return soac.Reduce(scaled, 0, add)                                     // want `parallel and vectorised \(sum into total\)`
}

// Nothing uses the quotients, but the division must still panic.
//
// call tail: x := Small[int32](n); for i := range x { x[i] |= 1 }; x
// call panics: Small[int32](n)
//
//futgen:entry
func Unused(x []int32) int {
	return len(soac.Map(x, func(v int32) int32 { return 100 / v })) // want "parallel and vectorised"
}

// call vector: Small[uint8](n), 9
// call panics: Small[uint8](n), 4
//
//futgen:entry
func Refuses(x []uint8, banned uint8) []uint8 {
	return soac.Map(x, func(v uint8) uint8 { // want "parallel and vectorised"
		if v == banned {
			panic("banned")
		}
		return v + 1
	})
}

// call source: Small[uint8](n), map[uint8]uint8{1: 7}
//
//futgen:entry
func Renames(x []uint8, names map[uint8]uint8) []uint8 {
	return soac.Map(x, func(v uint8) uint8 { return names[v] }) // want `combinators up to here run as plain Go: names\[v\] at \S+ is not compiled`
}

// The closure has effects, whose order shows in every result.
//
// call: Plain[uint32](n)
//
//futgen:entry
func Effects(x []uint32) (hashes []uint32, hash uint32, calls int) {
	hashes = soac.Map(x, func(v uint32) uint32 { // want "is not parallel: hash carries a value from one iteration to the next"
		hash = hash*31 + v
		calls++
		return hash
	})
	return hashes, hash, calls
}

// The second closure overwrites what the first has read, so the first cannot be delayed.
//
// call tail: Plain[int32](n)
//
//futgen:entry
func Overwrites(x []int32) []int32 {
	doubled := soac.Map(x, func(v int32) int32 { return 2 * v }) // want "parallel and vectorised"
	return soac.Tabulate(len(x), func(i int) int32 {             // want "parallel and vectorised"
		x[len(x)-1-i] = 0
		return doubled[i]
	})
}

// An Affine is the function A*x + B. Composing two does not commute.
type Affine struct{ A, B uint32 }

func compose(f, g Affine) Affine { return Affine{f.A * g.A, f.B*g.A + g.B} }

// call parallel: x := Plain[Affine](n); for i := range x { x[i].A |= 1 }; x
//
//futgen:entry
func Composed(x []Affine) Affine {
	return soac.Reduce(x, Affine{A: 1}, compose) // want `is parallel \(reduction into total\); not vectorised: its operator does not commute`
}

// call parallel makes1: x := Plain[Affine](n); for i := range x { x[i].A |= 1 }; x
//
//futgen:entry
func Prefixes(x []Affine) []Affine {
	return soac.Scan(x, Affine{A: 1}, compose) // want `is parallel \(running reduction into total\); not vectorised: its operator does not commute`
}

// call parallel: Small[int32](n)
//
//futgen:entry
func LastNonZero(x []int32) int32 {
	return soac.Reduce(x, 0, func(a, b int32) int32 { // want `is parallel \(reduction into total\); not vectorised: its operator does not commute`
		if b != 0 {
			return b
		}
		return a
	})
}

// call vector: Plain[uint32](n)
//
//futgen:entry
func Commutes(x []uint32) uint32 {
	return soac.ReduceCommutative(x, 0, func(a, b uint32) uint32 { return a + b + 2*a*b }) // want `parallel and vectorised \(reduction into total\)`
}

// call compiled: Rows(Plain[int32](n), rows, cols), cols
// call panics: Rows(Plain[int32](n), rows, cols), cols+1
//
//futgen:entry
func ColumnSums(m [][]int32, cols int) []int32 {
	return soac.Reduce(m, make([]int32, cols), func(a, b []int32) []int32 { // want "is not parallel: total carries a value from one iteration to the next"
		return soac.Map2(a, b, add) // want "parallel and vectorised"
	})
}

// call compiled: Rows(Plain[int32](n), rows, cols), cols
//
//futgen:entry
func RunningRows(m [][]int32, cols int) [][]int32 {
	return soac.Scan(m, make([]int32, cols), func(a, b []int32) []int32 { // want "is not parallel: total carries a value from one iteration to the next"
		return soac.Map2(a, b, add) // want "parallel and vectorised"
	})
}

// call parallel: Wild[float32](n), 0
// call parallel: Plain[float32](n), 9
// call parallel: Plain[float32](n), -9
//
//futgen:entry
func Splits(x []float32, pivot float32) (above, below, rest []float32) {
	above = soac.Filter(x, func(v float32) bool { return v > pivot })          // want `parallel and vectorised \(sum into len\(out\)\)`
	below, rest = soac.Partition(x, func(v float32) bool { return v < pivot }) // want `parallel and vectorised \(filter into a new slice, running sum into len\(yes\), running sum into len\(no\)\)`
	return above, below, rest
}

// call parallel: Plain[int64](n/2), Permutation(n), Plain[int64](n)
// call: x := Plain[int64](n); x, Permutation(n), x
// call panics: Plain[int64](n), Permutation(n), Plain[int64](n+1)
//
//futgen:entry
func Scatters(dst []int64, at []int, values []int64) {
	soac.Scatter(dst, at, values) // want "is parallel; not vectorised: vectors would be no faster"
}

// call parallel: Plain[int32](4), Small[int](n), Plain[int32](n)
// call: nil, Small[int](n), Plain[int32](n)
// call fallback: x := Plain[int32](n+4); x[:4], Small[int](n), x[:n]
// call panics: Plain[int32](4), Small[int](n+1), Plain[int32](n)
//
//futgen:entry
func Greatest(bins []int32, at []int, values []int32) {
	soac.Hist(bins, at, values, -1<<31, func(a, b int32) int32 { return max(a, b) }) // want `is parallel \(histogram in bins\); not vectorised: two lanes could update the same element of bins\[at\] at \S+`
}

// call vector: Plain[int32](n)
//
//futgen:entry
func Chunks(x []int32) int32 {
	return soac.Stream(x, 5, func(sum int32, chunk []int32) int32 {
		sum += chunk[0]               // no chunk is empty
		for _, v := range chunk[1:] { // want `parallel and vectorised \(sum into sum\)`
			sum += v
		}
		return sum
	})
}

// call tail: Rows(Plain[int16](n), rows, cols)
// call panics: append(Rows(Plain[int16](n), rows, cols), nil)
//
//futgen:entry
func Transposed(m [][]int16) [][]int16 {
	return soac.Transpose(m) // want "parallel and vectorised"
}

// call tail: Rows(Plain[int16](n), rows, cols), cols, rows
// call panics: Rows(Plain[int16](n), rows, cols), cols+1, rows
// call panics: Rows(Plain[int16](n), rows, cols), -cols, -rows
//
//futgen:entry
func Reshaped(m [][]int16, rows, cols int) [][]int16 {
	flat := soac.Flatten(m)                 // want "parallel and vectorised"
	return soac.Unflatten(flat, rows, cols) // want "parallel and vectorised"
}
