package vmath

import "math"

// Round64 returns the integer nearest to x, and rounds halves away from zero.
// It adds the float just under a half: a whole half would carry that float up to 1.
func Round64(x float64) float64 {
	return math.Trunc(x + timesSign64(0.5-0x1p-54, x))
}

// Round32 returns the integer nearest to x, and rounds halves away from zero.
func Round32(x float32) float32 {
	return float32(math.Trunc(float64(x + timesSign32(0.5-0x1p-25, x))))
}

// Max64 returns the larger of x and y. +Inf beats NaN, NaN beats the rest, and +0 beats -0.
func Max64(x, y float64) float64 {
	larger := y
	if x > y || x == math.Inf(1) {
		larger = x
	}
	if x != x && y != math.Inf(1) {
		larger = x
	}
	if x == y {
		larger = math.Float64frombits(math.Float64bits(x) & math.Float64bits(y))
	}
	return larger
}

// Max32 returns the larger of x and y. +Inf beats NaN, NaN beats the rest, and +0 beats -0.
func Max32(x, y float32) float32 {
	larger := y
	if x > y || x == inf32() {
		larger = x
	}
	if x != x && y != inf32() {
		larger = x
	}
	if x == y {
		larger = math.Float32frombits(math.Float32bits(x) & math.Float32bits(y))
	}
	return larger
}

// Min64 returns the smaller of x and y. -Inf beats NaN, NaN beats the rest, and -0 beats +0.
func Min64(x, y float64) float64 {
	smaller := y
	if x < y || x == math.Inf(-1) {
		smaller = x
	}
	if x != x && y != math.Inf(-1) {
		smaller = x
	}
	if x == y {
		smaller = math.Float64frombits(math.Float64bits(x) | math.Float64bits(y))
	}
	return smaller
}

// Min32 returns the smaller of x and y. -Inf beats NaN, NaN beats the rest, and -0 beats +0.
func Min32(x, y float32) float32 {
	smaller := y
	if x < y || x == -inf32() {
		smaller = x
	}
	if x != x && y != -inf32() {
		smaller = x
	}
	if x == y {
		smaller = math.Float32frombits(math.Float32bits(x) | math.Float32bits(y))
	}
	return smaller
}

// Dim64 returns x - y, or +0 if that is not positive.
func Dim64(x, y float64) float64 {
	d := x - y
	if d <= 0 {
		d = 0
	}
	return d
}

// Dim32 returns x - y, or +0 if that is not positive.
func Dim32(x, y float32) float32 {
	d := x - y
	if d <= 0 {
		d = 0
	}
	return d
}
