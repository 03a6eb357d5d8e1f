package fuse

import (
	"slices"

	"github.com/futgen/futgen/ir"
)

// The steps here remove the accesses that fusion has made needless. They go further than the simplifier and CSE, which
// tell only arrays apart, and not the blocks that share one.

// dropUnread removes the stores to blocks that nothing reads.
func (g *graph) dropUnread() (changed bool) {
	for _, store := range g.stmts {
		reads := func(s *ir.Stmt) bool {
			return s.Op == ir.Load && arrayOf(s) == arrayOf(store) && g.reach(s).meets(g.reach(store))
		}
		if store.Op == ir.Store && !g.reach(store).meets(g.escaped) && !slices.ContainsFunc(g.stmts, reads) {
			g.replace(store)
			changed = true
		}
	}
	return changed
}

// forward replaces the loads of elements that are already at hand.
func (g *graph) forward() bool {
	values := ir.Subst{}
	for _, load := range g.stmts {
		if load.Op != ir.Load {
			continue
		}
		if v := g.knownValue(load); v != nil {
			values[load.Result()] = v
			g.replace(load)
		}
	}
	values.Apply(g.body)
	return len(values) > 0
}

// maxPassed is how many accesses to other elements of its array a load looks past.
const maxPassed = 100

// knownValue returns what an earlier access of the same iteration found or left in the element of load, or nil.
func (g *graph) knownValue(load *ir.Stmt) *ir.Value {
	start, passed := 0, 0
	if loops := g.loopsAround(load, nil); len(loops) > 0 {
		start = g.places[loops[0]].first
	}
	for _, s := range slices.Backward(g.stmts[start : g.places[load].first-1]) {
		if !s.IsAccess() {
			continue
		}
		distance, isFixed := g.distance(s, load)
		switch isSame := isFixed && distance == 0; {
		case isSame && g.successor(s, load) != nil && s.Op == ir.Load:
			return s.Result()
		case isSame && g.successor(s, load) != nil:
			return s.Args[3]
		case (isSame || !isFixed) && g.conflict(s, load):
			return nil
		case isFixed:
			if passed++; passed > maxPassed {
				return nil
			}
		}
	}
	return nil
}

// distance returns the bytes between two accesses to one array, if that is a constant.
func (g *graph) distance(a, b *ir.Stmt) (int64, bool) {
	if arrayOf(a) != arrayOf(b) || pointerOf(a) != pointerOf(b) {
		return 0, false
	}
	return g.polys.Of(offsetOf(a)).Minus(g.polys.Of(offsetOf(b))).Constant()
}
