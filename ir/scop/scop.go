// Package scop is the bridge between the IR and the polyhedral model of package schedule. [Extract] describes a
// region's nest as a static control part, and [Nest.Emit] turns scheduled code back into IR.
//
// A statement of the model is a run of IR statements that pass scalars to each other. So every scalar is private to
// an instance, and a loop with accumulators stays whole within one, as the Screma that it is. Index arithmetic and
// loads from arrays that the nest only reads belong to no statement: each instance repeats what it needs of them.
//
// The model is true under a condition on the region's inputs, which the caller must test: parameters are small, flat
// indices stay within their rows, the rows of a [][]T are long enough, no check can fail, and no two slices are the
// same. The region's guard must already have shown that different slices do not overlap otherwise.
package scop

import (
	"slices"

	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/ir/affine"
	"github.com/futgen/futgen/ir/depend"
	"github.com/futgen/futgen/ir/guard"
	"github.com/futgen/futgen/ir/schedule"
)

// Past these a nest is not worth the scheduler's time.
const (
	maxStatements = 16
	maxDepth      = 6
)

// A Nest is a region's loops, as a static control part.
type Nest struct {
	schedule.Scop

	g       *guard.Guard
	claim   *guard.Claim
	written []*ir.Array
	bodies  []body  // by statement
	arrays  []array // as in the Scop
	params  []parameter
	indices map[*ir.Value]variable
	surveys []*survey
}

// A body is the IR of a statement.
type body struct {
	loops []*ir.Stmt // around it
	stmts []*ir.Stmt
}

// Extract returns the model of g's nest, or nil if it has none. What it needs before the nest it adds to g.Before.
func Extract(g *guard.Guard) *Nest {
	for s := range g.Loop.All() {
		ordered := s.Flags&(ir.Sequential|ir.Independent|ir.Scatter|ir.Lanes) != 0 || s.IsCursorCheck()
		if ordered || s.Fold != 0 || s.Op == ir.Alloc || s.Op == ir.Call {
			return nil
		}
	}
	n := &Nest{g: g, claim: g.Claim(), written: g.Loop.Writes(), indices: map[*ir.Value]variable{}}
	if !n.open(g.Loop, place{position: []int{0}}) || len(n.Statements) == 0 || len(n.Statements) > maxStatements {
		return nil
	}
	accesses := slices.DeleteFunc(depend.Accesses(g), func(a depend.Access) bool { return !a.Path.Holds(g.Loop) })
	if !n.settleChecks(g.Loop, place{}) || !n.addAccesses(accesses) {
		return nil
	}
	n.finishSurveys()
	return n
}

// Condition builds the test under which the model is true.
func (n *Nest) Condition() *ir.Value { return n.claim.Condition() }

// A place is somewhere in the nest.
type place struct {
	loops    []*ir.Stmt
	domain   affine.Set
	position []int // of the next statement; the last entry is counted up in place
}

func (at place) given(conditions affine.Set) place {
	at.domain = slices.Concat(at.domain, conditions)
	return at
}

// enter returns the place inside a counted loop, if its bounds are affine.
func (n *Nest) enter(loop *ir.Stmt, at place) (place, bool) {
	bounds, ok := n.bounds(loop, len(at.loops))
	return place{append(slices.Clip(at.loops), loop), slices.Concat(at.domain, bounds), append(slices.Clone(at.position), 0)}, ok
}

// open makes a loop a dimension of the model, or a branch a condition on domains, if it can.
func (n *Nest) open(s *ir.Stmt, at place) bool {
	if len(ir.Scalars(s.Results)) > 0 {
		return false
	}
	switch {
	case s.Op.IsCounted() && s.Again() == ir.True && len(at.loops) < maxDepth:
		inside, ok := n.enter(s, at)
		if ok {
			n.block(s.Body(), inside)
			at.position[len(at.loops)]++
		}
		return ok
	case s.Op == ir.If:
		var arms [2]affine.Set
		for k, arm := range s.Blocks {
			var convex bool
			if arms[k], convex = n.conditions(s.Args[0], k == 0); !convex && matters(arm) {
				return false
			}
		}
		for k, arm := range s.Blocks {
			if matters(arm) {
				n.block(arm, at.given(arms[k]))
			}
		}
		return true
	}
	return false
}

func (n *Nest) block(b *ir.Block, at place) {
	for _, run := range n.runs(b) {
		if !matters(&ir.Block{Stmts: run}) || len(run) == 1 && n.open(run[0], at) {
			continue
		}
		n.bodies = append(n.bodies, body{at.loops, run})
		n.Statements = append(n.Statements, schedule.Statement{Name: nameOf(run), Position: slices.Clone(at.position), Domain: at.domain})
		at.position[len(at.loops)]++
	}
}

// matters reports whether b does more than check: it stores, or may never end.
func matters(b *ir.Block) bool { return b.Contains(ir.Store) || b.Contains(ir.While) }

// nameOf names a statement after its last store.
func nameOf(run []*ir.Stmt) (name string) {
	for s := range (&ir.Block{Stmts: run}).All() {
		if s.Op == ir.Store {
			name = s.Text
		}
	}
	return name
}

// runs cuts a block wherever no scalar passes from one side to the other, and leaves out what can be repeated.
func (n *Nest) runs(b *ir.Block) (runs [][]*ir.Stmt) {
	var pinned []*ir.Stmt
	var starts []int
	definedAt := map[*ir.Value]int{}
	for _, s := range b.Stmts {
		earliest := len(pinned)
		for _, v := range s.Free() {
			if at, ok := definedAt[v]; ok {
				earliest = min(earliest, at)
			}
		}
		if earliest == len(pinned) && n.isCheapToRepeat(s) {
			continue
		}
		starts = slices.DeleteFunc(append(starts, len(pinned)), func(start int) bool { return start > earliest })
		for _, v := range ir.Scalars(s.Results) {
			definedAt[v] = len(pinned)
		}
		pinned = append(pinned, s)
	}
	for k, start := range starts {
		runs = append(runs, pinned[start:append(starts, len(pinned))[k+1]])
	}
	return runs
}

func (n *Nest) isCheapToRepeat(s *ir.Stmt) bool {
	switch s.Op {
	case ir.Load:
		return !slices.Contains(n.written, s.Args[0].Array)
	case ir.Lib, ir.Sqrt:
		return false
	case ir.Div:
		return s.Args[1].IsConst() && s.Result().Type.IsInteger()
	}
	return s.Repeatable()
}

// repeated lists what an instance of a statement must compute again, each after its operands.
func (n *Nest) repeated(b body) (stmts []*ir.Stmt) {
	var need func(values []*ir.Value)
	need = func(values []*ir.Value) {
		for _, v := range ir.Scalars(values) {
			if s := v.Def; s != nil && n.g.Varies(v) && !slices.Contains(stmts, s) && !slices.Contains(b.stmts, s) {
				need(s.Args)
				stmts = append(stmts, s)
			}
		}
	}
	for _, s := range b.stmts {
		need(s.Free())
	}
	return stmts
}
