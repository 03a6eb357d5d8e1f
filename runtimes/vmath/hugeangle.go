package vmath

import "math"

// This file reduces huge angles by the method of Payne and Hanek. Write |x| as
// m 2^e with an integer m. Only |x|/pi modulo 2 matters, to which the bits of
// 1/pi above 2^-e add nothing, so m is multiplied by a short window of 1/pi
// that starts there. The product is a phase: a fixed-point number whose top
// bit counts pi, and which wraps around at a full turn.
const quarterTurn = 1 << 62

// The bits of 1/pi. The top bit of invPi0 has weight 2^invPiTop.
const (
	invPiTop = 23

	invPi0  = 0x000000517cc1b727
	invPi1  = 0x220a94fe13abe8fa
	invPi2  = 0x9a6ee06db14acc9e
	invPi3  = 0x21c820ff28b1d5ef
	invPi4  = 0x5de2b0db92371d21
	invPi5  = 0x26e9700324977504
	invPi6  = 0xe8c90e7f0ef58e58
	invPi7  = 0x94d39f74411afa97
	invPi8  = 0x5da24274ce38135a
	invPi9  = 0x2fbf209cc8eb1cc1
	invPi10 = 0xa99cfa4e422fc5de
	invPi11 = 0xfc941d8ffc4bffef
	invPi12 = 0x02cc07f79788c5ad
	invPi13 = 0x05368fb69b3f6793
	invPi14 = 0xe584dba7a31fb34f
	invPi15 = 0x2ff516ba93dd63f5
	invPi16 = 0xf2f8bd9e839cfbc5
	invPi17 = 0x29497535fdafd88f
	invPi18 = 0xc6ae842b0198237e
)

// reduceHuge64 returns r in [-pi/2, pi/2] and a sign bit such that
// sin(|x| + phase) = ±sin(r), for |x| > hugeAngle64. For an infinity r is NaN.
func reduceHuge64(x float64, phase uint64) (r float64, sign uint64) {
	hi, lo, sign := countPis64(x, 0, phase)
	r = math.FMA(hi, piHi64, math.FMA(hi, piMid64, lo*piHi64))
	if math.Abs(x) == math.Inf(1) {
		r = math.NaN()
	}
	return r, sign
}

// reduceHugeByHalfPis64 returns r + rLo in [-pi/4, pi/4] such that x = n pi/2 + r + rLo, and the parity
// of n as a sign bit, for x > hugeAngle64. For an infinity r is NaN.
func reduceHugeByHalfPis64(x float64) (r, rLo float64, odd uint64) {
	hi, lo, odd := countPis64(x, 1, 0)
	r = float64(hi * (piHi64 / 2))
	rLo = math.FMA(lo, piHi64/2, math.FMA(hi, piMid64/2, math.FMA(hi, piHi64/2, -r)))
	if x == math.Inf(1) {
		r = math.NaN()
	}
	return r, rLo, odd
}

// countPis64 writes |x| 2^doublings + phase as (n + hi + lo) pi with the nearest n, whose parity it returns as a sign bit.
func countPis64(x float64, doublings, phase uint64) (hi, lo float64, odd uint64) {
	bits := math.Float64bits(math.Abs(x))
	m := (bits&fractionMask64 | 1<<fractionBits64) << doublings
	w0, w1, w2 := invPiWindow(bits>>fractionBits64 - (bias64 + fractionBits64 - invPiTop))

	// No float64 is within 2^-62 of a multiple of pi/2, so 128 bits of phase are enough.
	carried := mulHigh(m, w2)
	low := m*w1 + carried
	high := m*w0 + mulHigh(m, w1) + phase + quarterTurn // the quarter rounds to the nearest pi
	if low < carried {
		high++
	}

	// The fraction is a + b + c, with 52, 52 and 23 bits of the phase.
	a := smallToFloat64(high>>11&fractionMask64, 0x1p51) * 0x1p-52
	b := smallToFloat64((high<<41|low>>23)&fractionMask64, 0) * 0x1p-104
	c := smallToFloat64(low&(1<<23-1), 0) * 0x1p-127
	hi, lo = addPair64(a, b)
	return hi, lo + c, high & signBit64
}

// reduceHuge32 is reduceHuge64 for |x| > hugeAngle32.
func reduceHuge32(x float32, phase uint64) (r float32, sign uint32) {
	wide, sign := subtractHugePis32(x, 0, phase)
	r = float32(wide)
	if abs32(x) == inf32() {
		r = nan32()
	}
	return r, sign
}

func reduceHugeByHalfPis32(x float32) (r, rLo float32, odd uint32) {
	twice, odd := subtractHugePis32(x, 1, 0)
	r = float32(twice * 0.5)
	rLo = float32(math.FMA(twice, 0.5, -float64(r)))
	if x == inf32() {
		r = nan32()
	}
	return r, rLo, odd
}

// subtractHugePis32 writes |x| 2^doublings + phase as n pi + r with the nearest n, whose parity it returns as a sign bit.
// For a float32, 64 bits of phase are enough.
func subtractHugePis32(x float32, doublings, phase uint64) (r float64, odd uint32) {
	bits := math.Float32bits(abs32(x))
	m := (bits&fractionMask32 | 1<<fractionBits32) << doublings
	skip := uint64(bits>>fractionBits32 - (bias32 + fractionBits32 - invPiTop))
	var w0, w1, w2 uint64 = invPi0, invPi1, invPi2
	if skip&64 != 0 {
		w0, w1, w2 = invPi1, invPi2, invPi3
	}
	w0, w1 = funnel(w0, w1, skip&63), funnel(w1, w2, skip&63)
	phase += uint64(m)*w0 + mulWide(m, uint32(w1>>32))>>32 + quarterTurn

	hi := smallToFloat64(phase>>11&fractionMask64, 0x1p51)
	lo := smallToFloat64(phase&(1<<11-1), 0)
	return math.FMA(lo, 0x1p-11, hi) * (piHi64 * 0x1p-52), uint32(phase>>32) & signBit32
}

// invPiWindow returns the 192 bits of 1/pi that follow the first skip < 1024.
// It slides the words down by halving steps, which takes the fewest blends.
func invPiWindow(skip uint64) (high, middle, low uint64) {
	var w0, w1, w2, w3, w4, w5 uint64 = invPi0, invPi1, invPi2, invPi3, invPi4, invPi5
	var w6, w7, w8, w9, w10 uint64 = invPi6, invPi7, invPi8, invPi9, invPi10
	if skip&512 != 0 {
		w0, w1, w2, w3, w4, w5 = invPi8, invPi9, invPi10, invPi11, invPi12, invPi13
		w6, w7, w8, w9, w10 = invPi14, invPi15, invPi16, invPi17, invPi18
	}
	if skip&256 != 0 {
		w0, w1, w2, w3, w4, w5, w6 = w4, w5, w6, w7, w8, w9, w10
	}
	if skip&128 != 0 {
		w0, w1, w2, w3, w4 = w2, w3, w4, w5, w6
	}
	if skip&64 != 0 {
		w0, w1, w2, w3 = w1, w2, w3, w4
	}
	n := skip & 63
	return funnel(w0, w1, n), funnel(w1, w2, n), funnel(w2, w3, n)
}

// funnel shifts high left by n < 64, and fills it from the top of low.
func funnel(high, low, n uint64) uint64 { return high<<n | low>>(64-n) }

func mulWide(x, y uint32) uint64 { return uint64(x) * uint64(y) }

// mulHigh returns the upper half of the 128-bit product.
func mulHigh(x, y uint64) uint64 {
	x1, x0, y1, y0 := uint32(x>>32), uint32(x), uint32(y>>32), uint32(y)
	first := mulWide(x1, y0) + mulWide(x0, y0)>>32
	second := mulWide(x0, y1) + first&(1<<32-1)
	return mulWide(x1, y1) + first>>32 + second>>32
}
