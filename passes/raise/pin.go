package raise

import (
	"slices"

	"github.com/futgen/futgen/ir"
)

// PinRunningTotals marks as exact the float operations on each variable whose running value its loop stores in fresh
// memory. The source reads such a variable, so it is no accumulator; but it would look like one if the stores died.
func PinRunningTotals(p *ir.Program) error {
	for loop := range p.Region().Body.All() {
		if !loop.Op.IsLoop() {
			continue
		}
		var f *flow
		for k, param := range loop.Carried() {
			if !param.Type.IsFloat() {
				continue
			}
			if f == nil {
				f = newFlow(loop)
			}
			if c := f.chain(k); c.isStored() {
				c.pin(loop.Body())
			}
		}
	}
	return nil
}

// isStored reports whether the variable decides what, where or whether the loop stores to fresh memory.
func (c *chain) isStored() bool {
	isFresh := func(a *ir.Array) bool { return a.Memory.Fresh }
	for s := range c.loop.Body().All() {
		if (s.Op == ir.Store || s.Op == ir.If) && slices.ContainsFunc(ir.Scalars(s.Args), c.derives) && slices.ContainsFunc(s.Writes(), isFresh) {
			return true
		}
	}
	return false
}

// pin leaves inner loops alone, since to them the variable may well be an accumulator.
func (c *chain) pin(b *ir.Block) {
	for _, s := range b.Stmts {
		if s.Op == ir.If {
			c.pin(s.Blocks[0])
			c.pin(s.Blocks[1])
		} else if s.Op.IsScalar() && regroups(s) && c.derives(s.Result()) {
			s.Flags |= ir.Exact
		}
	}
}
