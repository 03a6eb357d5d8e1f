package derive

import (
	"cmp"
	"slices"

	"github.com/futgen/futgen/ir"
)

// The questions here weigh a copy of a state against the work of a step. A wrong answer costs only time or memory.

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

// stepsPerCopy builds an F64 of at least one: about how many steps touch as many elements as some states hold.
func stepsPerCopy(b *ir.Builder, states []*state) *ir.Value {
	one := ir.Float(ir.F64, 1)
	held, touched := one, one
	for _, st := range states {
		size := st.elements(b)
		held, touched = b.Op(ir.Add, held, size), b.Op(ir.Add, touched, cmp.Or(st.touched(b), size))
	}
	return b.Op(ir.Max, b.Op(ir.Div, held, touched), one)
}

// elements builds the number of elements in the largest block, as an F64.
func (st *state) elements(b *ir.Builder) *ir.Value {
	most := ir.Int64(0)
	for _, w := range st.fixed {
		most = b.Op(ir.Max, most, w.Arg(1))
	}
	for _, k := range st.carried {
		most = b.Op(ir.Max, most, st.countAmong(k, st.loop.Inits()))
	}
	return b.Convert(ir.F64, most)
}

// touched builds how often the first step makes its most frequent access, as an F64. It returns nil if it cannot tell.
func (st *state) touched(b *ir.Builder) *ir.Value {
	most := ir.Zero(ir.F64)
	for _, s := range st.inLoops() {
		times := ir.Float(ir.F64, 1)
		for _, loop := range st.loops(st.blockOf[s], st.loop.Body()) {
			lo, hi := st.atFirst(b, loop.Lo()), st.atFirst(b, loop.Hi())
			if lo == nil || hi == nil {
				return nil
			}
			times = b.Op(ir.Mul, times, b.Convert(ir.F64, b.Op(ir.Sub, hi, lo)))
		}
		most = b.Op(ir.Max, most, times)
	}
	return most
}

// atFirst builds, before the loop, what v is in its first step. It returns nil if that is not plain arithmetic.
func (st *state) atFirst(b *ir.Builder, v *ir.Value) *ir.Value {
	if !st.variesIn(st.loop)(v) {
		return v
	}
	if s, k := st.slot(v); s != nil && s.Op.IsLoop() {
		return st.atFirst(b, s.Inits()[k])
	}
	if !slices.Contains([]ir.Op{ir.Add, ir.Sub, ir.Min, ir.Max}, v.Op()) {
		return nil
	}
	x, y := st.atFirst(b, v.Arg(0)), st.atFirst(b, v.Arg(1))
	if x == nil || y == nil {
		return nil
	}
	return b.Op(v.Op(), x, y)
}
