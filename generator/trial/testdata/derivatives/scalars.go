// Package derivatives tests each rule of differentiation.
package derivatives

import (
	"math"
	"math/cmplx"
)

// call grad vector: Plain[float64](n), 0.7
// call jvp vector: Plain[float64](n), 0.7
// call hvp vector: Plain[float64](n), 0.7
//
//futgen:entry
//futgen:grad x a
//futgen:jvp x a
//futgen:hvp x
func Smooth(x []float64, a float64) (sum float64) {
	for _, v := range x { // want "parallel and vectorised"
		size := 1 + v*v
		sum += math.Exp(a*v)/size - math.Log(size)*math.Sin(v) + math.Cos(a*v)*math.Tanh(v) + math.Sqrt(size) +
			math.Pow(size, a) + math.Pow(v, 2) + math.Pow(v, 3) + math.Erf(v) + math.FMA(v, a, -v)
	}
	return sum
}

// call grad: Plain[float64](n%40), 0.7
// call jvp: Plain[float64](n%40), 0.7
// call hvp: Plain[float64](n%40), 0.7
//
//futgen:entry
//futgen:grad x a
//futgen:jvp x a
//futgen:hvp x
func Rare(x []float64, a float64) (sum float64) {
	//futgen:sequential
	for _, v := range x { // want "stays Go"
		unit, size := v/5, 2+v*v
		sin, cos := math.Sincos(v)
		logarithm, _ := math.Lgamma(size)
		sum += sin*cos + logarithm + math.Gamma(unit/4-1.5)
		sum += math.Exp2(v) + math.Log1p(size) + 2*math.Expm1(v) + 3*math.Log2(size) + 4*math.Log10(size) + 5*math.Cbrt(size) + 6*math.Tan(unit) +
			7*math.Asin(unit) + 8*math.Acos(unit) + 9*math.Atan(v) + math.Sinh(v)/2 + math.Cosh(v)/3 + math.Asinh(v)/4 +
			math.Acosh(size)/5 + math.Atanh(unit)/6 + math.Atan2(v, a) + math.Hypot(v, a) + math.Erfc(v)/7 + math.Erfinv(unit) +
			math.Erfcinv(1+unit)/8 + math.J0(v) + math.J1(v)/2 + math.Y0(size) + math.Y1(size)/2 +
			math.Mod(v, a) + math.Remainder(size, a) + math.Dim(v, a) + math.Copysign(v*a, unit-0.1) + math.Min(v, a) + math.Max(v, -a)/2 +
			v*(math.Floor(v)+math.Round(v)+float64(int(v))) + math.Nextafter(float64(len(x)), 0)
	}
	return sum
}

// call grad vector: Plain[float32](n), Plain[float32](n)
// call jvp vector: Plain[float32](n), Plain[float32](n)
//
//futgen:entry
//futgen:grad x
//futgen:jvp x
func Single(x, y []float32) float32 {
	sum := 0.0
	for i, v := range x { // want "parallel and vectorised"
		sum += float64(float32(math.Exp(float64(v/4))) * y[i])
	}
	return float32(sum)
}

// The branches that are not taken would give infinities and NaN.
//
// call grad vector: x := Plain[float64](n); x, Gaps(n), 1.5
// call jvp vector: x := Plain[float64](n); x, Gaps(n), 1.5
// call hvp vector: x := Plain[float64](n); x, Gaps(n), 1.5
// call grad: Plain[float64](n), Gaps(n), -1.5
//
//futgen:entry
//futgen:grad x scale
//futgen:jvp x scale
//futgen:hvp x
func Guarded(x, y []float64, scale float64) (sum float64) {
	for i, v := range x { // want "parallel and vectorised"
		if !math.IsNaN(y[i]) {
			sum += (v - y[i]) * (v - y[i])
		}
		if weight := y[i] * y[i] * (1 + v*v); weight > 0 {
			sum += math.Sqrt(weight) + 1/(weight+y[i]*y[i])
		}
		if scale > 0 {
			sum += v * math.Sqrt(scale)
		}
	}
	return sum
}

// Gaps returns numbers of which some are zero and some missing.
func Gaps(n int) []float64 {
	y := make([]float64, n)
	for i := range y {
		y[i] = []float64{0, 1, math.NaN(), -2, 3}[i%5]
	}
	return y
}

// call grad vector: Plain[float64](n), Plain[float64](n)
// call grad panics: Plain[float64](n), Plain[float64](n+1)
//
//futgen:entry
//futgen:grad x y
func Checked(x, y []float64) (sum float64) {
	if len(x) != len(y) {
		panic(len(y))
	}
	for i := range x { // want "parallel and vectorised"
		sum += math.Abs(x[i] - y[i])
	}
	return sum
}

// call grad: 1.5, -0.3, [3]float64{1, 2, 3}
// call hvp: 1.5, -0.3, [3]float64{1, 2, 3}
// call jvp: 1.5, -0.3, [3]float64{1, 2, 3}
//
//futgen:entry
//futgen:grad x y c
//futgen:jvp x y c
//futgen:hvp c
func Formula(x, y float64, c [3]float64) float64 {
	switch {
	case x < y:
		return x
	case x < 2:
		x *= c[0] * c[1]
	}
	return x*y + c[2]*x*x
}

// call grad: Plain[float64](n % 50), Plain[complex128](n % 50)
//
//futgen:entry
//futgen:grad x
//futgen:jvp x
func Power(x []float64, scratch []complex128) (sum float64) {
	for i, v := range x { // want "parallel and vectorised"
		scratch[i] = complex(v, 1) * complex(v*v, v)
	}
	for _, z := range scratch { // want "parallel and vectorised"
		sum += real(z*z) + imag(z)
	}
	return sum
}

type Wave struct {
	Amplitude complex128
	Rate      float64
}

// call vjp: Wave{1 + 2i, 0.3}, 0.5i - 1
// call jvp: Wave{1 + 2i, 0.3}, 0.5i - 1
//
//futgen:entry
//futgen:vjp w z
//futgen:jvp w z
func Advance(w Wave, z complex128) (Wave, complex128) {
	return Wave{w.Amplitude * cmplx.Exp(z), w.Rate * real(z)}, z * z
}

// The exponential overflows.
//
// call grad: -800, 0.5
// call jvp: -800, 0.5
//
//futgen:entry
//futgen:grad x y
//futgen:jvp x y
func Saturated(x, y float64) float64 { return y + y/(1+math.Exp(-x)) }
