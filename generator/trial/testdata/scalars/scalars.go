// Package scalars tests operators, conversions and the functions of math and math/bits.
package scalars

import (
	"math"
	"math/bits"
)

// Level is a named type with constants.
type Level uint8

// The levels.
const (
	Low Level = iota + 1
	Middle
	High
)

// call vector: Wild[int8](n), Wild[uint16](n), Wild[int32](n), Wild[uint64](n)
//
//futgen:entry
func Widths(a []int8, b []uint16, c []int32, d []uint64) {
	for i := range a { // want "parallel and vectorised"
		a[i] = -a[i]*3 + int8(d[i]>>60) - a[i]/4
		b[i] = b[i]&^uint16(a[i]) | b[i]%10
		c[i] = c[i]>>(b[i]&63) ^ int32(a[i])<<(b[i]&7) + c[i]/7
		d[i] = max(d[i]*uint64(c[i]), ^d[i]) >> uint8(a[i])
	}
}

// call parallel: Plain[int64](n), Small[int8](n), 4
// call panics: Plain[int64](n), Small[int8](n), 3
//
//futgen:entry
func SignedShift(x []int64, by []int8, plus int8) {
	for i := range x { // want "is parallel"
		x[i] <<= by[i] + plus
	}
}

// call parallel: Plain[Level](n), Plain[bool](n), Wild[float32](n)
//
//futgen:entry
func Classify(levels []Level, flags []bool, x []float32) {
	for i, v := range x { // want "is parallel"
		switch {
		case v < -1 || v != v:
			levels[i] = Low
		case !(v >= 1) && flags[i]:
			levels[i] = Middle
		default:
			levels[i] = High
		}
		flags[i] = flags[i] != (v == 0)
	}
}

// call parallel: Wild[float64](n), Wild[float32](n), Wild[int64](n), Wild[uint32](n)
//
//futgen:entry
func Convert(d []float64, f []float32, s []int64, u []uint32) {
	for i := range d { // want "is parallel"
		d[i], f[i], s[i], u[i] = float64(s[i])+float64(u[i]), float32(d[i])-float32(uint64(s[i])), int64(f[i]), uint32(int32(d[i]))
	}
}

// call vector: Wild[[6]float64](n), Wild[float64](n), Wild[float64](n)
//
//futgen:entry
func ExactMath(out [][6]float64, x, y []float64) {
	for i, v := range x { // want "parallel and vectorised"
		out[i] = [6]float64{
			math.Sqrt(math.Abs(v)), math.Floor(v) + math.Ceil(y[i]), math.Copysign(math.Trunc(v), 1/float64(i-9)),
			math.FMA(v, y[i], math.RoundToEven(v)), math.Float64frombits(math.Float64bits(float64(i)) ^ 1), min(v, y[i]),
		}
		if math.IsNaN(v) || math.IsInf(v, -1) || math.Signbit(v) && v > -1 {
			out[i][0] = math.Inf(i%3 - 1)
		}
	}
}

// call parallel: Wild[uint64](n)
//
//futgen:entry
func Bits(x []uint64) {
	for i, v := range x { // want "is parallel"
		count := bits.OnesCount64(v) + bits.LeadingZeros16(uint16(v))<<8 + bits.TrailingZeros32(uint32(v))<<16 + bits.Len8(uint8(v))<<24
		x[i] = bits.RotateLeft64(v, i-70) ^ uint64(count)
	}
}

// call vector near: Plain[float32](n), Plain[float64](n)
// call vector near: Wild[float32](n), Small[float64](n)
//
//futgen:entry
func VectorMath(x []float32, y []float64) {
	for i := range x { // want "parallel and vectorised"
		x[i] = float32(math.Tanh(float64(x[i])))
		y[i] = math.Exp(y[i]) + math.Sin(y[i]) + math.Log(math.Abs(y[i]))
	}
}

// Gamma has no vector form. Without assembly, a short loop is left to the source text.
//
// call parallel: Wild[float64](n)
// call fallback: Wild[float64](3)
//
//futgen:entry
func ScalarMath(x []float64) {
	for i := range x { // want "is parallel; not vectorised.*Gamma"
		x[i] = math.Gamma(x[i])
	}
}
