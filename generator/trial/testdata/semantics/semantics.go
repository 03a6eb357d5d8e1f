// Package semantics tests the corners of Go's rules: what is copied, what is shared, and what is evaluated first.
package semantics

import "math"

// Pair is embedded in Node.
type Pair struct{ A, B int32 }

// Node has a promoted field and an array.
type Node struct {
	Pair
	Taps [4]int16
}

func (p *Pair) swap() { p.A, p.B = p.B, p.A }

func (p Pair) bumped() Pair {
	p.A++
	return p
}

// call parallel: Plain[Node](n)
//
//futgen:entry
func Copies(nodes []Node) {
	for i, old := range nodes { // want "is parallel"
		nodes[i].swap()
		old.Taps[1] = int16(old.bumped().A - old.A)
		for k, tap := range nodes[i].Taps { // want "unrolled"
			nodes[i].Taps[3-k] = tap + old.Taps[k]
		}
		nodes[i].B += old.B
	}
}

// call parallel: Plain[[4]int16](n)
//
//futgen:entry
func ArrayPointer(x [][4]int16) {
	for i := range x { // want "is parallel"
		p := &x[i]
		for k, v := range p { // want "unrolled"
			p[3-k] += v
		}
		rest := p[1:]
		rest[0] += int16(len(rest))
	}
}

// call parallel: Plain[int32](n), Plain[uint8](n), 3
// call panics: Plain[int32](n), Plain[uint8](n), 7
//
//futgen:entry
func LocalArray(y []int32, at []uint8, mask uint8) {
	for i, k := range at { // want "is parallel"
		local := [4]int32{1: y[i], 3: 7}
		local[k>>6] += 5
		y[i] = local[k&mask] - local[1]
	}
}

// An array on the stack is written by other cores.
//
// call parallel: Plain[int32](cols)
//
//futgen:entry
func StackArray(x []int32) (table [600]int32) {
	for i := range table { // want "is parallel"
		for _, v := range x { // want "not parallel"
			table[i] = table[i]*3 + v + int32(i)
		}
	}
	return table
}

// Index operands are evaluated before any assignment.
//
// call parallel: Plain[int](2*n)
//
//futgen:entry
func Simultaneous(x []int) {
	for i := range len(x) / 2 { // want "is parallel"
		k := 2 * i
		k, x[k] = k+1, x[k+1]
		x[k], x[k] = 1, x[k]+k
	}
}

func bump(p *int32) int32 {
	*p += 3
	return *p
}

// call parallel: Plain[int32](n)
//
//futgen:entry
func Effects(x []int32) {
	for i := range x { // want "is parallel"
		count := x[i]
		add := func(v int32) bool {
			count += v
			return count&1 == 0
		}
		if add(1) && add(2) || add(4) {
			count *= 3
		}
		switch bump(&count) & 3 {
		case bump(&count) & 1, bump(&count) & 2:
			count = -count
		}
		x[i] = count
	}
}

// Assigning to the variable of a range loop does not steer it, and the count is evaluated once.
//
// call parallel: Plain[int](n)
//
//futgen:entry
func RangeVariables(x []int) (i, v, count int) {
	i, count = -7, len(x)
	for k := range count { // want "is parallel"
		x[k] += k
		k += 5
		count += k & 1
	}
	for i, v = range x { // want "is parallel"
		x[i] = v + 1
	}
	return i, v, count
}

// call parallel: Plain[int32](n), Plain[int32](n), nil
// call parallel: Plain[int32](n), nil, &Pair{1, 2}
//
//futgen:entry
func Optional(y, bias []int32, p *Pair) {
	for i := range y { // want "is parallel"
		if bias != nil {
			y[i] += bias[i]
		}
		if p != nil {
			y[i] *= p.B
		}
	}
}

// call: Plain[int32](n), Plain[int32](n), Plain[int32](n)
//
//futgen:entry
func EitherSlice(y, a, b []int32) {
	for i := range y { // want "stays Go"
		from := a
		if y[i] < 0 {
			from = b
		}
		y[i] = from[i]
	}
}

// call: Plain[int32](n), Plain[int32](2*n)
//
//futgen:entry
func EitherHalf(y, a []int32) {
	for i := range y { // want "stays Go"
		half := a[:len(y)]
		if y[i] < 0 {
			half = a[len(y):]
		}
		y[i] = half[i]
	}
}

// call: Plain[int32](4*n)
//
//futgen:entry
func Consume(x []int32) (rest []int32) {
	for rest = x; len(rest) >= 4; rest = rest[4:] { // want "stays Go"
		rest[0] += rest[3]
	}
	return rest
}

// call parallel: Plain[Pair](n), Pair{1, 2}
//
//futgen:entry
func StructResult(x []Pair, total Pair) (_, last Pair) {
	for _, p := range x { // want "is parallel"
		total = Pair{total.A + p.A, total.B ^ p.B}
		last = p
	}
	return total, last
}

// Celsius and Kelvin have the same fields.
type (
	Celsius struct{ Degrees float32 }
	Kelvin  struct{ Degrees float32 }
)

func clamp[T ~int32 | ~float32, S ~[]T](s S, i int, lo, hi T) T { return min(max(s[i], lo), hi) }

// call parallel: Wild[Kelvin](n), Wild[Celsius](n), Wild[float32](n)
//
//futgen:entry
func Conversions(k []Kelvin, c []Celsius, x []float32) {
	for i := range k { // want "is parallel"
		k[i] = Kelvin(c[i])
		k[i].Degrees += clamp(x, i, -1, +x[0])
	}
}

// call parallel: Wild[float64](n)
// call parallel: Small[float64](n)
// call parallel: x := Plain[float64](n+2); x[n/3], x[n/2+1] = 9, 9; x
//
//futgen:entry
func MathExtremes(x []float64) (high, low float64) {
	high, low = math.Inf(-1), math.Inf(1)
	for _, v := range x { // want "is parallel"
		high, low = math.Max(high, v), math.Min(v, low)
	}
	return high, low
}

// call parallel: Small[int16](n)
// call parallel: Wild[int16](n)
//
//futgen:entry
func ArgMax(x []int16) (at int, high int16) {
	for i, v := range x { // want "is parallel"
		if v > high {
			at = i
		}
		high = max(high, v)
	}
	return at, high
}

// A sum of nothing but negative zeros is one.
//
// call vector: x := make([]float32, n); for i := range x { x[i] = -x[i] }; x
//
//futgen:entry
func NegativeZero(x []float32) float32 {
	sum := float32(math.Copysign(0, -1))
	for _, v := range x { // want "is parallel"
		sum += v
	}
	return sum
}

// call: Plain[int32](n), 0
// call: Plain[int32](n), -1<<31
//
//futgen:entry
func NeverReached(x []int32, d int32) {
	for i := range x { // want "is parallel"
		if d != 0 && x[i] > 0 {
			x[i] /= d
		}
		if x[i] == 12345 {
			x[i] = x[len(x)] / d
		}
	}
}

// call: Plain[complex128](n), string(Plain[byte](n))
//
//futgen:entry
func OtherTypes(z []complex128, text string) (runes int) {
	for i := range z { // want "stays Go: the complex division"
		z[i] /= z[i] + 1
	}
	for range text { // want "stays Go"
		runes++
	}
	return runes
}

// call parallel: Plain[struct{}](n), Plain[[0]int](n), Plain[int8](n)
//
//futgen:entry
func Empty(a []struct{}, b [][0]int, x []int8) {
	for i := range a { // want "is parallel"
		a[i] = struct{}{}
		x[i] += int8(len(b[i]) + i)
	}
}

// call: p := Plain[Pair](n); Pointers(p)
// call: p := Pointers(Plain[Pair](n+1)); p[n] = p[0]; p
//
//futgen:entry
func Indirect(pairs []*Pair) {
	for _, p := range pairs { // want "stays Go"
		p.A += p.B
	}
}

// Pointers returns the address of each element.
func Pointers(x []Pair) (pointers []*Pair) {
	for i := range x {
		pointers = append(pointers, &x[i])
	}
	return pointers
}

// The variable is reached by name and through the pointer.
//
// call: Plain[int32](n)
//
//futgen:entry
func Aliased(x []int32) (total int32) {
	p := &total
	for i := range x { // want "is parallel"
		total += x[i]
		x[i] = *p
	}
	return total
}

// Store is a package array, and Weights a slice of it.
var (
	Store   [64]int32
	Weights = Store[:]
)

// call: copy(Store[:], Plain[int32](64)); Watch(&Store); Store[1:]
// call: copy(Store[:], Plain[int32](64)); Watch(&Store); Weights
//
//futgen:entry
func GlobalOverlap(y []int32) {
	for i := range y { // want "is parallel"
		y[i] += Store[i] * Weights[0]
	}
}

// The slice overlaps one field of the structs.
//
// call: x := Plain[Node](n+2); x, x[1].Taps[:]
//
//futgen:entry
func Interior(nodes []Node, taps []int16) {
	for i := range nodes { // want "is parallel"
		nodes[i].Taps[0] += taps[0]
	}
}
