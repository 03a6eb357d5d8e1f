package derive

import (
	"slices"

	"github.com/futgen/futgen/ir"
)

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
		st := a.stateOf(around[first], memory)
		if st != nil && len(st.carried) == 0 && st.loop.Body().HasLoop() && !slices.ContainsFunc(st.accesses, st.skipsAhead) {
			a.insertBefore(st.loop, st.enterPrefix)
			return true
		}
	}
	return false
}

// skipsAhead reports whether an access may be far into its block without its loops having run for long.
func (st *state) skipsAhead(access *ir.Stmt) bool {
	rest := st.polys.Of(access.Args[2])
	for _, loop := range st.loops(st.blockOf[access], st.blockOf[st.loop]) {
		_, rest = st.stride(rest, loop)
	}
	_, isNear := rest.Constant()
	return !isNear
}

// enterPrefix is like enter. If the nest only reads elements like s[j], it copies no more of them than j can reach.
func (st *state) enterPrefix(b *ir.Builder) {
	reach := ir.Int64(0)
	for _, s := range st.accesses {
		loops := st.loops(st.blockOf[s], st.blockOf[st.loop])
		k := slices.IndexFunc(loops, func(loop *ir.Stmt) bool {
			past, ok := st.polys.Of(s.Args[2]).Minus(st.polys.Of(loop.Index()).Times(st.polys.Of(ir.Int64(st.size)))).Constant()
			return ok && past < st.size && !st.variesIn(st.loop)(loop.Hi())
		})
		if k < 0 {
			st.enter(b)
			return
		}
		reach = b.Op(ir.Max, reach, loops[k].Hi())
	}
	st.limit = reach
	st.enter(b)
}
