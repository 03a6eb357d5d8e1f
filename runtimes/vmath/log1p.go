package vmath

import "math"

// Each function here is the logarithm of some u that cannot be computed exactly. Near 1 the rounding of u would
// spoil the result, so each also finds the relative error of u, from the equation that u should solve.

const (
	// Below these magnitudes asinh(x) and atanh(x) round to x.
	linear64 = 0x1p-27
	linear32 = 0x1p-12

	// Above this, asinh(x) and acosh(x) are log(x) + ln 2. Its square is far from overflow.
	logarithmic = 0x1p60
)

// Log1p64 returns the natural logarithm of 1 + x.
func Log1p64(x float64) float64 {
	u := 1 + x
	y := correctedLog64(u, (x-(u-1))/u)
	if x == 0 {
		y = x
	}
	return y
}

// Log1p32 returns the natural logarithm of 1 + x.
func Log1p32(x float32) float32 {
	u := 1 + x
	y := correctedLog32(u, (x-(u-1))/u)
	if x == 0 {
		y = x
	}
	return y
}

// Asinh64 returns the inverse hyperbolic sine of x, as log(u) with u(u - 2|x|) = 1.
func Asinh64(x float64) float64 {
	a := math.Abs(x)
	u := a + math.Sqrt(math.FMA(a, a, 1))
	v := math.FMA(a, -2, u)
	vLo := math.FMA(a, -2, u-v)
	c := math.FMA(-u, vLo, math.FMA(-u, v, 1)) / math.FMA(u, u, 1)
	if a > logarithmic {
		u, c = a, ln2Hi64
	}
	y := timesSign64(correctedLog64(u, c), x)
	if a < linear64 {
		y = x
	}
	return y
}

// Asinh32 returns the inverse hyperbolic sine of x.
func Asinh32(x float32) float32 {
	a := abs32(x)
	u := a + sqrt32(fma32(a, a, 1))
	v := fma32(a, -2, u)
	vLo := fma32(a, -2, u-v)
	c := fma32(-u, vLo, fma32(-u, v, 1)) / fma32(u, u, 1)
	if a > logarithmic {
		u, c = a, ln2Hi32
	}
	y := timesSign32(correctedLog32(u, c), x)
	if a < linear32 {
		y = x
	}
	return y
}

// Acosh64 returns the inverse hyperbolic cosine of x, as log(u) with u(2x - u) = 1.
func Acosh64(x float64) float64 {
	u := x + math.Sqrt(math.FMA(x, x, -1))
	c := math.FMA(u, math.FMA(x, 2, -u), -1) / math.FMA(u, u, -1)
	if x > logarithmic {
		u, c = x, ln2Hi64
	}
	y := correctedLog64(u, c)
	if x < 1 {
		y = math.NaN()
	}
	return y
}

// Acosh32 returns the inverse hyperbolic cosine of x.
func Acosh32(x float32) float32 {
	u := x + sqrt32(fma32(x, x, -1))
	c := fma32(u, fma32(x, 2, -u), -1) / fma32(u, u, -1)
	if x > logarithmic {
		u, c = x, ln2Hi32
	}
	y := correctedLog32(u, c)
	if x < 1 {
		y = nan32()
	}
	return y
}

// Atanh64 returns the inverse hyperbolic tangent of x, as log(u)/2 with u(1 - |x|) = 1 + |x|.
func Atanh64(x float64) float64 {
	a := math.Abs(x)
	above, below := 1+a, 1-a
	aboveLo, belowLo := 1-above+a, 1-below-a
	u := above / below
	c := (math.FMA(-u, below, above) + math.FMA(-u, belowLo, aboveLo)) / above
	y := timesSign64(0.5*correctedLog64(u, c), x)
	if a < linear64 {
		y = x
	}
	return y
}

// Atanh32 returns the inverse hyperbolic tangent of x.
func Atanh32(x float32) float32 {
	a := abs32(x)
	above, below := 1+a, 1-a
	aboveLo, belowLo := 1-above+a, 1-below-a
	u := above / below
	c := (fma32(-u, below, above) + fma32(-u, belowLo, aboveLo)) / above
	y := timesSign32(0.5*correctedLog32(u, c), x)
	if a < linear32 {
		y = x
	}
	return y
}

// correctedLog64 returns log(u) + c. It ignores a c of NaN, which the formulas above give only where u needs no correction.
func correctedLog64(u, c float64) float64 {
	if c != c {
		c = 0
	}
	f, k := splitLog64(u)
	a, b := logTail64(f)
	return math.FMA(k, ln2Hi64, f+math.FMA(a, b, math.FMA(k, ln2Lo64, c)))
}

func correctedLog32(u, c float32) float32 {
	if c != c {
		c = 0
	}
	f, k := splitLog32(u)
	a, b := logTail32(f)
	return fma32(k, ln2Hi32, f+fma32(a, b, c))
}
