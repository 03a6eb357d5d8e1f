package vmath

import "math"

// Atan64 returns the arctangent of x, which above 1 is pi/2 + atan(-1/x).
func Atan64(x float64) float64 {
	n, t := 0.0, math.Abs(x)
	if t > 1 {
		n, t = 0.5, -1/t
	}
	return timesSign64(pisPlusAtan64(n, t), x)
}

// Atan32 returns the arctangent of x.
func Atan32(x float32) float32 {
	n, t := float32(0), abs32(x)
	if t > 1 {
		n, t = 0.5, -1/t
	}
	return timesSign32(pisPlusAtan32(n, t), x)
}

// Atan264 returns the angle of the point (x, y), measured from the axis that is nearest.
func Atan264(y, x float64) float64 {
	n, across, along := 0.0, math.Abs(y), math.Abs(x)
	if int64(math.Float64bits(x)) < 0 {
		n = 1
	}
	if across > along {
		n, across, along = 0.5, -along, across
	}
	t := across / along
	if across == along {
		t = 1 // for two infinities
	}
	if across == 0 && along == 0 {
		t = 0
	}
	return timesSign64(pisPlusAtan64(n, timesSign64(t, x)), y)
}

// Atan232 returns the angle of the point (x, y).
func Atan232(y, x float32) float32 {
	n, across, along := float32(0), abs32(y), abs32(x)
	if int32(math.Float32bits(x)) < 0 {
		n = 1
	}
	if across > along {
		n, across, along = 0.5, -along, across
	}
	t := across / along
	if across == along {
		t = 1
	}
	if across == 0 && along == 0 {
		t = 0
	}
	return timesSign32(pisPlusAtan32(n, timesSign32(t, x)), y)
}

// pisPlusAtan64 returns n pi + atan(t), for |t| <= 1.
func pisPlusAtan64(n, t float64) float64 {
	// q approximates (atan(t) - t)/t³ for z in [0, 1], with error 2^-57.6.
	z := t * t
	z2 := z * z
	q := math.FMA(1.3228440556598075e-05, z, -0.00015219546009630566)
	q = math.FMA(q, z2, math.FMA(0.0008314865988390439, z, -0.002885400719789698))
	q = math.FMA(q, z2, math.FMA(0.007197474100710675, z, -0.013901985330118468))
	q = math.FMA(q, z2, math.FMA(0.02198643137021083, z, -0.02990520318061613))
	q = math.FMA(q, z2, math.FMA(0.036642802902926964, z, -0.04219225246005286))
	q = math.FMA(q, z2, math.FMA(0.0472234100617431, z, -0.05253524488127647))
	q = math.FMA(q, z2, math.FMA(0.05880529259218838, z, -0.06666404324320005))
	q = math.FMA(q, z2, math.FMA(0.07692279875826162, z, -0.09090907006585561))
	q = math.FMA(q, z2, math.FMA(0.11111111007268563, z, -0.14285714282585535))
	q = math.FMA(q, z2, math.FMA(0.19999999999951712, z, -0.3333333333333307))
	return pisPlus64(n, t, t*z, q)
}

func pisPlusAtan32(n, t float32) float32 {
	// q approximates (atan(t) - t)/t³ for z in [0, 1], with error 2^-25.8.
	z := t * t
	z2 := z * z
	q := fma32(0.0029205927, z, -0.016367577)
	q = fma32(q, z2, fma32(0.043211315, z, -0.075521626))
	q = fma32(q, z2, fma32(0.10665972, z, -0.14211042))
	q = fma32(q, z2, fma32(0.1999377, z, -0.33333153))
	return pisPlus32(n, t, t*z, q)
}

// Asin64 returns the arcsine of x, which above 1/2 is pi/2 - acos(x).
func Asin64(x float64) float64 {
	a := math.Abs(x)
	n, s, z := 0.0, a, a*a
	if a > 0.5 {
		z = math.FMA(a, -0.5, 0.5)
		n, s = 0.5, float64(-2*math.Sqrt(z))
	}
	return timesSign64(pisPlus64(n, s, s*z, asinTail64(z)), x)
}

// Asin32 returns the arcsine of x.
func Asin32(x float32) float32 {
	a := abs32(x)
	n, s, z := float32(0), a, a*a
	if a > 0.5 {
		z = fma32(a, -0.5, 0.5)
		n, s = 0.5, float32(-2*sqrt32(z))
	}
	return timesSign32(pisPlus32(n, s, s*z, asinTail32(z)), x)
}

// Acos64 returns the arccosine of x. It is pi/2 - asin(x), or above 1/2 it is 2 asin(sqrt((1-x)/2)).
func Acos64(x float64) float64 {
	n, s, z := 0.5, -x, x*x
	if a := math.Abs(x); a > 0.5 {
		z = math.FMA(a, -0.5, 0.5)
		n, s = 0, timesSign64(2*math.Sqrt(z), x)
	}
	if x < -0.5 {
		n = 1
	}
	return pisPlus64(n, s, s*z, asinTail64(z))
}

// Acos32 returns the arccosine of x.
func Acos32(x float32) float32 {
	n, s, z := float32(0.5), -x, x*x
	if a := abs32(x); a > 0.5 {
		z = fma32(a, -0.5, 0.5)
		n, s = 0, timesSign32(2*sqrt32(z), x)
	}
	if x < -0.5 {
		n = 1
	}
	return pisPlus32(n, s, s*z, asinTail32(z))
}

// asinTail64 approximates (asin(s) - s)/s³ for z = s² in [0, 1/4], with error 2^-55.9.
func asinTail64(z float64) float64 {
	z2 := z * z
	q := math.FMA(0.03191232365109589, z, -0.016224331701370224)
	q = math.FMA(q, z2, math.FMA(0.01952832464018743, z, 0.006527945847763555))
	q = math.FMA(q, z2, math.FMA(0.012169221539503663, z, 0.013885233233506695))
	q = math.FMA(q, z2, math.FMA(0.017359705094451602, z, 0.022371758018930182))
	q = math.FMA(q, z2, math.FMA(0.030381959138807063, z, 0.04464285682826761))
	q = math.FMA(q, z2, math.FMA(0.0750000000033711, z, 0.16666666666665408))
	return q
}

// asinTail32 approximates the same, with error 2^-27.6.
func asinTail32(z float32) float32 {
	q := fma32(0.04215912, z, 0.024184428)
	q = fma32(q, z, 0.045469187)
	q = fma32(q, z, 0.074953094)
	q = fma32(q, z, 0.16666752)
	return q
}

// pisPlus64 returns n pi + head + a*b. The large part of n pi comes last: where it cancels, that sum is exact.
func pisPlus64(n, head, a, b float64) float64 {
	return math.FMA(n, piHi64, head+math.FMA(a, b, n*piMid64))
}

func pisPlus32(n, head, a, b float32) float32 {
	return fma32(n, piHi32, head+fma32(a, b, n*piMid32))
}
