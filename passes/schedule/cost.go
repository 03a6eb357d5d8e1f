package schedule

import (
	"slices"

	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/ir/poly"
)

const (
	trips     = 64 // that every loop is taken to make
	clearly   = 8  // the factor by which a cost must fall to count as another order of magnitude
	cacheLine = 64
)

// A cost counts the two things that an order decides.
type cost struct {
	waits float64 // how often the other cores wait: for the end of a parallel loop, or for an iteration outside any
	jumps float64 // the accesses that leave the cache line of the iteration before, and soon return to none
}

// costOf returns the cost of a block, of whose loops some count tiles.
func costOf(b *ir.Block, tiles []*ir.Stmt) cost {
	c := &counter{tiles: tiles, polys: poly.NewTable()}
	c.block(b, nesting{runs: 1, waits: 1})
	return c.cost
}

type counter struct {
	cost
	tiles []*ir.Stmt
	polys *poly.Table
}

// A nesting is what is around a block.
type nesting struct {
	runs  float64 // how often it runs
	waits float64 // the same, but zero within a parallel loop
	tiles int     // the loops over tiles
}

func (c *counter) block(b *ir.Block, at nesting) {
	for _, s := range b.Stmts {
		inside := at
		if s.Op.IsLoop() {
			if slices.Contains(c.tiles, s) {
				inside.tiles++
			} else {
				inside.runs *= trips
			}
			inside.waits *= trips
			if s.Op == ir.Screma {
				c.waits, inside.waits = c.waits+at.waits, 0
			}
			if !s.Body().HasLoop() {
				c.waits += inside.waits
				c.jumps += float64(inside.runs * c.jumpsOf(s, at))
			}
		}
		for _, inner := range s.Blocks {
			c.block(inner, inside)
		}
	}
}

// jumpsOf counts the accesses of an innermost loop that are far apart from one iteration to the next.
func (c *counter) jumpsOf(loop *ir.Stmt, at nesting) (jumps float64) {
	if at.tiles >= 2 || !loop.Op.IsCounted() {
		return 0
	}
	inside, index := loop.Inside(), c.polys.Index(loop)
	for s := range loop.All() {
		if !s.IsAccess() || s.Args[0].Array.Header {
			continue
		}
		step, _ := c.polys.Of(s.Args[2]).Divide(index)
		if size, fixed := step.Constant(); inside[s.Args[1]] || !fixed || max(size, -size) >= cacheLine {
			jumps++
		}
	}
	return jumps
}
