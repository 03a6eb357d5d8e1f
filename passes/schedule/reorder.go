package schedule

import (
	"slices"

	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/ir/schedule"
)

// reorder proposes the scheduler's order with parallel loops outermost, if that meets other cores far less often than
// the source does, or walks memory far better.
func (pl *planner) reorder() *proposal {
	source := costOf(&ir.Block{Stmts: []*ir.Stmt{pl.g.Loop}}, nil)
	first := pl.outerParallel()
	if first == nil && pl.nest.ShareScratch() {
		first = pl.outerParallel()
	}
	if pl.improves(first, source) {
		return first
	}
	if pl.g.Loop.Op == ir.Loop && pl.nest.SplitAtPivots() {
		if p := pl.outerParallel(); pl.improves(p, source) {
			// The source's loop would fail its guard in every step, so this gains at any size.
			p.summary, p.pays = "split at its pivot, so that the loops inside run in parallel", nil
			return p
		}
	}
	if first != nil {
		pl.report(first.plan, "not used, as it gains nothing")
	}
	return nil
}

// improves reports whether p is clearly better than the source in one way, and no worse in the other.
func (pl *planner) improves(p *proposal, source cost) bool {
	if p == nil {
		return false
	}
	switch c := costOf(p.version.Block, p.version.Tiles); {
	case c.waits*clearly <= source.waits && (c.jumps <= source.jumps || pl.Launches):
		p.summary, p.pays = "reordered, with a parallel loop outermost", append(p.pays, pl.exceeds(pl.Small))
	case !pl.Launches && c.jumps*2 <= source.jumps && source.jumps > 0 && c.waits <= source.waits*clearly:
		p.summary, p.pays = "reordered or tiled, so that it walks along rows", append(p.pays, pl.exceeds(pl.Near))
	default:
		return false
	}
	return true
}

// outerParallel schedules the nest as PPCG would, and tiles the bands that need it.
func (pl *planner) outerParallel() *proposal {
	plan, err := schedule.New(&pl.nest.Scop, schedule.Options{OuterCoincidence: true})
	if err != nil {
		return nil
	}
	p := &proposal{plan: plan}
	pl.tile(p, plan.Tree, false)
	if p.version = pl.emit(plan); p.version == nil {
		return nil
	}
	return p
}

// tile visits the bands of a tree. shared says that a loop around it is parallel.
func (pl *planner) tile(p *proposal, tree schedule.Tree, shared bool) {
	if children, ok := tree.(schedule.Sequence); ok {
		for _, child := range children {
			pl.tile(p, child, shared)
		}
	}
	band, ok := tree.(*schedule.Band)
	if !ok {
		return
	}
	sizes, last := make([]int64, len(band.Members)), len(band.Members)-1
	parallel := slices.IndexFunc(band.Members, isCoincident)
	deep := slices.ContainsFunc(band.Statements(), pl.nest.HasLoop)
	switch {
	case pl.Launches && !shared && parallel > 0:
		band.Members[0], band.Members[parallel] = band.Members[parallel], band.Members[0]
	case pl.Launches:
	case last > 0 && !deep && pl.crosses(band):
		sizes[last-1], sizes[last] = pl.Side, pl.Side
	case shared || parallel <= 0:
	case parallel == last && !deep:
		sizes[parallel] = 2 * pl.rowLength() // strips of it go outside, and it stays innermost for its stride
	default:
		sizes[parallel] = pl.Side
	}
	if !shared && parallel >= 0 && !pl.Launches {
		p.pays = append(p.pays, pl.spans(band, band.Members[parallel], pl.Tiles*float64(max(1, sizes[parallel]))))
	}
	if slices.Max(sizes) > 1 {
		p.plan.Tile(band, sizes)
		return
	}
	pl.tile(p, band.Child, shared || parallel >= 0)
}

// crosses reports whether the innermost loop of a band walks down the columns of some array, whose rows the loop
// before it walks along, as in a transposition. No order suits that, but a square tile stays in the cache.
func (pl *planner) crosses(b *schedule.Band) bool {
	outer, inner := b.Members[len(b.Members)-2], b.Members[len(b.Members)-1]
	for _, s := range b.Statements() {
		moves := func(m schedule.Member) func(schedule.Subscript) bool {
			return func(subscript schedule.Subscript) bool {
				for v := range m.Rows[s].Terms() {
					if subscript.Expr.Coef(v) != 0 {
						return true
					}
				}
				return false
			}
		}
		for _, a := range pl.nest.Statements[s].Accesses {
			last := len(a.Subscripts) - 1
			if slices.ContainsFunc(a.Subscripts[:last], moves(inner)) && moves(outer)(a.Subscripts[last]) {
				return true
			}
		}
	}
	return false
}
