package schedule

import (
	"cmp"
	"math"
	"slices"

	"github.com/futgen/futgen/ir/affine"
)

// What a statement pays in an innermost loop. An element that stays the same is free.
const (
	contiguousCost = 1 // for each access that moves to a neighbour
	carriedCost    = 4 // if the loop is not parallel
	stridedCost    = 8 // for each access that jumps
	idleCost       = 1 << 10
)

// strideCost returns what the accesses of statement s cost in a loop that moves it along d.
func (g graph) strideCost(s int, d direction) (total int) {
	for _, a := range g.Statements[s].Accesses {
		cost := 0
		for i, x := range a.Subscripts {
			switch slope := d.slope(x.Expr); {
			case x.Unknown:
			case i == len(a.Subscripts)-1 && (slope == 1 || slope == -1):
				cost = max(cost, contiguousCost)
			case slope != 0:
				cost = stridedCost
			}
		}
		total += cost
	}
	return total
}

// bestInnermost returns the member that costs least as the innermost loop, the last of equals, and its cost.
func (g graph) bestInnermost(members []Member) (best, least int) {
	least = math.MaxInt
	for i, m := range members {
		others := slices.Concat(members[:i], members[i+1:])
		carried := !m.Coincident && !g.inside(others).isCoincident(m)
		cost, idle := 0, true
		for _, s := range g.statements {
			if free := g.freedom(s, others...); len(free) == 1 {
				cost, idle = cost+g.strideCost(s, free[0]), false
				if carried {
					cost += carriedCost
				}
			}
		}
		if idle {
			cost = idleCost
		}
		if cost <= least {
			best, least = i, cost
		}
	}
	return best, least
}

// arranged returns the members of a band in the source's order, but with coincident ones first and, if no loops are
// needed below them, the one with the best strides last.
func (g graph) arranged(members []Member) []Member {
	main := slices.MaxFunc(g.statements, func(a, b int) int { return len(g.freedom(a)) - len(g.freedom(b)) })
	sourceLoop := func(m Member) affine.Var {
		v, _ := deepest(m.Rows[main])
		return v
	}
	members = slices.Clone(members)
	slices.SortStableFunc(members, func(a, b Member) int { return cmp.Compare(sourceLoop(a), sourceLoop(b)) })
	if g.loopsNeeded(members...) > 0 {
		return coincidentFirst(members)
	}
	i, _ := g.bestInnermost(members)
	return append(coincidentFirst(slices.Concat(members[:i], members[i+1:])), members[i])
}

func coincidentFirst(members []Member) []Member {
	return append(filter(members, isCoincident), filter(members, func(m Member) bool { return !m.Coincident })...)
}

func isCoincident(m Member) bool { return m.Coincident }

// wantsInnermost reports whether statement s, which has a choice, has its best strides along its k-th original loop.
func (g graph) wantsInnermost(s, k int) bool {
	own := g.strideCost(s, direction{index(k)})
	others := g.freedom(s, g.originalLoop(k))
	return len(others) > 0 && every(others, func(d direction) bool { return own < g.strideCost(s, d) })
}
