package vmath

import "math"

// Erfc64 returns 1 - erf(x). For a = |x| it is e^(-a²) (1/2 + g)/(1/2 + a),
// where g is small, and both factors are held as pairs until their product.
func Erfc64(x float64) float64 {
	a := math.Abs(x)
	if a > 27.3 {
		a = 27.3 // the result is 0 from here on
	}
	g := erfcExcess(a)
	d := a + 0.5
	dLo := a - (d - 0.5)
	inverse := 1 / d
	q := (0.5 + g) * inverse
	qLo := math.FMA(-q, dLo, math.FMA(-q, d, 0.5)+g) * inverse

	square := float64(a * a)
	head, tail, shiftedK := splitExpPair(-square, math.FMA(-a, a, square))
	p := math.FMA(head, q, math.FMA(tail, q, (head+tail)*qLo))

	// 2^k alone may be denormal.
	y := float64(p * scale64(0x1p100, shiftedK) * 0x1p-100)
	if x < 0 {
		y = 2 - y
	}
	return y
}

// erfcExcess approximates (1/2 + a) e^(a²) erfc(a) - 1/2 for a in [0, 27.3],
// with error 2^-56.2 in erfc.
func erfcExcess(a float64) float64 {
	t := a / (a + 4)
	u := t - 0.5
	u2 := u * u
	even, odd := -0.012488453028442538, -0.003830444692528657
	even, odd = math.FMA(even, u2, 0.029181006686221794), math.FMA(odd, u2, 0.002118023739032852)
	even, odd = math.FMA(even, u2, -0.05155662018872016), math.FMA(odd, u2, -0.006321772131802677)
	even, odd = math.FMA(even, u2, 0.07585536380563704), math.FMA(odd, u2, 0.03564120652528498)
	even, odd = math.FMA(even, u2, -0.03501447279703474), math.FMA(odd, u2, -0.1298797679797662)
	even, odd = math.FMA(even, u2, -0.36702849806074744), math.FMA(odd, u2, 0.325981512971612)
	even, odd = math.FMA(even, u2, 1.3904171140083426), math.FMA(odd, u2, -0.2044657007311228)
	even, odd = math.FMA(even, u2, 3.762980254009607), math.FMA(odd, u2, -2.768518516465916)
	even, odd = math.FMA(even, u2, 3.5017562764426566), math.FMA(odd, u2, -4.004061832978659)
	even, odd = math.FMA(even, u2, 1.5519835502749442), math.FMA(odd, u2, -2.559190666512085)
	q := math.FMA(math.FMA(odd, u, even), u, -0.7452324709322304)
	return float64(t * math.FMA(q, u, 0.2329951186255525))
}

// Erfc32 returns 1 - erf(x), computed in float64.
func Erfc32(x float32) float32 {
	magnitude := abs32(x)
	if magnitude > 10.1 {
		magnitude = 10.1 // the result is 0 from here on
	}
	a := float64(magnitude)

	// The polynomial approximates e^(a²) erfc(a)/v for a in [0, 10.1], with error 2^-28.9.
	v := 1 / (a + 3)
	v2 := v * v
	even, odd := -5740.856002566773, 3284.862473708628
	even, odd = math.FMA(even, v2, -961.4839948116974), math.FMA(odd, v2, 3507.390798863484)
	even, odd = math.FMA(even, v2, -0.298442642774939), math.FMA(odd, v2, 293.2191145722812)
	even, odd = math.FMA(even, v2, 4.629794086123233), math.FMA(odd, v2, 15.544476313406333)
	even, odd = math.FMA(even, v2, 0.5641079791685033), math.FMA(odd, v2, 1.6981266750675188)
	y := float32(math.FMA(odd, v, even) * v * roughExp2(float64(a*a*-log2E)))
	if x < 0 {
		y = 2 - y
	}
	return y
}
