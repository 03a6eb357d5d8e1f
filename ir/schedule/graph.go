package schedule

import (
	"slices"

	"github.com/futgen/futgen/ir/affine"
)

// An edge is the part of a dependence that the loops chosen so far leave open, with its generators.
type edge struct {
	Dependence
	generators []affine.Generator
}

// orders reports whether the edge says which end runs first.
func (e *edge) orders() bool { return e.Kind != Reduction }

// signs reports whether the distance along m may be negative, and whether it may be positive.
func (e *edge) signs(m Member) (backwards, forwards bool) {
	distance := e.distance(m)
	for _, g := range e.generators {
		sign, ok := g.Sign(distance)
		backwards, forwards = backwards || sign < 0 || !ok, forwards || sign > 0 || !ok
	}
	return backwards, forwards
}

func (e *edge) staysIn(m Member) bool {
	backwards, forwards := e.signs(m)
	return !backwards && !forwards
}

// A graph is what remains to be scheduled at a node of the tree.
type graph struct {
	*Scop
	statements []int // in their preferred order
	edges      []*edge
	outer      []Member // the loops above, but for those over tiles
}

// newGraph returns the graph at the root.
func newGraph(s *Scop, dependences []Dependence) (graph, error) {
	g := graph{Scop: s}
	for i := range s.Statements {
		g.statements = append(g.statements, i)
	}
	slices.SortStableFunc(g.statements, func(a, b int) int {
		return slices.Compare(s.Statements[a].Position, s.Statements[b].Position)
	})
	for _, d := range dependences {
		d.Pairs = filter(d.Pairs, func(c affine.Constraint) bool { return !isConstantEnd(c) })
		generators, ok := d.Pairs.Generators()
		if !ok {
			return graph{}, ErrTooHard
		}
		g.edges = append(g.edges, &edge{d, generators})
	}
	return g, nil
}

// isConstantEnd reports whether c ends a loop of several iterations at a constant. Edges do without such ends, and so
// hold more pairs, which is safe. Otherwise a loop could be skewed or shifted by its whole length, to no purpose.
func isConstantEnd(c affine.Constraint) bool {
	v, coef := deepest(c.Expr)
	return !c.Equality && v >= 0 && coef < 0 && c.Expr.Const() >= 2 && c.Expr.Replace(v, affine.Expr{}).IsConstant()
}

// only returns the subgraph of some statements.
func (g graph) only(statements []int) graph {
	g.statements = statements
	g.edges = filter(g.edges, func(e *edge) bool { return e.isWithin(statements) })
	return g
}

// inside returns the graph within one iteration of the members. Loops over tiles are taken to settle nothing.
func (g graph) inside(members []Member) graph {
	members = filter(members, func(m Member) bool { return m.Size == 1 })
	var open []*edge
	for _, e := range g.edges {
		narrow := *e
		for _, m := range members {
			if !e.staysIn(m) {
				narrow.Pairs = narrow.Pairs.And(affine.Equal(e.distance(m), affine.Expr{}))
			}
		}
		if len(narrow.Pairs) > len(e.Pairs) {
			if narrow.Pairs.IsEmpty() == affine.Yes {
				continue
			}
			if generators, ok := narrow.Pairs.Generators(); ok { // else those of the wider set will do
				narrow.generators = generators
			}
		}
		open = append(open, &narrow)
	}
	g.edges, g.outer = open, slices.Concat(g.outer, members)
	return g
}

// isCoincident reports whether every edge stays within one iteration of m.
func (g graph) isCoincident(m Member) bool {
	return every(g.edges, func(e *edge) bool { return e.staysIn(m) })
}

// permits reports whether m can be a member of a band here.
func (g graph) permits(m Member) bool {
	return every(g.edges, func(e *edge) bool {
		backwards, _ := e.signs(m)
		return !backwards || !e.orders()
	})
}

// components returns the strongly connected components in an order that the edges allow, and otherwise as preferred.
func (g graph) components() (components [][]int) {
	reaches := make([][]bool, len(g.Statements))
	for _, s := range g.statements {
		reaches[s] = make([]bool, len(g.Statements))
		reaches[s][s] = true
	}
	for _, e := range filter(g.edges, (*edge).orders) {
		reaches[e.From.Statement][e.To.Statement] = true
	}
	for _, via := range g.statements {
		for _, from := range g.statements {
			for _, to := range g.statements {
				reaches[from][to] = reaches[from][to] || reaches[from][via] && reaches[via][to]
			}
		}
	}
	for rest := g.statements; len(rest) > 0; {
		first := rest[slices.IndexFunc(rest, func(s int) bool {
			return every(rest, func(other int) bool { return !reaches[other][s] || reaches[s][other] })
		})]
		components = append(components, filter(rest, func(s int) bool { return reaches[s][first] }))
		rest = filter(rest, func(s int) bool { return !reaches[s][first] })
	}
	return components
}

// joinRuns concatenates each group to the one before it, where join agrees.
func joinRuns(groups [][]int, join func(run, next []int) bool) (runs [][]int) {
	for _, next := range groups {
		if last := len(runs) - 1; last >= 0 && join(runs[last], next) {
			runs[last] = slices.Concat(runs[last], next)
		} else {
			runs = append(runs, next)
		}
	}
	return runs
}

// originalLoop returns the k-th loop of the source, which the statements must share.
func (g graph) originalLoop(k int) Member {
	m := Member{Rows: make([]affine.Expr, len(g.Statements)), Size: 1}
	for _, s := range g.statements {
		m.Rows[s] = index(k)
	}
	m.Coincident = g.isCoincident(m)
	return m
}

// isPerfectNest reports whether the source has the very same loops around all statements.
func (g graph) isPerfectNest() bool {
	shared := g.sharedLoops(g.statements...)
	return every(g.statements, func(s int) bool { return g.Statements[s].Depth() == shared })
}
