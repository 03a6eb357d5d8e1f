package vmath

import "math"

// Pow64 returns x^y, as exp(y log|x|). The exponential magnifies the error of
// its argument up to 745 times, so that argument is a sum hi + lo. The error
// before the last rounding is small enough for exact powers to come out exact.
func Pow64(x, y float64) float64 {
	logHi, logLo := halfLogPair(math.Abs(x))
	twiceY := y + y
	hi := float64(twiceY * logHi)
	lo := math.FMA(twiceY, logLo, math.FMA(twiceY, logHi, -hi))
	head, tail, shiftedK := splitExpPair(hi, lo)
	p := head + tail
	power := scale64(p, shiftedK)
	if x < 0 || !(math.Abs(hi) < expNormal64) {
		power = powSpecial(x, y, scaleWide64(p, shiftedK))
	}
	return power
}

// halfLogPair returns log(x)/2 as hi + lo, to about 64 bits.
// It is k ln(2)/2 + atanh(s), with s as in logTail64.
func halfLogPair(x float64) (hi, lo float64) {
	f, k := splitLog64(x)
	inverse := 1 / (2 + f)
	s := float64(f * inverse)
	sLo := math.FMA(-s, f, math.FMA(s, -2, f)) * inverse
	z := float64(s * s)
	cube := float64(s * z)
	cubeLo := math.FMA(s, math.FMA(s, s, -z), math.FMA(s, z, -cube))

	// w approximates (atanh(s) - s)/s³ for z in [0, 0.0295], with error 2^-66.6.
	const third = 0.3333333333333333
	z2 := z * z
	even := math.FMA(0.06617911021735717, z2, 0.07693497181292296)
	even, odd := math.FMA(even, z2, 0.11111111304295195), math.FMA(0.06626014161256286, z2, 0.09090889112974475)
	q := math.FMA(math.FMA(even, z, math.FMA(odd, z2, 0.1428571428470048)), z, 0.20000000000002474)
	w, wLo := mulAddPair(z, q, third)

	atanh, lo := mulAddPair(cube, w, s)
	lo += math.FMA(sLo, math.FMA(z, z, z), sLo) // the slope of atanh is 1 + z + z² + ...
	lo = math.FMA(cube, wLo, math.FMA(cubeLo, w, lo))

	hi = math.FMA(k, ln2Hi64/2, atanh)
	return hi, math.FMA(k, ln2Hi64/2, -hi) + atanh + math.FMA(k, ln2Lo64/2, lo)
}

// mulAddPair returns x*y + z as hi + lo, for |x*y| <= |z|/2.
func mulAddPair(x, y, z float64) (hi, lo float64) {
	hi = math.FMA(x, y, z)
	return hi, math.FMA(x, y, z-hi)
}

// Pow32 returns x^y, as 2^(y log2|x|) in float64.
func Pow32(x, y float32) float32 {
	f, k := splitLog32(abs32(x))

	// q approximates log2(1+f)/s for z in [0, 0.0295], with error 2^-37.8.
	s := float64(f) / (2 + float64(f))
	z := s * s
	q := math.FMA(0.34074031627103013, z, 0.41167211653342023)
	q = math.FMA(q, z, 0.5770835960771136)
	q = math.FMA(q, z, 0.9617966732761861)
	q = math.FMA(q, z, 2.8853900817901468)
	e := float64(float64(y) * math.FMA(s, q, float64(k)))

	// The clamps keep the float64 normal. Its conversion overflows or underflows.
	if e > 200 {
		e = 200
	}
	if e < -200 {
		e = -200
	}
	power := float32(roughExp2(e))

	if !(x > 0 && power >= 0) {
		power = float32(powSpecial(float64(x), float64(y), float64(power)))
	}
	return power
}

// powSpecial returns x^y given exp(y log|x|), which is already right for zeros
// and infinities except in its sign and where the product is 0 times infinity.
func powSpecial(x, y, power float64) float64 {
	whole := math.Trunc(y) == y
	if y == 0 || x == 1 || x == -1 && whole {
		power = 1
	}
	if half := y * 0.5; whole && math.Trunc(half) != half {
		power = timesSign64(power, x)
	}
	if !whole && x < 0 && x > math.Inf(-1) {
		power = math.NaN()
	}
	return power
}
