package guard_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/ir/guard"
	"github.com/futgen/futgen/ir/interp"
	"github.com/futgen/futgen/ir/irtext"
)

// A nest is a region of two loops with random bounds, around a random index.
type nest struct {
	*rand.Rand
	region *ir.Func
	inner  *ir.Builder
	index  *ir.Value
}

func newNest(seed uint64) *nest {
	n := &nest{Rand: rand.New(rand.NewPCG(seed, 0)), region: &ir.Func{Name: "nest", Kind: ir.Region, Body: &ir.Block{}}}
	known := []*ir.Value{{Type: ir.I64, Name: "a"}, {Type: ir.I64, Name: "b"}, {Type: ir.I64, Name: "c"}}
	n.region.Body.Params, n.inner = known, &ir.Builder{Block: n.region.Body}
	for range 2 {
		loop := n.inner.Loop(n.value(known, n.IntN(2)), n.value(known, n.IntN(2)))
		n.inner, known = n.inner.In(loop.Body()), append(known, loop.Index(), loop.Index())
	}
	n.index = n.value(known, 1+n.IntN(3))
	return n
}

func (n *nest) value(known []*ir.Value, height int) *ir.Value {
	b := n.inner
	switch pick := n.IntN(12); {
	case height == 0 && pick < 3:
		return ir.Int64(n.Int64N(9) - 3)
	case height == 0:
		return known[n.IntN(len(known))]
	case pick < 2:
		return b.Op([]ir.Op{ir.Div, ir.Div, ir.Rem, ir.And}[n.IntN(4)], n.value(known, height-1), ir.Int64(1+n.Int64N(7)))
	case pick == 2:
		return b.Op(ir.Shr, n.value(known, height-1), ir.Const(ir.U64, n.Uint64N(4)))
	case pick == 3:
		return b.Convert(ir.I64, b.Convert([]ir.Type{ir.I8, ir.U8, ir.I32, ir.U64}[n.IntN(4)], n.value(known, height-1)))
	}
	ops := []ir.Op{ir.Add, ir.Add, ir.Sub, ir.Mul, ir.Min, ir.Max}
	return b.Op(ops[n.IntN(len(ops))], n.value(known, height-1), n.value(known, n.IntN(height)))
}

func (n *nest) argument() uint64 {
	if n.IntN(8) == 0 {
		return n.Uint64N(8)<<(61-n.IntN(2)*n.IntN(33)) + n.Uint64N(7) - 3
	}
	return n.Uint64N(12) - 3
}

// verify makes a claim about the index of many nests, and enumerates the iterations of those whose guards pass.
// The claim returns the condition that it promises in each iteration, or nil if it gives up.
func verify(t *testing.T, claim func(*nest, *guard.Guard, *guard.Claim) *ir.Value) {
	const nests, points = 3000, 12
	passed := 0
	for seed := range uint64(nests) {
		n := newNest(seed)
		stmts := n.region.Body.Stmts
		stmts[slices.IndexFunc(stmts, func(s *ir.Stmt) bool { return s.Op.IsLoop() })].Flags |= ir.Nest
		g, err := guard.Open(n.region)
		if err != nil {
			t.Fatal(err)
		}
		c := g.Claim()
		promise := claim(n, g, c)
		if promise == nil {
			continue
		}
		c.Assume(ir.True, ir.Needs(ir.Premise, "the claim holds"))
		g.Close()
		n.inner.Check(promise, n.index, "the promise is broken")
		for range points {
			args := []uint64{n.argument(), n.argument(), n.argument()}
			_, err := (&interp.Machine{MaxIterations: 200}).Run(n.region, args...)
			if stop, _ := err.(*interp.Stop); err == nil {
				passed++
			} else if stop.Kind != interp.GuardFailed && stop.Kind != interp.TooLong {
				t.Fatalf("seed %d, at %#x: %v\n%s", seed, args, err, irtext.PrintFunc(n.region))
			}
		}
	}
	if passed < nests*points/10 {
		t.Errorf("only %d guards passed", passed)
	}
}

func (n *nest) between(least, greatest *ir.Value) *ir.Value {
	b := n.inner
	return b.Op(ir.And, b.Op(ir.Le, least, n.index), b.Op(ir.Le, n.index, greatest))
}

func TestNonNegative(t *testing.T) {
	verify(t, func(n *nest, _ *guard.Guard, c *guard.Claim) *ir.Value {
		if p, ok := c.Exact(n.index); !ok || !c.NonNegative(p) {
			return nil
		}
		return n.inner.Op(ir.Le, ir.Zero(ir.I64), n.index)
	})
}

func TestExtent(t *testing.T) {
	verify(t, func(n *nest, g *guard.Guard, c *guard.Claim) *ir.Value {
		least, greatest, ok := c.Extent(g.Polys.Of(n.index))
		if !ok {
			return nil
		}
		return n.between(least.Emit(g.Before), greatest.Emit(g.Before))
	})
}

func TestRange(t *testing.T) {
	verify(t, func(n *nest, g *guard.Guard, _ *guard.Claim) *ir.Value {
		known := g.Range(n.index)
		if !known.IsExact() {
			return nil
		}
		return n.between(ir.Int64(int64(known.Lo)), ir.Int64(int64(known.Hi)))
	})
}
