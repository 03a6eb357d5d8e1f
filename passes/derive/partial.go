package derive

import (
	"math"
	"slices"

	"github.com/futgen/futgen/ir"
)

// A change is a tangent or an adjoint. The zero change is known to be zero, and costs nothing.
type change struct {
	*ir.Value

	// masked says that it may be zero because a branch was not taken. The simplifier runs small branches ahead of
	// their tests, so what it is then multiplied by may be any infinity or NaN.
	masked bool
}

// orZero returns the value of c, of type t. The simplifier drops the -0 from a sum.
func (c change) orZero(t ir.Type) *ir.Value {
	if c.Value == nil {
		return ir.Identity(ir.Add, t)
	}
	return c.Value
}

func (c change) plus(b *ir.Builder, d change) change {
	switch {
	case c.Value == nil:
		return d
	case d.Value == nil:
		return c
	}
	return change{b.Op(ir.Add, c.Value, d.Value), c.masked && d.masked}
}

// isStep reports whether the result of s is constant between its jumps.
func isStep(s *ir.Stmt) bool {
	switch s.Op {
	case ir.Floor, ir.Ceil, ir.Trunc, ir.RoundEven:
		return true
	case ir.Convert:
		return s.Args[0].Type.IsFloat() && !s.Result().Type.IsFloat()
	case ir.Lib:
		return s.Text == "math.Round" || s.Text == "math.Logb"
	}
	return s.Result().Type == ir.Bool
}

// A partial multiplies a change by the derivative of y = op(x...) with respect to the kth operand. Both modes use it,
// since a product of numbers is its own transpose.
type partial struct {
	b *ir.Builder
	x []*ir.Value
	y *ir.Value
	k int
	d change
}

// through returns the change in the result of s for a change in an operand, or the other way round. Its type is that of
// p.d, even for a Convert.
func (p partial) through(s *ir.Stmt) change {
	if op := extremeOf(s); op != 0 {
		return p.when(secondWins(p.b, op, p.x[0], p.x[1]), p.k == 1)
	}
	switch s.Op {
	case ir.Neg:
		return p.negated()
	case ir.Sub:
		if p.k == 1 {
			return p.negated()
		}
	case ir.Mul, ir.FMA:
		if p.k < 2 {
			return p.scaled(ir.Mul, p.x[1-p.k])
		}
	case ir.Div:
		if p.d = p.over(p.x[1]); p.k == 1 {
			// A divisor that has overflowed leaves the quotient at zero, though its own tangent is infinite.
			return change{p.unlessZero(p.times(p.neg(p.y)).Value, p.y), p.d.masked}
		}
	case ir.Select:
		return p.when(p.x[0], p.k == 1)
	case ir.Abs:
		zero := p.constant(0)
		positive := p.when(p.b.Op(ir.Lt, zero, p.x[0]), true)
		return change{p.b.Op(ir.Select, p.b.Op(ir.Lt, p.x[0], zero), p.neg(p.d.Value), positive.Value), p.d.masked}
	case ir.Sqrt:
		return p.over(p.add(p.y, p.y))
	case ir.Lib:
		return libraryRules[s.Text](p)
	}
	return p.d
}

// extremeOf returns Min or Max if s takes one, and else zero.
func extremeOf(s *ir.Stmt) ir.Op {
	switch {
	case s.Op == ir.Min, s.Op == ir.Lib && s.Text == "math.Min":
		return ir.Min
	case s.Op == ir.Max, s.Op == ir.Lib && s.Text == "math.Max":
		return ir.Max
	}
	return 0
}

// secondWins builds whether a Min or Max takes y. A tie goes to x.
func secondWins(b *ir.Builder, op ir.Op, x, y *ir.Value) *ir.Value {
	if op == ir.Min {
		return b.Op(ir.Lt, y, x)
	}
	return b.Op(ir.Lt, x, y)
}

const twoOverRootPi = 2 / math.SqrtPi

var libraryRules = map[string]func(p partial) change{
	"math.Min": partial.unchanged, // see through
	"math.Max": partial.unchanged,

	"math.Exp":   func(p partial) change { return p.times(p.y) },
	"math.Exp2":  func(p partial) change { return p.times(p.by(math.Ln2, p.y)) },
	"math.Expm1": func(p partial) change { return p.times(p.lib("Exp", p.x[0])) },
	"math.Log":   func(p partial) change { return p.over(p.x[0]) },
	"math.Log2":  func(p partial) change { return p.over(p.by(math.Ln2, p.x[0])) },
	"math.Log10": func(p partial) change { return p.over(p.by(math.Ln10, p.x[0])) },
	"math.Log1p": func(p partial) change { return p.over(p.offset(p.x[0], 1)) },
	"math.Cbrt":  func(p partial) change { return p.over(p.by(3, p.square(p.y))) },
	"math.Pow":   partial.power,

	"math.Sin":   func(p partial) change { return p.times(p.lib("Cos", p.x[0])) },
	"math.Cos":   func(p partial) change { return p.times(p.neg(p.lib("Sin", p.x[0]))) },
	"math.Tan":   func(p partial) change { return p.times(p.offset(p.square(p.y), 1)) },
	"math.Asin":  func(p partial) change { return p.over(p.root(p.oneMinusSquare(p.x[0]))) },
	"math.Acos":  func(p partial) change { return p.over(p.neg(p.root(p.oneMinusSquare(p.x[0])))) },
	"math.Atan":  func(p partial) change { return p.over(p.offset(p.square(p.x[0]), 1)) },
	"math.Sinh":  func(p partial) change { return p.times(p.lib("Cosh", p.x[0])) },
	"math.Cosh":  func(p partial) change { return p.times(p.lib("Sinh", p.x[0])) },
	"math.Tanh":  func(p partial) change { return p.scaled(ir.Mul, p.oneMinusSquare(p.y)) },
	"math.Asinh": func(p partial) change { return p.over(p.lib("Hypot", p.x[0], p.constant(1))) },
	"math.Acosh": func(p partial) change { return p.over(p.root(p.neg(p.oneMinusSquare(p.x[0])))) },
	"math.Atanh": func(p partial) change { return p.over(p.oneMinusSquare(p.x[0])) },
	"math.Atan2": partial.angle,
	"math.Hypot": partial.hypotenuse,

	"math.Erf":     func(p partial) change { return p.times(p.by(twoOverRootPi, p.bell(p.x[0]))) },
	"math.Erfc":    func(p partial) change { return p.times(p.by(-twoOverRootPi, p.bell(p.x[0]))) },
	"math.Erfinv":  func(p partial) change { return p.over(p.by(twoOverRootPi, p.bell(p.y))) },
	"math.Erfcinv": func(p partial) change { return p.over(p.by(-twoOverRootPi, p.bell(p.y))) },

	"math.Gamma":  func(p partial) change { return p.times(p.b.Op(ir.Mul, p.y, p.digamma(p.x[0]))) },
	"math.Lgamma": func(p partial) change { return p.times(p.digamma(p.x[0])) },

	"math.J0": func(p partial) change { return p.times(p.neg(p.lib("J1", p.x[0]))) },
	"math.Y0": func(p partial) change { return p.times(p.neg(p.lib("Y1", p.x[0]))) },
	"math.J1": func(p partial) change { return p.bessel("J0") },
	"math.Y1": func(p partial) change { return p.bessel("Y0") },

	"math.Mod":       partial.remainder,
	"math.Remainder": partial.remainder,
	"math.Dim":       partial.excess,
}

func (p partial) unchanged() change { return p.d }

func (p partial) power() change {
	base, exponent := p.x[0], p.x[1]
	switch {
	case p.k == 1:
		return p.times(p.guarded(ir.Mul, p.y, p.lib("Log", base)))
	case exponent == p.constant(2):
		return p.times(p.add(base, base))
	}
	return p.times(p.guarded(ir.Mul, exponent, p.lib("Pow", base, p.offset(exponent, -1))))
}

func (p partial) angle() change {
	other, radius := p.x[1-p.k], p.lib("Hypot", p.x...)
	if p.k == 1 {
		other = p.neg(other)
	}
	return p.times(p.b.Op(ir.Div, p.b.Op(ir.Div, other, radius), radius))
}

// hypotenuse is flat at the origin, as Abs is.
func (p partial) hypotenuse() change { return p.times(p.guarded(ir.Div, p.x[p.k], p.y)) }

func (p partial) bessel(orderZero string) change {
	ratio := p.b.Op(ir.Select, p.b.Op(ir.Eq, p.x[0], p.constant(0)), p.constant(0.5), p.b.Op(ir.Div, p.y, p.x[0]))
	return p.times(p.b.Op(ir.Sub, p.lib(orderZero, p.x[0]), ratio))
}

// digamma reflects x into the right half-line, steps it up to where the asymptotic series has converged, and sums that.
func (p partial) digamma(x *ir.Value) *ir.Value {
	const steps = 12
	b, one := p.b, p.constant(1)
	isLeft := b.Op(ir.Lt, x, p.constant(0))
	right := b.Op(ir.Select, isLeft, b.Op(ir.Sub, one, x), x)
	angle := p.by(math.Pi, b.Op(ir.Sub, x, b.Op(ir.RoundEven, x)))
	sum := b.Op(ir.Select, isLeft, b.Op(ir.Div, p.constant(-math.Pi), p.lib("Tan", angle)), p.constant(0))
	for k := range steps {
		sum = b.Op(ir.Sub, sum, b.Op(ir.Div, one, p.offset(right, float64(k))))
	}
	far := p.offset(right, steps)
	inverse, series := b.Op(ir.Div, one, far), p.constant(0)
	for _, c := range []float64{-691.0 / 32760, 1.0 / 132, -1.0 / 240, 1.0 / 252, -1.0 / 120, 1.0 / 12} {
		series = b.Op(ir.Mul, p.offset(series, c), p.square(inverse))
	}
	return p.add(sum, b.Op(ir.Sub, p.lib("Log", far), p.add(p.by(0.5, inverse), series)))
}

func (p partial) remainder() change {
	if p.k == 0 {
		return p.d
	}
	return p.times(p.b.Op(ir.RoundEven, p.b.Op(ir.Div, p.b.Op(ir.Sub, p.y, p.x[0]), p.x[1])))
}

func (p partial) excess() change {
	if p.k == 1 {
		p.d = p.negated()
	}
	return p.when(p.b.Op(ir.Lt, p.x[1], p.x[0]), true)
}

// when is the change where c is as wanted, and zero elsewhere.
func (p partial) when(c *ir.Value, wanted bool) change {
	arms := []*ir.Value{p.d.Value, p.constant(0)}
	if !wanted {
		slices.Reverse(arms)
	}
	return change{p.b.Op(ir.Select, c, arms[0], arms[1]), true}
}

func (p partial) negated() change { return change{p.neg(p.d.Value), p.d.masked} }

// times and over are for factors that may be infinite where the operands are not. No change stays no change.
func (p partial) times(x *ir.Value) change {
	return change{p.guarded(ir.Mul, p.d.Value, x), p.d.masked}
}
func (p partial) over(x *ir.Value) change { return change{p.guarded(ir.Div, p.d.Value, x), p.d.masked} }

// scaled is for the other factors, which need that care only in a branch.
func (p partial) scaled(op ir.Op, x *ir.Value) change {
	if p.d.masked {
		return change{p.guarded(op, p.d.Value, x), true}
	}
	return change{Value: p.b.Op(op, p.d.Value, x)}
}

// guarded builds x op y, but zero and not NaN if x is zero. It leaves every other outcome alone, since a second
// derivative must still flow through an x that happens to be zero.
func (p partial) guarded(op ir.Op, x, y *ir.Value) *ir.Value {
	z := p.b.Op(op, x, y)
	if x.IsConst() && x.Float() != 0 || y.IsConst() && y.Float() != 0 && y.Float()-y.Float() == 0 {
		return z
	}
	return p.unlessZero(z, x)
}

// unlessZero builds z, or zero if z is NaN and its factor x is zero.
func (p partial) unlessZero(z, x *ir.Value) *ir.Value {
	b, zero := p.b, p.constant(0)
	return b.Op(ir.Select, b.Op(ir.And, b.Op(ir.Ne, z, z), b.Op(ir.Eq, x, zero)), zero, z)
}

func (p partial) constant(c float64) *ir.Value            { return ir.Float(p.d.Type, c) }
func (p partial) neg(x *ir.Value) *ir.Value               { return p.b.Op(ir.Neg, x) }
func (p partial) add(x, y *ir.Value) *ir.Value            { return p.b.Op(ir.Add, x, y) }
func (p partial) offset(x *ir.Value, c float64) *ir.Value { return p.add(x, p.constant(c)) }
func (p partial) by(c float64, x *ir.Value) *ir.Value     { return p.b.Op(ir.Mul, x, p.constant(c)) }
func (p partial) square(x *ir.Value) *ir.Value            { return p.b.Op(ir.Mul, x, x) }
func (p partial) root(x *ir.Value) *ir.Value              { return p.b.Op(ir.Sqrt, x) }
func (p partial) bell(x *ir.Value) *ir.Value              { return p.lib("Exp", p.neg(p.square(x))) }

// oneMinusSquare keeps its digits near 1 and -1.
func (p partial) oneMinusSquare(x *ir.Value) *ir.Value {
	return p.b.Op(ir.Mul, p.b.Op(ir.Sub, p.constant(1), x), p.offset(x, 1))
}

func (p partial) lib(name string, args ...*ir.Value) *ir.Value {
	v := p.b.Op(ir.Lib, args...)
	v.Def.Text = "math." + name
	return v
}
