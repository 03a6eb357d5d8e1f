package raise

import (
	"slices"

	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/ir/guard"
)

// The sizes of the stretches that a search tests at once.
const (
	firstStretch = 64
	leastStretch = 16
	narrowing    = 8
)

// raiseSearch handles an outermost loop that can stop early. If iterations before the last leave no trace, the loop
// may start anywhere up to its first hit. So a reduction asks of ever longer stretches whether they hold one, then of
// ever shorter ones, and the loop itself takes the last few steps.
func raiseSearch(p *ir.Program, g *guard.Guard) error {
	loop, f := g.Loop, newFlow(g.Loop)
	claim := g.Claim()
	for s := range loop.Body().All() {
		if s.Op == ir.Store || s.Op == ir.Check || s.Op == ir.Alloc || s.Op.IsLoop() && !claim.Ends(s) {
			return ir.Decline("it can stop early, and does more than search")
		}
	}
	claim.Assume(ir.True, ir.Needs(ir.NoOverflow, "the inner loops have real limits"))
	if loop.Flags&ir.Sequential != 0 {
		return ir.Decline("it is marked sequential")
	}
	for _, param := range loop.Carried() {
		if len(f.uses[param]) > 0 {
			return ir.Decline("it can stop early, and %s carries a value from one iteration to the next", nameOf(param))
		}
	}
	b, lo, hi := g.Before, loop.Lo(), loop.Hi()
	b.Assume(b.Op(ir.Le, ir.Int64(firstStretch), b.Op(ir.Sub, hi, lo)), ir.Needs(ir.EnoughWork, "the search is long enough to gain"))
	// Without a hit the last iteration runs again, for the values that it leaves.
	loop.Args[0], loop.Flags = b.Op(ir.Min, Approach(b, loop), b.Op(ir.Sub, hi, ir.Int64(1))), loop.Flags&^ir.Nest
	g.Close()
	p.Remark(loop.Pos, ir.Raised, "search")
	return nil
}

// Approach builds an index a little before the first at which a loop without effects would stop, or else its end.
// What it builds becomes the region's nest.
func Approach(b *ir.Builder, loop *ir.Stmt) *ir.Value {
	lo, hi := loop.Lo(), loop.Hi()
	driver := b.Stmt(ir.While)
	driver.Blocks, driver.Flags = []*ir.Block{{Yield: []*ir.Value{ir.True}}, {}}, ir.Nest
	from, start := driver.Carry(lo)
	size, _ := driver.Carry(ir.Int64(firstStretch))
	growth, _ := driver.Carry(ir.Int64(2))
	from.Name, start.Name, size.Name, growth.Name = "from", "from", "size", "growth"
	test := b.In(driver.Test())
	driver.Test().Yield = []*ir.Value{test.Op(ir.And,
		test.Op(ir.Lt, driver.Test().Params[0], hi), test.Op(ir.Le, ir.Int64(leastStretch), driver.Test().Params[1]))}

	step := b.In(driver.Body())
	n := step.Op(ir.Min, size, step.Op(ir.Sub, hi, from))
	to := step.Op(ir.Add, from, n)
	hit := anyHit(step, loop, from, to)
	copy(driver.Nexts(), []*ir.Value{
		step.Op(ir.Select, hit, from, to),
		step.Op(ir.Select, hit, step.Op(ir.Div, n, ir.Int64(narrowing)), step.Op(ir.Mul, n, growth)),
		step.Op(ir.Select, hit, ir.Int64(1), growth),
	})
	return start
}

// anyHit builds whether some iteration of loop between two indices would stop it.
func anyHit(b *ir.Builder, loop *ir.Stmt, from, to *ir.Value) *ir.Value {
	probe := b.Loop(from, to)
	seen, hit := probe.Carry(ir.False)
	seen.Name, hit.Name = "hit", "hit"
	body := b.In(probe.Body())
	again := body.Inline(loop.Body(), slices.Concat([]*ir.Value{probe.Index()}, loop.Inits())...)[0]
	probe.Nexts()[0] = body.Op(ir.Or, seen, body.Op(ir.Not, again))
	op := newOperator(probe)
	left, right := op.operands(seen)
	op.neutral[seen], op.combined[seen] = ir.False, op.b.Op(ir.Or, left, right)
	op.finish(probe, probe)
	return hit
}
