package vmath

import "math"

// Erf64 returns the error function of x.
func Erf64(x float64) float64 {
	a := math.Abs(x)
	if a > 1 {
		if a > 6 {
			a = 6 // the result is 1 from here on
		}
		p, shiftedK := splitExp264(log2Erfc64(a - 1))
		return timesSign64(1-scale64(p, shiftedK), x)
	}

	// The polynomial approximates erf(x)/x - 1 for z in [0, 1], with error 2^-56.0.
	z := x * x
	z2 := z * z
	even, odd := 1.3648079022738091e-08, -7.662602747361414e-10
	even, odd = math.FMA(even, z2, 1.6445215325043751e-06), math.FMA(odd, z2, -1.619170471754754e-07)
	even, odd = math.FMA(even, z2, 0.00012055285416457511), math.FMA(odd, z2, -1.4924556286713645e-05)
	even, odd = math.FMA(even, z2, 0.005223977600351484), math.FMA(odd, z2, -0.0008548325654934827)
	even, odd = math.FMA(even, z2, 0.11283791670939604), math.FMA(odd, z2, -0.026866170642399673)
	even, odd = math.FMA(even, z2, 0.12837916709551256), math.FMA(odd, z2, -0.376126389031834)
	return math.FMA(x, math.FMA(odd, z, even), x)
}

// log2Erfc64 approximates log2(erfc(1+t)) for t in [0, 5], with error 2^-54.8 in
// erf. The fit is loose where erfc is tiny, so it cannot serve erfc itself.
func log2Erfc64(t float64) float64 {
	t2 := t * t
	odd, even := -5.287116773083866e-10, 2.538662720952928e-11
	odd, even = math.FMA(odd, t2, -2.0214877506739022e-08), math.FMA(even, t2, 4.664138331908551e-09)
	odd, even = math.FMA(odd, t2, 4.2682535704660313e-07), math.FMA(even, t2, 1.218197407650057e-08)
	odd, even = math.FMA(odd, t2, 1.412458460776296e-05), math.FMA(even, t2, -3.2514179532511543e-06)
	odd, even = math.FMA(odd, t2, 3.799981533251058e-05), math.FMA(even, t2, -3.93618971787979e-05)
	odd, even = math.FMA(odd, t2, -0.0028535029192029546), math.FMA(even, t2, 0.0003423530209491041)
	odd, even = math.FMA(odd, t2, -0.05995998994105238), math.FMA(even, t2, 0.014475749003869436)
	odd, even = math.FMA(odd, t2, -3.807225345853537), math.FMA(even, t2, -1.2163466576904816)
	return math.FMA(math.FMA(even, t, odd), t, -2.6684166967815997)
}

// Erf32 returns the error function of x.
func Erf32(x float32) float32 {
	// q approximates erf(x)/x - 1 for z in [0, 1], with error 2^-29.4.
	z := x * x
	q := fma32(7.829037e-05, z, -0.00080034154)
	q = fma32(q, z, 0.0051876563)
	q = fma32(q, z, -0.026853528)
	q = fma32(q, z, 0.11283581)
	q = fma32(q, z, -0.37612626)
	q = fma32(q, z, 0.12837917)
	y := fma32(x, q, x)

	if a := abs32(x); a > 1 {
		if a > 4 {
			a = 4
		}
		p, shiftedK := splitExp232(log2Erfc32(a - 1))
		y = timesSign32(1-scale32(p, shiftedK), x)
	}
	return y
}

// log2Erfc32 approximates log2(erfc(1+t)) for t in [0, 3], with error 2^-25.9 in erf.
func log2Erfc32(t float32) float32 {
	q := fma32(-0.0016717202, t, 0.013059146)
	q = fma32(q, t, -0.05922714)
	q = fma32(q, t, -1.2165028)
	q = fma32(q, t, -3.807215)
	return fma32(q, t, -2.6684167)
}
