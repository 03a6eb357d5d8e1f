package vector

import (
	"math/bits"
	"slices"

	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/ir/lanes"
	"github.com/futgen/futgen/targets/vector/vir"
)

// What follows is for kernels that memory limits.

// onlyReads reports whether the kernel does nothing but reduce one array, which it reads in order.
func (p *Plan) onlyReads() bool {
	loads := 0
	for _, s := range p.screma.Body().Stmts {
		switch {
		case s.Op == ir.Load && p.shapes.Address(s).Stride == int64(s.Result().Type.Size()):
			loads++
		case !s.Op.IsScalar():
			return false
		}
	}
	return p.small() && p.screma.Flags&ir.Prefix == 0 && loads == 1
}

// leastStream is the number of elements from which a part of a range is worth a stream of its own.
const leastStream = 1024

// distantGangs cuts as much of the range as it can into equal parts, runs a gang of each in every iteration, and
// folds their accumulators into sums. One core gets more from memory in several streams than in one. If the
// parts would be short, the gangs are neighbours instead, since the next call may well go on where this one ends.
func (v *vectoriser) distantGangs(next vir.Reg, parts int, sums []variable) {
	lo, hi, gang := v.Read(next), v.register(v.value(v.screma.Hi())), uint64(v.gang)
	length := v.OpConst(vir.And, ir.I64, v.divideUnsigned(ir.U64, v.Op(vir.Sub, ir.I64, hi, lo), uint64(parts), true), -gang)
	v.block("rest", 1, func(exit vir.Label) {
		v.JumpIf(exit, vir.Eq, ir.I64, length, v.Int(0))
		own := make([][]variable, parts)
		for k := range own {
			own[k] = v.accumulators()
		}
		skip := func(from, distance vir.Reg, k int) vir.Reg {
			return v.Op(vir.Add, ir.I64, from, v.OpConst(vir.Mul, ir.I64, distance, uint64(k)))
		}
		long, end := v.Op(vir.Le, ir.I64, v.Int(leastStream), length), skip(lo, length, parts)
		apart := v.Op(vir.Select, ir.I64, long, length, v.Int(int64(gang)))
		step := v.Op(vir.Select, ir.I64, long, v.Int(int64(gang)), v.Int(int64(parts*v.gang)))
		stop := v.Op(vir.Select, ir.I64, long, skip(lo, length, 1), end)
		v.loop("lanes", mainTrips, int64(parts)*v.fuel(v.screma), func(head vir.Label) {
			first := v.Read(next)
			for k, part := range own {
				index := &value{typ: ir.I64, scalar: skip(first, apart, k), stride: v.Int(1), depth: v.depth}
				v.write(part, v.gangBody(index, v.read(part)))
			}
			advanced := v.Op(vir.Add, ir.I64, first, step)
			v.Write(next, advanced)
			v.JumpIf(head, vir.Lt, ir.I64, advanced, stop)
		})
		v.Write(next, end)
		totals := each(own, v.read)
		for len(totals) > 1 {
			totals = append(totals[2:], v.combine(totals[0], totals[1]))
		}
		v.write(sums, totals[0])
	})
}

// cachedBytes is how much of its output a kernel leaves in the caches. Past that it streams, which saves reading each
// line before it is overwritten. So the decision needs no more than the index, and whoever reads next finds the start.
const cachedBytes = 4 << 20

// findStreamed finds the stores that may stream, and the index from which they do.
func (p *Plan) findStreamed() {
	body, bytes := p.screma.Body(), 0
	if p.Pauses || body.Contains(ir.Check) { // it must end with a fence
		return
	}
	for _, s := range body.Stmts {
		if s.Op != ir.Store || s.Flags&ir.Stream == 0 {
			continue
		}
		if size := s.Args[3].Type.Size(); size >= lanes.WordBytes && p.shapes.Address(s).Stride == int64(size) && p.shapes.Compaction(s) == nil {
			p.streamed, bytes = append(p.streamed, s), bytes+size
			p.streamFrom = cachedBytes / int64(bytes)
		}
	}
}

// streams reports whether the current gang may stream a store.
func (v *vectoriser) streams(s *ir.Stmt) bool {
	return v.target.Streams && v.inMainLoop && slices.Contains(v.streamed, s)
}

// stream emits the instructions of a store, which bypass the caches if they are far enough along and aligned.
func (v *vectoriser) stream(stores []vir.Instr) {
	emit := func(op vir.Op) {
		for _, in := range stores {
			in.Op, in.Args = op, slices.Clone(in.Args)
			v.Emit(in)
		}
	}
	v.block("stored", 1, func(done vir.Label) {
		v.block("cached", 1, func(cached vir.Label) {
			v.JumpIf(cached, vir.Lt, ir.I64, v.value(v.screma.Index()).scalar, v.Int(v.streamFrom))
			mem := stores[0].Mem
			address := v.OpConst(vir.Add, ir.I64, mem.Base, uint64(mem.Disp))
			if mem.Index != 0 {
				address = v.Op(vir.Add, ir.I64, address, v.OpConst(vir.Mul, ir.I64, mem.Index, uint64(mem.Scale)))
			}
			v.JumpIf(cached, vir.Ne, ir.I64, v.OpConst(vir.And, ir.I64, address, uint64(v.VectorBytes-1)), v.Int(0))
			emit(vir.StoreStreamed)
			v.Goto(done)
		})
		emit(vir.StoreStrided)
	})
}

// fence orders any streamed stores before whatever the caller stores next.
func (v *vectoriser) fence() {
	if v.target.Streams && len(v.streamed) > 0 {
		v.block("fenced", 1, func(exit vir.Label) {
			v.JumpIf(exit, vir.Le, ir.I64, v.register(v.value(v.screma.Hi())), v.Int(v.streamFrom))
			v.Emit(vir.Instr{Op: vir.Fence})
		})
	}
}

// leastAligned is the number of gangs from which aligning their stores repays the tail that it leaves.
const leastAligned = 8

// repeatable reports whether running an iteration again changes nothing, provided that some pairs of pointers differ.
// The guard has shown that two of them are either the same or lead to different bytes.
func (p *Plan) repeatable() (apart [][2]*ir.Value, ok bool) {
	inside := p.screma.Inside()
	for load := range p.screma.All() {
		for store := range p.screma.All() {
			if load.Op != ir.Load || store.Op != ir.Store || !ir.MayMeet(load.Reads(), store.Writes()) {
				continue
			}
			pair := [2]*ir.Value{load.Args[1], store.Args[1]}
			if pair[0] == pair[1] || inside[pair[0]] || inside[pair[1]] {
				return nil, false
			}
			if !slices.Contains(apart, pair) {
				apart = append(apart, pair)
			}
		}
	}
	return apart, len(ir.Scalars(p.screma.Results)) == 0
}

// noteLeader keeps the first store of whole vectors in the main loop of a kernel that does little else.
func (v *vectoriser) noteLeader(s *ir.Stmt, store vir.Instr) {
	size := int64(v.LaneType(store.Type).Size())
	if v.leader == nil && v.inMainLoop && v.small() && slices.Contains(v.screma.Body().Stmts, s) &&
		store.Op == vir.StoreStrided && store.Imm == size && int64(store.Type.Size()) == size && store.Mem.Scale == size {
		v.leader = &store
	}
}

// align takes the index of the next gang back to where its leading store is aligned, so that no vector lies across
// two cache lines. Only the first gang is then overlapped.
func (v *vectoriser) align(index, next vir.Reg) vir.Reg {
	store := v.leader
	v.leader = nil
	if store == nil || store.Mem.Index != index {
		return next
	}
	apart, ok := v.repeatable()
	if !ok {
		return next
	}
	length := v.Op(vir.Sub, ir.I64, v.register(v.value(v.screma.Hi())), v.register(v.value(v.screma.Lo())))
	worthwhile := v.Op(vir.Le, ir.U64, v.Int(int64(leastAligned*v.gang)), length)
	for _, pair := range apart {
		worthwhile = v.Op(vir.And, ir.I64, worthwhile, v.Op(vir.Ne, ir.I64, v.register(v.value(pair[0])), v.register(v.value(pair[1]))))
	}
	keep := v.Op(vir.Select, ir.I64, worthwhile, v.Int(int64(-v.Lanes(store.Type))), v.Int(-1))
	start := v.OpConst(vir.Add, ir.I64, store.Mem.Base, uint64(store.Mem.Disp))
	phase := v.OpConst(vir.Shr, ir.U64, start, uint64(bits.TrailingZeros64(uint64(store.Imm))))
	phase = v.OpConst(vir.And, ir.I64, phase, uint64(v.Lanes(store.Type)-1))
	return v.Op(vir.Sub, ir.I64, v.Op(vir.And, ir.I64, v.Op(vir.Add, ir.I64, next, phase), keep), phase)
}

// prefetchBytes is how far ahead a kernel with transcendental functions asks for memory. That is a page, where the
// processor's own guesses end, so whatever runs next on the same rows finds them in the cache too.
const prefetchBytes = 4096

// prefetch asks for what a contiguous access will reach later, a line at a time.
func (v *vectoriser) prefetch(first vir.Instr) {
	size, mem := int64(first.Type.Size()), first.Mem
	switch {
	case !v.target.Prefetches || !v.inMainLoop || v.screma.Body().HasLoop() || first.Imm != size:
		return
	case v.Source.Approximate:
		mem = mem.Plus(prefetchBytes)
	case v.screma.Flags&ir.Prefix != 0 && first.Op == vir.LoadStrided:
		// A long scan fetches what this core will total in the next round, so that its reads overlap its writes.
		long := v.Op(vir.Le, ir.I64, v.Int(lanes.ScanRound), v.register(v.value(v.screma.Lo())))
		mem.Base = v.Op(vir.Add, ir.Ptr, mem.Base, v.Op(vir.Select, ir.I64, long, v.Int(size*lanes.ScanRound), v.Int(0)))
	default:
		return
	}
	for at := int64(0); at < size*int64(v.gang); at += cacheLine {
		v.Emit(vir.Instr{Op: vir.Prefetch, Mem: mem.Plus(at)})
	}
}
