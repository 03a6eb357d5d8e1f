package derive

import (
	"math"
	"slices"

	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/ir/poly"
)

// The questions here are answered without a guard, since a derivative has no source text to fall back on. They only
// decide how a reversed loop is written. Whether it then runs in parallel is for package raise to prove.

const (
	unknownGap = math.MinInt64
	maxSweeps  = 9 // of one loop
)

// gap returns the bytes from one access to another, if their offsets differ by a constant.
func (a *analysis) gap(from, to *ir.Stmt) int64 {
	if gap, ok := a.polys.Of(to.Args[2]).Minus(a.polys.Of(from.Args[2])).Constant(); ok {
		return gap
	}
	return unknownGap
}

// stride splits an offset into a multiple of the index of loop, and the rest.
func (a *analysis) stride(offset poly.Poly, loop *ir.Stmt) (stride, rest poly.Poly) {
	return offset.Divide(a.polys.Of(loop.Index()).Terms[0].Monomial)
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
	p, q, varies := bare(x.Args[1]), bare(y.Args[1]), a.variesIn(loop)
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
	p, varies := bare(x.Args[1]), a.variesIn(loop)
	if arrayOf(x) != arrayOf(y) || p != bare(y.Args[1]) {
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

// shared returns the accesses in a loop whose adjoints outlive an iteration.
func (r *reverser) shared(loop *ir.Stmt) []*ir.Stmt {
	return slices.DeleteFunc(accessesIn(loop.Body()), func(s *ir.Stmt) bool {
		return !r.isActive(arrayOf(s)) || r.isLocal(s, loop.Body()) || s.Op == ir.Load && (r.updates[s] || !r.active[s.Result()])
	})
}

// isUnordered reports whether the iterations of a loop may be reversed in any order.
func (r *reverser) isUnordered(loop *ir.Stmt) bool {
	if slices.ContainsFunc(r.loops[loop].carried, func(c carried) bool { return c.kind == recurrence }) {
		return false
	}
	// Loads only add to adjoints, and updates only read them.
	accesses := r.shared(loop)
	for _, x := range accesses {
		for _, y := range accesses {
			commute := x.Op == ir.Load || r.updates[x] && r.updates[y]
			if !commute && !r.apart(x, y, loop) && !r.inStep(x, y, loop) {
				return false
			}
		}
	}
	return true
}

// isRepeatable reports whether a loop may be reversed several times, if only the last clears adjoints: nothing in it
// reads an adjoint that it has changed.
func (r *reverser) isRepeatable(loop *ir.Stmt) bool {
	accesses := r.shared(loop)
	for _, x := range accesses {
		for _, y := range accesses {
			if x.Op == ir.Load || r.updates[x] && r.updates[y] || r.apart(x, y, loop) {
				continue
			}
			around := r.tree.loops(r.blockOf[x], r.blockOf[loop])
			if r.blockOf[x] != r.blockOf[y] || x != y && (y.Op == ir.Store || r.order[x] < r.order[y]) ||
				slices.ContainsFunc(around, func(l *ir.Stmt) bool { return !r.inStep(x, y, l) }) {
				return false
			}
		}
	}
	return r.isUnordered(loop)
}

// sweeps divides the reversal of a stencil. Its loads of x[i-1] and x[i+1] become updates that meet across iterations,
// which would keep the loop from vectors and cores; so each goes to a loop of its own. It returns the loads for each
// such loop, but for those that can stay in the main one. For a matrix product, see product.go.
func (r *reverser) sweeps(loop *ir.Stmt) (sweeps [][]*ir.Stmt) {
	if factors := slices.Clone(r.loops[loop].factors); len(factors) > 0 && r.isRepeatable(loop) {
		return slices.Collect(slices.Chunk(slices.DeleteFunc(factors, func(s *ir.Stmt) bool { return r.muted[s] }), 1))
	}
	moves, accesses := false, r.shared(loop)
	for _, x := range accesses {
		// The adjoint of an element that the loop stores must be read before anything is added to it.
		isStored := slices.ContainsFunc(accesses, func(y *ir.Stmt) bool { return y.Op == ir.Store && !r.apart(x, y, loop) })
		if x.Op != ir.Load || r.muted[x] || isStored || !r.isAffine(x) {
			continue
		}
		k := slices.IndexFunc(sweeps, func(sweep []*ir.Stmt) bool {
			return !slices.ContainsFunc(sweep, func(y *ir.Stmt) bool { return r.collide(x, y) })
		})
		if k < 0 {
			k, sweeps = len(sweeps), append(sweeps, nil)
		}
		sweeps[k] = append(sweeps[k], x)
		moves = moves || k > 0 && r.movesWith(x, loop)
	}
	if !moves || len(sweeps) > maxSweeps || !r.isRepeatable(loop) {
		return nil
	}
	return sweeps[1:]
}

func (r *reverser) innermostLoop(s *ir.Stmt) *ir.Stmt {
	around := r.tree.loops(r.blockOf[s], r.body)
	return around[len(around)-1]
}

// isAffine reports whether an access goes through a slice in even steps, or stays where it is.
func (r *reverser) isAffine(access *ir.Stmt) bool {
	loop := r.innermostLoop(access)
	_, ok := r.step(access, loop)
	return ok && !r.rootsOf(access.Args[1], loop)[loop.Index()]
}

// collide reports whether two loads of one innermost loop may read the same element in different iterations.
func (r *reverser) collide(x, y *ir.Stmt) bool {
	loop := r.innermostLoop(x)
	if loop != r.innermostLoop(y) || arrayOf(x) != arrayOf(y) {
		return false
	}
	step, _ := r.step(x, loop)
	gap := r.gap(x, y)
	return bare(x.Args[1]) != bare(y.Args[1]) || gap == unknownGap || gap != 0 && step != 0 && gap%step == 0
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
	block := bare(access.Args[1])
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
		p, q, scope := bare(load.Args[1]), bare(store.Args[1]), a.ofArray(arrayOf(load)).home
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
