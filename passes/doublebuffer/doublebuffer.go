// Package doublebuffer lets a loop that replaces a block in each iteration alternate between two.
//
//	loop (old = x) {                    loop (old = x, last = nil, spare = nil) {
//		p = alloc n            becomes      p = alloc n, spare
//		step p, old                         step p, old
//		yield p                             yield p, p, last
//	}                                   }
//
// Only blocks that the loop has allocated become the spare, so the one that came from outside is never written. Where
// the loop may hold on to the last block, or the count may change, the spare is dropped if that happens.
//
// It declines a block whose pointer the loop stores or takes apart, since comparing pointers would not find it.
package doublebuffer

import (
	"slices"

	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/ir/origin"
)

var null = ir.Zero(ir.Ptr)

// Run runs the pass.
func Run(p *ir.Program) error {
	var found []site
	t := origin.Trace(p.Region())
	for loop := range p.Region().Body.All() {
		if loop.Op == ir.Loop || loop.Op == ir.While {
			found = append(found, sitesIn(t, loop, loop.Body(), nil)...)
		}
	}
	for _, at := range found {
		at.alternate()
	}
	return nil
}

// A site is an Alloc whose block may be carried to the next iteration of the innermost loop around it.
type site struct {
	loop, alloc *ir.Stmt
	home        *ir.Block  // holds the Alloc
	branches    []*ir.Stmt // around it within the loop, innermost last
	slots       []int      // the carried values that may point to its blocks
}

func sitesIn(t *origin.Tracer, loop *ir.Stmt, b *ir.Block, branches []*ir.Stmt) (sites []site) {
	for _, s := range b.Stmts {
		if s.Op == ir.If {
			for _, arm := range s.Blocks {
				sites = append(sites, sitesIn(t, loop, arm, append(slices.Clip(branches), s))...)
			}
		}
		if s.Op != ir.Alloc || s.Text != "" || len(s.Args) > 1 {
			continue
		}
		if slots := carriers(t, loop, s); slots != nil {
			sites = append(sites, site{loop, s, b, branches, slots})
		}
	}
	return sites
}

// carriers returns the carried values through which the blocks of alloc leave an iteration, or nil if there may be
// another way.
func carriers(t *origin.Tracer, loop, alloc *ir.Stmt) (slots []int) {
	isAlias := func(v *ir.Value) bool { return v.Type == ir.Ptr && slices.Contains(t.Of(v), alloc.Result()) }
	for s := range loop.All() {
		if s.Op == ir.Store && isAlias(s.Args[3]) || (s.Op == ir.Offset || s.Op == ir.Call) && slices.ContainsFunc(s.Args, isAlias) {
			return nil
		}
	}
	for k, next := range loop.Nexts() {
		if isAlias(next) {
			slots = append(slots, k)
		}
	}
	return slots
}

func (at site) alternate() {
	loop, count := at.loop, at.alloc.Args[0]
	b := &ir.Builder{Block: loop.Body(), Pos: at.alloc.Pos}
	made := at.atEnd(at.alloc.Result())
	idle := b.Op(ir.Eq, made, null)
	// carry adds a value that starts as zero, and changes in the iterations that allocate.
	carry := func(name string, next *ir.Value) *ir.Value {
		param, _ := loop.Carry(ir.Zero(next.Type))
		param.Name = name
		loop.Nexts()[len(loop.Results)-1] = b.Op(ir.Select, idle, param, next)
		return param
	}
	last := carry("last", made)
	dead := last
	for _, k := range at.slots {
		if next := loop.Nexts()[k]; next != made {
			dead = b.Op(ir.Select, b.Op(ir.Eq, next, last), null, dead)
		}
	}
	spare := carry("spare", dead)
	if loop.Inside()[count.Unchecked()] {
		spareCount := carry("len(spare)", carry("len(last)", at.atEnd(count)))
		before := b.In(&ir.Block{})
		spare = before.Op(ir.Select, before.Op(ir.Eq, spareCount, count), spare, null)
		at.home.Stmts = slices.Insert(at.home.Stmts, slices.Index(at.home.Stmts, at.alloc), before.Block.Stmts...)
	}
	at.alloc.Args = append(at.alloc.Args, spare)
}

// atEnd makes a value from beside the Alloc available at the end of the iteration. It is zero if the Alloc did not run.
func (at site) atEnd(v *ir.Value) *ir.Value {
	for _, branch := range slices.Backward(at.branches) {
		for _, arm := range branch.Blocks {
			if slices.Contains(slices.Collect(arm.All()), at.alloc) {
				arm.Yield = append(arm.Yield, v)
			} else {
				arm.Yield = append(arm.Yield, ir.Zero(v.Type))
			}
		}
		v = branch.AddResult(v)
	}
	return v
}
