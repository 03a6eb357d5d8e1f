package vmath

import "math"

// OnesCount8 returns the number of one bits in x.
func OnesCount8(x uint8) int { return int(onesPerByte(uint32(x))) }

// OnesCount16 returns the number of one bits in x.
func OnesCount16(x uint16) int {
	n := onesPerByte(uint32(x))
	return int((n + n>>8) & 0xff)
}

// OnesCount32 returns the number of one bits in x.
func OnesCount32(x uint32) int {
	n := onesPerByte(x)
	n += n >> 8
	return int((n + n>>16) & 0xff)
}

// OnesCount64 returns the number of one bits in x.
func OnesCount64(x uint64) int {
	x -= x >> 1 & 0x5555555555555555
	x = x&0x3333333333333333 + x>>2&0x3333333333333333
	x = (x + x>>4) & 0x0f0f0f0f0f0f0f0f
	x += x >> 8
	x += x >> 16
	return int((x + x>>32) & 0xff)
}

// onesPerByte replaces each byte of x by its number of one bits.
func onesPerByte(x uint32) uint32 {
	x -= x >> 1 & 0x55555555
	x = x&0x33333333 + x>>2&0x33333333
	return (x + x>>4) & 0x0f0f0f0f
}

// Len8 returns the number of bits needed to write x.
func Len8(x uint8) int { return int(shortLen(uint32(x))) }

// Len16 returns the number of bits needed to write x.
func Len16(x uint16) int { return int(shortLen(uint32(x))) }

// Len32 returns the number of bits needed to write x.
func Len32(x uint32) int { return int(wordLen(x)) }

// Len64 returns the number of bits needed to write x.
func Len64(x uint64) int {
	var dropped uint64
	if high := x >> 32; high != 0 {
		x, dropped = high, 32
	}
	exponent := math.Float64bits(smallToFloat64(x, 0)+0.5) >> fractionBits64
	return int(exponent - (bias64 - 1) + dropped)
}

// shortLen reads the length of x < 2^23 off the exponent of x + 1/2. The half
// gives zero an exponent one below that of 1.
func shortLen(x uint32) uint32 {
	return math.Float32bits(float32(int32(x))+0.5)>>fractionBits32 - (bias32 - 1)
}

func wordLen(x uint32) uint32 {
	var dropped uint32
	if high := x >> 16; high != 0 {
		x, dropped = high, 16
	}
	return shortLen(x) + dropped
}

// LeadingZeros8 returns the number of zero bits above the highest one bit of x.
func LeadingZeros8(x uint8) int { return int(8 - shortLen(uint32(x))) }

// LeadingZeros16 returns the number of zero bits above the highest one bit of x.
func LeadingZeros16(x uint16) int { return int(16 - shortLen(uint32(x))) }

// LeadingZeros32 returns the number of zero bits above the highest one bit of x.
func LeadingZeros32(x uint32) int { return int(32 - wordLen(x)) }

// LeadingZeros64 returns the number of zero bits above the highest one bit of x.
func LeadingZeros64(x uint64) int { return 64 - Len64(x) }

// TrailingZeros8 returns the number of zero bits below the lowest one bit of x.
func TrailingZeros8(x uint8) int { return int(shortLen(trailingMask(uint32(x) | 1<<8))) }

// TrailingZeros16 returns the number of zero bits below the lowest one bit of x.
func TrailingZeros16(x uint16) int { return int(shortLen(trailingMask(uint32(x) | 1<<16))) }

// TrailingZeros32 returns the number of zero bits below the lowest one bit of x.
func TrailingZeros32(x uint32) int { return int(wordLen(trailingMask(x))) }

// TrailingZeros64 returns the number of zero bits below the lowest one bit of x.
func TrailingZeros64(x uint64) int { return Len64((x - 1) &^ x) }

// trailingMask has ones where x has its trailing zeros.
func trailingMask(x uint32) uint32 { return (x - 1) &^ x }
