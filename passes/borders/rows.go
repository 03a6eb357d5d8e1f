package borders

import (
	"slices"

	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/ir/guard"
)

// settleRows folds the conditions that the loop takes from a Screma around it, and that have one outcome except near
// the ends of that, as i == 0 does. In the rows where one differs, the interior is empty. It reports whether there
// were any.
func (in *interior) settleRows(path guard.Path) bool {
	for _, c := range in.loop.Free() {
		if c.Type != ir.Bool || c.IsConst() || slices.Contains(in.loop.Args, c) {
			continue
		}
		if usual := usualOutcome(in.g, path, c); usual != nil {
			in.folded[c], in.usual = usual, append(in.usual, c)
		}
	}
	in.irregular = in.irregular || len(in.usual) > 0
	return len(in.usual) > 0
}

// usualOutcome guesses what c is away from the ends of the Scremas on a path, or returns nil.
func usualOutcome(g *guard.Guard, path guard.Path, c *ir.Value) *ir.Value {
	switch op := c.Op(); {
	case !g.Varies(c):
	case op == ir.Not || op == ir.And || op == ir.Or:
		var args []*ir.Value
		for _, arg := range c.Def.Args {
			args = append(args, usualOutcome(g, path, arg))
		}
		if !slices.Contains(args, nil) {
			return ir.Eval(op, ir.Bool, args...)
		}
	case op.IsComparison():
		for _, step := range path {
			if step.Stmt.Op != ir.Screma || !isLong(step.Stmt) {
				continue
			}
			if v := newInterior(g, step.Stmt).outcome(nil, c.Def, false); v != nil {
				return v
			}
		}
	}
	return nil
}
