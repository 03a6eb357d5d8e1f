package derive

import (
	"slices"
	"strings"

	"github.com/futgen/futgen/ir"
)

// This file gives a loop a copy of its state to work on.

// rename gives the accesses a new memory.
func (st *state) rename() {
	original := st.columns[0].array.Memory
	memory := &ir.Memory{Name: original.Name, Layout: original.Layout, Fresh: true, Alone: true}
	st.copies = map[*ir.Array]*ir.Array{}
	for _, s := range st.accesses {
		array := arrayOf(s)
		if st.copies[array] == nil {
			st.copies[array] = &ir.Array{Name: array.Name, Elem: array.Elem, Memory: memory}
		}
		s.Args[0] = anyVersion(st.copies[array])
	}
}

// enter builds the copies, and makes the loop use them.
func (st *state) enter(b *ir.Builder) {
	loop := st.loop
	st.locals, st.originals = ir.Subst{}, ir.Subst{}
	if !st.replaced {
		st.track(loop)
	}
	if st.rename(); st.rows != nil {
		st.rows.rename()
	}
	for _, w := range st.fixed {
		count := w.Arg(1)
		if st.limit != nil {
			count = b.Op(ir.Min, count, st.limit)
		}
		st.locals[w] = st.allocate(b, count)
		st.copy(b, w, st.locals[w], true)
	}
	st.locals.Apply(loop.Body())
	for _, k := range st.carried {
		outside, count := loop.Inits()[k], st.countAmong(k, loop.Inits())
		local := st.allocate(b, count)
		st.copy(b, b.Window(outside, count, st.size), local, true)
		loop.Inits()[k] = st.standIn(b, outside, local.Arg(0))
	}
}

// track makes a branch or loop swap the originals of the blocks, wherever it swaps those.
func (st *state) track(s *ir.Stmt) {
	define := func(p, original *ir.Value) *ir.Value {
		st.originals[p] = original
		return original
	}
	double(s, st.isOwn, st.originals.Of, define, func(b *ir.Block) {
		for _, inner := range b.Stmts {
			if len(inner.Blocks) > 0 {
				st.track(inner)
			}
		}
	})
}

// standIn returns the pointer that the loop is given in place of original.
func (st *state) standIn(b *ir.Builder, original, local *ir.Value) *ir.Value {
	if !st.compared {
		return local
	}
	return b.Op(ir.Select, b.Op(ir.Eq, original, null), null, local)
}

// leave builds the copying back, after the loop. The loop around it carries the originals.
func (st *state) leave(b *ir.Builder, outer *ir.Stmt) {
	for _, w := range st.fixed {
		if st.rows != nil || slices.Contains(st.changed, w) {
			st.copy(b, w, st.locals[w], false)
		}
	}
	for _, k := range st.carried {
		count := st.countAmong(k, st.loop.Results)
		var original *ir.Value
		if st.replaced {
			original = st.allocate(b, count)
		} else {
			original = b.Window(st.originals[st.loop.Results[k]], count, st.size)
		}
		st.copy(b, original, b.Window(st.loop.Results[k], count, st.size), false)
		outer.Nexts()[k] = original.Arg(0)
	}
}

// allocate returns the window of a new block.
func (st *state) allocate(b *ir.Builder, count *ir.Value) *ir.Value {
	p := b.Typed(ir.Alloc, ir.Ptr, count)
	p.Name, p.Def.Size, p.Def.Text = st.columns[0].array.Name, st.size, st.pointerMap()
	return b.Window(p, count, st.size)
}

// copy builds a loop that copies the elements of one window to another.
func (st *state) copy(b *ir.Builder, original, local *ir.Value, in bool) {
	count := local.Arg(1)
	if original.Arg(1).IsConst() { // the window of a Go pointer holds one element even if that is nil
		count = b.Op(ir.Select, b.Op(ir.Eq, original.Arg(0), null), ir.Int64(0), count)
	}
	loop := b.Loop(ir.Int64(0), count)
	b = b.In(loop.Body())
	for _, c := range st.columns {
		element := b.Op(ir.Mul, loop.Index(), ir.Int64(st.size))
		offset, name := b.Op(ir.Add, element, ir.Int64(c.offset)), c.array.Name
		if c.array.Elem == ir.Ptr {
			st.copyRow(b, c, original, local, element, in)
		} else if in {
			store(b, st.copies[c.array], local, offset, load(b, c.array, original, offset, name), name)
		} else if slices.Contains(st.loop.Writes(), st.copies[c.array]) {
			store(b, c.array, original, offset, load(b, st.copies[c.array], local, offset, name), name)
		}
	}
}

// pointerMap returns the Text of an Alloc of the state's elements.
func (st *state) pointerMap() string {
	if st.rows == nil {
		return ""
	}
	words := []byte(strings.Repeat("s", int(st.size/8)))
	for _, c := range st.columns {
		if c.array.Elem == ir.Ptr {
			words[c.offset/8] = 'p'
		}
	}
	return string(words)
}

// copyRow builds the copying of the row whose pointer is in column c of the element at an offset.
func (st *state) copyRow(b *ir.Builder, c column, original, local, element *ir.Value, in bool) {
	at := b.Op(ir.Add, element, ir.Int64(c.offset))
	count := load(b, st.length.array, original, b.Op(ir.Add, element, ir.Int64(st.length.offset)), c.array.Name)
	row := b.Window(load(b, c.array, original, at, c.array.Name), count, st.rows.size)
	var own *ir.Value
	if in {
		own = st.rows.allocate(b, count)
		store(b, st.copies[c.array], local, at, st.rows.standIn(b, row.Arg(0), own.Arg(0)), c.array.Name)
	} else {
		own = b.Window(load(b, st.copies[c.array], local, at, c.array.Name), count, st.rows.size)
	}
	st.rows.copy(b, row, own, in)
}
