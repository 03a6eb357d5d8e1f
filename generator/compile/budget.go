package compile

import (
	"math"

	"github.com/futgen/futgen/generator/lower"
	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/passes/inline"
)

// Some passes take more than linear time in the size, the depth or the loops of a region, and an entry may have many
// regions that hold the same code. These budgets bound both. They count work and not time, so that the output is the
// same on every machine.
var (
	regionShape = shape{loops: 200, loopDepth: 24, depth: 200}
	// A derivative cannot be split into regions, and its reversal repeats each block once for every one around it.
	derivativeShape = shape{loops: math.MaxInt, loopDepth: 16, depth: 64}
)

// Each instance of an entry may spend maxSpent operations on the regions that have more than freeSize.
const (
	freeSize = 1_000
	maxSpent = 50_000
)

// A budget counts what has been spent on one instance.
type budget struct {
	steps      lower.Budget
	operations int
	nests      int
}

func (u *Unit) budgetFor(site Site) *budget {
	if u.budgets[site.Instance] == nil {
		u.budgets[site.Instance] = &budget{}
	}
	return u.budgets[site.Instance]
}

// charge declines a lowered region that is too large, or else takes its size from what is left.
func (b *budget) charge(region *ir.Func) error {
	size := inline.Size(region)
	switch {
	case size > inline.Budget:
		return inline.ErrTooLarge
	case size <= freeSize:
		return nil
	case b.operations+size > maxSpent:
		return ir.Exceeds(freeSize, "operations, which holds once an entry has had many large loops")
	}
	b.operations += size
	return nil
}

// chargeNest is charge for a nest of a derivative, which has not been counted as part of a region.
func (b *budget) chargeNest(nest *ir.Func) error {
	if b.nests++; b.nests > regionShape.loops {
		return ir.Exceeds(regionShape.loops, "nests in one derivative")
	}
	return b.charge(nest)
}

// A shape is the most loops that a region may have, and how deep they may lie: alone, and together with branches.
type shape struct{ loops, loopDepth, depth int }

func (most shape) check(region *ir.Func) error {
	var loops, loopDepth, depth int
	var visit func(b *ir.Block, inLoops, inBlocks int)
	visit = func(b *ir.Block, inLoops, inBlocks int) {
		loopDepth, depth = max(loopDepth, inLoops), max(depth, inBlocks)
		for _, s := range b.Stmts {
			around := inLoops
			if s.Op.IsLoop() {
				loops, around = loops+1, around+1
			}
			for _, inner := range s.Blocks {
				visit(inner, around, inBlocks+1)
			}
		}
	}
	switch visit(region.Body, 0, 0); {
	case loopDepth > most.loopDepth:
		return ir.Exceeds(most.loopDepth, "loops within each other")
	case depth > most.depth:
		return ir.Exceeds(most.depth, "branches within each other")
	case loops > most.loops:
		return ir.Exceeds(most.loops, "loops, with its calls inlined")
	}
	return nil
}
