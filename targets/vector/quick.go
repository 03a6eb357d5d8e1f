package vector

import (
	"slices"

	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/ir/lanes"
)

// Quick describes the calls of a kernel that are sure to fit the budget: those in which no range is longer than
// Trips. They need no buffer to pause into, which takes longer to clear than a short call takes to run.
type Quick struct {
	Ranges []Range
	Trips  int64
}

// A Range holds the bounds of a loop, each a constant or a parameter of the kernel.
type Range struct{ Lo, Hi *ir.Value }

// findQuick returns nil if the caller cannot tell how long some loop runs.
func (p *Plan) findQuick() *Quick {
	q := &Quick{}
	visible := func(x *ir.Value) bool { return x.IsConst() || slices.Contains(p.Source.Body.Params, x) }
	for s := range p.Source.Body.All() {
		if !s.Op.IsLoop() {
			continue
		}
		if s.Op == ir.While || !visible(s.Lo()) || !visible(s.Hi()) {
			return nil
		}
		if r := (Range{s.Lo(), s.Hi()}); !hasFixedTrips(s) && !slices.Contains(q.Ranges, r) {
			q.Ranges = append(q.Ranges, r)
		}
	}
	for q.Trips = 1 << 12; q.Trips > 1 && q.Ranges != nil; q.Trips /= 2 {
		if p.workWithin(p.Source.Body, float64(q.Trips)) <= Budget {
			return q
		}
	}
	return nil
}

func hasFixedTrips(loop *ir.Stmt) bool {
	return loop.Op.IsCounted() && loop.Lo().IsConst() && loop.Hi().IsConst()
}

// workWithin bounds the nanoseconds that b takes, if the loops without fixed trips have at most so many.
func (p *Plan) workWithin(b *ir.Block, trips float64) (work float64) {
	for _, s := range b.Stmts {
		work += p.ownWork(s)
		switch {
		case hasFixedTrips(s):
			work += float64(lanes.Trips(s) * (1 + p.workWithin(s.Body(), trips)))
		case s.Op.IsLoop():
			work += float64(trips * (1/p.sureGain() + p.workWithin(s.Body(), trips)))
		case s.Op == ir.If:
			work += p.workWithin(s.Blocks[0], trips) + p.workWithin(s.Blocks[1], trips)
		}
	}
	return work
}
