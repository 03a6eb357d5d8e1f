package derive

import (
	"slices"

	"github.com/futgen/futgen/ir"
)

// A tape holds every load of a memory between two runs of the memory's home. So the way to shorten it is to give the
// loads a copy with a nearer home, which the rewrites here do before the function is reversed.

// maxRewrites bounds how often the function is rewritten, and reversed on trial.
const maxRewrites = 24

// shrinkTapes stages and checkpoints where that saves memory, and returns the needs that are left.
func shrinkTapes(p *ir.Program, seeds []int) *needs {
	f, done := p.Region(), map[*ir.Stmt]bool{}
	for range maxRewrites {
		n, a := findNeeds(f, seeds), analyse(f, seeds, nil)
		if stage(a, n) {
			continue
		}
		loop := checkpoint(a, n, done)
		if loop == nil {
			return n
		}
		p.Remark(loop.Pos, ir.Checkpointed, "")
	}
	return findNeeds(f, seeds)
}

func writesTo(loop *ir.Stmt, memory *ir.Memory) bool {
	return slices.ContainsFunc(loop.Writes(), func(array *ir.Array) bool { return array.Memory == memory })
}

// checkpoint cuts one loop of T steps into about √T segments, each of which works on a copy of the loop's state:
//
//	loop t { step(x) }    becomes    loop segment { y = copy of x; loop t in segment { step(y) }; x = copy of y }
//
// The reversal then saves x once for each segment, and the steps of only one segment at a time. Where a step touches
// only a part of x the segments are longer, so that copying never outweighs the steps. It returns the loop, or nil if
// none would gain.
func checkpoint(a *analysis, n *needs, done map[*ir.Stmt]bool) *ir.Stmt {
	for loop := range a.body.All() {
		if !loop.Op.IsLoop() || done[loop] || !loop.Body().HasLoop() {
			continue
		}
		var states []*state
		var seen []*ir.Memory
		gains := false
		for _, array := range loop.Reads() {
			memory := array.Memory
			if slices.Contains(seen, memory) || !writesTo(loop, memory) || a.within(a.ofArray(array).home, loop.Body()) {
				continue
			}
			seen = append(seen, memory)
			st := a.stateOf(loop, memory)
			if st == nil {
				st = a.gridOf(loop, memory)
			}
			if st != nil && st.isSwept() {
				states, gains = append(states, st), gains || st.isSaved(n)
			}
		}
		if gains {
			done[loop], done[segment(a, loop, states)] = true, true
			return loop
		}
	}
	return nil
}

// isSaved reports whether the reversal keeps something as large as the state for each iteration.
func (st *state) isSaved(n *needs) bool {
	return st.replaced || slices.ContainsFunc(st.inLoops(), func(s *ir.Stmt) bool { return s.Op == ir.Load && n.saved[s.Result()] })
}

// segment puts a loop over segments around loop, and returns it.
func segment(a *analysis, loop *ir.Stmt, states []*state) (outer *ir.Stmt) {
	lo, hi, home := loop.Lo(), loop.Hi(), a.blockOf[loop]
	var length *ir.Value // of the first segment
	a.insertBefore(loop, func(b *ir.Builder) {
		least := stepsPerCopy(b, states)
		// No segment is empty, since it would replace a state that the function leaves alone.
		if !isRegular(loop) {
			length = b.Convert(ir.I64, least)
			outer = b.Loop(ir.Int64(0), b.Op(ir.Select, b.Op(ir.Lt, lo, hi), ir.Int64(endless), ir.Int64(0)))
			return
		}
		steps := b.Op(ir.Max, b.Op(ir.Sub, hi, lo), ir.Int64(0))
		length = b.Op(ir.Add, b.Convert(ir.I64, b.Op(ir.Sqrt, b.Op(ir.Mul, b.Convert(ir.F64, steps), least))), ir.Int64(1))
		outer = b.Loop(ir.Int64(0), b.Op(ir.Div, b.Op(ir.Add, steps, b.Op(ir.Sub, length, ir.Int64(1))), length))
	})
	home.Stmts = slices.DeleteFunc(home.Stmts, func(s *ir.Stmt) bool { return s == loop })
	outer.Index().Name, outer.Flags = "segment", loop.Flags&(ir.Exact|ir.Sequential)
	for k, result := range loop.Results {
		var unused *ir.Value
		loop.Inits()[k], unused = outer.Carry(loop.Inits()[k])
		outer.Results[k], loop.Results[k] = result, unused
		result.Def, unused.Def = outer, loop
	}
	copy(outer.Nexts(), loop.Results)

	b, index := &ir.Builder{Block: outer.Body(), Pos: loop.Pos}, outer.Index()
	if isRegular(loop) {
		loop.Args[0] = b.Op(ir.Add, lo, b.Op(ir.Mul, index, length))
	} else { // each segment is longer than the last, by the length of the first
		length = b.Op(ir.Mul, b.Op(ir.Add, index, ir.Int64(1)), length)
		loop.Args[0] = b.Op(ir.Add, lo, b.Op(ir.Div, b.Op(ir.Mul, index, length), ir.Int64(2)))
	}
	loop.Args[1] = b.Op(ir.Min, b.Op(ir.Add, loop.Lo(), length), hi)
	for _, st := range states {
		st.enter(b)
	}
	b.Append(loop)
	for _, st := range states {
		st.leave(b, outer)
	}
	if !isRegular(loop) {
		_, going := loop.Carry(ir.True)
		setLastNext(loop, loop.Again())
		outer.Body().Yield[0] = b.Op(ir.And, going, b.Op(ir.Lt, loop.Hi(), hi))
	}
	return outer
}
