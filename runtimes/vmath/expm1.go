package vmath

import "math"

// Expm164 returns e^x - 1, as (2^k - 1) + 2^k (e^r - 1) with x = k ln 2 + r.
func Expm164(x float64) float64 {
	clamped := x
	if x < -40 {
		clamped = -40 // the result has become -1
	}
	if x > 710 {
		clamped = 710 // it overflows
	}
	rHi, rLo, shiftedK := subtractLn2s64(clamped)
	r := rHi + rLo
	tail := math.FMA(r*r, expTail64(r), rLo)

	// The sum is of halves, since 2^k may overflow where the result does not.
	half := scale64(0.5, shiftedK)
	y := 2 * math.FMA(half, tail, math.FMA(half, rHi, half-0.5))
	if math.Abs(x) < 0x1p-54 {
		y = x
	}
	return y
}

// Expm132 returns e^x - 1.
func Expm132(x float32) float32 {
	clamped := x
	if x < -18 {
		clamped = -18
	}
	if x > 89 {
		clamped = 89
	}
	rHi, rLo, shiftedK := subtractLn2s32(clamped)
	r := rHi + rLo

	// q approximates (e^r - 1 - r)/r² for |r| <= ln(2)/2, with error 2^-25.7.
	q := fma32(0.0013888623, r, 0.008366527)
	q = fma32(q, r, 0.041667372)
	q = fma32(q, r, 0.16666548)
	q = fma32(q, r, 0.49999997)
	tail := fma32(r*r, q, rLo)

	half := scale32(0.5, shiftedK)
	y := 2 * fma32(half, tail, fma32(half, rHi, half-0.5))
	if abs32(x) < 0x1p-25 {
		y = x
	}
	return y
}

// subtractLn2s64 returns k + shifter64 and a rest of at most ln(2)/2, such that x = k ln 2 + rHi + rLo.
func subtractLn2s64(x float64) (rHi, rLo, shiftedK float64) {
	shiftedK = math.FMA(x, log2E, shifter64)
	k := shiftedK - shifter64
	return math.FMA(k, -ln2Hi64, x), float64(k * -ln2Lo64), shiftedK
}

func subtractLn2s32(x float32) (rHi, rLo, shiftedK float32) {
	shiftedK = fma32(x, log2E, shifter32)
	k := shiftedK - shifter32
	return fma32(k, -ln2Hi32, x), float32(k * -ln2Lo32), shiftedK
}
