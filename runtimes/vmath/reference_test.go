package vmath

import (
	"math"
	"math/big"
)

// The reference functions sum Taylor series in math/big. They share no
// constant and no method with the code under test.
const (
	precision = 192
	// widePrecision leaves precision bits after the largest float64 is reduced
	// by pi, and after erfc(27.3) is computed as 1 - erf.
	widePrecision = 1100 + precision
)

var (
	bigOne = exact(1)
	bigLn2 = scale(oddSeries(quo(wide(1), wide(3)), +1), 1)
	// Machin's formula: pi = 16 atan(1/5) - 4 atan(1/239).
	bigPi     = sub(scale(oddSeries(quo(wide(1), wide(5)), -1), 4), scale(oddSeries(quo(wide(1), wide(239)), -1), 2))
	bigSqrtPi = new(big.Float).Sqrt(bigPi)
	bigLn10   = bigLog(exact(10))
)

func exact(x float64) *big.Float { return new(big.Float).SetPrec(precision).SetFloat64(x) }
func wide(x float64) *big.Float  { return new(big.Float).SetPrec(widePrecision).SetFloat64(x) }

// Each result has the precision of the more precise operand.
func add(x, y *big.Float) *big.Float { return new(big.Float).Add(x, y) }
func sub(x, y *big.Float) *big.Float { return new(big.Float).Sub(x, y) }
func mul(x, y *big.Float) *big.Float { return new(big.Float).Mul(x, y) }
func quo(x, y *big.Float) *big.Float { return new(big.Float).Quo(x, y) }

func neg(x *big.Float) *big.Float          { return new(big.Float).Neg(x) }
func scale(x *big.Float, n int) *big.Float { return new(big.Float).SetMantExp(x, n) }
func narrow(x *big.Float) *big.Float       { return new(big.Float).SetPrec(precision).Set(x) }

func nearest(x *big.Float) float64 {
	f, _ := x.Float64()
	return f
}

func negligible(term, sum *big.Float) bool {
	return term.Sign() == 0 || term.MantExp(nil) < sum.MantExp(nil)-int(sum.Prec())
}

// series sums first and the terms that follow, of which the nth is the one
// before it times x/divisor(n).
func series(first, x *big.Float, divisor func(n float64) float64) *big.Float {
	sum := first
	for n, term := 1.0, first; !negligible(term, sum); n++ {
		term = quo(mul(term, x), big.NewFloat(divisor(n)))
		sum = add(sum, term)
	}
	return sum
}

// oddSeries returns atanh(x) if sign is +1, and atan(x) if it is -1.
func oddSeries(x *big.Float, sign float64) *big.Float {
	sum, step := x, mul(mul(x, x), exact(sign))
	for n, power := 3.0, x; !negligible(power, sum); n += 2 {
		power = mul(power, step)
		sum = add(sum, quo(power, big.NewFloat(n)))
	}
	return sum
}

func bigExp(x *big.Float) *big.Float {
	const farOutOfRange = 5000
	if f := nearest(x); math.Abs(f) > farOutOfRange {
		x = exact(math.Copysign(farOutOfRange, f))
	}
	k := math.Round(nearest(x) / math.Ln2)
	r := sub(x, mul(exact(k), bigLn2)).SetPrec(x.Prec())
	return scale(series(bigOne, r, func(n float64) float64 { return n }), int(k))
}

func bigLog(x *big.Float) *big.Float {
	m := new(big.Float)
	k := x.MantExp(m)
	if nearest(m) < 0.75 {
		m, k = scale(m, 1), k-1
	}
	logM := scale(oddSeries(quo(sub(m, bigOne), add(m, bigOne)), +1), 1)
	return narrow(add(logM, mul(exact(float64(k)), bigLn2)))
}

func bigExp2(x *big.Float) *big.Float  { return bigExp(narrow(mul(x, bigLn2))) }
func bigLog2(x *big.Float) *big.Float  { return narrow(quo(bigLog(x), bigLn2)) }
func bigLog10(x *big.Float) *big.Float { return quo(bigLog(x), bigLn10) }

// bigPow returns x to the power y, for x > 0.
func bigPow(x, y *big.Float) *big.Float { return bigExp(mul(y, bigLog(x))) }

func bigSin(x *big.Float) *big.Float {
	n, _ := quo(x, bigPi).Int(nil)
	r := narrow(sub(x, mul(new(big.Float).SetInt(n), bigPi)))
	if n.Bit(0) == 1 {
		r = neg(r)
	}
	return series(r, mul(r, r), func(n float64) float64 { return -2 * n * (2*n + 1) })
}

func bigCos(x *big.Float) *big.Float { return bigSin(add(x, scale(bigPi, -1))) }

func bigTanh(x *big.Float) *big.Float {
	expm1 := bigExpm1(scale(x, 1))
	return quo(expm1, add(expm1, exact(2)))
}

// bigErf sums erf(x) = 2/sqrt(pi) exp(-x²) (x + 2x³/3 + 4x⁵/15 + ...), whose terms do not cancel.
func bigErf(x *big.Float) *big.Float {
	if math.Abs(nearest(x)) > 28 {
		return exact(float64(x.Sign()))
	}
	square := mul(x, x)
	sum := series(x, square, func(n float64) float64 { return n + 0.5 })
	return quo(mul(scale(sum, 1), bigExp(neg(square))), bigSqrtPi).SetPrec(x.Prec())
}

func bigErfc(x *big.Float) *big.Float {
	f := min(max(nearest(x), 0), 28)
	cancelled := uint(f * f * math.Log2E)
	return sub(bigOne, bigErf(new(big.Float).SetPrec(precision+cancelled).Set(x)))
}

func sqrt(x *big.Float) *big.Float { return new(big.Float).Sqrt(x) }
func abs(x *big.Float) *big.Float  { return new(big.Float).Abs(x) }

// withSignOf negates y if x is negative.
func withSignOf(x, y *big.Float) *big.Float {
	if x.Signbit() {
		return neg(y)
	}
	return y
}

func bigTan(x *big.Float) *big.Float { return quo(bigSin(x), bigCos(x)) }

func bigHypot(x, y *big.Float) *big.Float { return sqrt(add(mul(x, x), mul(y, y))) }

// bigAtan halves the angle until its series is short.
func bigAtan(x *big.Float) *big.Float {
	if math.Abs(nearest(x)) < 0.25 {
		return oddSeries(x, -1)
	}
	return scale(bigAtan(quo(x, add(bigOne, bigHypot(x, bigOne)))), 1)
}

// bigAtan2 returns the angle of (x, y), for y != 0.
func bigAtan2(y, x *big.Float) *big.Float {
	if x.Signbit() {
		return sub(withSignOf(y, bigPi), bigAtan2(y, neg(x)))
	}
	return scale(bigAtan(quo(y, add(x, bigHypot(x, y)))), 1)
}

func bigAsin(x *big.Float) *big.Float { return bigAtan2(x, sqrt(sub(bigOne, mul(x, x)))) }
func bigAcos(x *big.Float) *big.Float { return bigAtan2(sqrt(sub(bigOne, mul(x, x))), x) }

func bigCbrt(x *big.Float) *big.Float { return withSignOf(x, bigExp(quo(bigLog(abs(x)), exact(3)))) }

func bigExpm1(x *big.Float) *big.Float {
	if math.Abs(nearest(x)) < 1 {
		return series(x, x, func(n float64) float64 { return n + 1 })
	}
	return sub(bigExp(x), bigOne)
}

func bigLog1p(x *big.Float) *big.Float {
	if math.Abs(nearest(x)) < 0.25 {
		return scale(oddSeries(quo(x, add(x, exact(2))), +1), 1)
	}
	return bigLog(add(x, bigOne))
}

func bigSinh(x *big.Float) *big.Float { return scale(sub(bigExpm1(x), bigExpm1(neg(x))), -1) }
func bigCosh(x *big.Float) *big.Float { return scale(add(bigExp(x), bigExp(neg(x))), -1) }

func bigAsinh(x *big.Float) *big.Float {
	return withSignOf(x, bigLog1p(add(abs(x), quo(mul(x, x), add(bigOne, bigHypot(x, bigOne))))))
}

func bigAcosh(x *big.Float) *big.Float { return bigLog(add(x, sqrt(sub(mul(x, x), bigOne)))) }
func bigAtanh(x *big.Float) *big.Float { return scale(sub(bigLog1p(x), bigLog1p(neg(x))), -1) }
