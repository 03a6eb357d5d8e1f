package split

import (
	"math"

	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/ir/guard"
	"github.com/futgen/futgen/ir/lanes"
)

// iterationWork builds an estimate of the nanoseconds that one iteration of loop takes, when scalar costs are to be
// multiplied by scale.
func iterationWork(g *guard.Guard, loop *ir.Stmt, scale float64) *ir.Value {
	if loop.Flags&ir.Lanes != 0 {
		scalar, vector := lanes.Cost(loop)
		if !loop.Body().HasLoop() {
			return estimate(vector)
		}
		scale = vector / scalar
	}
	return blockWork(g, loop.Body(), scale)
}

func blockWork(g *guard.Guard, block *ir.Block, scale float64) *ir.Value {
	b, straight := g.Before, 0.0
	var nested []*ir.Value
	for _, s := range block.Stmts {
		straight += float64(scale * lanes.StmtCost(s))
		if s.Op.IsLoop() && s.Flags&ir.Border == 0 {
			nested = append(nested, b.Op(ir.Mul, trips(g, s), iterationWork(g, s, scale)))
		} else if s.Op == ir.If {
			nested = append(nested, b.Op(ir.Max, blockWork(g, s.Blocks[0], scale), blockWork(g, s.Blocks[1], scale)))
		}
	}
	total := estimate(straight)
	for _, work := range nested {
		total = b.Op(ir.Add, total, work)
	}
	return total
}

// estimate rounds a cost up to a sixteenth of a nanosecond, so that it reads well in the output.
func estimate(cost float64) *ir.Value { return ir.Float(ir.F64, math.Floor(float64(cost*16)+1.001)/16) }

// trips builds an estimate of a loop's trip count. Being only that, it needs none of the claim's conditions.
func trips(g *guard.Guard, loop *ir.Stmt) *ir.Value {
	if loop.Op.IsCounted() && loop.Again() == ir.True {
		if _, most, ok := g.Claim().Extent(g.Polys.Of(loop.Hi()).Minus(g.Polys.Of(loop.Lo()))); ok {
			return g.Before.Convert(ir.F64, most.Emit(g.Before))
		}
	}
	return ir.Float(ir.F64, lanes.Trips(loop))
}
