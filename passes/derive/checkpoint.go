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

// stage gives a copy of a slice to one nest that reads it over and over, if the slice is overwritten later. In
// h = W·h, that saves h once and not for each row of W.
func stage(a *analysis, n *needs) bool {
	for _, load := range accessesIn(a.body) {
		if load.Op != ir.Load || !n.saved[load.Result()] {
			continue
		}
		memory := arrayOf(load).Memory
		around := a.loops(a.blockOf[load], a.ofArray(arrayOf(load)).home)
		first := slices.IndexFunc(around, func(loop *ir.Stmt) bool { return !writesTo(loop, memory) })
		if first < 0 || !slices.ContainsFunc(around[first:], func(loop *ir.Stmt) bool { return !a.movesWith(load, loop) }) ||
			slices.ContainsFunc(around[:first], func(loop *ir.Stmt) bool { return a.wanders(load, loop) }) {
			continue
		}
		if st := a.stateOf(around[first], memory); st != nil && len(st.carried) == 0 && around[first].Body().HasLoop() {
			a.insertBefore(around[first], st.enter)
			return true
		}
	}
	return false
}

func writesTo(loop *ir.Stmt, memory *ir.Memory) bool {
	return slices.ContainsFunc(loop.Writes(), func(array *ir.Array) bool { return array.Memory == memory })
}

// wanders reports whether an access may be to new elements in each iteration of loop. Each iteration may then touch so
// little of its block that copying all of it would cost far more.
func (a *analysis) wanders(access, loop *ir.Stmt) bool {
	roots := a.rootsUntil(access.Args[2], loop, isParity)
	return slices.ContainsFunc(loop.Body().Params, func(v *ir.Value) bool {
		return roots[v] && v.Type != ir.Ptr && !a.isOnlySwapped(v, loop, map[*ir.Value]bool{})
	})
}

// isParity reports whether v only chooses among a few buffers.
func isParity(v *ir.Value) bool {
	const maxBuffers = 4
	return (v.Op() == ir.And || v.Op() == ir.Rem) && v.Arg(1).IsConst() && v.Arg(1).Bits() <= maxBuffers
}

// isOnlySwapped reports whether v is always one of the values from before loop, as the length of a swapped slice is.
func (a *analysis) isOnlySwapped(v *ir.Value, loop *ir.Stmt, given map[*ir.Value]bool) bool {
	if given[v] || !a.variesIn(loop)(v) {
		return true
	}
	given[v] = true
	s, k := a.slot(v)
	return s != nil && a.isOnlySwapped(sources(s, k)[0], loop, given) && a.isOnlySwapped(sources(s, k)[1], loop, given)
}

// checkpoint cuts one loop of T steps into about √T segments, each of which works on a copy of the loop's state:
//
//	loop t { step(x) }    becomes    loop segment { y = copy of x; loop t in segment { step(y) }; x = copy of y }
//
// The reversal then saves x once for each segment, and the steps of only one segment at a time. It returns the loop,
// or nil if none would gain.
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

// inLoops returns the accesses that a step makes in loops. The others are too few to matter.
func (st *state) inLoops() []*ir.Stmt {
	return slices.DeleteFunc(slices.Clone(st.everyAccess()), func(s *ir.Stmt) bool { return len(st.loops(st.blockOf[s], st.loop.Body())) == 0 })
}

// isSwept reports whether every step goes over the same elements, so that a copy should cost no more than a step.
func (st *state) isSwept() bool {
	accesses := st.inLoops()
	for _, loop := range st.loops(st.loop.Body(), st.ofArray(st.columns[0].array).home) {
		if slices.ContainsFunc(accesses, func(s *ir.Stmt) bool { return st.wanders(s, loop) }) {
			return false
		}
	}
	return len(accesses) > 0
}

// isSaved reports whether the reversal keeps something as large as the state for each iteration.
func (st *state) isSaved(n *needs) bool {
	return st.replaced || slices.ContainsFunc(st.inLoops(), func(s *ir.Stmt) bool { return s.Op == ir.Load && n.saved[s.Result()] })
}

// segment puts a loop over segments around loop, and returns it.
func segment(a *analysis, loop *ir.Stmt, states []*state) (outer *ir.Stmt) {
	lo, hi, home := loop.Lo(), loop.Hi(), a.blockOf[loop]
	var length *ir.Value
	a.insertBefore(loop, func(b *ir.Builder) {
		// No segment is empty, since it would replace a state that the function leaves alone.
		if !isRegular(loop) {
			outer = b.Loop(i64(0), b.Op(ir.Select, b.Op(ir.Lt, lo, hi), i64(endless), i64(0)))
			return
		}
		steps := b.Op(ir.Max, b.Op(ir.Sub, hi, lo), i64(0))
		length = b.Op(ir.Add, b.Convert(ir.I64, b.Op(ir.Sqrt, b.Convert(ir.F64, steps))), i64(1))
		outer = b.Loop(i64(0), b.Op(ir.Div, b.Op(ir.Add, steps, b.Op(ir.Sub, length, i64(1))), length))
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
	} else { // each segment is one step longer than the last
		length = b.Op(ir.Add, index, i64(1))
		loop.Args[0] = b.Op(ir.Add, lo, b.Op(ir.Div, b.Op(ir.Mul, index, length), i64(2)))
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
