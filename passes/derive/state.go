package derive

import (
	"slices"

	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/ir/poly"
)

// A state is all that a loop touches of one memory, where that is a few blocks of known size. The loop can then
// be given copies of them.
type state struct {
	*analysis
	loop     *ir.Stmt
	accesses []*ir.Stmt
	columns  []column
	size     int64 // of an element
	compared bool  // the loop compares pointers to its blocks, and so can tell nil from empty

	fixed    []*ir.Value        // the windows from before the loop
	changed  map[*ir.Value]bool // those of them that it may write to
	carried  []int              // which of the loop's carried values point to the other blocks
	counts   map[*ir.Value]*ir.Value
	replaced bool // each iteration makes those anew, and does not just swap them

	rows   *state // if the blocks are tables, what the loop touches of their rows; see gridOf
	length column // of the tables

	copies    map[*ir.Array]*ir.Array
	locals    map[*ir.Value]*ir.Value // the copy of each fixed window
	originals map[int]*ir.Value       // for each swapped copy, the block that it stands for once the loop has ended
}

// A column is one scalar of every element.
type column struct {
	array  *ir.Array
	offset int64
}

// stateOf returns the state of a loop in a memory, or nil if it cannot be copied.
func (a *analysis) stateOf(loop *ir.Stmt, memory *ir.Memory) *state {
	st := a.newState(loop, memory)
	if !memory.Fresh && !memory.Apart || !st.findColumns() || !st.findBlocks() ||
		slices.ContainsFunc(st.columns, func(c column) bool { return c.array.Elem == ir.Ptr }) {
		return nil
	}
	return st
}

func (a *analysis) newState(loop *ir.Stmt, memory *ir.Memory) *state {
	accesses := slices.DeleteFunc(accessesIn(loop.Body()), func(s *ir.Stmt) bool { return arrayOf(s).Memory != memory })
	st := &state{analysis: a, loop: loop, accesses: accesses, counts: map[*ir.Value]*ir.Value{}, changed: map[*ir.Value]bool{}}
	for s := range loop.Body().All() {
		st.compared = st.compared || s.Op.IsComparison() && slices.ContainsFunc(s.Args, st.isOwn)
	}
	return st
}

// isOwn reports whether v points into the memory of the state.
func (st *state) isOwn(v *ir.Value) bool {
	return isPointer(v) && st.ofPointer(v) == st.ofArray(arrayOf(st.accesses[0]))
}

// everyAccess includes those to rows.
func (st *state) everyAccess() []*ir.Stmt {
	if st.rows == nil {
		return st.accesses
	}
	return slices.Concat(st.accesses, st.rows.accesses)
}

func (st *state) findColumns() bool {
	for _, s := range st.accesses {
		if s.Args[1].Op() != ir.Window {
			return false
		}
		st.size = s.Args[1].Def.Size
		c := column{array: arrayOf(s)}
		if int64(c.array.Elem.Size()) < st.size {
			moving, fixed := st.polys.Of(s.Args[2]).Partition(func(*ir.Value) bool { return true })
			if moving.TooBig || slices.ContainsFunc(moving.Terms, func(t poly.Term) bool { return t.Coef%st.size != 0 }) {
				return false
			}
			at, _ := fixed.Constant()
			c.offset = (at%st.size + st.size) % st.size
		}
		if !slices.Contains(st.columns, c) {
			st.columns = append(st.columns, c)
		}
	}
	return true
}

func (st *state) findBlocks() bool {
	loop, varies := st.loop, st.variesIn(st.loop)
	for s := range loop.Body().All() {
		switch {
		case s.IsAccess() && st.isOwn(elementOf(s)), s.Op == ir.Offset && st.isOwn(s.Result()):
			return false
		case s.Op == ir.Window && st.isOwn(s.Result()) && s.Args[0].Op() != ir.Alloc:
			p, count := s.Args[0], s.Args[1]
			if !slices.Contains(loop.Carried(), p) || varies(count) && !slices.Contains(loop.Carried(), count) || st.counts[p] != nil && st.counts[p] != count {
				return false
			}
			st.counts[p] = count
		}
	}
	st.fixed = slices.DeleteFunc(freeIn(loop), func(v *ir.Value) bool { return !st.isOwn(v) })
	blocks := slices.Clone(st.fixed)
	for _, w := range st.fixed {
		st.changed[w] = slices.ContainsFunc(st.accesses, func(s *ir.Stmt) bool { return s.Op == ir.Store && !st.distinct(w, s.Args[1]) })
	}
	for k, p := range loop.Carried() {
		if st.isOwn(p) {
			st.carried, blocks = append(st.carried, k), append(blocks, p)
			st.replaced = st.replaced || loop.Nexts()[k].Op() == ir.Alloc
		}
	}
	for k, p := range blocks {
		if slices.ContainsFunc(blocks[:k], func(q *ir.Value) bool { return !st.distinct(p, q) }) {
			return false
		}
	}
	writesOldBlock := func(s *ir.Stmt) bool {
		return s.Op == ir.Store && varies(s.Args[1]) && bare(s.Args[1]).Op() != ir.Alloc
	}
	return !slices.ContainsFunc(st.fixed, func(w *ir.Value) bool { return w.Op() != ir.Window }) &&
		!slices.ContainsFunc(st.carried, func(k int) bool { return !st.keepsCount(k) }) &&
		!(st.replaced && slices.ContainsFunc(st.accesses, writesOldBlock))
}

// keepsCount reports whether the count that goes with a carried pointer also goes with its next value.
func (st *state) keepsCount(k int) bool {
	loop := st.loop
	count, next := st.countAmong(k, loop.Nexts()), loop.Nexts()[k]
	if count == nil || st.replaced != (next.Op() == ir.Alloc) {
		return false
	}
	if !st.replaced {
		return st.counts[next] == count
	}
	spare, ok := st.polys.Of(next.Arg(0)).Minus(st.polys.Of(count)).Constant()
	return ok && spare == 0 && st.variesIn(loop)(next)
}

// countAmong returns the count of the kth carried pointer, given the inits, nexts or results of the loop.
func (st *state) countAmong(k int, values []*ir.Value) *ir.Value {
	count := st.counts[st.loop.Carried()[k]]
	if at := slices.Index(st.loop.Carried(), count); at >= 0 {
		return values[at]
	}
	return count
}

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
	if st.rename(); st.rows != nil {
		st.rows.rename()
	}
	st.locals, st.originals = map[*ir.Value]*ir.Value{}, map[int]*ir.Value{}
	for _, w := range st.fixed {
		st.locals[w] = st.allocate(b, w.Arg(1))
		st.copy(b, w, st.locals[w], true)
	}
	ir.Subst(st.locals).Apply(loop.Body())
	outside := slices.Clone(loop.Inits())
	for _, k := range st.carried {
		count := st.countAmong(k, outside)
		local := st.allocate(b, count)
		st.copy(b, window(b, outside[k], count, st.size), local, true)
		loop.Inits()[k] = st.standIn(b, outside[k], local.Arg(0))
	}
	if st.replaced {
		return
	}
	params := map[*ir.Value]*ir.Value{}
	for _, k := range st.carried {
		params[loop.Carried()[k]], st.originals[k] = loop.Carry(outside[k])
	}
	for _, k := range st.carried {
		loop.Nexts()[slices.Index(loop.Results, st.originals[k])] = params[loop.Nexts()[k]]
	}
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
		if st.rows != nil || st.changed[w] {
			st.copy(b, w, st.locals[w], false)
		}
	}
	for _, k := range st.carried {
		count := st.countAmong(k, st.loop.Results)
		var original *ir.Value
		if st.replaced {
			original = st.allocate(b, count)
		} else {
			original = window(b, st.originals[k], count, st.size)
		}
		st.copy(b, original, window(b, st.loop.Results[k], count, st.size), false)
		outer.Nexts()[k] = original.Arg(0)
	}
}

// allocate returns the window of a new block.
func (st *state) allocate(b *ir.Builder, count *ir.Value) *ir.Value {
	p := b.Typed(ir.Alloc, ir.Ptr, count)
	p.Name, p.Def.Size, p.Def.Text = st.columns[0].array.Name, st.size, st.pointerMap()
	return window(b, p, count, st.size)
}

// copy builds a loop that copies the elements of one window to another.
func (st *state) copy(b *ir.Builder, original, local *ir.Value, in bool) {
	count := local.Arg(1)
	if count.IsConst() { // the window of a Go pointer holds one element even if that is nil
		count = b.Op(ir.Select, b.Op(ir.Eq, original.Arg(0), null), i64(0), count)
	}
	loop := b.Loop(i64(0), count)
	b = b.In(loop.Body())
	for _, c := range st.columns {
		element := b.Op(ir.Mul, loop.Index(), i64(st.size))
		offset, name := b.Op(ir.Add, element, i64(c.offset)), c.array.Name
		if c.array.Elem == ir.Ptr {
			st.copyRow(b, c, original, local, element, in)
		} else if in {
			store(b, st.copies[c.array], local, offset, load(b, c.array, original, offset, name), name)
		} else if slices.Contains(st.loop.Writes(), st.copies[c.array]) {
			store(b, c.array, original, offset, load(b, st.copies[c.array], local, offset, name), name)
		}
	}
}
