package affine

import (
	"math"
	"math/bits"
)

// linear returns a*x + b*y, and whether no step overflowed. The least int64 counts as an overflow, so that every
// result can be negated.
func linear(a, x, b, y int64) (int64, bool) {
	p, okP := product(a, x)
	q, okQ := product(b, y)
	sum := p + q
	return sum, okP && okQ && (sum > p) == (q > 0) && sum != math.MinInt64
}

func product(a, b int64) (int64, bool) {
	hi, lo := bits.Mul64(uint64(abs(a)), uint64(abs(b)))
	return a * b, hi == 0 && lo <= math.MaxInt64
}

func abs(a int64) int64 { return max(a, -a) }

func gcd(a, b int64) int64 {
	for b != 0 {
		a, b = b, a%b
	}
	return abs(a)
}

// floorDiv returns a/b rounded down, for b > 0.
func floorDiv(a, b int64) int64 {
	if a%b < 0 {
		return a/b - 1
	}
	return a / b
}

// A vector is an expression in dense form: the constant, and then one coefficient per column.
type vector []int64

// setLinear sets v to a*x + b*y, and reports whether that did not overflow.
func (v vector) setLinear(a int64, x vector, b int64, y vector) bool {
	x, y = x[:len(v)], y[:len(v)]
	magnitudes := abs(a) | abs(b)
	for i := range v {
		magnitudes |= abs(x[i]) | abs(y[i])
		v[i] = a*x[i] + b*y[i]
	}
	if magnitudes < 1<<31 {
		return true
	}
	for i := range v {
		if _, ok := linear(a, x[i], b, y[i]); !ok {
			return false
		}
	}
	return true
}

// content returns the greatest common divisor of the coefficients, or 0 if v is a constant.
func (v vector) content() int64 {
	var g int64
	for _, coef := range v[1:] {
		if coef == 1 || coef == -1 {
			return 1
		}
	}
	for _, coef := range v[1:] {
		g = gcd(g, coef)
	}
	return g
}

// direction hashes the coefficients. It is linear, so the hash of -v is minus that of v.
func (v vector) direction() uint64 {
	var hash uint64
	for _, coef := range v[1:] {
		hash = hash*0x9e3779b97f4a7c15 + uint64(coef)
	}
	return hash
}

// isParallel reports whether the coefficients of v are sign times those of w.
func (v vector) isParallel(sign int64, w vector) bool {
	for i := 1; i < len(v); i++ {
		if v[i] != sign*w[i] {
			return false
		}
	}
	return true
}
