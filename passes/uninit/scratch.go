package uninit

import (
	"slices"

	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/ir/origin"
	"github.com/futgen/futgen/ir/poly"
	"github.com/futgen/futgen/passes/internal/sizes"
)

// Privatise moves an allocation into the one loop that uses it, if each iteration stores all of it before loading any.
// The iterations then no longer seem to depend on each other.
//
//	t = alloc n; loop i { fill t; use t }    becomes    loop i { t = alloc n; fill t; use t }
func Privatise(p *ir.Program) error {
	f := p.Region()
	privatise(origin.Trace(f), f.Body, sizes.AtStart(f))
	return nil
}

func privatise(t *origin.Tracer, b *ir.Block, known sizes.Known) {
	for _, s := range slices.Clone(b.Stmts) {
		if known = known.After(s); s.Op == ir.Alloc && s.Text == "" && !t.Escapes(s, b) {
			sink(cover{s.Result(), t.Follow(s, b), span{hi: known.Of(s.Args[0]).Times(poly.Const(s.Size))}}, b, known)
		}
		for _, inner := range s.Blocks {
			privatise(t, inner, known)
		}
	}
}

func sink(c cover, home *ir.Block, known sizes.Known) {
	var moved, users []*ir.Stmt
	for _, s := range home.Stmts {
		if s == c.base.Def || s.Op == ir.Window && s.Args[0] == c.base {
			moved = append(moved, s)
		} else if c.reach.UsedBy(s) {
			users = append(users, s)
		}
	}
	if len(users) != 1 || users[0].Op != ir.Loop || c.reach.AnyOf(users[0].Args) || c.reach.AnyOf(users[0].Results) {
		return
	}
	if body := users[0].Body(); c.fills(body.Stmts, nil, known) {
		home.Stmts = slices.DeleteFunc(home.Stmts, func(s *ir.Stmt) bool { return slices.Contains(moved, s) })
		body.Stmts = append(moved, body.Stmts...)
	}
}
