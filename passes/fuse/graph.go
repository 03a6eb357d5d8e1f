package fuse

import (
	"slices"

	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/ir/poly"
)

// A graph is what is known of a region before a step. The step makes it stale.
type graph struct {
	program *ir.Program
	body    *ir.Block
	polys   *poly.Table

	stmts  []*ir.Stmt // each before those that it holds
	places map[*ir.Stmt]place
	born   map[*ir.Value]int // the position from which a value exists; missing for constants and the region's parameters

	pointers
	producers []*producer
	fusions   []fusion // what the step did
	work      int      // see maxWork
}

// A place is where a statement stands. It and those inside it have the positions from first to last, counting from 1.
type place struct {
	block       *ir.Block
	parent      *ir.Stmt
	first, last int
}

func newGraph(p *ir.Program) *graph {
	g := &graph{
		program: p, body: p.Region().Body, polys: poly.NewTable(),
		places: map[*ir.Stmt]place{}, born: map[*ir.Value]int{},
	}
	g.number(g.body, nil)
	g.tracePointers()
	g.findProducers()
	return g
}

func (g *graph) number(b *ir.Block, parent *ir.Stmt) {
	for _, s := range b.Stmts {
		g.stmts = append(g.stmts, s)
		first := len(g.stmts)
		for _, inner := range s.Blocks {
			for _, v := range inner.Params {
				g.born[v] = first
			}
			g.number(inner, s)
		}
		g.places[s] = place{b, parent, first, len(g.stmts)}
		for _, v := range s.Results {
			g.born[v] = len(g.stmts)
		}
	}
}

// stretch returns the statements from the start of one to the end of another, and counts them as work.
func (g *graph) stretch(from, to *ir.Stmt) []*ir.Stmt {
	stmts := g.stmts[g.places[from].first-1 : g.places[to].last]
	g.work += len(stmts)
	return stmts
}

func (g *graph) isSpent() bool { return g.work >= maxWork }

// accesses returns the loads and stores in s.
func (g *graph) accesses(s *ir.Stmt) []*ir.Stmt {
	return slices.DeleteFunc(slices.Clone(g.stretch(s, s)), func(s *ir.Stmt) bool { return !s.IsAccess() })
}

// holds reports whether inner is outer, or is inside it.
func (g *graph) holds(outer, inner *ir.Stmt) bool {
	at := g.places[inner].first
	return g.places[outer].first <= at && at <= g.places[outer].last
}

// varies reports whether the blocks of s define v.
func (g *graph) varies(s *ir.Stmt, v *ir.Value) bool {
	if v.Def != nil {
		return v.Def != s && g.holds(s, v.Def)
	}
	return g.places[s].first <= g.born[v] && g.born[v] <= g.places[s].last
}

// successor returns the statement after s in its block that holds inner, or nil.
func (g *graph) successor(s, inner *ir.Stmt) *ir.Stmt {
	for inner != nil && g.places[inner].block != g.places[s].block {
		inner = g.places[inner].parent
	}
	if inner == nil || g.places[inner].first <= g.places[s].first {
		return nil
	}
	return inner
}

// loopsAround returns the loops that hold s and do not hold other, the innermost first. Other may be nil.
func (g *graph) loopsAround(s, other *ir.Stmt) (loops []*ir.Stmt) {
	for s = g.places[s].parent; s != nil && !g.holds(s, other); s = g.places[s].parent {
		if s.Op.IsLoop() {
			loops = append(loops, s)
		}
	}
	return loops
}

// equal reports whether two integers are plainly the same.
func (g *graph) equal(x, y *ir.Value) bool {
	difference, ok := g.polys.Of(x).Minus(g.polys.Of(y)).Constant()
	return ok && difference == 0
}

// linear writes v as slope times the index of loop, plus a rest that is the same in every iteration.
func (g *graph) linear(v *ir.Value, loop *ir.Stmt) (slope int64, rest poly.Poly, ok bool) {
	quotient, rest := g.polys.Of(v).Divide(g.polys.Index(loop))
	slope, ok = quotient.Constant()
	return slope, rest, ok && !rest.Any(func(atom *ir.Value) bool { return g.varies(loop, atom) })
}

// operands returns the scalars that v is computed from.
func operands(v *ir.Value) []*ir.Value {
	switch s := v.Def; {
	case s == nil:
		return nil
	case s.Op == ir.If:
		k := slices.Index(s.Results, v)
		return []*ir.Value{s.Args[0], s.Blocks[0].Yield[k], s.Blocks[1].Yield[k]}
	case s.Op == ir.Check:
		return s.Args[1:]
	default:
		return ir.Scalars(s.Free())
	}
}

// ancestry returns the roots, and what they are computed from by way of values for which through holds.
func ancestry(through func(*ir.Value) bool, roots ...*ir.Value) map[*ir.Value]bool {
	found := map[*ir.Value]bool{}
	var visit func(values []*ir.Value)
	visit = func(values []*ir.Value) {
		for _, v := range values {
			if !found[v] {
				if found[v] = true; through(v) {
					visit(operands(v))
				}
			}
		}
	}
	visit(roots)
	return found
}

// ancestryIn is the ancestry of roots within one iteration of loop.
func (g *graph) ancestryIn(loop *ir.Stmt, roots ...*ir.Value) map[*ir.Value]bool {
	return ancestry(func(v *ir.Value) bool { return g.varies(loop, v) }, roots...)
}

// contains reports whether s is, or holds, one of the operations.
func contains(s *ir.Stmt, ops ...ir.Op) bool {
	return s.Any(func(s *ir.Stmt) bool { return slices.Contains(ops, s.Op) })
}

// replace puts some statements, or none, where s stands.
func (g *graph) replace(s *ir.Stmt, with ...*ir.Stmt) {
	b := g.places[s].block
	at := slices.Index(b.Stmts, s)
	b.Stmts = slices.Replace(b.Stmts, at, at+1, with...)
}
