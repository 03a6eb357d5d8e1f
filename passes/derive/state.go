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

	fixed    []*ir.Value // the windows from before the loop
	changed  []*ir.Value // those of them that it may write to
	carried  []int       // which of the loop's carried values point to the other blocks
	counts   map[*ir.Value]*ir.Value
	replaced bool // each iteration makes those anew, and does not just swap them

	rows   *state // if the blocks are tables, what the loop touches of their rows; see gridOf
	length column // of the tables

	limit     *ir.Value // if not nil, no element from this one on is touched
	copies    map[*ir.Array]*ir.Array
	locals    ir.Subst // the copy of each fixed window
	originals ir.Subst // for each pointer to a swapped copy, the block that it stands for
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
	st := &state{analysis: a, loop: loop, accesses: accesses, counts: map[*ir.Value]*ir.Value{}}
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

// findBlocks reports whether all that the loop touches lies in distinct blocks, whose counts are known before it starts.
func (st *state) findBlocks() bool {
	loop := st.loop
	st.fixed = slices.DeleteFunc(freeIn(loop), func(v *ir.Value) bool { return !st.isOwn(v) })
	st.changed = slices.DeleteFunc(slices.Clone(st.fixed), func(w *ir.Value) bool {
		return !slices.ContainsFunc(st.accesses, func(s *ir.Stmt) bool { return s.Op == ir.Store && !st.distinct(w, s.Args[1]) })
	})
	blocks := slices.Clone(st.fixed)
	for k, p := range loop.Carried() {
		if st.isOwn(p) {
			st.carried, blocks = append(st.carried, k), append(blocks, p)
			st.replaced = st.replaced || loop.Nexts()[k].Op() == ir.Alloc
		}
	}
	for s := range loop.Body().All() {
		switch {
		case s.IsAccess() && st.isOwn(elementOf(s)), s.Op == ir.Offset && st.isOwn(s.Result()):
			return false
		case s.Op == ir.Window && st.isOwn(s.Result()) && s.Args[0].Op() != ir.Alloc && !st.hasCount(s.Args[0], s.Args[1]):
			return false
		case s.Op == ir.Store && st.replaced && st.isOwn(s.Args[1]) && st.variesIn(loop)(s.Args[1]) && s.Args[1].Bare().Op() != ir.Alloc:
			return false
		}
	}
	for k, p := range blocks {
		if slices.ContainsFunc(blocks[:k], func(q *ir.Value) bool { return !st.distinct(p, q) }) {
			return false
		}
	}
	return !slices.ContainsFunc(st.fixed, func(w *ir.Value) bool { return w.Op() != ir.Window }) &&
		!slices.ContainsFunc(st.carried, func(k int) bool {
			return st.counts[loop.Carried()[k]] == nil || st.replaced && loop.Nexts()[k].Op() != ir.Alloc
		})
}

// hasCount reports whether p is always one of the carried blocks, with count as its number of elements. It works by
// induction, and records the count of each pointer on the way.
func (st *state) hasCount(p, count *ir.Value) bool {
	varies := st.variesIn(st.loop)
	if known := st.counts[p]; known != nil || !varies(p) {
		return known == count
	}
	if p.Op() == ir.Alloc {
		spare, ok := st.polys.Of(p.Arg(0)).Minus(st.polys.Of(count)).Constant()
		return st.replaced && ok && spare == 0
	}
	st.counts[p] = count
	s, k := st.slot(p)
	if s == nil {
		return false
	}
	pointers, counts := sources(s, k), [2]*ir.Value{count, count}
	if other, j := st.slot(count); other == s {
		counts = sources(s, j)
	} else if s == st.loop && varies(count) {
		return false
	}
	return (s == st.loop || st.hasCount(pointers[0], counts[0])) && st.hasCount(pointers[1], counts[1])
}

// countAmong returns the count of the kth carried pointer, given the inits, nexts or results of the loop.
func (st *state) countAmong(k int, values []*ir.Value) *ir.Value {
	count := st.counts[st.loop.Carried()[k]]
	if at := slices.Index(st.loop.Carried(), count); at >= 0 {
		return values[at]
	}
	return count
}
