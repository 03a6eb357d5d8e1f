package fuse

import (
	"slices"

	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/ir/poly"
	"github.com/futgen/futgen/passes/internal/sizes"
)

const (
	// maxMergedSize bounds the statements of a merged loop, which must still fit in the registers.
	maxMergedSize = 160
	// maxSlope is a step in bytes that no loop can take often enough for an offset to wrap around.
	maxSlope = 1 << 16
)

// merge merges the first two loops for which that is legal and pays.
func (g *graph) merge() bool {
	for _, first := range g.stmts {
		if !isMergeable(first) {
			continue
		}
		block := g.places[first].block
		at := slices.Index(block.Stmts, first)
		var stay, wait []*ir.Stmt // of the statements between the two: before the merged loop, and after it
		for k, s := range block.Stmts[at+1:] {
			if g.isSpent() {
				return false
			}
			mustWait := g.dependsOn(s, wait...) || isReplay(s) && contains(first, ir.Check)
			if !mustWait && isMergeable(s) && g.canMerge(first, s) && g.shouldMerge(first, s) {
				block.Stmts = slices.Concat(block.Stmts[:at], stay, []*ir.Stmt{s}, wait, block.Stmts[at+k+2:])
				g.prepend(first, s)
				return true
			}
			mustWait = mustWait || g.dependsOn(s, first)
			// A check must not wait for a loop that may never end, nor for a load that it was proved to make safe.
			if contains(s, ir.While) || mustWait && contains(s, ir.Check) {
				break
			}
			// Memory that the source would not get to allocate, for a panic, might be more than there is.
			if !mustWait && contains(s, ir.Alloc) && contains(first, ir.Check) && !g.isAffordable(s, first, block.Stmts[:at]) {
				break
			}
			if mustWait {
				wait = append(wait, s)
			} else {
				stay = append(stay, s)
			}
		}
	}
	return false
}

// isAffordable reports whether s allocates as many elements as the source has already had, by the time that it runs
// loop: in a slice that loop ranges over, or in one that the statements before it made.
func (g *graph) isAffordable(s, loop *ir.Stmt, before []*ir.Stmt) bool {
	ranged := func(a *ir.Stmt) bool {
		return a.Args[1].Op() == ir.Window && g.equal(a.Args[1].Arg(1), s.Args[0]) && g.equal(loop.Hi(), s.Args[0])
	}
	made := func(c *ir.Stmt) bool { return sizes.IsCheck(c) && g.equal(c.Args[1], s.Args[0]) }
	return s.Op == ir.Alloc && (slices.ContainsFunc(g.accesses(loop), ranged) || slices.ContainsFunc(before, made))
}

// isReplay reports whether s relies on the checks of the loops before it.
func isReplay(s *ir.Stmt) bool {
	return s.Any(func(s *ir.Stmt) bool { return s.Flags&ir.Replayed != 0 })
}

func isMergeable(s *ir.Stmt) bool {
	return s.Op == ir.Loop && s.Again() == ir.True && s.Flags&ir.Sequential == 0 && !contains(s, ir.While)
}

// dependsOn reports whether s must follow any of the earlier statements.
func (g *graph) dependsOn(s *ir.Stmt, earlier ...*ir.Stmt) bool {
	return slices.ContainsFunc(earlier, func(e *ir.Stmt) bool { return usesResult(s, e) || g.anyPair(e, s, g.conflict) })
}

// usesResult reports whether s uses a scalar that an earlier statement defines.
func usesResult(s, of *ir.Stmt) bool {
	return s.UsesAny(func(v *ir.Value) bool { return v.Def == of && v.Type != ir.Version })
}

// anyPair reports whether test holds for an access of x and one of y.
func (g *graph) anyPair(x, y *ir.Stmt, test func(a, b *ir.Stmt) bool) bool {
	bs := g.accesses(y)
	return slices.ContainsFunc(g.accesses(x), func(a *ir.Stmt) bool {
		return slices.ContainsFunc(bs, func(b *ir.Stmt) bool { return test(a, b) })
	})
}

// canMerge reports whether each iteration of second may run right after that iteration of first.
func (g *graph) canMerge(first, second *ir.Stmt) bool {
	sameRange := g.equal(first.Lo(), second.Lo()) &&
		(g.equal(first.Hi(), second.Hi()) || first.Lo() == ir.Int64(0) && g.counts(first, second.Hi()))
	return sameRange && !usesResult(second, first) && !g.anyPair(first, second, func(a, b *ir.Stmt) bool {
		return g.conflict(a, b) && !g.inStep(first, a, second, b) &&
			!g.endsBefore(first, a, second, b) && !g.endsBefore(second, b, first, a)
	})
}

// endsBefore reports whether a goes through a part of a slice, and b through a later part, as in a concatenation.
func (g *graph) endsBefore(aLoop, a, bLoop, b *ir.Stmt) bool {
	slope, aRest, aIsLinear := g.linear(offsetOf(a), aLoop)
	bSlope, bRest, bIsLinear := g.linear(offsetOf(b), bLoop)
	length := g.polys.Of(aLoop.Hi()).Minus(g.polys.Of(aLoop.Lo())).Times(poly.Const(slope))
	gap, isConstant := bRest.Minus(aRest).Minus(length).Constant()
	return pointerOf(a) == pointerOf(b) && aIsLinear && bIsLinear && isConstant &&
		slope == bSlope && 0 < slope && slope <= maxSlope && gap >= 0
}

// inStep reports whether accesses of two loops go through one slice together, so that they can meet only at equal
// indices.
func (g *graph) inStep(first, a, second, b *ir.Stmt) bool {
	slope, aRest, aIsLinear := g.linear(offsetOf(a), first)
	bSlope, bRest, bIsLinear := g.linear(offsetOf(b), second)
	distance, isConstant := aRest.Minus(bRest).Constant()
	step := max(slope, -slope)
	return pointerOf(a) == pointerOf(b) && aIsLinear && bIsLinear && isConstant &&
		slope == bSlope && step <= maxSlope && -step < distance && distance < step
}

// shouldMerge reports whether merging saves a pass over some slice, and slows neither loop down.
func (g *graph) shouldMerge(first, second *ir.Stmt) bool {
	if g.isRemnant(first, second) {
		return true
	}
	shares := func(a, b *ir.Stmt) bool { return g.inStep(first, a, second, b) }
	// An outer loop is better left free to choose which of its loops to share out, and which to vectorise.
	if first.Body().HasLoop() || second.Body().HasLoop() ||
		first.Body().Size()+second.Body().Size() > maxMergedSize || !g.anyPair(first, second, shares) {
		return false
	}
	x, y := g.paceOf(first), g.paceOf(second)
	switch {
	case (first.Flags^second.Flags)&ir.Independent != 0: // its author vouches for no other loop
		return false
	case x == serial || y == serial:
		return x == y
	case x == scattered || y == scattered, x < y && costOf(first) > lightCost, y < x && costOf(second) > lightCost:
		return false
	}
	// A reduction of a scan's results is no longer one that cores can share.
	running := g.runningValues(first)
	return len(ir.Scalars(second.Results)) == 0 || !g.anyPair(first, second, func(a, b *ir.Stmt) bool {
		return running.count(a.Args) > 0 && g.conflict(a, b)
	})
}

// isRemnant reports whether only checks are left of first, and second has copies of them. Merged, they coincide.
func (g *graph) isRemnant(first, second *ir.Stmt) bool {
	return len(first.Results) == 0 && slices.ContainsFunc(g.stretch(first, first), func(check *ir.Stmt) bool {
		isCopy := func(s *ir.Stmt) bool { return s.Op == ir.Check && s.Pos == check.Pos && s.Text == check.Text }
		return check.Op == ir.Check && slices.ContainsFunc(g.stretch(second, second), isCopy)
	})
}

// prepend makes second do the work of first at the start of each iteration.
func (g *graph) prepend(first, second *ir.Stmt) {
	renamed := ir.Subst{first.Index(): second.Index()}
	for k, v := range first.Results {
		if v.Type != ir.Version {
			param, result := second.Carry(first.Inits()[k])
			param.Name, result.Name = first.Carried()[k].Name, v.Name
			renamed[first.Carried()[k]], renamed[v] = param, result
			second.Nexts()[len(second.Results)-1] = first.Nexts()[k]
		}
	}
	second.Body().Stmts = slices.Concat(first.Body().Stmts, second.Body().Stmts)
	renamed.Apply(g.body)
	g.fusions = append(g.fusions, fusion{first, second})
}
