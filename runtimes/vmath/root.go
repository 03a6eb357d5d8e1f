package vmath

import "math"

// Hypot64 returns sqrt(x² + y²). It scales both where the sum overflows, or may have lost bits to underflow.
func Hypot64(x, y float64) float64 {
	sum := math.FMA(x, x, y*y)
	scale, unscale := 1.0, 1.0
	if sum < 0x1p-900 {
		scale, unscale = 0x1p600, 0x1p-600
	}
	if sum == math.Inf(1) {
		scale, unscale = 0x1p-600, 0x1p600
	}
	p, q := x*scale, y*scale
	length := math.Sqrt(math.FMA(p, p, q*q)) * unscale
	if math.Abs(x) == math.Inf(1) || math.Abs(y) == math.Inf(1) {
		length = math.Inf(1) // even beside a NaN
	}
	return length
}

// Hypot32 returns sqrt(x² + y²).
func Hypot32(x, y float32) float32 {
	sum := fma32(x, x, y*y)
	var scale, unscale float32 = 1, 1
	if sum < 0x1p-100 {
		scale, unscale = 0x1p100, 0x1p-100
	}
	if sum == inf32() {
		scale, unscale = 0x1p-100, 0x1p100
	}
	p, q := x*scale, y*scale
	length := sqrt32(fma32(p, p, q*q)) * unscale
	if abs32(x) == inf32() || abs32(y) == inf32() {
		length = inf32()
	}
	return length
}

// 2^(-j/3) is 1 + cbrtSlope j + cbrtCurve j², for j of -1, 0 and 1.
const (
	cbrtSlope = -0.23311026195538671369567889382103711
	cbrtCurve = 0.02681078793948645107153171345719124
)

// Cbrt64 returns the cube root of x, as 2^n cbrt(w) with |x| = 2^(3n) w and w = (1+f) 2^j.
// It starts from g, the reciprocal of that root, so that it need not divide. The root of a cube is exact.
func Cbrt64(x float64) float64 {
	f, k := splitLog64(math.Abs(x))
	shiftedN := math.FMA(k, 1.0/3, shifter64)
	j := math.FMA(shiftedN-shifter64, -3, k)
	w := scale64(1+f, j+shifter64)

	// g approximates 1/cbrt(1+f) for 1+f in [sqrt(1/2), sqrt(2)], with error 2^-11.9.
	g := math.FMA(-0.15802615254554167, f, 0.23773841703935208)
	g = math.FMA(g, f, -0.33470984581572527)
	g = math.FMA(g, f, 0.9997774702864747)
	g *= math.FMA(math.FMA(cbrtCurve, j, cbrtSlope), j, 1)

	// Three terms of the series of 1/cbrt(1-e) give 33 bits, and Newton's step the rest.
	e := math.FMA(-w*g, g*g, 1)
	g = math.FMA(g*e, math.FMA(e, 2.0/9, 1.0/3), g)
	y := g * g * w
	y = math.FMA(math.FMA(-y, y*y, w), g*g*(1.0/3), y)

	y = timesSign64(scale64(y, shiftedN), x)
	if !(math.Abs(k) < math.Inf(1)) {
		y = x // a zero, an infinity or NaN
	}
	return y
}

// Cbrt32 returns the cube root of x.
func Cbrt32(x float32) float32 {
	f, k := splitLog32(abs32(x))
	shiftedN := fma32(k, 1.0/3, shifter32)
	j := fma32(shiftedN-shifter32, -3, k)
	w := scale32(1+f, j+shifter32)

	// g approximates 1/cbrt(1+f) for 1+f in [sqrt(1/2), sqrt(2)], with error 2^-14.6.
	g := fma32(0.12826072, f, -0.18886824)
	g = fma32(g, f, 0.22438246)
	g = fma32(g, f, -0.33290863)
	g = fma32(g, f, 0.9999766)
	g *= fma32(fma32(cbrtCurve, j, cbrtSlope), j, 1)

	y := g * g * w
	y = fma32(fma32(-y, y*y, w), g*g*(1.0/3), y)

	y = timesSign32(scale32(y, shiftedN), x)
	if !(abs32(k) < inf32()) {
		y = x
	}
	return y
}
