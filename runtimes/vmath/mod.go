package vmath

import "math"

// Mod64 returns the remainder of x/y, exactly, with the sign of x.
func Mod64(x, y float64) float64 {
	a, b := math.Abs(x), math.Abs(y)
	q := math.Trunc(a / b)
	r := math.FMA(-q, b, a)
	if q >= 0x1p53 && r == r { // an infinite x or a zero y has made r NaN, as it should be
		r = hugeRemainder(a, b)
	}
	if r < 0 {
		r += b // the quotient was rounded up
	}
	if a < b {
		r = a // y may be infinite
	}
	return timesSign64(r, x)
}

// Mod32 returns the remainder of x/y.
func Mod32(x, y float32) float32 {
	a, b := abs32(x), abs32(y)
	q := float32(math.Trunc(float64(a / b)))
	r := fma32(-q, b, a)
	if q >= 0x1p24 && r == r {
		r = float32(hugeRemainder(float64(a), float64(b)))
	}
	if r < 0 {
		r += b
	}
	if a < b {
		r = a
	}
	return timesSign32(r, x)
}

// hugeRemainder returns a number between -b and b that differs from a by a multiple of b, for finite a >= b > 0.
// In units of the last bit of b, a is an integer times 2^d. That power is found modulo b by repeated squaring.
func hugeRemainder(a, b float64) float64 {
	m, high := splitInteger(a)
	modulus, low := splitInteger(b)
	d := high - low
	power := residue(math.Float64frombits((bias64+d>>6)<<fractionBits64), modulus)
	power = squareStep(power, modulus, d&32)
	power = squareStep(power, modulus, d&16)
	power = squareStep(power, modulus, d&8)
	power = squareStep(power, modulus, d&4)
	power = squareStep(power, modulus, d&2)
	power = squareStep(power, modulus, d&1)
	r := productResidue(power, residue(m, modulus), modulus)
	return float64(r * 0x1p-52 * math.Float64frombits(low<<fractionBits64))
}

// splitInteger returns an integer m < 2^53 and an exponent field e > 0 such that x = m 2^(e-1075).
func splitInteger(x float64) (m float64, e uint64) {
	bits := math.Float64bits(x)
	m, e = smallToFloat64(bits&fractionMask64, -0x1p52), bits>>fractionBits64
	if e == 0 {
		m, e = m-0x1p52, 1
	}
	return m, e
}

// squareStep returns a residue of x², or of 2x² if bit is set.
func squareStep(x, modulus float64, bit uint64) float64 {
	x = productResidue(x, x, modulus)
	if bit != 0 {
		x += x
	}
	return residue(x, modulus)
}

// productResidue returns a residue of x*y, for factors of up to about half the modulus.
// Its magnitude is below the modulus, so it is an integer that a float64 holds.
func productResidue(x, y, modulus float64) float64 {
	product := float64(x * y)
	return residue(product, modulus) + math.FMA(x, y, -product)
}

// residue returns x minus the nearest multiple of the modulus, exactly.
func residue(x, modulus float64) float64 {
	return math.FMA(-math.RoundToEven(x/modulus), modulus, x)
}
