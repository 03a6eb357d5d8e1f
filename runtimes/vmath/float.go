package vmath

import "math"

// The layout of a float64 and of a float32.
const (
	fractionBits64 = 52
	fractionMask64 = 1<<fractionBits64 - 1
	bias64         = 1023
	oneBits64      = bias64 << fractionBits64
	signBit64      = 1 << 63

	fractionBits32 = 23
	fractionMask32 = 1<<fractionBits32 - 1
	bias32         = 127
	signBit32      = 1 << 31
)

// Adding a shifter to a small float rounds it to an integer, and leaves that
// integer, in two's complement, in the low bits of the sum.
const (
	shifter64 = 0x1.8p52
	shifter32 = 0x1.8p23
)

// fma32 returns x*y + z, rounded once.
func fma32(x, y, z float32) float32 {
	product, addend := float64(x)*float64(y), float64(z) // exact
	sum := product + addend
	part := sum - product
	lost := (product - (sum - part)) + (addend - part)

	// Rounding an inexact sum to odd keeps the conversion from seeing a false tie.
	bits := math.Float64bits(sum)
	if math.Abs(lost) > 0 {
		towardZero := (math.Float64bits(lost) ^ bits) >> 63
		bits = (bits - towardZero) | 1
	}
	return float32(math.Float64frombits(bits))
}

func inf32() float32 { return math.Float32frombits(0x7f800000) }
func nan32() float32 { return math.Float32frombits(0x7fc00000) }

func abs32(x float32) float32 {
	return math.Float32frombits(math.Float32bits(x) &^ signBit32)
}

func sqrt32(x float32) float32 { return float32(math.Sqrt(float64(x))) }

// addPair64 returns x + y as hi + lo, exactly, for an x that is a multiple of the ulp of y.
func addPair64(x, y float64) (hi, lo float64) {
	hi = x + y
	return hi, x - hi + y
}

func addPair32(x, y float32) (hi, lo float32) {
	hi = x + y
	return hi, x - hi + y
}

// timesSign64 negates x if the sign bit of s is set. For a positive x that is
// Copysign, in one operation less.
func timesSign64(x, s float64) float64 {
	return math.Float64frombits(math.Float64bits(x) ^ math.Float64bits(s)&signBit64)
}

func timesSign32(x, s float32) float32 {
	return math.Float32frombits(math.Float32bits(x) ^ math.Float32bits(s)&signBit32)
}

// smallToFloat64 converts n < 2^52, for which AVX2 has no instruction, and subtracts offset.
func smallToFloat64(n uint64, offset float64) float64 {
	const twoTo52Bits = (bias64 + 52) << fractionBits64
	return math.Float64frombits(n|twoTo52Bits) - (0x1p52 + offset)
}

// scale64 returns p * 2^k, given k + shifter64. Both p and the result must be normal.
func scale64(p, shiftedK float64) float64 {
	return math.Float64frombits(math.Float64bits(p) + math.Float64bits(shiftedK)<<fractionBits64)
}

func scale32(p, shiftedK float32) float32 {
	return math.Float32frombits(math.Float32bits(p) + math.Float32bits(shiftedK)<<fractionBits32)
}

// scaleWide64 is scale64 for a p near 1 and any k: the result may be denormal,
// zero or infinite. Where k alone decides the result, p is ignored.
func scaleWide64(p, shiftedK float64) float64 {
	k := shiftedK - shifter64
	if k < -1100 {
		p, k = 0, 0
	}
	if k > 1100 {
		p, k = math.Inf(1), 0
	}
	// 2^k may be out of range, but neither of its halves is.
	half := math.FMA(k, 0.5, shifter64)
	rest := k - (half - shifter64) + shifter64
	return p * scale64(1, half) * scale64(1, rest)
}

func scaleWide32(p, shiftedK float32) float32 {
	k := shiftedK - shifter32
	if k < -160 {
		p, k = 0, 0
	}
	if k > 160 {
		p, k = inf32(), 0
	}
	half := fma32(k, 0.5, shifter32)
	rest := k - (half - shifter32) + shifter32
	return p * scale32(1, half) * scale32(1, rest)
}
