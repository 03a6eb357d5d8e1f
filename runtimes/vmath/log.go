package vmath

import "math"

const (
	sqrtHalfBits64 = 0x3fe6a09e667f3bcd
	sqrtHalfBits32 = 0x3f3504f3

	// Each pair is a constant rounded to the precision, and what that leaves out.
	log2EHi64, log2ELo64   = 0x1.71547652b82fep+0, 0x1.777d0ffda0d24p-56
	log2EHi32, log2ELo32   = 0x1.715476p+0, 0x1.4ae0cp-26
	log10EHi64, log10ELo64 = 0x1.bcb7b1526e50ep-2, 0x1.95355baaafad3p-57
	log10EHi32, log10ELo32 = 0x1.bcb7b2p-2, -0x1.5b235ep-27

	// Both parts are positive, so that an infinite k does not make them cancel.
	log10Of2Hi64, log10Of2Lo64 = 0x1.34413509f79fep-2, 0x1.e623e2566b02dp-55
	log10Of2Hi32, log10Of2Lo32 = 0x1.344134p-2, 0x1.09f79ep-26
)

// Log64 returns the natural logarithm of x, as k ln 2 + log(1+f).
func Log64(x float64) float64 {
	f, k := splitLog64(x)
	a, b := logTail64(f)
	return math.FMA(a, b, math.FMA(k, ln2Hi64, f))
}

// Log32 returns the natural logarithm of x.
func Log32(x float32) float32 {
	f, k := splitLog32(x)
	a, b := logTail32(f)
	return fma32(a, b, fma32(k, ln2Hi32, f))
}

// Log264 returns the binary logarithm of x.
func Log264(x float64) float64 {
	f, k := splitLog64(x)
	return k + scaledLog64(f, log2EHi64, log2ELo64)
}

// Log232 returns the binary logarithm of x.
func Log232(x float32) float32 {
	f, k := splitLog32(x)
	return k + scaledLog32(f, log2EHi32, log2ELo32)
}

// Log1064 returns the decimal logarithm of x.
func Log1064(x float64) float64 {
	f, k := splitLog64(x)
	return math.FMA(k, log10Of2Hi64, math.FMA(k, log10Of2Lo64, scaledLog64(f, log10EHi64, log10ELo64)))
}

// Log1032 returns the decimal logarithm of x.
func Log1032(x float32) float32 {
	f, k := splitLog32(x)
	return fma32(k, log10Of2Hi32, fma32(k, log10Of2Lo32, scaledLog32(f, log10EHi32, log10ELo32)))
}

// scaledLog64 returns (hi + lo) log(1+f), for an f from splitLog64.
func scaledLog64(f, hi, lo float64) float64 {
	a, b := logTail64(f)
	return math.FMA(f, hi, math.FMA(a*hi, b, f*lo))
}

func scaledLog32(f, hi, lo float32) float32 {
	a, b := logTail32(f)
	return fma32(f, hi, fma32(a*hi, b, f*lo))
}

// logTail64 returns two factors of log(1+f) - f, for the caller to fuse into its sum.
// With s = f/(2+f), log(1+f) = 2 atanh(s) and 2s = f - sf. The division is cheaper
// than the dozen further terms that a polynomial in f would need.
func logTail64(f float64) (a, b float64) {
	s := f / (2 + f)
	z := s * s

	// q approximates (2 atanh(s) - 2s)/s³ for z in [0, 0.0295], with error 2^-59.5.
	z2 := z * z
	even := math.FMA(0.1479569076400377, z2, 0.1818356298915022)
	even, odd := math.FMA(even, z2, 0.2857142874203676), math.FMA(0.15314080180200523, z2, 0.22222198603289184)
	even, odd = math.FMA(even, z2, 0.6666666666666734), math.FMA(odd, z2, 0.39999999999416636)
	q := math.FMA(odd, z, even)
	return s, math.FMA(z, q, -f)
}

// logTail32 returns f² and an approximation of (log(1+f) - f)/f² for 1+f in
// [sqrt(1/2), sqrt(2)], with error 2^-25.0.
func logTail32(f float32) (a, b float32) {
	f2 := f * f
	even, odd := fma32(-0.14311571, f2, -0.16569822), fma32(0.08741138, f2, 0.14917372)
	even, odd = fma32(even, f2, -0.2500179), fma32(odd, f2, 0.19962066)
	even, odd = fma32(even, f2, -0.4999999), fma32(odd, f2, 0.3333395)
	return f2, fma32(odd, f, even)
}

// splitLog64 returns f and k such that x = (1+f) 2^k, with 1+f in [sqrt(1/2), sqrt(2)).
// Where log(x) is infinite or NaN, so is k, while f stays in range: the special
// cases of the callers then follow from their arithmetic.
func splitLog64(x float64) (f, k float64) {
	f, k = splitNormal64(x)
	// Adding 1 to the exponent field leaves all but the positive normal numbers below 2 there.
	if int64(math.Float64bits(x))+1<<fractionBits64 < 2<<fractionBits64 {
		f, k = splitNormal64(x * 0x1p52)
		k -= 52
		if !(x < 1) {
			k = x // +Inf or NaN
		}
		if x == 0 {
			k = math.Inf(-1)
		}
		if x < 0 {
			k = math.NaN()
		}
	}
	return f, k
}

func splitLog32(x float32) (f, k float32) {
	f, k = splitNormal32(x)
	if int32(math.Float32bits(x))+1<<fractionBits32 < 2<<fractionBits32 {
		f, k = splitNormal32(x * 0x1p23)
		k -= 23
		if !(x < 1) {
			k = x
		}
		if x == 0 {
			k = -inf32()
		}
		if x < 0 {
			k = nan32()
		}
	}
	return f, k
}

// splitNormal64 is splitLog64 for a positive normal x.
func splitNormal64(x float64) (f, k float64) {
	// The offset makes the exponent field step at sqrt(1/2) instead of at 1.
	bits := math.Float64bits(x) + (oneBits64 - sqrtHalfBits64)
	f = math.Float64frombits(bits&fractionMask64+sqrtHalfBits64) - 1
	return f, smallToFloat64(bits>>fractionBits64, bias64)
}

func splitNormal32(x float32) (f, k float32) {
	bits := math.Float32bits(x) - sqrtHalfBits32
	f = math.Float32frombits(bits&fractionMask32+sqrtHalfBits32) - 1
	return f, float32(int32(bits) >> fractionBits32)
}
