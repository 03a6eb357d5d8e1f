package mirror

import (
	"cmp"
	"math"

	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/ir/guard"
	"github.com/futgen/futgen/ir/lanes"
)

// launchWork is what a launch is taken to cost, as the nanoseconds of one core's work that a CPU does meanwhile.
const launchWork = 50_000

// work builds an estimate of the nanoseconds that the device would take off one core with vectors, less the cost of its launches.
func work(g *guard.Guard) *ir.Value { return blockWork(g, g.Loop.Body(), false) }

func blockWork(g *guard.Guard, block *ir.Block, inKernel bool) *ir.Value {
	b, straight := g.Before, 0.0
	var nested []*ir.Value
	for _, s := range block.Stmts {
		switch {
		case inKernel:
			straight += lanes.StmtCost(s)
		case s.Op == ir.Screma, s.IsAccess() && !s.Args[0].Array.Header:
			straight -= launchWork
		}
		if s.Op.IsLoop() {
			whole := b.Op(ir.Mul, trips(g, s), blockWork(g, s.Body(), inKernel || s.Op == ir.Screma))
			if s.Op == ir.Screma && !inKernel {
				whole = b.Op(ir.Div, whole, ir.Float(ir.F64, speedUp(s)))
			}
			nested = append(nested, whole)
		} else if s.Op == ir.If {
			then, otherwise := blockWork(g, s.Blocks[0], inKernel), blockWork(g, s.Blocks[1], inKernel)
			if g.Invariant(s.Args[0]) {
				nested = append(nested, b.Op(ir.Select, s.Args[0], then, otherwise))
			} else {
				nested = append(nested, b.Op(ir.Max, then, otherwise))
			}
		}
	}
	total := ir.Float(ir.F64, math.Floor(float64(straight*16)+0.999)/16) // rounded, so that it reads well
	for _, part := range nested {
		if total == ir.Zero(ir.F64) {
			total = part
		} else {
			total = b.Op(ir.Add, total, part)
		}
	}
	return total
}

// speedUp is how many times faster than plain Go one core may run a parallel nest. In doubt it favours the CPU: it takes
// the nest to fill vectors of its widest element or float.
func speedUp(nest *ir.Stmt) float64 {
	const vectorBytes, registerTiles = 32, 4
	widest := 0
	for s := range nest.All() {
		if s.IsAccess() && !s.Args[0].Array.Header {
			widest = max(widest, s.Args[0].Array.Elem.Size())
		} else if s.Op.IsScalar() && s.Result().Type.IsFloat() {
			widest = max(widest, s.Result().Type.Size())
		}
	}
	perVector := float64(vectorBytes / cmp.Or(widest, 8))
	if nest.Flags&ir.Tiled != 0 {
		return perVector * registerTiles
	}
	return perVector
}

// trips builds an estimate of a loop's trip count. Being only that, it needs none of the claim's conditions.
func trips(g *guard.Guard, loop *ir.Stmt) *ir.Value {
	if b := g.Before; loop.Op.IsCounted() && loop.Again() == ir.True {
		if _, most, ok := g.Claim().Extent(g.Polys.Of(loop.Hi()).Minus(g.Polys.Of(loop.Lo()))); ok {
			return b.Convert(ir.F64, b.Op(ir.Max, most.Emit(b), ir.Int64(0)))
		}
	}
	return ir.Float(ir.F64, lanes.Trips(loop))
}

// expected builds the bytes that the region is known to allocate for its results.
func expected(g *guard.Guard) *ir.Value {
	b, total := g.Before, ir.Int64(0)
	for _, s := range g.Loop.Body().Stmts {
		if s.Op == ir.Alloc && s.Flags&ir.Pooled == 0 && g.Invariant(s.Args[0]) {
			total = b.Op(ir.Add, total, b.Op(ir.Mul, s.Args[0], ir.Int64(s.Size)))
		}
	}
	return total
}
