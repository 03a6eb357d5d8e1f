package vmath

import "math"

// Sinh64 returns the hyperbolic sine of x.
func Sinh64(x float64) float64 { return timesSign64(hyperbolic64(math.Abs(x), -1), x) }

// Sinh32 returns the hyperbolic sine of x.
func Sinh32(x float32) float32 { return timesSign32(hyperbolic32(abs32(x), -1), x) }

// Cosh64 returns the hyperbolic cosine of x.
func Cosh64(x float64) float64 { return hyperbolic64(math.Abs(x), 1) }

// Cosh32 returns the hyperbolic cosine of x.
func Cosh32(x float32) float32 { return hyperbolic32(abs32(x), 1) }

// hyperbolic64 returns (e^a + sign e^-a)/2 for a >= 0. With a = k ln 2 + r and m = 2 sign 4^-k, that is
// 2^(k-2) ((2+m) cosh(r) + (2-m) sinh(r)), in which no factor overflows before the result does.
func hyperbolic64(a, sign float64) float64 {
	if a > 710.6 {
		a = 710.6 // the result overflows
	}
	rHi, rLo, shiftedK := subtractLn2s64(a)
	r := rHi + rLo
	k := shiftedK - shifter64
	if k > 32 {
		k = 32 // m no longer counts, and must stay normal
	}
	m := scale64(2*sign, math.FMA(k, -2, shifter64))

	// c approximates (cosh(r) - 1)/r² for |r| <= ln(2)/2, with error 2^-58.0.
	z := r * r
	c := math.FMA(2.763099452525625e-07, z, 2.4801490803975913e-05)
	c = math.FMA(c, z, 0.0013888888946109147)
	c = math.FMA(c, z, 0.04166666666651926)
	c = math.FMA(c, z, 0.5000000000000012)

	// s approximates (sinh(r) - r)/r³ there, with error 2^-61.7.
	s := math.FMA(2.510912460673227e-08, z, 2.755724391940358e-06)
	s = math.FMA(s, z, 0.00019841269886464324)
	s = math.FMA(s, z, 0.008333333333321468)
	s = math.FMA(s, z, 0.16666666666666677)

	tail := math.FMA((2+m)*z, c, (2-m)*math.FMA(r*z, s, rLo))
	return (math.FMA(2-m, rHi, 2+m) + tail) * scale64(0.25, shiftedK)
}

func hyperbolic32(a, sign float32) float32 {
	if a > 89.5 {
		a = 89.5
	}
	rHi, rLo, shiftedK := subtractLn2s32(a)
	r := rHi + rLo
	k := shiftedK - shifter32
	if k > 16 {
		k = 16
	}
	m := scale32(2*sign, fma32(k, -2, shifter32))

	// c approximates (cosh(r) - 1)/r² for |r| <= ln(2)/2, with error 2^-33.3.
	z := r * r
	c := fma32(0.0013935455, z, 0.04166646)
	c = fma32(c, z, 0.5)

	// s approximates (sinh(r) - r)/r³ there, with error 2^-26.2.
	s := fma32(0.008366535, z, 0.16666543)

	// At k = 12 the sum 2+m is a tie, whose rounding would cost a whole ulp.
	_, lost := addPair32(2, m)
	tail := fma32((2+m)*z, c, fma32(2-m, fma32(r*z, s, rLo), lost))
	return (fma32(2-m, rHi, 2+m) + tail) * scale32(0.25, shiftedK)
}
