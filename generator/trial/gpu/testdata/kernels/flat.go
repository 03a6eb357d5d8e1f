package kernels

import (
	"math"
	"math/bits"

	"github.com/futgen/futgen/runtimes/soac"
)

// call launched: 2, Wild[float32](n), Wild[float32](n)
// call launched: x := Plain[float32](n); 2, x, x
// call launched: x := Plain[float32](2*n+4); 2, x[1:n+1], x[n+3:][:n]
// call onhost: x := Plain[float32](n+1); 2, x[:n], x[1:]
// call onhost panics: 2, Plain[float32](n+1), Plain[float32](n)
//
//futgen:entry
func Saxpy(a float32, x, y []float32) {
	for i := range x { // want "a map with wide accesses"
		y[i] += a * x[i]
	}
}

type Mixed struct {
	A int8
	B uint16
	C int32
	D uint64
	E bool
}

// call launched: make([]Mixed, n), Wild[Mixed](n), Wild[Mixed](n)
//
//futgen:entry
func Integers(out, x, y []Mixed) {
	for i := range out { // want "a map"
		p, q := x[i], y[i]
		out[i] = Mixed{
			p.A/(q.A|1) + p.A>>uint8(q.A) - -p.A%(q.A|1),
			p.B*q.B ^ p.B<<(q.B&31) + uint16(bits.LeadingZeros16(q.B)),
			p.C/(q.C|1)*q.C + min(p.C, math.MinInt32+1) + int32(bits.OnesCount32(uint32(p.C))),
			p.D%(q.D|1) + p.D>>(q.D&127) + uint64(int64(p.D)>>(q.D&127))&^uint64(p.A),
			p.E != q.E || p.C+1 < p.C,
		}
	}
}

type Rounded struct {
	I8       int8
	U32      uint32
	I32      int32
	I64      int64
	U64      uint64
	F32, Max float32
	F64      float64
}

// call launched: make([]Rounded, n), Wild[float64](n), Wild[float32](n)
//
//futgen:entry
func Floats(out []Rounded, x []float64, y []float32) {
	for i := range out { // want "a map"
		a, b := x[i], y[i]
		out[i] = Rounded{
			int8(b), uint32(a), int32(b), int64(a), uint64(a),
			float32(b*b) - float32(a)/b, max(b, -b, min(float32(a), 0)),
			math.Max(math.Floor(a), math.Sqrt(math.Abs(a))) + math.Copysign(math.Round(a), float64(b)),
		}
	}
}

// call launched near: make([]float64, n), Plain[float64](n)
//
//futgen:entry
func Smooth(y, x []float64) {
	for i, v := range x { // want "a map"
		y[i] = math.Exp(v) + math.Log(5+v)
	}
}

// call onhost: make([]float64, n), Plain[float64](n)
//
//futgen:entry exact
func Exactly(y, x []float64) {
	for i, v := range x { // want "stays on the CPU"
		y[i] = math.Exp(v)
	}
}

// call launched: Small[float32](n), Wild[float64](n)
//
//futgen:entry
func Survey(x []float32, y []float64) (sum float32, best int, negative bool) {
	peak := math.Inf(-1)
	for i, v := range x { // want "a reduction"
		sum += v * v
		if y[i] > peak {
			peak, best = y[i], i
		}
		negative = negative || v < 0
	}
	return sum, best, negative
}

type Affine struct{ Scale, Shift uint32 }

func then(f, g Affine) Affine { return Affine{f.Scale * g.Scale, f.Shift*g.Scale + g.Shift} }

func odd(f Affine) Affine { return Affine{f.Scale | 1, f.Shift} }

// call launched: Plain[Affine](n)
//
//futgen:entry
func Compose(fs []Affine) Affine {
	return soac.Reduce(soac.Map(fs, odd), Affine{1, 0}, then) // want "a reduction in order"
}

// call launched: Plain[Affine](n)
//
//futgen:entry
func Prefixes(fs []Affine) []Affine {
	return soac.Scan(soac.Map(fs, odd), Affine{1, 0}, then) // want "a scan"
}

// call launched: x := Plain[int16](n); x, x, 7
//
//futgen:entry
func Running(dst, src []int16, sum int16) int16 {
	for i, v := range src { // want "a scan"
		sum += v
		dst[i] = sum
	}
	return sum
}

// call launched: nil, Plain[float32](n)
// call launched: make([]int, 3, n+9), Plain[float32](n)
// call launched: make([]int, 3, 3+n/4), Plain[float32](n)
//
//futgen:entry
func Positive(kept []int, xs []float32) []int {
	for i, x := range xs { // want "a reduction" "a scan" "a map"
		if x > 0 {
			kept = append(kept, i)
		}
	}
	return kept
}

// call launched: Plain[int32](n), 0
// call launched: Plain[int32](n + 1)[1:], 0
// call launched: Plain[int32](n), 1<<31 - 1
//
//futgen:entry
func Above(xs []int32, limit int32) []int32 {
	var kept []int32
	for _, x := range xs { // want "a scan with wide accesses"
		if x > limit {
			kept = append(kept, x)
		}
	}
	return kept
}

// call launched: Plain[int32](n)
//
//futgen:entry
func Parted(xs []int32) (odd, even []int32) {
	for _, x := range xs { // want "a scan"
		if x&1 != 0 {
			odd = append(odd, x)
		} else {
			even = append(even, x)
		}
	}
	return odd, even
}

// The count is the author's own, and what it reads may change before the elements are kept.
//
// call launched: Plain[int32](n), make([]int32, n)
// call: x := Plain[int32](n); x, x
//
//futgen:entry
func Recounted(xs, ys []int32) ([]int32, int) {
	count := 0
	for _, x := range xs { // want "a reduction"
		if x > 0 {
			count++
		}
	}
	kept, k := make([]int32, count), 0
	for i := range ys { // want "a map"
		ys[i] = 0
	}
	for _, x := range xs { // want "a scan"
		if x > 0 {
			kept[k] = x
			k++
		}
	}
	return kept, k
}

// call launched: make([]int32, n), Plain[int32](n), Indices(n, n)
// call onhost panics: make([]int32, n+1), Plain[int32](n), append(Indices(n, n), -1)
//
//futgen:entry
func Gather(dst, table []int32, at []int) {
	for i, k := range at { // want "a map"
		dst[i] = table[k]
	}
}

// call launched: Plain[int32](n), Indices(n, n), make([]int32, n)
// call onhost panics: Plain[int32](n), append(Indices(n, n), n), make([]int32, n+1)
//
//futgen:entry
func GatherSums(table []int32, at []int, sums []int32) {
	var sum int32
	for i, k := range at { // want "a scan"
		sum += table[k]
		sums[i] = sum
	}
}

type Bin struct {
	Count  uint8
	Least  int16
	Weight float32
}

// call launched: Small[Bin](9), Indices(n, 9), Small[int16](n)
// call launched: Small[Bin](n), Indices(n, n), Small[int16](n)
//
//futgen:entry
func Tally(bins []Bin, at []int, values []int16) {
	for i, k := range at { // want "a histogram"
		v := values[i]
		bins[k].Count++
		bins[k].Least = min(bins[k].Least, v)
		bins[k].Weight -= float32(v)
	}
}

// call launched: Plain[uint8](n)
//
//futgen:entry
func Levels(pixels []uint8) (bins [256]int) {
	for _, p := range pixels { // want "a histogram"
		bins[p]++
	}
	return bins
}

// call launched: append(Small[int32](n), 9, 9), 9
// call launched: Small[int32](n), 9
//
//futgen:entry
func Find(xs []int32, key int32) int {
	for i, x := range xs { // want "a reduction"
		if x == key {
			return i
		}
	}
	return -1
}

// The names mean something else in CUDA C.
//
// call launched: Plain[int32](n), make([]int32, n), 3
//
//futgen:entry
func Names(threadIdx, größe []int32, class int32) {
	for lane, team := range threadIdx { // want "a map"
		NULL, gpu := team*class, team+class
		größe[lane] = NULL ^ gpu + NULL*gpu
	}
}

// call onhost: Plain[uint32](n)
//
//futgen:entry
func Hash(xs []uint32) (h uint32) {
	for _, x := range xs {
		h = h*31 ^ x
	}
	return h
}

// The test of the argument comes before either tail, and that for a GPU is tried first.
//
// call launched: Plain[uint8](n), 4
// call onhost panics: Plain[uint8](n), 5
//
//futgen:entry
func Digits(xs []uint8, shift uint) []uint8 {
	if shift > 4 {
		panic("too far")
	}
	out := make([]uint8, len(xs))
	for i, x := range xs { // want "a map"
		out[i] = "0123456789abcdef"[x>>shift&15]
	}
	return out
}

// The tail for the CPU holds both loops, and so must offer the second to a GPU itself.
//
// call launched: Plain[uint8](n), 256
// call onhost any: Plain[uint8](n), 7
//
//futgen:entry
func Vetted(xs []uint8, limit int) []uint8 {
	for _, x := range xs {
		if int(x) >= limit {
			panic("too large")
		}
	}
	out := make([]uint8, len(xs))
	for i, x := range xs { // want "a map"
		out[i] = ^x
	}
	return out
}
