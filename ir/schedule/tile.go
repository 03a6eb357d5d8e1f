package schedule

import "slices"

// Tile turns b, a band of p.Tree that is not itself over tiles, into loops over tiles, coincident ones first, and
// returns it. There is one size for each member; a member whose size is below 2 gets no tile loop. The loops within a
// tile become b.Child: they are distributed over the statements as far out as dependences allow, and join the bands
// below where they can. Those bands may be tiled in turn. With no tile loop at all, b is left without members.
func (p *Plan) Tile(b *Band, sizes []int64) *Band {
	g, found := p.root.at(p.Tree, b)
	if !found {
		panic("schedule: the band to tile is not in the tree")
	}
	var tiles []Member
	points := slices.Clone(b.Members)
	for i, m := range b.Members {
		if sizes[i] > 1 {
			m.Size, points[i].InTile = sizes[i], true
			tiles = append(tiles, m)
		}
	}
	*b = Band{Members: coincidentFirst(tiles), Child: g.sink(points, b.Child)}
	return b
}

// Wavefront makes the first loop of b run over the sum of its first n members, so that the next n-1 are parallel,
// unless they carry a reduction.
func (b *Band) Wavefront(n int) { b.Wave = min(n, len(b.Members)) }

// at returns the graph that reaches b, given that g reaches t.
func (g graph) at(t Tree, b *Band) (graph, bool) {
	switch t := t.(type) {
	case *Band:
		if t == b {
			return g, true
		}
		return g.inside(t.Members).at(t.Child, b)
	case Sequence:
		for _, child := range t {
			if inner, found := g.only(child.Statements()).at(child, b); found {
				return inner, true
			}
		}
	}
	return graph{}, false
}

// sink returns a tree for the permutable members around child, in which statements share as few loops as they can.
func (g graph) sink(members []Member, child Tree) Tree {
	g = g.only(child.Statements())
	if groups := g.distribution(members); len(groups) > 1 {
		var trees []Tree
		for _, group := range groups {
			trees = append(trees, g.sink(members, restrict(child, group)))
		}
		return sequenceOf(trees)
	}

	joins := func(m Member) bool { return m.Size == 1 && g.permits(m) }
	if below, ok := child.(*Band); ok && below.Wave <= 1 && every(below.Members, joins) {
		return g.sink(slices.Concat(members, below.Members), below.Child)
	}
	members = slices.Clone(members)
	for i, m := range members {
		members[i].Coincident = g.isCoincident(m)
	}
	members = g.arranged(members)
	for k := 1; k < len(members) && len(g.statements) > 1; k++ {
		if inner := g.inside(members[:k]); len(inner.distribution(members[k:])) > 1 {
			return &Band{Members: members[:k:k], Child: inner.sink(members[k:], child)}
		}
	}
	return &Band{Members: members, Child: child}
}

// distribution returns the components, but leaves neighbours together that are one loop body in the source and talk
// only within an iteration: apart, they would pass their values through memory.
func (g graph) distribution(members []Member) [][]int {
	return joinRuns(g.components(), func(run, next []int) bool {
		both := g.only(slices.Concat(run, next))
		return both.isPerfectNest() && every(both.edges, func(e *edge) bool {
			return e.isWithin(run) || e.isWithin(next) || every(members, e.staysIn)
		})
	})
}
