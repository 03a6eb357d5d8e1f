package derive

import (
	"math"
	"slices"

	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/ir/poly"
)

// The questions here are about when two accesses may meet. They are answered without a guard, since a derivative has no
// source text to fall back on. Whether a reversed loop then runs in parallel is for package raise to prove.

const unknownGap = math.MinInt64

// gap returns the bytes from one access to another, if their offsets differ by a constant.
func (a *analysis) gap(from, to *ir.Stmt) int64 {
	if gap, ok := a.polys.Of(to.Args[2]).Minus(a.polys.Of(from.Args[2])).Constant(); ok {
		return gap
	}
	return unknownGap
}

// stride splits an offset into a multiple of the index of loop, and the rest.
func (a *analysis) stride(offset poly.Poly, loop *ir.Stmt) (stride, rest poly.Poly) {
	return offset.Divide(a.polys.Index(loop))
}

// step returns the constant by which the offset of an access moves in each iteration of loop, if it has one.
func (a *analysis) step(access, loop *ir.Stmt) (int64, bool) {
	stride, rest := a.stride(a.polys.Of(access.Args[2]), loop)
	step, ok := stride.Constant()
	return step, ok && !rest.Any(a.variesIn(loop))
}

// movesOn reports whether no two iterations of loop make an access at the same offset, as in a[i] and a[i*n+j].
func (a *analysis) movesOn(access, loop *ir.Stmt) bool {
	varies := a.variesIn(loop)
	stride, rest := a.stride(a.polys.Of(access.Args[2]), loop)
	if step, ok := a.step(access, loop); ok {
		return step != 0
	}
	if a.isAtCursor(access, loop) {
		return true
	}
	room := stride // what is left of it beyond the elements that the inner loops cover
	for _, inner := range a.loops(a.blockOf[access], loop.Body()) {
		if inner.Op == ir.While {
			return false
		}
		var slope poly.Poly
		slope, rest = a.stride(rest, inner)
		if len(slope.Terms) == 0 {
			continue
		}
		if step, ok := slope.Constant(); !ok || step < 0 {
			return false
		}
		room = room.Minus(slope.Times(a.polys.Of(inner.Hi()).Minus(a.polys.Of(inner.Lo())).Add(-1)))
		if slices.ContainsFunc(inner.Args[:2], varies) {
			return false
		}
	}
	spare, ok := room.Constant()
	return ok && spare > 0 && !rest.Any(varies)
}

// isAtCursor reports whether an access is at a count that the loop then increases, as an append is.
func (a *analysis) isAtCursor(access, loop *ir.Stmt) bool {
	moving, _ := a.polys.Of(access.Args[2]).Partition(a.variesIn(loop))
	if len(moving.Terms) != 1 || len(moving.Terms[0].Monomial) != 1 || len(a.loops(a.blockOf[access], loop.Body())) > 0 {
		return false
	}
	cursor := moving.Terms[0].Monomial[0].Value
	var grows func(next *ir.Value, least int64) bool
	grows = func(next *ir.Value, least int64) bool {
		if next.Op() != ir.If {
			step, ok := a.polys.Of(next).Minus(a.polys.Of(cursor)).Constant()
			return ok && least <= step && step <= maxCounterStep
		}
		for k, yielded := range sources(a.slot(next)) {
			if skips := a.within(a.blockOf[access], next.Def.Blocks[1-k]); !grows(yielded, least) && !(skips && grows(yielded, 0)) {
				return false
			}
		}
		return true
	}
	k := slices.Index(loop.Carried(), cursor)
	return k >= 0 && grows(loop.Nexts()[k], 1)
}

// apart reports whether two accesses are to different blocks throughout a loop.
func (a *analysis) apart(x, y, loop *ir.Stmt) bool {
	p, q, varies := x.Args[1].Bare(), y.Args[1].Bare(), a.variesIn(loop)
	if arrayOf(x) != arrayOf(y) {
		return !a.mayAlias(x, y)
	}
	if xRow, yRow := a.rowOf(x, loop), a.rowOf(y, loop); xRow != nil && yRow != nil {
		return a.distinct(xRow.Args[1], yRow.Args[1])
	}
	return !varies(p) && !varies(q) && a.distinct(p, q)
}

// inStep reports whether two accesses can meet only within one iteration of loop.
func (a *analysis) inStep(x, y, loop *ir.Stmt) bool {
	p, varies := x.Args[1].Bare(), a.variesIn(loop)
	if arrayOf(x) != arrayOf(y) || p != y.Args[1].Bare() {
		return false
	}
	if varies(p) {
		row := a.rowOf(x, loop)
		if row == nil {
			return p.Op() == ir.Alloc
		}
		if step, ok := a.step(row, loop); !ok || step != 0 {
			return ok
		}
	}
	step, ok := a.step(x, loop)
	gap := a.gap(x, y)
	return gap == 0 && a.movesOn(x, loop) && a.movesOn(y, loop) || ok && gap != unknownGap && max(gap, -gap) < max(step, -step)
}

// movesWith reports whether the address of an access depends on the index of loop.
func (a *analysis) movesWith(access, loop *ir.Stmt) bool {
	return a.rootsOf(access.Args[1], loop)[loop.Index()] || a.rootsOf(access.Args[2], loop)[loop.Index()]
}

// rootsOf returns the values that v is computed from within one iteration of loop, itself included.
func (a *analysis) rootsOf(v *ir.Value, loop *ir.Stmt) map[*ir.Value]bool {
	return a.rootsUntil(v, loop, func(*ir.Value) bool { return false })
}

// rootsUntil leaves out the values that satisfy stop, and does not look beyond them.
func (a *analysis) rootsUntil(v *ir.Value, loop *ir.Stmt, stop func(*ir.Value) bool) map[*ir.Value]bool {
	roots, varies := map[*ir.Value]bool{}, a.variesIn(loop)
	var visit func(v *ir.Value)
	visit = func(v *ir.Value) {
		if v.Type == ir.Version || roots[v] || !varies(v) || stop(v) {
			return
		}
		roots[v] = true
		var from []*ir.Value
		switch owner := a.owner[a.takenBy[v]]; {
		case v.Op() == ir.Check:
			from = v.Def.Args[1:]
		case v.Def != nil:
			from = v.Def.Free()
		case owner != loop:
			if from = owner.Args[:2:2]; v != owner.Index() {
				previous := sources(a.slot(v))
				from = append(from, previous[:]...)
			}
		}
		for _, arg := range from {
			visit(arg)
		}
	}
	visit(v)
	return roots
}

// isFirst reports whether no store comes before an access to its element of a new block.
func (a *analysis) isFirst(access *ir.Stmt) bool {
	block := access.Args[1].Bare()
	if block.Op() != ir.Alloc {
		return false
	}
	home := a.blockOf[block.Def]
	around := a.loops(a.blockOf[access], home)
	return !slices.ContainsFunc(accessesIn(home), func(s *ir.Stmt) bool {
		if s.Op != ir.Store || arrayOf(s) != arrayOf(access) || a.order[s] < a.order[block.Def] || a.distinct(block, s.Args[1]) {
			return false
		}
		return a.order[s] < a.order[access] || slices.ContainsFunc(around, func(loop *ir.Stmt) bool {
			return a.within(a.blockOf[s], loop.Body()) && (loop.Op == ir.While || !a.inStep(access, s, loop))
		})
	})
}

// isOverwritten reports whether what a load has read may have changed by the time that the home of its memory ends.
func (a *analysis) isOverwritten(load *ir.Stmt, stores []*ir.Stmt) bool {
	return slices.ContainsFunc(stores, func(store *ir.Stmt) bool {
		if !a.mayAlias(load, store) {
			return false
		}
		p, q, scope := load.Args[1].Bare(), store.Args[1].Bare(), a.ofArray(arrayOf(load)).home
		if q.Op() == ir.Alloc {
			if scope = a.blockOf[q.Def]; !a.within(a.blockOf[load], scope) || a.birth(p) < a.birth(q) {
				return false
			}
		}
		isFixed := func(p *ir.Value) bool { return a.within(scope, a.definedIn(p)) }
		same := arrayOf(load) == arrayOf(store) && isFixed(p) && isFixed(q)
		common, follows := a.loops(a.around(a.blockOf[load], a.blockOf[store]), scope), a.order[store] > a.order[load]
		switch {
		case same && a.distinct(p, q):
			return false
		case len(common) == 0:
			return follows
		case len(common) > 1 || !same || p != q:
			return true
		}
		// In y[i] = f(y[i-1]) the stores move away from what has been read.
		step, ok := a.step(load, common[0])
		ahead := a.gap(load, store)
		return !ok || step == 0 || ahead == unknownGap || ahead == 0 && follows || ahead != 0 && ahead > 0 != (step > 0)
	})
}
