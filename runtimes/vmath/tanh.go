package vmath

import "math"

// Tanh64 returns the hyperbolic tangent of x, as q/(q+1) with q = (e^(2|x|) - 1)/2.
func Tanh64(x float64) float64 {
	a := math.Abs(x)
	if a > 20 {
		a = 20 // the result has long been 1
	}
	// One part of ln 2 is enough: the result's slope falls faster than k grows.
	// The quarter keeps k at 0 until the result is above 1/4, where q cancels less.
	shiftedK := math.FMA(a, 2*log2E, -0.25) + shifter64
	r := math.FMA(shiftedK-shifter64, -ln2Hi64/2, a)

	// h approximates (e^(2r) - 1)/2 for r in [-1/8, 3/8] ln 2, with error 2^-61.6.
	r2 := r * r
	odd, even := 2.5367529004473452e-05, 5.008442902619008e-06
	odd, even = math.FMA(odd, r2, 0.0007054673033831415), math.FMA(even, r2, 0.00014113791985501085)
	odd, even = math.FMA(odd, r2, 0.012698412748791226), math.FMA(even, r2, 0.0031746024538916264)
	odd, even = math.FMA(odd, r2, 0.13333333333300815), math.FMA(even, r2, 0.04444444444751364)
	odd, even = math.FMA(odd, r2, 0.6666666666666672), math.FMA(even, r2, 0.33333333333332976)
	h := math.FMA(r2, math.FMA(math.FMA(even, r, odd), r, 1), r)

	twoToK := scale64(1, shiftedK)
	q := math.FMA(twoToK, h, math.FMA(twoToK, 0.5, -0.5))

	// Rounding q+1 costs up to an ulp, which the residual of the quotient wins back.
	inverse := 1 / (q + 1)
	y := float64(q * inverse)
	return timesSign64(math.FMA(math.FMA(-y, q, q-y), inverse, y), x)
}

// Tanh32 returns the hyperbolic tangent of x.
func Tanh32(x float32) float32 {
	a := abs32(x)
	if a > 10 {
		a = 10
	}
	// ln2Hi32 happens to be so close to ln 2 that k needs no offset.
	shiftedK := fma32(a, 2*log2E, shifter32)
	r := fma32(shiftedK-shifter32, -ln2Hi32/2, a)

	// h approximates (e^(2r) - 1)/2 for |r| <= ln(2)/4, with error 2^-26.1.
	r2 := r * r
	tail := fma32(fma32(0.04437301, r, 0.13386232), r, 0.33333984)
	h := fma32(r2, fma32(tail, r2, fma32(0.6666618, r, 0.99999994)), r)

	twoToK := scale32(1, shiftedK)
	q := fma32(twoToK, h, fma32(twoToK, 0.5, -0.5))

	inverse := 1 / (q + 1)
	y := float32(q * inverse)
	return timesSign32(fma32(fma32(-y, q, q-y), inverse, y), x)
}
