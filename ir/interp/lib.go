package interp

import (
	"math"
	"math/bits"
	"strings"

	"github.com/futgen/futgen/ir"
)

var unaryFuncs = map[string]func(float64) float64{
	"math.Abs": math.Abs, "math.Acos": math.Acos, "math.Acosh": math.Acosh, "math.Asin": math.Asin,
	"math.Asinh": math.Asinh, "math.Atan": math.Atan, "math.Atanh": math.Atanh, "math.Cbrt": math.Cbrt,
	"math.Ceil": math.Ceil, "math.Cos": math.Cos, "math.Cosh": math.Cosh, "math.Erf": math.Erf,
	"math.Erfc": math.Erfc, "math.Erfcinv": math.Erfcinv, "math.Erfinv": math.Erfinv, "math.Exp": math.Exp,
	"math.Exp2": math.Exp2, "math.Expm1": math.Expm1, "math.Floor": math.Floor, "math.Gamma": math.Gamma,
	"math.J0": math.J0, "math.J1": math.J1, "math.Log": math.Log, "math.Log10": math.Log10,
	"math.Log1p": math.Log1p, "math.Log2": math.Log2, "math.Logb": math.Logb, "math.Round": math.Round,
	"math.RoundToEven": math.RoundToEven, "math.Sin": math.Sin, "math.Sinh": math.Sinh, "math.Sqrt": math.Sqrt,
	"math.Tan": math.Tan, "math.Tanh": math.Tanh, "math.Trunc": math.Trunc, "math.Y0": math.Y0,
	"math.Y1": math.Y1,
}

var binaryFuncs = map[string]func(float64, float64) float64{
	"math.Atan2": math.Atan2, "math.Copysign": math.Copysign, "math.Dim": math.Dim, "math.Hypot": math.Hypot,
	"math.Max": math.Max, "math.Min": math.Min, "math.Mod": math.Mod, "math.Nextafter": math.Nextafter,
	"math.Pow": math.Pow, "math.Remainder": math.Remainder,
}

func lib(s *ir.Stmt, x, y uint64) uint64 {
	t := s.Args[0].Type
	if f := unaryFuncs[s.Text]; f != nil {
		return t.BitsOf(f(t.FloatOf(x)))
	}
	if f := binaryFuncs[s.Text]; f != nil {
		return t.BitsOf(f(t.FloatOf(x), t.FloatOf(y)))
	}
	// The functions of package bits end in their width, which is that of the operand.
	x = t.Unsigned().Wrap(x)
	switch strings.TrimRight(s.Text, "0123456789") {
	case "bits.OnesCount":
		return uint64(bits.OnesCount64(x))
	case "bits.Len":
		return uint64(bits.Len64(x))
	case "bits.LeadingZeros":
		return uint64(t.Bits() - bits.Len64(x))
	case "bits.TrailingZeros":
		return uint64(min(bits.TrailingZeros64(x), t.Bits()))
	}
	stop(Faulted, s, "unknown function %s", s.Text)
	return 0
}
