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

// A function is one row of the tests of one argument.
type function struct {
	name      string
	f64       func(float64) float64
	f32       func(float32) float32
	std       func(float64) float64
	reference func(*big.Float) *big.Float
	positive  bool      // only positive arguments have finite results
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
)

var functions = []function{
	{"Exp", Exp64, Exp32, math.Exp, bigExp, false, hardExp},
	{"Exp2", Exp264, Exp232, math.Exp2, bigExp2, false, hardExp2},
	{"Log", Log64, Log32, math.Log, bigLog, true, hardLog},
	{"Log2", Log264, Log232, math.Log2, bigLog2, true, hardLog},
	{"Log10", Log1064, Log1032, math.Log10, bigLog10, true, hardLog},
	{"Sin", Sin64, Sin32, math.Sin, bigSin, false, hardTrig},
	{"Cos", Cos64, Cos32, math.Cos, bigCos, false, hardTrig},
	{"Tanh", Tanh64, Tanh32, math.Tanh, bigTanh, false, hardTanh},
	{"Erf", Erf64, Erf32, math.Erf, bigErf, false, hardErf},
	{"Erfc", Erfc64, Erfc32, math.Erfc, bigErfc, false, hardErfc},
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
					if x = f.round(x); x == 0 || math.IsInf(x, 0) {
						return
					}
					if !fn.positive {
						x = eitherSign(rng, x)
					}
					w.note(f.ulps(fn.call(f, x), fn.reference(exact(x))), x)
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
		x = single.round(x)
		w.note(single.ulps(float64(Sin32(float32(x))), bigSin(exact(x))), x)
		w.note(single.ulps(float64(Cos32(float32(x))), bigCos(exact(x))), x)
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
