package compile

import (
	"github.com/futgen/futgen/generator/lower"
	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/passes/inline"
)

// Some passes take more than linear time in the size, the depth or the loops of a region, and an entry may have many
// regions that hold the same code. These budgets bound both. They count work and not time, so that the output is the
// same on every machine.
const (
	maxLoops     = 200 // in one region
	maxLoopDepth = 24
	maxDepth     = 200 // of loops and branches together

	// Each instance of an entry may spend maxSpent operations on the regions that have more than freeSize.
	freeSize = 1_000
	maxSpent = 50_000
)

// A budget counts what has been spent on one instance.
type budget struct {
	steps      lower.Budget
	operations int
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

// checkShape declines a region that has too many loops, or is too deep.
func checkShape(region *ir.Func) error {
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
	case loopDepth > maxLoopDepth:
		return ir.Exceeds(maxLoopDepth, "loops within each other")
	case depth > maxDepth:
		return ir.Exceeds(maxDepth, "branches within each other")
	case loops > maxLoops:
		return ir.Exceeds(maxLoops, "loops, with its calls inlined")
	}
	return nil
}
