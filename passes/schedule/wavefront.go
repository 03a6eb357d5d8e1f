package schedule

import (
	"slices"

	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/ir/affine"
	"github.com/futgen/futgen/ir/schedule"
)

// wavefront proposes tiles of an outermost band that has no parallel loop, to run side by side along a diagonal.
// That gains if the source has no parallel loop either, or if its outermost loop sweeps the same memory many times.
func (pl *planner) wavefront() *proposal {
	if pl.g.Loop.Op != ir.Loop {
		return nil
	}
	plan, err := schedule.New(&pl.nest.Scop, schedule.Options{})
	if err != nil {
		return nil
	}
	band, ok := plan.Tree.(*schedule.Band)
	if !ok || len(band.Members) < 2 || slices.ContainsFunc(band.Members, isCoincident) || slices.ContainsFunc(band.Statements(), pl.nest.HasLoop) {
		return nil
	}
	if _, deeper := band.Child.(*schedule.Band); deeper {
		return nil
	}
	switch {
	case !pl.g.Loop.Any(func(s *ir.Stmt) bool { return s.Op == ir.Screma }):
		return pl.pipeline(plan, band)
	case pl.isTime(band) && !pl.Launches:
		return pl.tileTime(plan, band)
	}
	return nil
}

func isCoincident(m schedule.Member) bool { return m.Coincident }

// isTime reports whether the first member of b is the source's outermost loop, and that moves no store.
func (pl *planner) isTime(b *schedule.Band) bool {
	time := schedule.Index(0)
	for k, s := range pl.nest.Statements {
		if !b.Members[0].Rows[k].Minus(affine.Term(1, time)).IsConstant() {
			return false
		}
		for _, a := range s.Accesses {
			if a.Kind != schedule.Read && slices.ContainsFunc(a.Subscripts, func(s schedule.Subscript) bool { return s.Expr.Coef(time) != 0 }) {
				return false
			}
		}
	}
	return true
}

// tileTime tiles a stencil's time loop with its space loops, so that a tile takes many steps while it is in cache.
// The tiles are diamonds in time and the first dimension if they can be, since then a whole row of them starts at once.
func (pl *planner) tileTime(plan *schedule.Plan, band *schedule.Band) *proposal {
	time, space, last := band.Members[0], band.Members[1], len(band.Members)-1
	sizes := slices.Repeat([]int64{max(2, pl.Side>>max(0, last-2))}, len(band.Members))
	if sizes[last] = pl.rowLength(); last == 1 {
		sizes[last] *= 4
	}
	if sizes[0] = max(2, pl.Side/4); last == 2 {
		// A tile of a plane may outgrow the core's own cache: halving the sweeps over memory gains more.
		sizes[0], sizes[1] = 2*sizes[0], 2*sizes[1]
	}
	pays := []*ir.Value{pl.exceeds(pl.Far), pl.spans(band, time, 2)}
	across := pl.spans(band, withoutTime(space), pl.Tiles*float64(sizes[1]))
	along := pl.spans(band, time, pl.Tiles*float64(sizes[0]))

	plan.Tile(band, sizes).Wavefront(2)
	steps := band.Members[0]
	for _, shifted := range []bool{true, false} {
		band.Members[0] = mirror(band.Members[1], shifted)
		if version := pl.emit(plan); version != nil {
			return &proposal{plan, version, "tiled in time, in diamonds that run in parallel", append(pays, across)}
		}
	}
	band.Members[0] = steps
	if version := pl.emit(plan); version != nil {
		return &proposal{plan, version, "tiled in time, with a wavefront of tiles in parallel", append(pays, across, along)}
	}
	return nil
}

// mirror returns the member that leans as far to the other side: 2t-i for 2t+i. Statements of one step either lag
// behind each other on that side too, or not at all.
func mirror(m schedule.Member, shifted bool) schedule.Member {
	time := schedule.Index(0)
	m.Rows = slices.Clone(m.Rows)
	for k, row := range m.Rows {
		shift := affine.Constant(row.Const())
		m.Rows[k] = affine.Term(2*row.Coef(time), time).Minus(row.Minus(shift))
		if shifted {
			m.Rows[k] = m.Rows[k].Plus(shift)
		}
	}
	return m
}

// withoutTime takes the skew by the outermost loop out of a member, and leaves its length in one step.
func withoutTime(m schedule.Member) schedule.Member {
	m.Rows = slices.Clone(m.Rows)
	for k, row := range m.Rows {
		m.Rows[k] = row.Replace(schedule.Index(0), affine.Expr{})
	}
	return m
}

// pipeline tiles a nest in which each iteration waits for its neighbours, as in Gauss-Seidel relaxation or an
// alignment of sequences. A chain of float operations is so slow that a tile is best run along its diagonals, strided
// though they are. With integers it keeps the source's order.
func (pl *planner) pipeline(plan *schedule.Plan, band *schedule.Band) *proposal {
	last, timed := len(band.Members)-1, pl.isTime(band)
	diagonal := slices.ContainsFunc(pl.g.Loop.Writes(), func(a *ir.Array) bool { return a.Elem.IsFloat() })
	sizes := slices.Repeat([]int64{pl.Side}, len(band.Members))
	if sizes[last] = 8 * pl.Side; diagonal {
		sizes[last-1] = pl.Side / 2
	}
	if timed && last > 1 {
		sizes[0] = 2
	}
	var pays []*ir.Value
	for k, m := range band.Members {
		least := pl.Tiles * float64(sizes[k])
		if k == last && (diagonal || k > 1) {
			least = pl.Tiles * float64(pl.Side/2)
		}
		if k > 0 {
			m = withoutTime(m)
		}
		pays = append(pays, pl.spans(band, m, least))
	}
	plan.Tile(band, sizes).Wavefront(2)
	if points, ok := band.Child.(*schedule.Band); ok && diagonal && len(points.Members) == len(sizes) {
		band.Child = alongDiagonals(points)
	}
	if version := pl.emit(plan); version != nil {
		return &proposal{plan, version, "tiled, with a wavefront of tiles in parallel", pays}
	}
	return nil
}

// alongDiagonals makes a wavefront of the last two members of a band, across the last but one.
func alongDiagonals(b *schedule.Band) *schedule.Band {
	last := len(b.Members) - 1
	inner := &schedule.Band{Members: []schedule.Member{b.Members[last], b.Members[last-1]}, Child: b.Child}
	if inner.Wavefront(2); last == 1 {
		return inner
	}
	return &schedule.Band{Members: b.Members[:last-1], Child: inner}
}
