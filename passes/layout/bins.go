package layout

import (
	"slices"

	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/ir/guard"
	"github.com/futgen/futgen/passes/chooselanes"
	"github.com/futgen/futgen/passes/internal/bins"
)

const (
	binsTile  = 1024 // iterations
	binCopies = 64   // one for each lane of a strip
	fewBins   = 128  // past this, the copies leave the fastest cache
)

// copyBins lets a histogram with few bins have lanes, by giving each lane a copy of them. That serves the sums that an
// inner loop makes side by side, as the gradient of a few parameters does:
//
//	screma i { for k { sums[k] += f(i, k) } }
//
// becomes
//
//	screma tile { for strip { screma i in strip { for k { t[k][i] += f(i, k) } } }; for k { sums[k] += sum of t[k] } }
//
// It reports whether the cost model prefers that to lanes on the inner loops.
func copyBins(p *ir.Program, g *guard.Guard) bool {
	var updates []*ir.Stmt // one for each array
	total := ir.Int64(0)
	for s := range g.Loop.All() {
		switch {
		case s.Fold == 0:
		case !g.Invariant(s.Args[1]) || !isSameInEveryIteration(g, s.Args[2]):
			return false
		case !slices.ContainsFunc(updates, func(u *ir.Stmt) bool { return u.Args[0].Array == s.Args[0].Array }):
			updates, total = append(updates, s), g.Before.Op(ir.Add, total, bins.Slots(g.Before, s))
		}
	}
	if len(updates) == 0 {
		return false
	}
	b := g.Before
	worthwhile := b.Op(ir.And, b.Op(ir.Le, total, ir.Int64(fewBins)), b.Op(ir.Le, ir.Int64(4*binCopies), b.Op(ir.Sub, g.Loop.Hi(), g.Loop.Lo())))
	t := newTiler(p, g, binsTile)
	t.either(worthwhile, func(b *ir.Builder) []*ir.Value { return t.withCopies(b, updates) })
	if !slices.Contains(chooselanes.Best(p, t.lanes), t.lanes) {
		return false
	}
	t.lanes.Flags |= ir.Lanes
	t.commit()
	return true
}

// isSameInEveryIteration reports whether an offset depends only on the indices of inner loops.
func isSameInEveryIteration(g *guard.Guard, offset *ir.Value) bool {
	return !g.Polys.Of(offset).Any(func(v *ir.Value) bool { return g.Varies(v) && (g.LoopOf(v) == nil || g.LoopOf(v) == g.Loop) })
}

// withCopies builds the version of a tile whose lanes update copies of the bins.
func (t *tiler) withCopies(b *ir.Builder, updates []*ir.Stmt) []*ir.Value {
	copies := map[*ir.Array]buffer{}
	for _, u := range updates {
		elem, count := u.Args[0].Array.Elem, b.Op(ir.Mul, bins.Slots(b, u), ir.Int64(binCopies))
		array, memory := b.Scratch("bins", elem, count)
		copies[u.Args[0].Array] = buffer{array, memory}
		each := b.Loop(ir.Int64(0), count)
		each.MakeMap()
		in := b.In(each.Body())
		in.Op(ir.Store, array, memory, in.Op(ir.Mul, each.Index(), ir.Int64(int64(elem.Size()))), ir.Identity(u.Fold, elem))
	}

	strips := b.Loop(ir.Int64(0), b.Op(ir.Div, b.Op(ir.Add, b.Op(ir.Sub, t.last, t.first), ir.Int64(binCopies-1)), ir.Int64(binCopies)))
	strips.Index().Name = "strip"
	for _, v := range t.tiles.Carried() {
		strips.Carry(v)
	}
	in := b.In(strips.Body())
	first := in.Op(ir.Add, t.first, in.Op(ir.Mul, strips.Index(), ir.Int64(binCopies)))
	last := in.Op(ir.Add, first, in.Op(ir.Min, ir.Int64(binCopies), in.Op(ir.Sub, t.last, first)))
	t.lanes = t.overTile(in, ir.Subst{})
	t.lanes.Args = append([]*ir.Value{first, last}, strips.Carried()...)
	copy(strips.Nexts(), t.lanes.Results)
	for _, s := range slices.Collect(t.lanes.All()) {
		if !s.IsAccess() || copies[s.Args[0].Array].array == nil {
			continue
		}
		buf, address := copies[s.Args[0].Array], b.In(&ir.Block{})
		s.Args[0], s.Args[1], s.Args[2], s.Fold = buf.array, buf.memory, buf.lane(address, s.Args[2], address.Op(ir.Sub, t.lanes.Index(), first)), 0
		t.lanes.InsertBefore(s, address.Block.Stmts...)
	}
	for _, u := range updates {
		copies[u.Args[0].Array].gather(b, u)
	}
	return strips.Results
}

// lane builds the offset of one lane's copy of the bin at an offset.
func (buf buffer) lane(b *ir.Builder, offset, lane *ir.Value) *ir.Value {
	return b.Op(ir.Add, b.Op(ir.Mul, offset, ir.Int64(binCopies)), b.Op(ir.Mul, lane, ir.Int64(int64(buf.array.Array.Elem.Size()))))
}

// gather combines the copies into the bins of an update, and writes only those that some lane changed.
func (buf buffer) gather(b *ir.Builder, update *ir.Stmt) {
	elem, slots := buf.array.Array.Elem, b.Loop(ir.Int64(0), bins.Slots(b, update))
	b = b.In(slots.Body())
	offset, neutral := b.Op(ir.Mul, slots.Index(), ir.Int64(int64(elem.Size()))), ir.Identity(update.Fold, elem)
	lanes := b.Loop(ir.Int64(0), ir.Int64(binCopies))
	soFar, total := lanes.Carry(neutral)
	in, combine := b.In(lanes.Body()), b.In(&ir.Block{Params: []*ir.Value{soFar.Like(), soFar.Like()}})
	lanes.Nexts()[0] = in.Op(update.Fold, soFar, in.Op(ir.Load, buf.array, buf.memory, buf.lane(in, offset, lanes.Index())))
	combine.Block.Yield = []*ir.Value{combine.Op(update.Fold, combine.Block.Params...)}
	lanes.Op, lanes.Blocks = ir.Screma, append(lanes.Blocks, &ir.Block{Yield: []*ir.Value{neutral}}, combine.Block)

	b.When(bins.IsChanged(b, update.Fold, total), func(b *ir.Builder) {
		version, base := update.Args[0], update.Args[1]
		store := b.Op(ir.Store, version, base, offset, b.Op(update.Fold, b.Op(ir.Load, version, base, offset), total)).Def
		store.Fold, store.Text, store.Pos = update.Fold, update.Text, update.Pos
	})
}
