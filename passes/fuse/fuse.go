// Package fuse makes fewer passes over memory, and removes the slices that only carry values from one loop to the next.
//
// Vertical fusion replaces the loads from a block by the computation that filled it (pull.go), at any index:
//
//	t = alloc n                              becomes    s = loop i (s) { s + x[n-1-i]*2 }
//	loop i { t[i] = x[i]*2 }
//	s = loop i (s) { s + t[n-1-i] }
//
// Horizontal fusion merges two loops over one range that touch the same elements (merge.go). That also serves where
// an element depends on those before it, and so cannot be computed on its own:
//
//	loop i (s) { s += x[i]; t[i] = s }       becomes    loop i (s) { s += x[i]; y[i] = s < 0 }
//	loop i { y[i] = t[i] < 0 }
//
// Where a branch chooses the block, its consumers first move into both arms (sink.go).
//
// The pass works on plain Loops at every depth, before any guard says that borrowed memories are apart. It takes one
// step at a time, and tidies after each. A Check may be repeated or delayed, and is never dropped. Whether a step is
// legal is proved; whether it pays is estimated (cost.go, pace.go).
package fuse

import (
	"slices"

	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/passes/cse"
	"github.com/futgen/futgen/passes/simplify"
)

// The pass stops after maxSteps, after looking at maxWork statements, or once the region is larger than maxGrowth times
// its first size plus spareSize. It does not start on more than maxLoops loops, which only a derivative can have.
const (
	maxLoops  = 300
	maxSteps  = 500
	maxWork   = 20_000_000
	maxGrowth = 3
	spareSize = 300
)

// rebuilding is how many looks at a statement it takes to put it in the graph, and to tidy it after a step.
const rebuilding = 50

// A fusion says that the work of one loop is now done in another.
type fusion struct{ from, into *ir.Stmt }

// Run runs the pass.
func Run(p *ir.Program) error {
	region := p.Region()
	loops := 0
	for s := range region.Body.All() {
		if s.Op.IsLoop() {
			loops++
		}
	}
	if loops > maxLoops {
		return nil
	}
	maxSize := maxGrowth*region.Body.Size() + spareSize
	var fusions []fusion
	for step, work := 0, 0; step < maxSteps && work < maxWork; step++ {
		g := newGraph(p)
		g.work = work + rebuilding*len(g.stmts)
		// Pulling comes before merging, which would tie a producer to the first of its consumers.
		if region.Body.Size() > maxSize || !(g.dropUnread() || g.forward() || g.pull() || g.sink() || g.merge()) {
			break
		}
		fusions, work = append(fusions, g.fusions...), g.work
		ir.Rethread(region)
		if simplify.Func(region); cse.Func(region) {
			simplify.Func(region)
		}
	}
	remark(p, fusions)
	return nil
}

// remark says of each fused loop that is gone which loop does its work in the end.
func remark(p *ir.Program, fusions []fusion) {
	remaining := map[*ir.Stmt]bool{}
	for s := range p.Region().Body.All() {
		remaining[s] = true
	}
	heirs := map[*ir.Stmt]*ir.Stmt{}
	for _, f := range slices.Backward(fusions) {
		heir := f.into
		if later := heirs[heir]; later != nil {
			heir = later
		}
		if heirs[f.from] == nil && !remaining[f.from] {
			heirs[f.from] = heir
		}
	}
	for _, f := range fusions {
		if heir := heirs[f.from]; heir != nil {
			p.Remark(f.from.Pos, ir.Fused, heir.Pos.String())
			delete(heirs, f.from)
		}
	}
}
