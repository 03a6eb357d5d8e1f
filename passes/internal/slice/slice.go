// Package slice cuts a loop down to what its accumulators need. That is the first half of a parallel scan: the
// totals of the blocks, from which each block learns where it starts.
package slice

import (
	"slices"

	"github.com/futgen/futgen/ir"
)

// Accumulators returns a copy of a counted loop that yields its scalars alone. The copy has no stores, and no checks
// that depend on an accumulator; it reads the arrays as they are when the loop starts. Dead code is left in it.
func Accumulators(loop *ir.Stmt) *ir.Stmt {
	clone := ir.Subst{}.CloneStmt(loop)
	c := cutter{ir.Subst{}, map[*ir.Value]bool{}}
	c.taint(ir.Scalars(clone.Carried()))
	c.dropVersions(clone)
	c.block(clone.Body(), false)
	c.replaced.Apply(&ir.Block{Stmts: []*ir.Stmt{clone}})
	return clone
}

type cutter struct {
	replaced ir.Subst
	tainted  map[*ir.Value]bool // what depends on an accumulator
}

func (c cutter) taint(values []*ir.Value) {
	for _, v := range values {
		c.tainted[v] = true
	}
}

// block cuts b, whose running may itself depend on an accumulator.
func (c cutter) block(b *ir.Block, dependent bool) {
	b.Stmts = slices.DeleteFunc(b.Stmts, func(s *ir.Stmt) bool {
		depends := dependent || slices.ContainsFunc(s.Args, func(v *ir.Value) bool { return c.tainted[v] })
		switch {
		case s.Op == ir.Store:
			c.replaced[s.Result()] = s.Args[0]
			return true
		case s.Op == ir.Check && (dependent || c.tainted[s.Args[0]]):
			// What it protects must turn out dead. If it does not, the Select shows that as a use of the accumulator.
			s.Op, s.Args, s.Text = ir.Select, []*ir.Value{s.Args[0], s.Args[1], ir.Zero(s.Args[1].Type)}, ""
		case len(s.Blocks) > 0:
			depends = dependent || slices.ContainsFunc(s.Free(), func(v *ir.Value) bool { return c.tainted[v] })
			c.dropVersions(s)
			for _, inner := range s.Blocks {
				if depends && s.Op.IsLoop() {
					c.taint(ir.Scalars(inner.Params))
				}
				c.block(inner, dependent || s.Op == ir.If && c.tainted[s.Args[0]])
			}
		}
		if depends {
			c.taint(s.Results)
		}
		return false
	})
}

// dropVersions makes a branch or loop pass on no arrays.
func (c cutter) dropVersions(s *ir.Stmt) {
	for k, v := range slices.Backward(s.Results) {
		if v.Type != ir.Version {
			continue
		}
		if s.Op == ir.If {
			c.replaced[v] = s.Blocks[0].Yield[k]
		} else {
			c.replaced[v], c.replaced[s.Carried()[k]] = s.Inits()[k], s.Inits()[k]
			if s.Op == ir.While {
				c.replaced[s.Test().Params[k]] = s.Inits()[k]
			}
		}
		s.DropResult(k)
	}
}
