package schedule

import "slices"

// schedule returns a tree for g. It cuts g into strongly connected components, joins neighbours again where that
// loses nothing, finds a band for each part, and goes on inside with the edges that the band leaves open.
func (o Options) schedule(g graph) Tree {
	clusters := joinRuns(g.components(), g.fusesWell)
	runs := clusters
	if !o.MaximizeBandDepth {
		runs = joinRuns(clusters, func(run, next []int) bool { return len(g.only(slices.Concat(run, next)).outerLoops()) > 0 })
	}
	var children []Tree
	for _, run := range runs {
		part := g.only(run)
		switch {
		case len(run) == 1 && part.loopsNeeded() == 0:
			children = append(children, Leaf(run[0]))
		case slices.ContainsFunc(clusters, func(cluster []int) bool { return slices.Equal(cluster, run) }):
			children = append(children, o.nest(part, o.band(part)))
		default:
			children = append(children, o.nest(part, part.outerLoops()))
		}
	}
	return sequenceOf(children)
}

func (o Options) nest(g graph, members []Member) *Band {
	return &Band{Members: g.arranged(members), Child: o.schedule(g.inside(members))}
}

// band returns the members of a band around all of g, which is a component or a cluster that fuses well.
func (o Options) band(g graph) []Member {
	members := g.widestBand()
	sequential := o.OuterCoincidence && !slices.ContainsFunc(members, isCoincident)
	if len(members) == 0 || sequential && slices.ContainsFunc(g.edges, (*edge).orders) {
		return []Member{g.nextOriginalLoop()}
	}
	return members
}

// nextOriginalLoop returns the outermost loop of the source that carries an edge or is still needed. It is always
// legal, and so stands where isl has Feautrier's algorithm. There is one, because statements that are not a perfect
// nest come here only in a cycle, and the source has a loop around every cycle.
func (g graph) nextOriginalLoop() Member {
	for k := 0; ; k++ {
		m := g.originalLoop(k)
		carries := slices.ContainsFunc(g.edges, func(e *edge) bool { return e.orders() && e.Level == k })
		if carries || g.narrows(m) {
			return m
		}
	}
}

// narrows reports whether m takes a direction from some statement.
func (g graph) narrows(m Member) bool {
	return slices.ContainsFunc(g.statements, func(s int) bool { return len(g.freedom(s, m)) < len(g.freedom(s)) })
}

// fusesWell reports whether two groups of statements are related, and can share all their loops at no loss of band
// depth, parallelism or strides.
func (g graph) fusesWell(first, second []int) bool {
	a, b, both := g.only(first), g.only(second), g.only(slices.Concat(first, second))
	loops, perfect := a.loopsNeeded(), both.isPerfectNest()
	if loops == 0 || b.loopsNeeded() != loops || !perfect && len(both.edges) == len(a.edges)+len(b.edges) {
		return false
	}
	fused := both.widestBand()
	parallel := len(filter(fused, isCoincident))
	if len(fused) < loops || parallel == 0 && !perfect {
		return false
	}
	_, cost := both.bestInnermost(fused)
	for _, part := range []graph{a, b} {
		own := part.widestBand()
		if len(own) < loops || len(filter(own, isCoincident)) > parallel {
			return false
		}
		_, ownCost := part.bestInnermost(own)
		cost -= ownCost
	}
	return cost <= 0
}

// outerLoops returns the next loops of the source that the statements share, as far as they are parallel and no
// statement would rather have them innermost. Keeping those keeps the source's locality, and private arrays small.
func (g graph) outerLoops() (members []Member) {
	for k := range g.sharedLoops(g.statements...) {
		m := g.originalLoop(k)
		if !g.narrows(m) {
			continue
		}
		if !m.Coincident || slices.ContainsFunc(g.statements, func(s int) bool { return g.wantsInnermost(s, k) }) {
			break
		}
		members, g = append(members, m), g.inside([]Member{m})
	}
	return members
}
