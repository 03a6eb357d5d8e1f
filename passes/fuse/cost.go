package fuse

import (
	"slices"
	"strings"

	"github.com/futgen/futgen/ir"
)

// Costs are per element, in simple operations.
const (
	divisionCost = 8
	bitsCost     = 4
	mathCost     = 40

	// slightCost is about that of loading the result instead.
	slightCost = 5
	// lightCost is about that of allocating, writing and reading a temporary, even without vectors or other cores.
	lightCost = 24
)

func costOf(stmts ...*ir.Stmt) (cost int) {
	for s := range (&ir.Block{Stmts: stmts}).All() {
		switch s.Op {
		case ir.Window, ir.Offset, ir.Check, ir.Convert, ir.Bitcast, ir.Loop:
		case ir.Div, ir.Rem, ir.Sqrt:
			cost += divisionCost
		case ir.Call:
			cost += costOf(s.Callee.Body.Stmts...)
		case ir.Lib:
			if strings.HasPrefix(s.Text, "bits.") {
				cost += bitsCost
			} else {
				cost += mathCost
			}
		default:
			cost++
		}
	}
	return cost
}

// isFree reports whether recomputing is better than loading even if the block stays. The header of a slice is worth
// more, since it shows what the slice is part of.
func (r *read) isFree() bool {
	limit := slightCost
	if holdsPointers := r.path[len(r.path)-1].block.Def.Text != ""; holdsPointers {
		limit = lightCost
	}
	return len(loadsIn(r.recipe)) == 0 && costOf(r.recipe...) <= limit
}

// pays reports whether to replace all the reads of a block, so that it dies.
func (g *graph) pays(p *producer, reads []*read) bool {
	type visit struct {
		*read
		stmts []*ir.Stmt
	}
	var visits []visit // the columns of one element share their work
	var moved []*ir.Stmt
	// Copies of an approximated function could differ, and one element have two values.
	fickle := slices.ContainsFunc(reads, func(r *read) bool { return !(&ir.Block{Stmts: r.recipe}).IsReproducible() })
	for _, r := range reads {
		if fickle && len(r.loops) == 0 {
			return false
		}
		if len(r.loops) == 0 || r.isFree() {
			continue
		}
		if !g.readsOnce(r) && !g.isSlight(r) || !g.keepsPace(r) {
			return false
		}
		at := slices.IndexFunc(visits, func(v visit) bool {
			return v.loops[0] == r.loops[0] && slices.EqualFunc(v.path, r.path, func(x, y element) bool { return g.equal(x.index, y.index) })
		})
		if at < 0 {
			at, visits = len(visits), append(visits, visit{read: r})
		}
		if fickle && at > 0 {
			return false
		}
		visits[at].stmts, moved = union(visits[at].stmts, r.recipe), union(moved, r.recipe)
	}
	kept := g.keptBy(p)
	if slices.ContainsFunc(moved, func(s *ir.Stmt) bool { return kept[s] && !(&ir.Block{Stmts: []*ir.Stmt{s}}).IsReproducible() }) {
		return false
	}
	extra := -costOf(slices.DeleteFunc(moved, func(s *ir.Stmt) bool { return kept[s] })...)
	for _, v := range visits {
		extra += costOf(v.stmts...)
	}
	return extra <= lightCost
}

func union(xs, ys []*ir.Stmt) []*ir.Stmt {
	for _, y := range ys {
		if !slices.Contains(xs, y) {
			xs = append(xs, y)
		}
	}
	return xs
}

// keptBy returns the statements that the loop of p needs for other things than its block.
func (g *graph) keptBy(p *producer) map[*ir.Stmt]bool {
	roots := ir.Scalars(p.loop.Nexts())
	for s := range p.loop.All() {
		if s.Op == ir.Check || s.Op == ir.Store && !p.writes(s) {
			roots = append(roots, ir.Scalars(s.Args)...)
		}
	}
	kept := map[*ir.Stmt]bool{}
	for v := range g.ancestryIn(p.loop, roots...) {
		kept[v.Def] = true
	}
	return kept
}

// readsOnce estimates whether r visits each element about once: every loop around it moves on through the block.
func (g *graph) readsOnce(r *read) bool {
	var indices []*ir.Value
	for _, e := range r.path {
		indices = append(indices, e.index)
	}
	sources := ancestry(func(*ir.Value) bool { return true }, indices...)
	var slopes []int64
	for _, loop := range r.loops {
		if loop.Op != ir.Loop || !slices.ContainsFunc(loop.Body().Params, func(v *ir.Value) bool { return sources[v] }) {
			return false
		}
		// Two loops that take equal steps slide a window, as in a[i+k].
		quotient, _ := g.polys.Of(indices[len(indices)-1]).Divide(g.polys.Index(loop))
		if slope, _ := quotient.Constant(); slope != 0 {
			if slices.Contains(slopes, slope) || slices.Contains(slopes, -slope) {
				return false
			}
			slopes = append(slopes, slope)
		}
	}
	return advances(r.loops[0], indices...)
}

// advances reports whether some index moves with that of loop, and is neither looked up nor wrapped around.
func advances(loop *ir.Stmt, indices ...*ir.Value) bool {
	return ancestry(func(v *ir.Value) bool {
		return slices.Contains([]ir.Op{ir.Add, ir.Sub, ir.Neg, ir.Mul, ir.Shl, ir.Min, ir.Max, ir.Check, ir.Convert}, v.Op())
	}, indices...)[loop.Index()]
}

// isSlight reports whether r may be repeated any number of times: it does little to one element of a slice, in order.
// A transposed copy is there for its layout, and stays.
func (g *graph) isSlight(r *read) bool {
	loads := loadsIn(r.recipe)
	if len(loads) != 1 || costOf(r.recipe...) > slightCost {
		return false
	}
	slope, _, ok := g.linear(offsetOf(loads[0]), r.path[len(r.path)-1].loop)
	size := int64(arrayOf(loads[0]).Elem.Size())
	return ok && -size <= slope && slope <= size
}

// keepsPace reports whether neither the producer's work nor the consumer's is slowed down by joining the other.
func (g *graph) keepsPace(r *read) bool {
	consumer := r.loops[0]
	pace, isLight := g.paceOf(consumer), costOf(r.recipe...) <= lightCost
	switch {
	case g.hasVectorForm(r.recipe...):
		return isLight || pace == vector
	case pace == vector:
		return costOf(consumer) <= lightCost
	case isLight || pace == scalar:
		return true
	}
	// The cores have enough to do if they share a loop around the producer.
	return slices.ContainsFunc(g.loopsAround(r.path[0].loop, nil), func(outer *ir.Stmt) bool { return g.paceOf(outer) <= scalar })
}
