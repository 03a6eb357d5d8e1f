package unmask

import (
	"slices"

	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/ir/guard"
	"github.com/futgen/futgen/ir/lanes"
)

// Loads is the pass that lets the inactive lanes of a kernel load too, where the guard can show that to be safe. Under a
// mask, a load that is narrow or not contiguous costs several times as much.
func Loads(p *ir.Program) error {
	g, err := guard.Open(p.Region())
	if err != nil {
		return err
	}
	defer g.Close()
	shapes := map[*ir.Stmt]*lanes.Shapes{}
	for s, path := range g.Walk() {
		if s.Flags&ir.Lanes != 0 {
			shapes[s] = lanes.Analyze(s)
		}
		at := slices.IndexFunc(path, func(step guard.Step) bool { return shapes[step.Stmt] != nil })
		if s.Op != ir.Load || at < 0 || !isDear(shapes[path[at].Stmt], s, path[at+1:]) || !keepsBounds(shapes[path[at].Stmt], path[at].Stmt, path[at+1:]) {
			continue
		}
		if claim := g.Claim(); claim.InWindow(s) && (claim.Proved() || !g.Steers(path) && !isChecked(s.Args[2])) {
			when, _ := g.Conditions(path)
			claim.Assume(when, ir.NeedsInRange(s))
			s.Flags |= ir.Vouched
		}
	}
	return nil
}

// isDear reports whether a load, at a path within a kernel, needs a mask and suffers from it.
func isDear(sh *lanes.Shapes, load *ir.Stmt, path guard.Path) bool {
	address, size := sh.Address(load), int64(load.Result().Type.Size())
	return address.Kind != lanes.Uniform && (size < lanes.WordBytes || max(address.Stride, -address.Stride) != size) &&
		slices.ContainsFunc(path, func(step guard.Step) bool { return sh.Divergent(step.Stmt) })
}

// keepsBounds reports whether what a claim knows of indices and lengths holds in inactive lanes too.
func keepsBounds(sh *lanes.Shapes, kernel *ir.Stmt, path guard.Path) bool {
	for s := range kernel.All() {
		if s.Op == ir.Load && s.Args[0].Array.Header && !sh.Uniform(s.Result()) {
			return false
		}
	}
	return !slices.ContainsFunc(path, func(step guard.Step) bool {
		return step.Stmt.Op.IsCounted() && !sh.Uniform(step.Stmt.Lo(), step.Stmt.Hi())
	})
}
