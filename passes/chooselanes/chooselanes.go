// Package chooselanes picks the loops whose iterations become vector lanes: at most one on each way down the nest,
// whichever the cost model says makes the nest fastest. In a matrix-vector product that is the inner loop, whose
// loads are contiguous; in a fractal it is the loop over pixels, around one that cannot be parallel.
package chooselanes

import (
	"fmt"
	"slices"

	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/ir/guard"
	"github.com/futgen/futgen/ir/lanes"
)

// callCost is the nanoseconds that it takes to enter and leave a kernel.
const callCost = 5

// borderShare is the part of a loop's iterations that is taken to lie in one border.
const borderShare = 1.0 / 64

// A plan is a choice of lane loops, and the nanoseconds that the code then takes.
type plan struct {
	loops []*ir.Stmt
	cost  float64
}

// Run marks the chosen loops with ir.Lanes.
func Run(p *ir.Program) error {
	g, err := guard.Open(p.Region())
	if err != nil {
		return err
	}
	chosen := Choose(p, g.Loop)
	markStreams(g.Loop)
	for s, path := range g.Walk() {
		isChosen := func(s *ir.Stmt) bool { return slices.Contains(chosen, s) }
		if s.Op != ir.Screma || slices.ContainsFunc(chosen, path.Holds) || s.Any(isChosen) {
			continue
		}
		reason := Obstacle(p, s)
		if reason == "" {
			reason = "vectors would be no faster"
		}
		p.Remark(s.Pos, ir.NotVectorised, reason)
	}
	return nil
}

// markStreams flags the stores by which a nest that is one kernel fills memory.
func markStreams(nest *ir.Stmt) {
	if nest.Flags&ir.Lanes == 0 {
		return
	}
	for _, s := range nest.Body().Stmts {
		if s.Op == ir.Store && !slices.Contains(nest.Reads(), s.Args[0].Array) {
			s.Flags |= ir.Stream
		}
	}
}

// Everywhere is the pass for a region of several nests.
func Everywhere(p *ir.Program) error {
	for _, s := range p.Region().Body.Stmts {
		Choose(p, s)
	}
	return nil
}

// Choose marks the lane loops within one statement, and returns them.
func Choose(p *ir.Program, s *ir.Stmt) []*ir.Stmt {
	chosen := Best(p, s)
	for _, loop := range chosen {
		loop.Flags |= ir.Lanes
	}
	return chosen
}

// Best returns the loops within s that Choose would mark.
func Best(p *ir.Program, s *ir.Stmt) []*ir.Stmt { return planStmt(p, s).loops }

// Cost estimates the nanoseconds that s takes with the best choice of lane loops.
func Cost(p *ir.Program, s *ir.Stmt) float64 { return planStmt(p, s).cost }

func planStmt(p *ir.Program, s *ir.Stmt) plan {
	if s.Flags&ir.Lanes != 0 { // an earlier pass has chosen
		_, vector := lanes.Cost(s)
		return plan{[]*ir.Stmt{s}, float64(lanes.Trips(s)*vector) + callCost}
	}
	inner := plan{}
	for _, b := range s.Blocks {
		for _, stmt := range b.Stmts {
			next := planStmt(p, stmt)
			inner = plan{append(inner.loops, next.loops...), inner.cost + next.cost}
		}
	}
	if !s.Op.IsLoop() {
		return plan{inner.loops, inner.cost + lanes.StmtCost(s)}
	}
	trips := lanes.Trips(s)
	if s.Flags&ir.Border != 0 {
		trips *= borderShare
	}
	best := plan{inner.loops, trips * (inner.cost + lanes.StmtCost(s))}
	if s.Op != ir.Screma {
		return best
	}
	scalar, vector := lanes.Cost(s)
	if len(inner.loops) == 0 {
		best.cost = trips * scalar
	}
	if cost := float64(trips*vector) + callCost; cost < best.cost && Obstacle(p, s) == "" {
		return plan{[]*ir.Stmt{s}, cost}
	}
	return best
}

// Obstacle says why a loop cannot be a kernel, or returns "".
func Obstacle(p *ir.Program, loop *ir.Stmt) string {
	if loop.Flags&ir.Ordered != 0 {
		return "its operator does not commute"
	}
	if slices.ContainsFunc(loop.Results, func(v *ir.Value) bool { return v.Type == ir.Ptr }) {
		return "it yields a pointer"
	}
	for s := range loop.All() {
		switch {
		case s.Fold != 0 && loop.Flags&ir.Nest != 0:
			return fmt.Sprintf("two lanes could update the same element of %s at %s", s.Text, s.Pos)
		case s.Op == ir.Store && s.Args[3].Type == ir.Ptr:
			return fmt.Sprintf("it stores a pointer at %s", s.Pos)
		case !s.Op.IsScalar() && !s.IsAccess() && len(s.Blocks) == 0 && s.Op != ir.Check && s.Op != ir.Window:
			return fmt.Sprintf("it allocates, or keeps a slice, at %s", s.Pos)
		case s.Op != ir.Lib:
		case p.Library(s.Text, s.Args[0].Type) == nil:
			return fmt.Sprintf("%s at %s has no vector form", s.Text, s.Pos)
		case s.Flags&ir.Exact != 0 && s.Approximates():
			return fmt.Sprintf("%s at %s must be exact, and its vector form may differ in the last bits", s.Text, s.Pos)
		}
	}
	return ""
}
