package interptest

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/futgen/futgen/ir"
)

// Random returns a program of branches, loops, early exits, checks and calls, on two arrays that may be twins.
// It always ends, and never faults.
func Random(seed uint64) *ir.Program {
	random := rand.New(rand.NewPCG(seed, 2))
	var vars []*ir.Value
	for _, name := range []string{"a", "b"} {
		array := &ir.Array{Name: name, Elem: ir.I64, Memory: &ir.Memory{Name: name}}
		vars = append(vars, &ir.Value{Type: ir.Version, Array: array})
	}
	for _, t := range []ir.Type{ir.I64, ir.I64, ir.I64, ir.F64, ir.Bool, ir.Bool} {
		vars = append(vars, &ir.Value{Type: t})
	}
	helper := function(random, vars, nil, 1)
	region := function(random, vars, []*ir.Func{helper}, 3)
	helper.Name, region.Name, region.Kind = "helper", "random", ir.Region
	return &ir.Program{Funcs: []*ir.Func{region, helper}}
}

// function returns a function from two pointers and the variables to the variables.
func function(random *rand.Rand, vars []*ir.Value, callees []*ir.Func, depth int) *ir.Func {
	body := &ir.Block{}
	g := &generator{
		Builder: &ir.Builder{Block: body}, random: random, types: []ir.Type{ir.I64, ir.I64, ir.F64},
		bases: []*ir.Value{{Type: ir.Ptr}, {Type: ir.Ptr}}, callees: callees,
	}
	g.assign(ir.Likes(vars))
	body.Params = slices.Concat(g.bases, g.vars)
	g.statements(depth)
	body.Yield = g.vars
	return &ir.Func{Body: body}
}

func (g *generator) assign(vars []*ir.Value) {
	g.vars, g.seen = slices.Clone(vars), append(g.seen, ir.Scalars(vars)...)
}

// inside returns a generator for a block within that of g.
func (g *generator) inside(b *ir.Builder, vars []*ir.Value) *generator {
	inner := *g
	inner.Builder, inner.seen = b, slices.Clone(g.seen)
	inner.assign(vars)
	return &inner
}

// scalar picks a variable that is not an array.
func (g *generator) scalar() **ir.Value {
	return &g.vars[len(g.bases)+g.random.IntN(len(g.vars)-len(g.bases))]
}

// flags picks one or both of the Bool variables, which come last.
func (g *generator) flags() []*ir.Value { return g.vars[len(g.vars)-1-g.random.IntN(2):] }

func (g *generator) statements(depth int) {
	for range 1 + g.random.IntN(4) {
		g.statement(depth)
	}
}

func (g *generator) statement(depth int) {
	v, array := g.scalar(), g.random.IntN(len(g.bases))
	switch choice := g.random.IntN(12 + 6*min(depth, 2)); {
	case choice < 4:
		*v = g.expression((*v).Type, 2)
	case choice < 7:
		loaded := g.Op(ir.Load, g.vars[array], g.bases[array], g.offset())
		g.vars[len(g.bases)], g.seen = loaded, append(g.seen, loaded)
	case choice < 10:
		g.vars[array] = g.Op(ir.Store, g.vars[array], g.bases[array], g.offset(), g.expression(ir.I64, 1))
	case choice < 11:
		ok := g.Op(ir.Or, g.leaf(ir.Bool), g.Op(ir.Ne, g.leaf(ir.I64), ir.Int64(7)))
		*v = g.Check(ok, *v, fmt.Sprint("check ", g.random.Uint32()))
	case choice < 12:
		for _, f := range g.callees {
			g.assign(g.Call(f, slices.Concat(g.bases, g.vars)...))
		}
	case choice%3 == 0:
		g.loop(depth - 1)
	default:
		c := g.expression(ir.Bool, 1)
		for range 1 + g.random.IntN(2) {
			g.branch(c, func(arm *generator) { arm.statements(depth - 1) }, pick(g.random, skip, func(arm *generator) {
				arm.statement(depth - 1)
			}))
			c = pick(g.random, c, g.Op(ir.Not, c))
		}
	}
}

func skip(*generator) {}

func (g *generator) offset() *ir.Value {
	index := ir.Int64(g.random.Int64N(Elements))
	if g.random.IntN(2) == 0 {
		index = g.Op(ir.And, g.leaf(ir.I64), ir.Int64(Elements/2-1))
		index = g.Op(ir.Add, index, ir.Int64(g.random.Int64N(Elements/2)))
	}
	if index.IsConst() {
		return ir.Int64(8 * index.Int())
	}
	return g.Op(ir.Mul, index, ir.Int64(8))
}

func (g *generator) branch(c *ir.Value, then, otherwise func(*generator)) {
	arm := func(fill func(*generator)) func(*ir.Builder) []*ir.Value {
		return func(b *ir.Builder) []*ir.Value {
			inner := g.inside(b, g.vars)
			fill(inner)
			return inner.vars
		}
	}
	g.assign(g.If(c, arm(then), arm(otherwise)))
}

func (g *generator) loop(depth int) {
	exits := g.random.IntN(2) == 0
	if exits {
		flags := g.flags()
		for i := range flags {
			flags[i] = ir.False
		}
	}
	trips := pick(g.random, ir.Int64(g.random.Int64N(4)), g.Op(ir.And, g.leaf(ir.I64), ir.Int64(3)))
	var s *ir.Stmt
	if g.random.IntN(3) == 0 {
		s = g.countdown(trips)
	} else {
		s = g.Loop(ir.Zero(ir.I64), trips)
	}
	first := len(s.Results)
	for _, v := range g.vars {
		s.Carry(v)
	}
	body := g.inside(g.In(s.Body()), s.Carried()[first:])
	body.seen = append(body.seen, s.Body().Params[0])
	body.statements(depth)
	if exits {
		s.Body().Yield[0] = body.exit(depth)
	}
	copy(s.Nexts()[first:], body.vars)
	g.assign(s.Results[first:])
}

// countdown adds a While that carries only a counter.
func (g *generator) countdown(trips *ir.Value) *ir.Stmt {
	s := g.Stmt(ir.While)
	s.Blocks = []*ir.Block{{Yield: []*ir.Value{ir.True}}, {}}
	left, _ := s.Carry(trips)
	s.Nexts()[0] = g.In(s.Body()).Op(ir.Sub, left, ir.Int64(1))
	s.Test().Yield = []*ir.Value{g.In(s.Test()).Op(ir.Lt, ir.Zero(ir.I64), s.Test().Params[0])}
	return s
}

// exit adds what a front end makes of "if c { ...; return }; ...", and returns whether to go on.
func (g *generator) exit(depth int) *ir.Value {
	flag := len(g.vars) - 1
	g.branch(g.expression(ir.Bool, 1), func(arm *generator) {
		arm.statement(depth)
		arm.vars[flag] = ir.True
	}, skip)
	g.branch(g.Op(ir.Not, g.vars[flag]), func(arm *generator) { arm.statement(depth) }, skip)
	again := ir.True
	for _, done := range g.flags() {
		again = g.Op(ir.And, again, g.Op(ir.Not, done))
	}
	return again
}
