// Package shortcircuit builds a block in the place that it would be copied to.
//
//	a = alloc n; fill a                       all = alloc n+m
//	all = alloc n+m                becomes    a = offset all, 0; fill a
//	copy a to all[0:n]
//
// Both blocks must be allocated in the block that holds the copy. The source must be copied whole and never used again,
// and its part of the destination must be untouched until then. The destination is allocated earlier only if it is
// no larger than a few blocks that exist by then, since a check on the way might have spared the source the allocation.
package shortcircuit

import (
	"slices"

	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/ir/origin"
	"github.com/futgen/futgen/ir/poly"
	"github.com/futgen/futgen/passes/internal/sizes"
)

// Run runs the pass.
func Run(p *ir.Program) error {
	f := p.Region()
	m := &mover{tracer: origin.Trace(f), placed: map[*ir.Value]part{}}
	if m.block(f.Body, sizes.AtStart(f)); m.changed {
		ir.Rethread(f)
	}
	return nil
}

type mover struct {
	tracer  *origin.Tracer
	placed  map[*ir.Value]part // the blocks that have become parts of others
	changed bool
}

func (m *mover) block(b *ir.Block, known sizes.Known) {
	atStart := known
	for _, s := range slices.Clone(b.Stmts) {
		for _, inner := range s.Blocks {
			m.block(inner, known)
		}
		if t, ok := transferOf(s, known); ok {
			m.elide(b, s, t, atStart)
		}
		known = known.After(s)
	}
}

// elide removes the loop that makes a transfer, if it can. It is given what is known at the start of b.
func (m *mover) elide(b *ir.Block, loop *ir.Stmt, t transfer, known sizes.Known) {
	from, to := t.from.Def, t.to
	fromAt, toAt, loopAt := slices.Index(b.Stmts, from), slices.Index(b.Stmts, to), slices.Index(b.Stmts, loop)
	if fromAt < 0 || toAt < 0 || from == to || from.Op != ir.Alloc || from.Size != to.Size || from.Text != to.Text {
		return
	}
	for _, s := range b.Stmts[:fromAt+1] {
		known = known.After(s)
	}
	total := known.Of(to.Args[0])
	if !t.part.count.Equal(known.Of(from.Args[0])) || !known.IsSize(t.part.start) || !known.IsSize(total.Minus(t.part.end())) {
		return
	}
	source, destination := m.tracer.Follow(from, b), m.tracer.Follow(to, b)
	if !diesAt(b, loopAt, source, t) || destination.Passed {
		return
	}
	for _, s := range b.Stmts[toAt:loopAt] {
		if m.disturbs(s, source, destination, t, known) {
			return
		}
	}
	for _, s := range b.Stmts[fromAt:loopAt] {
		for _, access := range source.Accesses(s) {
			array := t.arrays[access.Args[0].Array]
			access.Args[0] = &ir.Value{Type: ir.Version, Name: array.Name, Array: array}
		}
	}
	b.Stmts = slices.Delete(b.Stmts, loopAt, loopAt+1)
	m.place(b, t, total)
}

// diesAt reports whether the source of a transfer is only ever accessed, in fields that are copied, and not after the
// statement of b at the given position.
func diesAt(b *ir.Block, position int, source *origin.Reach, t transfer) bool {
	for s := range b.All() {
		switch {
		case slices.ContainsFunc(s.Blocks, func(inner *ir.Block) bool { return source.AnyOf(inner.Yield) }):
			return false
		case !source.AnyOf(s.Args), s.Op == ir.Window, s.Op == ir.Offset:
		case !s.IsAccess() || t.arrays[s.Args[0].Array] == nil || source.AnyOf(s.Args[2:]) || !t.covers(s):
			return false
		}
	}
	return !source.AnyOf(b.Yield) && !slices.ContainsFunc(b.Stmts[position+1:], source.UsedBy)
}

// disturbs reports whether s may touch the part that a transfer is to write. It also objects if s would come to load
// one part of a block and store another, which could keep it from being parallel.
func (m *mover) disturbs(s *ir.Stmt, source, destination *origin.Reach, t transfer, known sizes.Known) bool {
	accesses := destination.Accesses(s)
	if other, ok := transferOf(s, known); ok && other.to == t.to && !destination.Aliases[other.from] {
		return !other.part.avoids(t.part, known)
	}
	return slices.ContainsFunc(accesses, func(access *ir.Stmt) bool {
		p := access.Args[1].Pointer()
		for p.Op() == ir.Offset && p.Arg(0) != t.to.Result() {
			p = p.Arg(0)
		}
		other, ok := m.placed[p]
		return !ok || !other.avoids(t.part, known) || access.Op == ir.Load && source.UsedBy(s)
	})
}

// place turns the allocation of a transfer's source into a part of its destination, which has total elements.
func (m *mover) place(b *ir.Block, t transfer, total poly.Poly) {
	from, to := t.from.Def, t.to
	before := &ir.Builder{Block: &ir.Block{}, Pos: from.Pos}
	if at := slices.Index(b.Stmts, to); at > slices.Index(b.Stmts, from) {
		b.Stmts, to.Args[0] = slices.Delete(b.Stmts, at, at+1), total.Emit(before)
		before.Append(to)
	}
	offset := t.part.start.Times(poly.Const(to.Size)).Emit(before)
	b.Stmts = slices.Insert(b.Stmts, slices.Index(b.Stmts, from), before.Block.Stmts...)
	to.Flags &= from.Flags | ^ir.Uninit
	from.Op, from.Flags, from.Text = ir.Offset, 0, ""
	from.Args = []*ir.Value{to.Result(), to.Args[0], offset, from.Args[0]}
	m.placed[t.from], m.changed = t.part, true
}
