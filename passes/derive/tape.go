package derive

import (
	"cmp"
	"slices"

	"github.com/futgen/futgen/ir"
)

// A tape saves one value of the function, for each iteration of the loops between it and a block, the tape's home.
// Running the home fills the tape, and any replay of a block inside the home reads it.
//
// Every value that might be needed gets one. Most turn out unread, and die with their stores.
type tape struct {
	home           *ir.Block
	array          *ir.Array
	pointer, count *ir.Value  // the block that holds it; these have tapes too, if a loop within the home defines them
	loops          []*ir.Stmt // those whose iterations are the elements of that block
}

// firstCapacity is the number of elements with which a tape of unknown length starts.
const firstCapacity = 16

// chooseTapes saves what a replay could not compute again: loads of what is later overwritten, pointers to blocks that
// outlive the iteration which makes them, fickle decisions, and what loops carry.
func (r *reverser) chooseTapes() {
	type wish struct {
		v    *ir.Value
		home *ir.Block
	}
	var wishes []wish
	stores := slices.DeleteFunc(accessesIn(r.body), func(s *ir.Stmt) bool { return s.Op != ir.Store || r.nodes[arrayOf(s)] == nil })
	fickle := r.fickleDecisions()
	onlyCombined := r.onlyCombined()
	for s := range r.body.All() {
		switch {
		case s.Op == ir.Load && r.isOverwritten(r.primalOf(s), stores):
			wishes = append(wishes, wish{s.Result(), r.ofArray(arrayOf(s)).home})
			if onlyCombined[s.Result()] {
				r.combines[s.Result()] = []*ir.Stmt{s}
			}
		case isLinear(s):
			if loads := r.combinedBy(s); len(loads) > 1 {
				wishes = append(wishes, wish{s.Result(), r.ofArray(arrayOf(loads[0])).home})
			}
		case s.Op == ir.Alloc:
			wishes = append(wishes, wish{s.Result(), r.ofPointer(s.Result()).home})
		case fickle[s]:
			wishes = append(wishes, wish{s.Result(), r.body})
		case s.Op.IsLoop():
			for _, v := range s.Carried() {
				wishes = append(wishes, wish{v, r.blockOf[s]})
			}
			if plan := r.loops[s]; plan != nil && len(plan.factors) > 0 {
				for _, v := range r.actives(plan.fold.Results) {
					wishes = append(wishes, wish{v, r.blockOf[s]})
				}
			}
		}
	}
	for _, w := range wishes {
		r.save(w.v, w.home)
	}
}

// isLinear reports whether s can be reversed without knowing its operands.
func isLinear(s *ir.Stmt) bool {
	return (s.Op == ir.Add || s.Op == ir.Sub || s.Op == ir.Mul && s.Args[1].IsConst()) && s.Result().Type.IsFloat()
}

// onlyCombined finds the values that are not needed themselves where their sums are known.
func (r *reverser) onlyCombined() map[*ir.Value]bool {
	only := map[*ir.Value]bool{}
	for s := range r.body.All() {
		for _, v := range s.Args {
			if isSoFar, seen := only[v]; !seen || isSoFar {
				only[v] = isLinear(s) || s.Op == ir.Store
			}
		}
	}
	return only
}

// combinedBy returns the saved loads of one memory that a linear statement combines. It is cheaper to save the outcome,
// as the one difference of a stencil and not each of its points.
func (r *reverser) combinedBy(s *ir.Stmt) (loads []*ir.Stmt) {
	for _, v := range s.Args {
		for _, load := range r.combines[v] {
			if r.blockOf[load] != r.blockOf[s] || len(loads) > 0 && arrayOf(load).Memory != arrayOf(loads[0]).Memory {
				return nil
			}
			if !slices.Contains(loads, load) {
				loads = append(loads, load)
			}
		}
	}
	r.combines[s.Result()] = loads
	return loads
}

// primalOf returns the load that one of a shadow header repeats, and any other as it is.
func (r *reverser) primalOf(load *ir.Stmt) *ir.Stmt {
	if r.nodes[arrayOf(load)] != nil {
		return load
	}
	stmts := r.blockOf[load].Stmts
	return stmts[slices.Index(stmts, load)-1]
}

// save gives v a tape, unless home defines it and so still has it.
func (r *reverser) save(v *ir.Value, home *ir.Block) {
	if v.IsConst() || r.within(home, r.definedIn(v)) || r.tapes[v] != nil && r.within(home, r.tapes[v].home) {
		return
	}
	block, name := r.definedIn(v), "saved "+cmp.Or(v.Name, textOf(v), "values")
	t := &tape{home: home, array: &ir.Array{Name: name, Elem: v.Type}}
	t.array.Memory = &ir.Memory{Name: name, Layout: v.Type.Go(), Fresh: true, Alone: true}
	r.tapes[v], r.memories[t.array.Memory], r.isTape[t.array] = t, &space{home: home}, true

	var pointer, count *ir.Value
	if loops := r.tree.loops(block, home); len(loops) > 0 && !isRegular(loops[len(loops)-1]) {
		t.loops = loops[len(loops)-1:]
		pointer, count = r.makeGrowing(t)
	} else {
		t.loops = r.box(loops)
		r.makeFixed(t, r.path(block, home)[0])
		pointer, count = t.pointer, t.count
	}
	write := func(b *ir.Builder) {
		size := int64(v.Type.Size())
		store(b, t.array, b.Window(pointer, count, size), b.Op(ir.Mul, position(b, t.loops, nil), ir.Int64(size)), v, name)
	}
	if v.Def != nil {
		r.insertAfter(v.Def, write)
	} else {
		r.insert(block, len(block.Stmts), r.owner[block].Pos, write)
	}
	r.save(t.pointer, home)
	if !t.count.Op().IsScalar() {
		r.save(t.count, home)
	}
}

func textOf(v *ir.Value) string {
	if v.Op() != ir.Load {
		return ""
	}
	return v.Def.Text
}

// box returns the last few of some nested loops: as many as have their ranges known before the first starts.
func (r *reverser) box(loops []*ir.Stmt) []*ir.Stmt {
	first := len(loops)
	for ; first > 0 && isRegular(loops[first-1]); first-- {
		varies := r.variesIn(loops[first-1])
		if slices.ContainsFunc(loops[first:], func(s *ir.Stmt) bool { return varies(s.Lo()) || varies(s.Hi()) }) {
			break
		}
	}
	return loops[first:]
}

func (t *tape) allocate(b *ir.Builder, count *ir.Value) *ir.Value {
	p := b.Typed(ir.Alloc, ir.Ptr, count)
	p.Name, p.Def.Size = t.array.Name, int64(t.array.Elem.Size())
	if t.array.Elem == ir.Ptr {
		p.Def.Text = "p"
	} else {
		p.Def.Flags |= ir.Uninit
	}
	return p
}

// makeFixed allocates a tape before its loops, or without any before outermost.
func (r *reverser) makeFixed(t *tape, outermost *ir.Stmt) {
	if len(t.loops) > 0 {
		outermost = t.loops[0]
	}
	r.insertBefore(outermost, func(b *ir.Builder) {
		t.count = ir.Int64(1)
		volume := ir.Float(ir.F64, 1)
		for _, loop := range t.loops {
			n := b.Op(ir.Max, b.Op(ir.Sub, loop.Hi(), loop.Lo()), ir.Int64(0))
			t.count, volume = b.Op(ir.Mul, t.count, n), b.Op(ir.Mul, volume, b.Convert(ir.F64, n))
		}
		// A size that has wrapped around must fail, and not make a short block.
		const most = ir.MaxAllocation / 8
		t.count = b.Op(ir.Select, b.Op(ir.Le, volume, ir.Float(ir.F64, most)), t.count, ir.Int64(2*most))
		t.pointer = t.allocate(b, t.count)
	})
}

// position builds the number of the current iteration of a box of loops, in a copy of them that m describes.
func position(b *ir.Builder, box []*ir.Stmt, m ir.Subst) *ir.Value {
	at := ir.Int64(0)
	for _, loop := range box {
		lo, hi := m.Of(loop.Lo()), m.Of(loop.Hi())
		at = b.Op(ir.Add, b.Op(ir.Mul, at, b.Op(ir.Sub, hi, lo)), b.Op(ir.Sub, m.Of(loop.Index()), lo))
	}
	return at
}

// makeGrowing allocates the tape of a loop that may stop early, and doubles it whenever it is full. It returns the block
// that an iteration writes to.
func (r *reverser) makeGrowing(t *tape) (pointer, count *ir.Value) {
	loop := t.loops[0]
	var first *ir.Value
	r.insertBefore(loop, func(b *ir.Builder) { first = t.allocate(b, ir.Int64(firstCapacity)) })
	old, capacity := r.carry(loop, first, t.array.Name), r.carry(loop, ir.Int64(firstCapacity), "capacity")
	size, n := int64(t.array.Elem.Size()), len(loop.Results)
	t.pointer, t.count = loop.Results[n-2], loop.Results[n-1]
	var block []*ir.Value
	r.insert(loop.Body(), 0, loop.Pos, func(b *ir.Builder) {
		block = b.If(b.Op(ir.Eq, position(b, t.loops, nil), capacity), func(b *ir.Builder) []*ir.Value {
			doubled := b.Op(ir.Add, capacity, capacity)
			grown := t.allocate(b, doubled)
			from, to := b.Window(old, capacity, size), b.Window(grown, doubled, size)
			move := b.Loop(ir.Int64(0), capacity)
			move.Flags |= ir.Sequential | ir.Rare // it is not worth a kernel
			b = b.In(move.Body())
			offset := b.Op(ir.Mul, move.Index(), ir.Int64(size))
			store(b, t.array, to, offset, load(b, t.array, from, offset, t.array.Name), t.array.Name)
			return []*ir.Value{grown, doubled}
		}, func(*ir.Builder) []*ir.Value { return []*ir.Value{old, capacity} })
	})
	copy(loop.Nexts()[n-2:], block)
	return block[0], block[1]
}
