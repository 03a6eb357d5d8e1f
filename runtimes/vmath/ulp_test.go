package vmath

import (
	"flag"
	"math"
	"math/big"
	"math/rand/v2"
	"testing"
)

var long = flag.Bool("long", false, "test a hundred times as many arguments, which takes minutes")

const maxUlps = 2

// trials returns n, or many more in a long run.
func trials(n int) int {
	if *long {
		return 100 * n
	}
	return n
}

func seeded() *rand.Rand { return rand.New(rand.NewPCG(1, 2)) }

// A format describes float32 or float64, whose values the tests both hold as float64.
type format struct {
	name           string
	digits         int
	minExp, maxExp int // of the normal numbers, as Frexp counts
	round          func(float64) float64
}

var (
	single = format{"32", 24, -125, 128, func(x float64) float64 { return float64(float32(x)) }}
	double = format{"64", 53, -1021, 1024, func(x float64) float64 { return x }}
)

// ulpExp returns the binary logarithm of the spacing of floats whose Frexp exponent is exp.
func (f format) ulpExp(exp int) int { return max(exp, f.minExp) - f.digits }

// ulps returns the distance from got to the true value.
func (f format) ulps(got float64, want *big.Float) float64 {
	switch {
	case got == f.round(nearest(want)) && (got == 0 || math.IsInf(got, 0)):
		return 0
	case math.IsNaN(got) || want.Sign() == 0:
		return math.Inf(1)
	}
	return math.Abs(nearest(scale(sub(exact(got), want), -f.ulpExp(want.MantExp(nil)))))
}

// anyPositive draws from all binades alike, the denormal ones included.
func (f format) anyPositive(rng *rand.Rand) float64 {
	lowest := f.minExp - f.digits
	return f.round(math.Ldexp(1+rng.Float64(), lowest+rng.IntN(f.maxExp-lowest)))
}

// near draws from around x, at distances from an ulp to a quarter of x.
func (f format) near(rng *rand.Rand, x float64) float64 {
	return f.round(x + math.Ldexp(x*(2*rng.Float64()-1), -2-rng.IntN(f.digits)))
}

func eitherSign(rng *rand.Rand, x float64) float64 { return math.Copysign(x, rng.Float64()-0.5) }

// An interval holds the arguments that have a finite true value. Its ends are left to the tests of special cases.
type interval struct{ lo, hi float64 }

var (
	reals    = interval{math.Inf(-1), math.Inf(1)}
	positive = interval{0, math.Inf(1)}
	unit     = interval{-1, 1}
)

func (i interval) holds(x float64) bool { return i.lo < x && x < i.hi }

// A function is one row of the tests of one argument.
type function struct {
	name      string
	f64       func(float64) float64
	f32       func(float32) float32
	std       func(float64) float64
	reference func(*big.Float) *big.Float
	domain    interval
	hard      []float64 // magnitudes at which the method changes, or its error peaks
}

var (
	hardExp  = []float64{math.Ln2 / 2, 1.5 * math.Ln2, 87, 87.33654, 88.72284, 103.97208, 708, 708.3964185322641, 709.782712893384, 745.1332191019411}
	hardExp2 = []float64{0.5, 125, 126, 128, 150, 1021, 1022, 1024, 1075}
	hardLog  = []float64{0.5, math.Sqrt2 / 2, 1, math.Sqrt2, 2, math.E, 10, 0x1p-126, 0x1p-1022}
	// The last two are the float32 and the float64 closest to a multiple of pi/2.
	hardTrig = []float64{0.52, 1, math.Pi / 2, math.Pi, 1.5 * math.Pi, 355, 1000 * math.Pi, 1e9 * math.Pi, hugeAngle32, hugeAngle64, 16367173 * 0x1p72, 6381956970095103 * 0x1p797}
	hardTanh = []float64{0.125, math.Ln2 / 4, 0.203, 0.255, 0.375 * math.Ln2, 0.55, 9, 10, 19, 20}
	hardErf  = []float64{0.477, 1, 3.9, 4, 5.9, 6}
	hardErfc = []float64{0.03, 0.25, 0.477, 1, 6, 9.1945, 10.0542, 26.5433, 27.226}

	hardTan   = append([]float64{math.Pi / 4, 0.75 * math.Pi, 0.4636, 1.1071}, hardTrig...)
	hardAtan  = []float64{0.125, 0.25, 0.5, 1, 1.5574, 2}
	hardAsin  = []float64{0.4794, 0.5, 0.5403, 0.8415, 0.8776, 1}
	hardCbrt  = []float64{math.Sqrt2 / 4, math.Sqrt2 / 2, 1, math.Sqrt2, 2 * math.Sqrt2, 8, 0x1p-126, 0x1p-1022}
	hardExpm1 = []float64{0x1p-54, 0x1p-25, 0.06, math.Ln2 / 2, 1.5 * math.Ln2, 17, 18, 37.3, 40, 88.72284, 709.782712893384}
	hardSinh  = []float64{math.Ln2 / 2, 0.4812, 1.5 * math.Ln2, 8, 11, 18.6, 22, 89.41599, 710.4758600739439}
	hardLog1p = []float64{0x1p-53, 0x1p-24, 0.2212, 0.284, 1 - math.Sqrt2/2, math.Sqrt2 - 1, 1, 0x1p24, 0x1p53}
	hardAsinh = []float64{linear64, linear32, 0.2526, math.Sqrt2 / 4, 1, 0x1p12, 0x1p26, logarithmic}
	hardAcosh = []float64{1, 1.0314, 0.75 * math.Sqrt2, 2, 0x1p12, 0x1p26, logarithmic}
	hardAtanh = []float64{linear64, linear32, 0.1244, 0.1716, 0.5, 1}
)

var functions = []function{
	{"Exp", Exp64, Exp32, math.Exp, bigExp, reals, hardExp},
	{"Exp2", Exp264, Exp232, math.Exp2, bigExp2, reals, hardExp2},
	{"Log", Log64, Log32, math.Log, bigLog, positive, hardLog},
	{"Log2", Log264, Log232, math.Log2, bigLog2, positive, hardLog},
	{"Log10", Log1064, Log1032, math.Log10, bigLog10, positive, hardLog},
	{"Sin", Sin64, Sin32, math.Sin, bigSin, reals, hardTrig},
	{"Cos", Cos64, Cos32, math.Cos, bigCos, reals, hardTrig},
	{"Tanh", Tanh64, Tanh32, math.Tanh, bigTanh, reals, hardTanh},
	{"Erf", Erf64, Erf32, math.Erf, bigErf, reals, hardErf},
	{"Erfc", Erfc64, Erfc32, math.Erfc, bigErfc, reals, hardErfc},
	{"Tan", Tan64, Tan32, math.Tan, bigTan, reals, hardTan},
	{"Atan", Atan64, Atan32, math.Atan, bigAtan, reals, hardAtan},
	{"Asin", Asin64, Asin32, math.Asin, bigAsin, unit, hardAsin},
	{"Acos", Acos64, Acos32, math.Acos, bigAcos, unit, hardAsin},
	{"Cbrt", Cbrt64, Cbrt32, math.Cbrt, bigCbrt, reals, hardCbrt},
	{"Expm1", Expm164, Expm132, math.Expm1, bigExpm1, reals, hardExpm1},
	{"Sinh", Sinh64, Sinh32, math.Sinh, bigSinh, reals, hardSinh},
	{"Cosh", Cosh64, Cosh32, math.Cosh, bigCosh, reals, hardSinh},
	{"Log1p", Log1p64, Log1p32, math.Log1p, bigLog1p, interval{-1, math.Inf(1)}, hardLog1p},
	{"Asinh", Asinh64, Asinh32, math.Asinh, bigAsinh, reals, hardAsinh},
	{"Acosh", Acosh64, Acosh32, math.Acosh, bigAcosh, interval{1, math.Inf(1)}, hardAcosh},
	{"Atanh", Atanh64, Atanh32, math.Atanh, bigAtanh, unit, hardAtanh},
}

func (fn function) call(f format, x float64) float64 {
	if f.digits == single.digits {
		return float64(fn.f32(float32(x)))
	}
	return fn.f64(x)
}

// worst remembers the largest error seen, and its arguments.
type worst struct {
	ulps float64
	args []float64
}

func (w *worst) note(ulps float64, args ...float64) {
	if ulps > w.ulps {
		w.ulps, w.args = ulps, append(w.args[:0], args...)
	}
}

func (w *worst) report(t *testing.T) {
	t.Helper()
	t.Logf("worst error is %.3f ulp, at %v", w.ulps, w.args)
	if w.ulps > maxUlps {
		t.Fail()
	}
}

func TestUlps(t *testing.T) {
	for _, fn := range functions {
		for _, f := range []format{single, double} {
			t.Run(fn.name+"/"+f.name, func(t *testing.T) {
				rng := seeded()
				var w worst
				try := func(x float64) {
					if fn.domain.lo < 0 {
						x = eitherSign(rng, x)
					}
					if x = f.round(x); x != 0 && fn.domain.holds(x) {
						w.note(f.ulps(fn.call(f, x), fn.reference(exact(x))), x)
					}
				}
				for _, x := range fn.hard {
					try(x)
				}
				for range trials(400) {
					hard := fn.hard[rng.IntN(len(fn.hard))]
					try(f.near(rng, hard))
					try(hard * rng.Float64())
					try(4 * rng.Float64())
					try(f.anyPositive(rng))
				}
				w.report(t)
			})
		}
	}
}

// roughUlps32 is single.ulps for a true value known as a float64, and far quicker.
func roughUlps32(got float32, want float64) float64 {
	rounded := float32(want)
	if rounded == 0 && got == 0 || math.IsNaN(want) || math.IsInf(float64(rounded), 0) || math.IsNaN(float64(got)) {
		if same(float64(got), float64(rounded)) {
			return 0
		}
		return math.Inf(1)
	}
	_, exp := math.Frexp(want)
	return math.Ldexp(math.Abs(float64(got)-want), -single.ulpExp(exp))
}

// TestSweep32 steps through all bit patterns, against package math in float64.
func TestSweep32(t *testing.T) {
	step := 1<<32/uint64(trials(400_000)) | 1
	for _, fn := range functions {
		t.Run(fn.name, func(t *testing.T) {
			var w worst
			for bits := uint64(0); bits < 1<<32; bits += step {
				x := math.Float32frombits(uint32(bits))
				w.note(roughUlps32(fn.f32(x), fn.std(float64(x))), float64(x))
			}
			w.report(t)
		})
	}
}

// TestUlpsNearZerosOfSinAndCos tries the floats next to multiples of pi/2, where the reduction cancels.
func TestUlpsNearZerosOfSinAndCos(t *testing.T) {
	rng := seeded()
	var w worst
	for range trials(500) {
		n := float64(1 + rng.Int64N(2<<rng.IntN(40)))
		x := nearest(mul(exact(n/2), bigPi))
		w.note(double.ulps(Sin64(x), bigSin(exact(x))), x)
		w.note(double.ulps(Cos64(x), bigCos(exact(x))), x)
		w.note(double.ulps(Tan64(x), bigTan(exact(x))), x)
		x = single.round(x)
		w.note(single.ulps(float64(Sin32(float32(x))), bigSin(exact(x))), x)
		w.note(single.ulps(float64(Cos32(float32(x))), bigCos(exact(x))), x)
		w.note(single.ulps(float64(Tan32(float32(x))), bigTan(exact(x))), x)
	}
	w.report(t)
}

func pow(f format, x, y float64) float64 {
	if f.digits == single.digits {
		return float64(Pow32(float32(x), float32(y)))
	}
	return Pow64(x, y)
}

func TestUlpsOfPow(t *testing.T) {
	for _, f := range []format{single, double} {
		t.Run(f.name, func(t *testing.T) {
			rng := seeded()
			var w worst
			// try raises x to the power that gives about 2^log2Result.
			try := func(x, log2Result float64) {
				y := f.round(log2Result / math.Log2(x))
				if !math.IsInf(x, 0) && !math.IsInf(y, 0) {
					w.note(f.ulps(pow(f, x, y), bigPow(exact(x), exact(y))), x, y)
				}
			}
			edges := []float64{float64(f.maxExp), float64(f.minExp), float64(f.minExp - f.digits)}
			for range trials(300) {
				for _, x := range []float64{f.anyPositive(rng), f.near(rng, 1), f.near(rng, math.Sqrt2), f.near(rng, math.Sqrt2/2)} {
					try(x, eitherSign(rng, 4*rng.Float64()))
					try(x, eitherSign(rng, float64(f.maxExp)*rng.Float64()))
					try(x, f.near(rng, edges[rng.IntN(len(edges))]))
				}
			}
			w.report(t)
		})
	}
}

// A binary is a function of two arguments.
type binary struct {
	name      string
	f64       func(x, y float64) float64
	f32       func(x, y float32) float32
	std       func(x, y float64) float64
	reference func(x, y *big.Float) *big.Float // nil if the function is exact
}

var binaries = []binary{
	{"Atan2", Atan264, Atan232, math.Atan2, bigAtan2},
	{"Hypot", Hypot64, Hypot32, math.Hypot, bigHypot},
	{"Dim", Dim64, Dim32, math.Dim, nil},
	{"Mod", Mod64, Mod32, math.Mod, nil},
}

// ulps returns the error at x and y. Special cases and exact functions have none, or an infinite one.
func (fn binary) ulps(f format, x, y float64) float64 {
	got := fn.f64(x, y)
	if f.digits == single.digits {
		got = float64(fn.f32(float32(x), float32(y)))
	}
	switch {
	case fn.reference != nil && !isSpecial(x) && !isSpecial(y):
		if want := fn.reference(exact(x), exact(y)); want.Signbit() == math.Signbit(got) {
			return f.ulps(got, want)
		}
	case same(got, f.round(fn.std(x, y))):
		return 0
	}
	return math.Inf(1)
}

func TestUlpsOfBinaries(t *testing.T) {
	for _, fn := range binaries {
		for _, f := range []format{single, double} {
			t.Run(fn.name+"/"+f.name, func(t *testing.T) {
				rng := seeded()
				var w worst
				try := func(x, y float64) {
					x, y = f.round(x), f.round(y)
					w.note(fn.ulps(f, x, y), x, y)
				}
				for _, x := range edgeValues(f) {
					for _, y := range edgeValues(f) {
						try(x, y)
					}
				}
				for range trials(500) {
					y := eitherSign(rng, f.anyPositive(rng))
					multiple := float64(1 + rng.Int64N(1<<rng.IntN(f.digits+4)))
					for _, x := range []float64{f.anyPositive(rng), 4 * rng.Float64() * y, f.near(rng, y), multiple * y} {
						try(eitherSign(rng, x), y)
					}
				}
				w.report(t)
			})
		}
	}
}
