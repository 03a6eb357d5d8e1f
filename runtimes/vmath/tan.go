package vmath

import "math"

// Tan64 returns the tangent of x. With |x| = n pi/2 + r, that is tan(r) for an even n, and else -1/tan(r).
// Either magnifies the rounding of r, and the second that of tan(r), so both are kept as sums of two floats.
func Tan64(x float64) float64 {
	a := math.Abs(x)
	shiftedN := math.FMA(a, 2*invPi, shifter64)
	hi, lo := subtractHalfPis64(a, shiftedN-shifter64)
	odd := math.Float64bits(shiftedN) << 63
	if a > hugeAngle64 {
		hi, lo, odd = reduceHugeByHalfPis64(a)
	}
	r, rLo := addPair64(hi, lo)

	// q approximates (tan(r) - r)/r³ for |r| <= pi/4, with error 2^-56.2.
	z := r * r
	z2 := z * z
	q := math.FMA(2.0850802062123357e-05, z, -4.482457231023319e-05)
	q = math.FMA(q, z2, math.FMA(8.935554465597101e-05, z, -2.628010105178677e-05))
	q = math.FMA(q, z2, math.FMA(0.00013644954009380618, z, 0.0002224172332877782))
	q = math.FMA(q, z2, math.FMA(0.0005950517966541128, z, 0.0014547611241535236))
	q = math.FMA(q, z2, math.FMA(0.0035922885427319457, z, 0.008863219225976752))
	q = math.FMA(q, z2, math.FMA(0.021869489604397458, z, 0.053968253926873634))
	q = math.FMA(q, z2, math.FMA(0.13333333333414146, z, 0.3333333333333278))
	t, tLo := addPair64(r, math.FMA(r*z, q, math.FMA(rLo, z, rLo)))

	if odd != 0 {
		y := -1 / t
		t = math.FMA(math.FMA(y, tLo, math.FMA(y, t, 1)), y, y)
	}
	return timesSign64(t, x)
}

// Tan32 returns the tangent of x.
func Tan32(x float32) float32 {
	a := abs32(x)
	shiftedN := fma32(a, 2*invPi, shifter32)
	hi, lo := subtractHalfPis32(a, shiftedN-shifter32)
	odd := math.Float32bits(shiftedN) << 31
	if a > hugeAngle32 {
		hi, lo, odd = reduceHugeByHalfPis32(a)
	}
	r, rLo := addPair32(hi, lo)

	// q approximates (tan(r) - r)/r³ for |r| <= pi/4 + 0.003, with error 2^-29.3.
	z := r * r
	q := fma32(0.0044706245, z, -9.795928e-05)
	q = fma32(q, z, 0.010980507)
	q = fma32(q, z, 0.021227708)
	q = fma32(q, z, 0.054070182)
	q = fma32(q, z, 0.13332576)
	q = fma32(q, z, 0.33333352)
	t, tLo := addPair32(r, fma32(r*z, q, fma32(rLo, z, rLo)))

	if odd != 0 {
		y := -1 / t
		t = fma32(fma32(y, tLo, fma32(y, t, 1)), y, y)
	}
	return timesSign32(t, x)
}

// subtractHalfPis64 returns x - n pi/2 as hi + lo, where that is at most about pi/4.
func subtractHalfPis64(x, n float64) (hi, lo float64) {
	middle := float64(n * (-piMid64 / 2))
	hi, lo = addPair64(math.FMA(n, -piHi64/2, x), middle)
	return hi, math.FMA(n, -piLo64/2, lo+math.FMA(n, -piMid64/2, -middle))
}

func subtractHalfPis32(x, n float32) (hi, lo float32) {
	middle := float32(n * (-piMid32 / 2))
	hi, lo = addPair32(fma32(n, -piHi32/2, x), middle)
	return hi, fma32(n, -piLo32/2, lo+fma32(n, -piMid32/2, -middle))
}
