package interval

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/futgen/futgen/ir"
)

var (
	types = []ir.Type{ir.I8, ir.U8, ir.I16, ir.U16, ir.I32, ir.U32, ir.I64, ir.U64}
	ops   = []ir.Op{ir.Add, ir.Sub, ir.Mul, ir.Div, ir.Rem, ir.Min, ir.Max, ir.And, ir.Or, ir.Xor, ir.Shl, ir.Shr, ir.Neg, ir.Convert}
)

// draw returns a constant near a power of two, of either sign, and an interval around it.
func draw(random *rand.Rand, t ir.Type) (*ir.Value, Interval) {
	near := func() *ir.Value {
		return ir.Int(t, (int64(1)<<random.IntN(1+random.IntN(64))+random.Int64N(5)-2)*[]int64{1, 1, -1}[random.IntN(3)])
	}
	v := near()
	return v, Of(v).Union(Of([]*ir.Value{v, near()}[random.IntN(2)]))
}

func TestResultsLieWithinTheirBounds(t *testing.T) {
	random, bounded := rand.New(rand.NewPCG(1, 2)), map[ir.Op]bool{}
	for range 200_000 {
		op, result := ops[random.IntN(len(ops))], types[random.IntN(len(types))]
		left, right := result, result
		if op == ir.Convert {
			left = types[random.IntN(len(types))]
		} else if op == ir.Shl || op == ir.Shr {
			right = ir.U64
		}
		x, xs := draw(random, left)
		y, ys := draw(random, right)
		s := &ir.Stmt{Op: op, Args: []*ir.Value{x.Like(), y.Like()}}
		known := Unwrapped(s, func(v *ir.Value) Interval { return []Interval{xs, ys}[slices.Index(s.Args, v)] }).In(result)
		bits, ok := ir.EvalBits(op, result, left, x.Bits(), y.Bits(), 0)
		if got := Of(ir.Const(result, bits)); ok && known.Union(got) != known {
			t.Fatalf("%v to %v of %v in %v and %v in %v is %v, outside %v", op, result, Of(x).Lo, xs, Of(y).Lo, ys, got.Lo, known)
		}
		bounded[op] = bounded[op] || known != Whole(result)
	}
	for _, op := range ops {
		if !bounded[op] {
			t.Errorf("nothing is ever known of %v", op)
		}
	}
}
