package vmath

import (
	"math"
	"math/bits"
	"testing"
)

// same is equality that tells the zeros apart, and no NaN from another.
func same(x, y float64) bool {
	return math.Float64bits(x) == math.Float64bits(y) || math.IsNaN(x) && math.IsNaN(y)
}

// edgeValues returns the floats on which special cases turn, with both signs.
func edgeValues(f format) []float64 {
	ulp := math.Ldexp(1, -f.digits)
	magnitudes := []float64{
		0, math.Ldexp(ulp, f.minExp), math.Ldexp(0.5, f.minExp), 0.5 - ulp/2, 0.5, 1 - ulp, 1, 1 + 2*ulp, 1.5, 2, 2.5, 3,
		0.5/ulp - 0.5, 0.5/ulp + 1, 1/ulp - 1, 1 / ulp, 0x1p63, math.Ldexp(1-ulp, f.maxExp), math.Inf(1),
		math.NaN(), f.round(math.Float64frombits(1<<63 - 1)), f.round(math.Float64frombits(0x7ff0000000000001)),
	}
	var values []float64
	for _, x := range magnitudes {
		values = append(values, x, -x)
	}
	return values
}

func isSpecial(x float64) bool { return x == 0 || math.IsInf(x, 0) || math.IsNaN(x) }

func TestSpecialCases(t *testing.T) {
	for _, fn := range functions {
		for _, f := range []format{single, double} {
			for _, x := range edgeValues(f) {
				got, want := fn.call(f, x), f.round(fn.std(x))
				if (isSpecial(x) || isSpecial(want) || isSpecial(got)) && !same(got, want) {
					t.Errorf("%s%s(%v) = %v, want %v", fn.name, f.name, x, got, want)
				}
			}
		}
	}
}

func TestSpecialCasesOfPow(t *testing.T) {
	for _, f := range []format{single, double} {
		for _, x := range edgeValues(f) {
			for _, y := range edgeValues(f) {
				got, want := pow(f, x, y), f.round(math.Pow(x, y))
				ok := same(got, want)
				if !isSpecial(x) && !isSpecial(y) && !math.IsNaN(want) && math.Abs(x) != 1 && y != 1 {
					ok = math.Signbit(got) == math.Signbit(want) &&
						f.ulps(math.Abs(got), bigPow(exact(math.Abs(x)), exact(y))) <= maxUlps
				}
				if !ok {
					t.Errorf("Pow%s(%v, %v) = %v, want %v", f.name, x, y, got, want)
				}
			}
		}
	}
}

// Programs convert such powers to integers, where an ulp too few would show.
func TestExactPowers(t *testing.T) {
	rng := seeded()
	for _, f := range []format{single, double} {
		for x := 2.0; x <= 1000; x++ {
			for y, want := 1.0, -x; math.Abs(want) < math.Ldexp(1, f.digits); y, want = y+1, want*-x {
				if got := pow(f, -x, y); got != want {
					t.Fatalf("Pow%s(%v, %v) = %v, want %v", f.name, -x, y, got, want)
				}
			}
		}
		for range trials(50_000) {
			if x := eitherSign(rng, f.anyPositive(rng)); pow(f, x, 1) != x {
				t.Fatalf("Pow%s(%v, 1) = %v", f.name, x, pow(f, x, 1))
			}
		}
	}
}

// Programs convert these to integers too.
func TestExactRoots(t *testing.T) {
	for n := 1.0; n*n*n < 0x1p53; n++ {
		if got := Cbrt64(n * n * n); got != n {
			t.Fatalf("Cbrt64(%v³) = %v", n, got)
		}
	}
	for n := float32(1); n*n*n < 0x1p24; n++ {
		if got := Cbrt32(n * n * n); got != n {
			t.Fatalf("Cbrt32(%v³) = %v", n, got)
		}
	}
	for m := 2.0; m < 45; m++ {
		for n := 1.0; n < m; n++ {
			x, y, want := m*m-n*n, 2*m*n, m*m+n*n
			if got64, got32 := Hypot64(x, y), Hypot32(float32(x), float32(y)); got64 != want || float64(got32) != want {
				t.Fatalf("Hypot(%v, %v) = %v and %v, want %v", x, y, got64, got32, want)
			}
		}
	}
}

// Where a function ends or turns, programs compare its result with a constant.
func TestLandmarks(t *testing.T) {
	landmarks := map[string][]float64{"Asin": {-1, 1}, "Acos": {-1, 0, 1}, "Atan": {-1, 1}}
	for _, fn := range functions {
		for _, x := range landmarks[fn.name] {
			for _, f := range []format{single, double} {
				if got, want := fn.call(f, x), f.round(fn.std(x)); got != want {
					t.Errorf("%s%s(%v) = %v, want %v", fn.name, f.name, x, got, want)
				}
			}
		}
	}
}

func TestPowersOfTwoAreExact(t *testing.T) {
	for n := -1074; n < 1024; n++ {
		if k, x := float64(n), math.Ldexp(1, n); Exp264(k) != x || Log264(x) != k {
			t.Errorf("Exp264(%v) = %v, Log264(%v) = %v", k, Exp264(k), x, Log264(x))
		}
	}
	for n := -149; n < 128; n++ {
		if k, x := float32(n), float32(math.Ldexp(1, n)); Exp232(k) != x || Log232(x) != k {
			t.Errorf("Exp232(%v) = %v, Log232(%v) = %v", k, Exp232(k), x, Log232(x))
		}
	}
}

// A result above 1 would turn Acos, or Sqrt(1 - y*y), into NaN.
func TestBoundedByOne(t *testing.T) {
	rng := seeded()
	for range trials(100_000) {
		angle := double.near(rng, float64(rng.IntN(100))*math.Pi/2) + math.Ldexp(rng.Float64(), -rng.IntN(60))
		x := 25 * rng.Float64()
		y64 := max(math.Abs(Sin64(angle)), math.Abs(Cos64(angle)), Tanh64(x), Erf64(x))
		y32 := max(abs32(Sin32(float32(angle))), abs32(Cos32(float32(angle))), Tanh32(float32(x)), Erf32(float32(x)))
		if y64 > 1 || y32 > 1 {
			t.Fatalf("Sin or Cos of %v, or Tanh or Erf of %v, exceeds 1: %v, %v", angle, x, y64, y32)
		}
	}
}

func TestRoundMaxMin(t *testing.T) {
	check := func(name string, got, want float64, args ...float64) {
		if !same(got, want) {
			t.Errorf("%s%v = %v, want %v", name, args, got, want)
		}
	}
	for _, x := range edgeValues(double) {
		check("Round64", Round64(x), math.Round(x), x)
		for _, y := range edgeValues(double) {
			check("Max64", Max64(x, y), math.Max(x, y), x, y)
			check("Min64", Min64(x, y), math.Min(x, y), x, y)
		}
	}
	for _, x := range edgeValues(single) {
		check("Round32", float64(Round32(float32(x))), math.Round(x), x)
		for _, y := range edgeValues(single) {
			check("Max32", float64(Max32(float32(x), float32(y))), math.Max(x, y), x, y)
			check("Min32", float64(Min32(float32(x), float32(y))), math.Min(x, y), x, y)
		}
	}
	rng := seeded()
	for range trials(50_000) {
		x := double.near(rng, eitherSign(rng, float64(rng.Int64N(1<<rng.IntN(54)))+0.5))
		check("Round64", Round64(x), math.Round(x), x)
		check("Round32", float64(Round32(float32(x))), math.Round(single.round(x)), x)
	}
}

func checkCounts[T uint8 | uint16 | uint32 | uint64](t *testing.T, name string, got, want func(T) int) {
	rng := seeded()
	for i := range uint64(1 << 16) {
		ones := uint64(math.MaxUint64) >> (i & 63) << (i >> 6 & 63)
		for _, x := range []T{T(i), T(ones), T(ones & rng.Uint64())} {
			if got(x) != want(x) {
				t.Fatalf("%s(%T(%#x)) = %d, want %d", name, x, x, got(x), want(x))
			}
		}
	}
}

func TestBitCounts(t *testing.T) {
	checkCounts(t, "OnesCount", OnesCount8, bits.OnesCount8)
	checkCounts(t, "OnesCount", OnesCount16, bits.OnesCount16)
	checkCounts(t, "OnesCount", OnesCount32, bits.OnesCount32)
	checkCounts(t, "OnesCount", OnesCount64, bits.OnesCount64)
	checkCounts(t, "Len", Len8, bits.Len8)
	checkCounts(t, "Len", Len16, bits.Len16)
	checkCounts(t, "Len", Len32, bits.Len32)
	checkCounts(t, "Len", Len64, bits.Len64)
	checkCounts(t, "LeadingZeros", LeadingZeros8, bits.LeadingZeros8)
	checkCounts(t, "LeadingZeros", LeadingZeros16, bits.LeadingZeros16)
	checkCounts(t, "LeadingZeros", LeadingZeros32, bits.LeadingZeros32)
	checkCounts(t, "LeadingZeros", LeadingZeros64, bits.LeadingZeros64)
	checkCounts(t, "TrailingZeros", TrailingZeros8, bits.TrailingZeros8)
	checkCounts(t, "TrailingZeros", TrailingZeros16, bits.TrailingZeros16)
	checkCounts(t, "TrailingZeros", TrailingZeros32, bits.TrailingZeros32)
	checkCounts(t, "TrailingZeros", TrailingZeros64, bits.TrailingZeros64)
}

func TestFMA32RoundsOnce(t *testing.T) {
	rng := seeded()
	for range trials(20_000) {
		// x*y is a hair off half an ulp of z, so a sum in float64 would land on the tie.
		z := float32(eitherSign(rng, single.anyPositive(rng)))
		_, exp := math.Frexp(float64(z))
		hair := float64(rng.IntN(300)) * 0x1p-23
		x := float32(math.Ldexp(1+hair, single.ulpExp(exp)/2))
		y := float32(math.Ldexp(eitherSign(rng, 1-hair), single.ulpExp(exp)-single.ulpExp(exp)/2-1))
		sum := add(mul(exact(float64(x)), exact(float64(y))), exact(float64(z)))
		if want, _ := sum.Float32(); fma32(x, y, z) != want {
			t.Fatalf("fma32(%x, %x, %x) = %x, want %x", x, y, z, fma32(x, y, z), want)
		}
	}
}
