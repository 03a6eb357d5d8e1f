// Package vectormath calls the functions of package math that have vector forms, each into a column of its own so
// that one's NaN cannot hide another's result.
package vectormath

import "math"

// Angles64 has the tangent and the inverse functions.
//
// call vector near: make([][4]float64, n), Plain[float64](n), Plain[float64](n)
// call vector near: make([][4]float64, n), Wild[float64](n), Wild[float64](n)
//
//futgen:entry
func Angles64(out [][4]float64, x, y []float64) {
	for i := range out { // want "parallel and vectorised"
		a, b := x[i], y[i]
		out[i][0] = math.Tan(a)
		out[i][1] = math.Atan(a)
		out[i][2] = math.Asin(a)
		out[i][3] = math.Acos(b)
	}
}

// Angles32 does the same in float32.
//
// call vector near: make([][4]float32, n), Plain[float32](n), Plain[float32](n)
// call vector near: make([][4]float32, n), Wild[float32](n), Wild[float32](n)
//
//futgen:entry
func Angles32(out [][4]float32, x, y []float32) {
	for i := range out { // want "parallel and vectorised"
		a, b := float64(x[i]), float64(y[i])
		out[i][0] = float32(math.Tan(a))
		out[i][1] = float32(math.Atan(a))
		out[i][2] = float32(math.Asin(a))
		out[i][3] = float32(math.Acos(b))
	}
}

// Growth64 has the relatives of the exponential.
//
// call vector near: make([][3]float64, n), Plain[float64](n), Plain[float64](n)
// call vector near: make([][3]float64, n), Wild[float64](n), Wild[float64](n)
//
//futgen:entry
func Growth64(out [][3]float64, x, y []float64) {
	for i := range out { // want "parallel and vectorised"
		a, b := x[i], y[i]
		out[i][0] = math.Expm1(a)
		out[i][1] = math.Sinh(a)
		out[i][2] = math.Cosh(b)
	}
}

// Growth32 does the same in float32.
//
// call vector near: make([][3]float32, n), Plain[float32](n), Plain[float32](n)
// call vector near: make([][3]float32, n), Wild[float32](n), Wild[float32](n)
//
//futgen:entry
func Growth32(out [][3]float32, x, y []float32) {
	for i := range out { // want "parallel and vectorised"
		a, b := float64(x[i]), float64(y[i])
		out[i][0] = float32(math.Expm1(a))
		out[i][1] = float32(math.Sinh(a))
		out[i][2] = float32(math.Cosh(b))
	}
}

// Logarithms64 has their inverses.
//
// call vector near: make([][4]float64, n), Plain[float64](n), Plain[float64](n)
// call vector near: make([][4]float64, n), Wild[float64](n), Wild[float64](n)
//
//futgen:entry
func Logarithms64(out [][4]float64, x, y []float64) {
	for i := range out { // want "parallel and vectorised"
		a, b := x[i], y[i]
		out[i][0] = math.Log1p(a)
		out[i][1] = math.Asinh(a)
		out[i][2] = math.Acosh(b)
		out[i][3] = math.Atanh(b)
	}
}

// Logarithms32 does the same in float32.
//
// call vector near: make([][4]float32, n), Plain[float32](n), Plain[float32](n)
// call vector near: make([][4]float32, n), Wild[float32](n), Wild[float32](n)
//
//futgen:entry
func Logarithms32(out [][4]float32, x, y []float32) {
	for i := range out { // want "parallel and vectorised"
		a, b := float64(x[i]), float64(y[i])
		out[i][0] = float32(math.Log1p(a))
		out[i][1] = float32(math.Asinh(a))
		out[i][2] = float32(math.Acosh(b))
		out[i][3] = float32(math.Atanh(b))
	}
}

// Lengths64 has the roots, and the angle of a point. It leaves out the third quadrant, where Go's Atan2 gives
// +pi for -pi if the quotient underflows.
//
// call vector near: make([][4]float64, n), Plain[float64](n), Plain[float64](n)
// call vector near: make([][4]float64, n), Wild[float64](n), Wild[float64](n)
//
//futgen:entry
func Lengths64(out [][4]float64, x, y []float64) {
	for i := range out { // want "parallel and vectorised"
		a, b := x[i], y[i]
		out[i][0] = math.Cbrt(a)
		out[i][1] = math.Hypot(a, b)
		out[i][2] = math.Atan2(math.Abs(a), b)
		out[i][3] = math.Atan2(a, math.Abs(b))
	}
}

// Lengths32 does the same in float32.
//
// call vector near: make([][4]float32, n), Plain[float32](n), Plain[float32](n)
// call vector near: make([][4]float32, n), Wild[float32](n), Wild[float32](n)
//
//futgen:entry
func Lengths32(out [][4]float32, x, y []float32) {
	for i := range out { // want "parallel and vectorised"
		a, b := float64(x[i]), float64(y[i])
		out[i][0] = float32(math.Cbrt(a))
		out[i][1] = float32(math.Hypot(a, b))
		out[i][2] = float32(math.Atan2(math.Abs(a), b))
		out[i][3] = float32(math.Atan2(a, math.Abs(b)))
	}
}

// Remainders64 must equal its source bit for bit.
//
// call vector: make([][2]float64, n), Plain[float64](n), Plain[float64](n)
// call vector: make([][2]float64, n), Wild[float64](n), Wild[float64](n)
//
//futgen:entry
func Remainders64(out [][2]float64, x, y []float64) {
	for i := range out { // want "parallel and vectorised"
		a, b := x[i], y[i]
		out[i][0] = math.Mod(a, b)
		out[i][1] = math.Dim(a, b)
	}
}

// Remainders32 does the same in float32.
//
// call vector: make([][2]float32, n), Plain[float32](n), Plain[float32](n)
// call vector: make([][2]float32, n), Wild[float32](n), Wild[float32](n)
//
//futgen:entry
func Remainders32(out [][2]float32, x, y []float32) {
	for i := range out { // want "parallel and vectorised"
		a, b := float64(x[i]), float64(y[i])
		out[i][0] = float32(math.Mod(a, b))
		out[i][1] = float32(math.Dim(a, b))
	}
}

// Headings has all four quadrants.
//
// call vector near: Plain[float64](n), Plain[float64](n), Plain[float32](n), Plain[float32](n)
//
//futgen:entry
func Headings(x, y []float64, u, v []float32) {
	for i := range x { // want "parallel and vectorised"
		x[i] = math.Atan2(y[i], x[i])
		u[i] = float32(math.Atan2(float64(v[i]), float64(u[i])))
	}
}

// Wrap is exact, which its functions allow. Its quotients go far beyond 2^53.
//
// call vector: Plain[float64](n), Plain[uint64](n)
//
//futgen:entry exact
func Wrap(x []float64, bits []uint64) {
	for i := range x { // want "parallel and vectorised"
		x[i] = math.Dim(math.Mod(math.Float64frombits(bits[i]), x[i]), -1)
	}
}

// Bearings is exact, which its function does not allow.
//
// call parallel: Wild[float64](n), Wild[float64](n)
//
//futgen:entry exact
func Bearings(x, y []float64) {
	for i := range x { // want "is parallel; not vectorised.*Atan2"
		x[i] = math.Atan2(y[i], x[i])
	}
}
