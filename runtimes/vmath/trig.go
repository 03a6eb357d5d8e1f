package vmath

import "math"

const (
	invPi = 0.318309886183790671537767526745028724

	// Each triple sums to pi. All parts are positive, so that reducing -0 leaves -0.
	piHi64, piMid64, piLo64 = 0x1.921fb54442d18p+1, 0x1.1a62633145c06p-53, 0x1.c1cd129024e09p-106
	piHi32, piMid32, piLo32 = 0x1.921fb4p+1, 0x1.4442dp-23, 0x1.84698ap-47

	// Up to these magnitudes three parts of pi are enough.
	hugeAngle64 = 0x1p32
	hugeAngle32 = 0x1p16
)

// Sin64 returns the sine of x, as (-1)^n sin(r) with x = n pi + r.
func Sin64(x float64) float64 {
	shiftedN := math.FMA(x, invPi, shifter64)
	r, sign := subtractPis64(x, shiftedN-shifter64), math.Float64bits(shiftedN)<<63
	if math.Abs(x) > hugeAngle64 {
		r, sign = reduceHuge64(x, 0)
		r = timesSign64(r, x)
	}
	return signedSin64(r, sign)
}

// Cos64 returns the cosine of x, as (-1)^n sin(r) with x + pi/2 = n pi + r.
func Cos64(x float64) float64 {
	shiftedN := math.FMA(x, invPi, 0.5) + shifter64
	r, sign := subtractPis64(x, shiftedN-shifter64-0.5), math.Float64bits(shiftedN)<<63
	if math.Abs(x) > hugeAngle64 {
		r, sign = reduceHuge64(x, quarterTurn)
	}
	return signedSin64(r, sign)
}

// Sin32 returns the sine of x.
func Sin32(x float32) float32 {
	shiftedN := fma32(x, invPi, shifter32)
	r, sign := subtractPis32(x, shiftedN-shifter32), math.Float32bits(shiftedN)<<31
	if abs32(x) > hugeAngle32 {
		r, sign = reduceHuge32(x, 0)
		r = timesSign32(r, x)
	}
	return signedSin32(r, sign)
}

// Cos32 returns the cosine of x.
func Cos32(x float32) float32 {
	shiftedN := fma32(x, invPi, 0.5) + shifter32
	r, sign := subtractPis32(x, shiftedN-shifter32-0.5), math.Float32bits(shiftedN)<<31
	if abs32(x) > hugeAngle32 {
		r, sign = reduceHuge32(x, quarterTurn)
	}
	return signedSin32(r, sign)
}

// subtractPis64 returns x - n pi, where that is at most about pi/2.
func subtractPis64(x, n float64) float64 {
	return math.FMA(n, -piLo64, math.FMA(n, -piMid64, math.FMA(n, -piHi64, x)))
}

func subtractPis32(x, n float32) float32 {
	return fma32(n, -piLo32, fma32(n, -piMid32, fma32(n, -piHi32, x)))
}

// signedSin64 returns sin(r), with its sign bit flipped by sign.
//
// The leading term of w is fused in last. That keeps the error before the final
// rounding under an ulp near pi/2, so that the result never exceeds 1.
func signedSin64(r float64, sign uint64) float64 {
	// w approximates sin(r)/r - 1 for |r| <= pi/2, with error 2^-61.5.
	z := r * r
	z2 := z * z
	even := math.FMA(2.7215012831462793e-15, z2, 1.6058941216713645e-10)
	even, odd := math.FMA(even, z2, 2.7557319211593284e-06), math.FMA(-7.643026106080047e-13, z2, -2.50521069076983e-08)
	tail := math.FMA(math.FMA(even, z, math.FMA(odd, z2, -0.00019841269841212544)), z, 0.008333333333333207)
	w := math.FMA(z, -0.16666666666666666, z2*tail)

	r = math.Float64frombits(math.Float64bits(r) ^ sign)
	return math.FMA(r, w, r)
}

func signedSin32(r float32, sign uint32) float32 {
	// w approximates sin(r)/r - 1 for |r| <= pi/2 + 0.003, with error 2^-27.2.
	z := r * r
	tail := fma32(fma32(2.6057844e-06, z, -0.00019809666), z, 0.008333068)
	w := fma32(z, -0.1666666, z*z*tail)

	r = math.Float32frombits(math.Float32bits(r) ^ sign)
	return fma32(r, w, r)
}
