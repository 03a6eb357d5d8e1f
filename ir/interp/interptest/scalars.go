package interptest

import (
	"math/rand/v2"
	"slices"

	"github.com/futgen/futgen/ir"
)

// A generator writes random statements into one block. As a front end does, it keeps a value for each variable.
type generator struct {
	*ir.Builder
	random  *rand.Rand
	types   []ir.Type   // those to compute in
	vars    []*ir.Value // the arrays of a program come first
	seen    []*ir.Value // the scalars in scope
	bases   []*ir.Value // a pointer for each array
	callees []*ir.Func
}

// RandomScalars returns a region that computes a few expressions of scalars, and yields them.
func RandomScalars(seed uint64) *ir.Program {
	random := rand.New(rand.NewPCG(seed, 1))
	number := func() ir.Type { return ir.I8 + ir.Type(random.IntN(int(ir.F64-ir.I8)+1)) }
	body := &ir.Block{}
	g := &generator{Builder: &ir.Builder{Block: body}, random: random}
	g.types = pick(random, []ir.Type{number(), number()}, []ir.Type{number()}, []ir.Type{ir.F32, ir.F64})
	for _, t := range slices.Concat(g.types, g.types, []ir.Type{ir.Bool, ir.Bool}) {
		body.Params = append(body.Params, &ir.Value{Type: t})
	}
	g.seen = slices.Clone(body.Params)
	for range 6 {
		body.Yield = append(body.Yield, g.expression(pick(random, body.Params...).Type, 3))
	}
	return &ir.Program{Funcs: []*ir.Func{{Name: "scalars", Kind: ir.Region, Body: body}}}
}

// leaf returns a constant or a value in scope, most often a recent one.
func (g *generator) leaf(t ir.Type) *ir.Value {
	for _, v := range slices.Backward(g.seen) {
		if v.Type == t && g.random.IntN(3) == 0 {
			return v
		}
	}
	return Constant(g.random, t)
}

func (g *generator) expression(t ir.Type, depth int) *ir.Value {
	if depth == 0 || g.random.IntN(5) == 0 {
		return g.leaf(t)
	}
	v := g.operation(t, depth-1)
	g.seen = append(g.seen, v)
	return v
}

func (g *generator) operation(t ir.Type, depth int) *ir.Value {
	operand := func(t ir.Type) *ir.Value { return g.expression(t, depth) }
	other := pick(g.random, g.types...)
	switch op := pick(g.random, operations(t)...); op {
	case ir.Eq, ir.Ne:
		other = pick(g.random, other, other, ir.Bool)
		return g.Op(op, operand(other), operand(other))
	case ir.Lt, ir.Le:
		return g.Op(op, operand(other), operand(other))
	case ir.Select:
		x, y, c := operand(t), operand(t), operand(ir.Bool)
		if t != ir.Bool && g.random.IntN(3) == 0 {
			c = g.Op(pick(g.random, ir.Lt, ir.Le), pick(g.random, x, y), pick(g.random, x, y))
		}
		return g.Op(op, c, x, y)
	case ir.Convert:
		return g.Typed(op, t, operand(other))
	case ir.Bitcast:
		return g.Typed(op, t, g.Typed(op, t.Unsigned(), operand(t)))
	case ir.Neg, ir.Not, ir.Abs, ir.Sqrt, ir.Floor, ir.Ceil, ir.Trunc, ir.RoundEven:
		return g.Op(op, operand(t))
	case ir.FMA:
		return g.Op(op, operand(t), operand(t), operand(t))
	case ir.Lib:
		v := g.Op(op, operand(t))
		v.Def.Text = pick(g.random, "math.Exp", "math.Log")
		return v
	case ir.Shl, ir.Shr:
		return g.Op(op, operand(t), g.leaf(ir.U64))
	case ir.Div, ir.Rem:
		x, y := operand(t), operand(t)
		if t.IsInteger() && (!y.IsConst() || y.Bits() == 0) {
			y = g.Op(ir.Or, y, ir.Int(t, 1))
		}
		return g.Op(op, x, y)
	default:
		if g.random.IntN(4) == 0 {
			return g.Op(op, g.Op(op, operand(t), Constant(g.random, t)), Constant(g.random, t))
		}
		return g.Op(op, operand(t), operand(t))
	}
}

// operations lists those that give a t. The ones with the most algebra appear twice.
func operations(t ir.Type) []ir.Op {
	if t == ir.Bool {
		return []ir.Op{ir.And, ir.And, ir.Or, ir.Or, ir.Xor, ir.Not, ir.Not, ir.Select, ir.Eq, ir.Ne, ir.Lt, ir.Le}
	}
	ops := []ir.Op{ir.Add, ir.Add, ir.Sub, ir.Sub, ir.Mul, ir.Div, ir.Neg, ir.Min, ir.Max, ir.Select, ir.Convert, ir.Convert}
	if t.IsInteger() {
		return append(ops, ir.Rem, ir.And, ir.Or, ir.Xor, ir.Not, ir.Shl, ir.Shr)
	}
	return append(ops, ir.Convert, ir.Convert, ir.Convert, ir.Convert,
		ir.Bitcast, ir.Abs, ir.Sqrt, ir.Floor, ir.Ceil, ir.Trunc, ir.RoundEven, ir.FMA, ir.Lib)
}
