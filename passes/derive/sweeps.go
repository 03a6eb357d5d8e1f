package derive

import (
	"slices"

	"github.com/futgen/futgen/ir"
)

// A sweep is one loop that reverses the iterations of another. This file decides on their order and their number.

const (
	maxSweeps = 9   // of one loop
	maxShared = 500 // a loop with more accesses, whose pairs take too long to compare, is reversed once and in order
)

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
	if len(accesses) > maxShared {
		return false
	}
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
	if len(accesses) > maxShared {
		return false
	}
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
	if len(accesses) > maxShared {
		return nil
	}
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
	return x.Args[1].Bare() != y.Args[1].Bare() || gap == unknownGap || gap != 0 && step != 0 && gap%step == 0
}
