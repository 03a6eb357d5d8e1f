// Package schedule gives a nest the order that the polyhedral scheduler finds, where that suits a CPU clearly better
// than the source's.
//
//	loop t { screma i { screma j { ... } } }
//
// becomes, when the arrays exceed the cache,
//
//	loop wave { screma tile of t and i { loop tile of j { loop t { screma i { screma j { ... } } } } } }
//
// It tiles a nest whose loops all carry dependences once skewed (wavefront.go). It interchanges, distributes and tiles
// any other for the sake of outer parallelism and unit strides (reorder.go), as a cost model sees fit (cost.go).
//
// The result is a region of its own, whose guard turns away sizes at which the new order gains nothing and inputs that
// the model does not cover. Those go on to the regions that the other pipelines make of the same loops.
package schedule

import (
	"slices"

	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/ir/guard"
	"github.com/futgen/futgen/ir/schedule"
	"github.com/futgen/futgen/ir/scop"
)

// A Machine holds the sizes that tiles are cut to.
type Machine struct {
	Small     float64 // the bytes up to which a nest is too quick to share
	Near, Far float64 // the bytes beyond which a bad stride is felt, and beyond which a sweep waits for memory
	Row       int64   // the bytes of a tile's rows: enough to hide the call of a kernel, and to be prefetched
	Side      int64   // the iterations of a tile in other directions
	Tiles     float64 // how many must be able to run side by side

	// Launches says that each outermost parallel loop becomes a kernel. Strides are then left to the mapping of threads.
	Launches bool
}

// CPU suits a core with half a megabyte of its own cache, or more.
var CPU = Machine{Small: 32 << 10, Near: 1 << 20, Far: 8 << 20, Row: 4096, Side: 32, Tiles: 4}

// Miniature lets tests reach every order, and every edge of a tile, with small inputs.
var Miniature = Machine{Row: 48, Side: 4}

// GPU suits a device, where a tile goes to a warp. Any order that finds parallelism is better than none there.
var GPU = Machine{Row: 128, Side: 32, Launches: true}

// Require declines a region that is not [Possible].
func Require(p *ir.Program) error {
	if !Possible(p) {
		return ir.Decline("it is no nest of loops over given memory")
	}
	return nil
}

// Possible reports whether a region has nested loops and stores, without which it is not worth a closer look.
func Possible(p *ir.Program) bool {
	body := p.Region().Body
	nested := func(s *ir.Stmt) bool { return s.Op.IsLoop() && s.Body().HasLoop() }
	return body.Any(nested) && body.Contains(ir.Store) && !body.Contains(ir.Alloc)
}

// A planner looks for a better order of one nest.
type planner struct {
	Machine
	g    *guard.Guard
	nest *scop.Nest
	show func(tree string)
}

// A proposal is a new order.
type proposal struct {
	plan    *schedule.Plan
	version *scop.Version
	summary string      // for a remark
	pays    []*ir.Value // the conditions under which it gains
}

// Run runs the pass. It declines a region that it cannot improve.
func (m Machine) Run(p *ir.Program) error {
	g, err := guard.Open(p.Region())
	if err != nil {
		return err
	}
	pl := &planner{Machine: m, g: g, nest: scop.Extract(g), show: p.ShowSchedule}
	if pl.nest == nil {
		return ir.Decline("its bounds, indices or checks are not affine")
	}
	best := pl.wavefront()
	if best == nil {
		best = pl.reorder()
	}
	if best == nil {
		return ir.Decline("no other order gains")
	}
	if len(best.pays) > 0 {
		best.summary += ", when it is large"
	}
	pl.report(best.plan, best.summary)
	p.Remark(g.Loop.Pos, ir.Scheduled, best.summary)

	body := g.Func.Body
	var sizeTests []*ir.Stmt
	for _, c := range best.pays {
		g.Before.Assume(c, ir.Needs(ir.EnoughWork, "the nest is large enough to gain from another order"))
		sizeTests = append(sizeTests, g.Before.Block.Stmts[len(g.Before.Block.Stmts)-1])
	}
	g.Before.Assume(pl.nest.Condition(), ir.Needs(ir.Premise, "the nest is regular enough to be reordered"))
	g.Close()
	at := slices.Index(body.Stmts, g.Loop)
	body.Stmts = slices.Replace(body.Stmts, at, at+1, best.version.Stmts...)
	guard.TestFirst(g.Func, sizeTests)
	ir.Rethread(g.Func)
	return nil
}

func (pl *planner) report(plan *schedule.Plan, outcome string) {
	if pl.show != nil {
		pl.show(outcome + "\n" + plan.String())
	}
}

// emit returns the IR for a plan, or nil if it is illegal or too intricate.
func (pl *planner) emit(plan *schedule.Plan) *scop.Version {
	code, err := plan.Code()
	if err != nil {
		return nil
	}
	return pl.nest.Emit(code)
}

// rowLength is the number of iterations along a row of a tile.
func (pl *planner) rowLength() int64 { return max(2, pl.Row/pl.nest.ElementSize()) }

// exceeds builds the test that the nest touches more than so many bytes.
func (pl *planner) exceeds(bytes float64) *ir.Value {
	return pl.g.Before.Op(ir.Lt, ir.Float(ir.F64, bytes), pl.nest.Footprint())
}

// spans builds the test that a member of b has at least so many iterations.
func (pl *planner) spans(b *schedule.Band, m schedule.Member, iterations float64) *ir.Value {
	s := slices.MaxFunc(b.Statements(), func(x, y int) int { return pl.nest.Statements[x].Depth() - pl.nest.Statements[y].Depth() })
	return pl.g.Before.Op(ir.Le, ir.Float(ir.F64, iterations), pl.nest.Extent(s, m.Rows[s]))
}
