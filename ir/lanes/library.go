package lanes

import "github.com/futgen/futgen/ir"

// A mathCost is what a function of package math takes as Go's own, and on a whole register by the common path of
// its vector form.
type mathCost struct{ scalar, vector float64 }

// mathCosts lists the functions that are much cheaper or dearer than an exponential or a sine.
var mathCosts = map[string]mathCost{
	"math.Dim":   {3 * simple, 3 * simple},
	"math.Hypot": {3, 18*simple + divideFloat},
	"math.Mod":   {50, 15*simple + divideFloat},
	"math.Atan":  {8, 30*simple + divideFloat},
	"math.Atan2": {12, 40*simple + divideFloat},
	"math.Asin":  {12, 25*simple + divideFloat},
	"math.Acos":  {12, 25*simple + divideFloat},
	"math.Tan":   {8, 50*simple + divideFloat},
	"math.Sinh":  {10, 35 * simple},
	"math.Cosh":  {10, 35 * simple},
	"math.Cbrt":  {10, 40 * simple},
	"math.Log1p": {8, 30*simple + 2*divideFloat},
	"math.Asinh": {20, 40*simple + 3*divideFloat},
	"math.Acosh": {20, 40*simple + 3*divideFloat},
	"math.Atanh": {20, 40*simple + 3*divideFloat},
}

func mathCostOf(s *ir.Stmt) mathCost {
	if cost, ok := mathCosts[s.Text]; ok {
		return cost
	}
	return mathCost{8, 25 * simple}
}
