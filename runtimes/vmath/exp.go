package vmath

import "math"

const (
	log2E = 1.44269504088896340735992468100189214

	// Each pair is ln 2 rounded to the precision, and what that leaves out.
	ln2Hi64, ln2Lo64 = 0x1.62e42fefa39efp-1, 0x1.abc9e3b39803fp-56
	ln2Hi32, ln2Lo32 = 0x1.62e43p-1, -0x1.05c61p-29

	// Below these magnitudes of x, e^x is a normal number.
	expNormal64 = 708
	expNormal32 = 87
)

// Exp64 returns e^x, as 2^k e^r with x = k ln 2 + r.
func Exp64(x float64) float64 {
	shiftedK := math.FMA(x, log2E, shifter64)
	k := shiftedK - shifter64
	r := math.FMA(k, -ln2Lo64, math.FMA(k, -ln2Hi64, x))
	p := math.FMA(r*r, expTail64(r), 1+r)
	y := scale64(p, shiftedK)
	if !(math.Abs(x) < expNormal64) {
		y = scaleWide64(p, shiftedK)
	}
	return y
}

// expTail64 approximates (e^r - 1 - r)/r² for |r| <= ln(2)/2, with error 2^-57.9.
func expTail64(r float64) float64 {
	r2 := r * r
	even, odd := 2.763044501739263e-07, 2.5008426987721813e-08
	even, odd = math.FMA(even, r2, 2.480149248572064e-05), math.FMA(odd, r2, 2.7557559195531627e-06)
	even, odd = math.FMA(even, r2, 0.0013888888944307348), math.FMA(odd, r2, 0.00019841269538130028)
	even, odd = math.FMA(even, r2, 0.041666666666527075), math.FMA(odd, r2, 0.008333333333479161)
	even, odd = math.FMA(even, r2, 0.5000000000000011), math.FMA(odd, r2, 0.16666666666666438)
	return math.FMA(odd, r, even)
}

// splitExpPair returns head, tail and k + shifter64 such that e^(hi+lo) = (head+tail) 2^k,
// to a fifth of an ulp. lo must be tiny.
func splitExpPair(hi, lo float64) (head, tail, shiftedK float64) {
	shiftedK = math.FMA(hi, log2E, shifter64)
	k := shiftedK - shifter64
	rHi, rLo := math.FMA(k, -ln2Hi64, hi), math.FMA(k, -ln2Lo64, lo)
	r := rHi + rLo
	head = 1 + rHi
	return head, math.FMA(r*r, expTail64(r), 1-head+rHi+rLo), shiftedK
}

// Exp32 returns e^x.
func Exp32(x float32) float32 {
	shiftedK := fma32(x, log2E, shifter32)
	k := shiftedK - shifter32
	r := fma32(k, -ln2Lo32, fma32(k, -ln2Hi32, x))

	// q approximates (e^r - 1)/r for |r| <= ln(2)/2, with error 2^-22.9.
	q := fma32(0.008261405, r, 0.04189907)
	q = fma32(q, r, 0.16668187)
	q = fma32(q, r, 0.4999914)
	q = fma32(q, r, 0.99999946)
	p := fma32(q, r, 1)

	y := scale32(p, shiftedK)
	if !(abs32(x) < expNormal32) {
		y = scaleWide32(p, shiftedK)
	}
	return y
}

// Exp264 returns 2^x.
func Exp264(x float64) float64 {
	p, shiftedK := splitExp264(x)
	y := scale64(p, shiftedK)
	if !(math.Abs(x) < bias64-2) {
		y = scaleWide64(p, shiftedK)
	}
	return y
}

// splitExp264 returns p and k + shifter64 such that 2^x = p * 2^k.
func splitExp264(x float64) (p, shiftedK float64) {
	shiftedK = x + shifter64
	r := x - (shiftedK - shifter64)

	// q approximates (2^r - 1)/r for |r| <= 1/2, with error 2^-57.7.
	r2 := r * r
	odd, even := 7.073256795334104e-09, 4.437725871968583e-10
	odd, even = math.FMA(odd, r2, 1.3215438702475918e-06), math.FMA(even, r2, 1.0178168374015866e-07)
	odd, even = math.FMA(odd, r2, 0.00015403530449276709), math.FMA(even, r2, 1.5252733611929341e-05)
	odd, even = math.FMA(odd, r2, 0.009618129107601467), math.FMA(even, r2, 0.0013333558146571027)
	odd, even = math.FMA(odd, r2, 0.24022650695910108), math.FMA(even, r2, 0.055504108664821625)
	q := math.FMA(math.FMA(even, r, odd), r, 0.6931471805599453)
	return math.FMA(q, r, 1), shiftedK
}

// Exp232 returns 2^x.
func Exp232(x float32) float32 {
	p, shiftedK := splitExp232(x)
	y := scale32(p, shiftedK)
	if !(abs32(x) < bias32-2) {
		y = scaleWide32(p, shiftedK)
	}
	return y
}

func splitExp232(x float32) (p, shiftedK float32) {
	shiftedK = x + shifter32
	r := x - (shiftedK - shifter32)

	// q approximates (2^r - 1)/r for |r| <= 1/2, with error 2^-28.3.
	q := fma32(0.00015331036, r, 0.0013391305)
	q = fma32(q, r, 0.009618496)
	q = fma32(q, r, 0.05550359)
	q = fma32(q, r, 0.24022648)
	q = fma32(q, r, 0.6931472)
	return fma32(q, r, 1), shiftedK
}

// roughExp2 returns 2^x for |x| < 1000, with enough bits to be rounded to a float32.
func roughExp2(x float64) float64 {
	shiftedK := x + shifter64
	r := x - (shiftedK - shifter64)

	// q approximates (2^r - 1)/r for |r| <= 1/2, with error 2^-28.9.
	q := math.FMA(0.00015353362834527156, r, 0.0013398874815746143)
	q = math.FMA(q, r, 0.00961843735695867)
	q = math.FMA(q, r, 0.055503324698092535)
	q = math.FMA(q, r, 0.24022647913598383)
	q = math.FMA(q, r, 0.6931472028559704)
	return math.FMA(q, r, 1) * scale64(1, shiftedK) // a product, so that NaN survives
}
