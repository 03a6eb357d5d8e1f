// Package stage vectorises a loop that updates a slice in place from elements that it has yet to reach.
//
//	loop i { x[i] = f(x[i], x[i+1]) }    becomes    loop piece { screma i { t[i] = f(x[i], x[i+1]) }; screma i { x[i] = t[i] } }
//
// The pieces run in order, on one core. The loop may have one store, no loop inside it, and no check.
package stage

import (
	"slices"

	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/ir/guard"
	"github.com/futgen/futgen/ir/lanes"
	"github.com/futgen/futgen/passes/chooselanes"
)

const (
	pieceSize = 1024 // iterations, whose elements stay in the first cache
	shortest  = 32   // the iterations that repay two kernels and a buffer
)

// Possible reports whether a region has one loop and one store, whose array it also loads elsewhere.
func Possible(p *ir.Program) bool {
	store := onlyStore(p.Region().Body)
	loops, loads := 0, 0
	for s := range p.Region().Body.All() {
		if s.Op.IsLoop() {
			loops++
		} else if s.Op == ir.Load && store != nil && s.Args[0].Array == store.Args[0].Array && s.Args[2] != store.Args[2] {
			loads++
		}
	}
	return loops == 1 && loads > 0
}

func onlyStore(b *ir.Block) (store *ir.Stmt) {
	for s := range b.All() {
		if s.Op == ir.Store && store != nil {
			return nil
		} else if s.Op == ir.Store {
			store = s
		}
	}
	return store
}

// Isolate declines any other loop. It marks this one independent, which Run then makes true.
func Isolate(p *ir.Program) error {
	g, err := guard.Open(p.Region())
	if err != nil {
		return err
	}
	defer g.Close()
	loop := g.Loop
	store := onlyStore(loop.Body())
	if loop.Op != ir.Loop || loop.Again() != ir.True || len(loop.Results) != 1 || loop.Body().Contains(ir.Check) ||
		!slices.Contains(loop.Body().Stmts, store) || !g.Invariant(store.Args[1]) || !readsAhead(g, store) {
		return ir.Decline("it does not read ahead of its store")
	}
	loop.Flags |= ir.Independent
	store.Args[0].Array.Memory.Alone = true
	b := g.Before
	b.Assume(b.Op(ir.Le, ir.Int64(shortest), b.Trips(loop)), ir.Needs(ir.EnoughWork, "the loop is long enough"))
	return nil
}

// readsAhead reports whether the loop reads the store's array only where later iterations, or its own, will write.
func readsAhead(g *guard.Guard, store *ir.Stmt) (ahead bool) {
	written := g.Polys.Of(store.Args[2])
	slope, rest := written.Divide(g.Polys.Index(g.Loop))
	step, fixed := slope.Constant()
	if !fixed || step == 0 || rest.Any(g.Varies) {
		return false
	}
	for s := range g.Loop.Body().All() {
		if s.Op != ir.Load || s.Args[0].Array != store.Args[0].Array {
			continue
		}
		distance, fixed := g.Polys.Of(s.Args[2]).Minus(written).Constant()
		if !fixed || s.Args[0] != store.Args[0] || s.Args[1] != store.Args[1] || distance != 0 && distance < 0 != (step < 0) {
			return false
		}
		ahead = ahead || distance != 0 && distance%step == 0
	}
	return ahead
}

// Run cuts the loop into pieces.
func Run(p *ir.Program) error {
	g, err := guard.Open(p.Region())
	if err != nil {
		return err
	}
	loop, region := g.Loop, p.Region()
	store, size := onlyStore(loop.Body()), ir.Int64(pieceSize)
	b, t := &ir.Builder{Block: &ir.Block{}, Pos: loop.Pos}, store.Args[3].Type
	version, buffer := b.Scratch("piece", t, size)
	pieces := b.Loop(ir.Zero(ir.I64), b.Pieces(b.Op(ir.Sub, loop.Hi(), loop.Lo()), size))
	pieces.Index().Name = "piece"
	inside := b.In(pieces.Body())
	first := inside.Op(ir.Add, loop.Lo(), inside.Op(ir.Mul, pieces.Index(), size))
	last := inside.Op(ir.Add, first, inside.Op(ir.Min, size, inside.Op(ir.Sub, loop.Hi(), first)))

	// half adds a copy of the loop, whose store it has edited. The offset is that of its place in the buffer.
	half := func(edit func(b *ir.Builder, store *ir.Stmt, offset *ir.Value)) {
		clone := ir.Subst{}.CloneStmt(loop)
		clone.Args[0], clone.Args[1], clone.Flags = first, last, clone.Flags&^ir.Nest|ir.Lanes
		b, store := &ir.Builder{Block: &ir.Block{}, Pos: loop.Pos}, onlyStore(clone.Body())
		edit(b, store, b.Op(ir.Mul, b.Op(ir.Sub, clone.Index(), first), ir.Int64(int64(t.Size()))))
		clone.InsertBefore(store, b.Block.Stmts...)
		inside.Append(clone)
	}
	half(func(_ *ir.Builder, store *ir.Stmt, offset *ir.Value) {
		store.Args = []*ir.Value{version, buffer, offset, store.Args[3]}
	})
	half(func(b *ir.Builder, store *ir.Stmt, offset *ir.Value) {
		store.Args[3] = b.Op(ir.Load, version, buffer, offset)
	})
	if scalar, vector := lanes.Cost(pieces.Body().Stmts[len(pieces.Body().Stmts)-2]); chooselanes.Obstacle(p, loop) != "" || 2*vector > scalar {
		return ir.Decline("vectors would be no faster")
	}
	at := slices.Index(region.Body.Stmts, loop)
	region.Body.Stmts = slices.Replace(region.Body.Stmts, at, at+1, b.Block.Stmts...)
	ir.Rethread(region)
	ir.RemoveWindows(region)
	p.Remark(loop.Pos, ir.Scheduled, "vectorised in pieces, each of which is read before it is written, when it is long")
	return nil
}
