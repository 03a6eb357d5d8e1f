package uninit

import (
	"slices"

	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/ir/origin"
	"github.com/futgen/futgen/ir/poly"
	"github.com/futgen/futgen/passes/internal/sizes"
)

// Privatise is the pass that moves a scratch buffer into the only loop that uses it, if each iteration fills it before
// reading it. The iterations then share nothing through it.
//
//	t = alloc n; loop i { fill t; use t }    becomes    loop i { t = alloc n; fill t; use t }
func Privatise(p *ir.Program) error {
	f := p.Region()
	privatise(origin.Trace(f), f.Body, sizes.AtStart(f))
	return nil
}

func privatise(t *origin.Tracer, b *ir.Block, known sizes.Known) {
	for _, s := range slices.Clone(b.Stmts) {
		known = known.After(s)
		if s.Op == ir.Alloc && s.Text == "" && len(s.Args) == 1 {
			sink(t, s, b, known)
		}
		for _, inner := range s.Blocks {
			privatise(t, inner, known)
		}
	}
}

func sink(t *origin.Tracer, alloc *ir.Stmt, home *ir.Block, known sizes.Known) {
	reach := t.Follow(alloc, home)
	moved := []*ir.Stmt{alloc}
	var loop *ir.Stmt
	for _, s := range home.Stmts {
		switch {
		case !reach.UsedBy(s):
		case s.Op == ir.Window && s.Args[0] == alloc.Result() && loop == nil:
			moved = append(moved, s)
		case s.Op.IsLoop() && loop == nil:
			loop = s
		default:
			return
		}
	}
	if loop == nil || reach.Passed || len(reach.Stores) > 0 || reach.AnyOf(slices.Concat(home.Yield, loop.Args, loop.Nexts())) ||
		loop.Op == ir.While && reach.UsedBy(&ir.Stmt{Blocks: []*ir.Block{loop.Test()}}) {
		return
	}
	c := cover{alloc.Result(), reach, span{hi: known.Of(alloc.Args[0]).Times(poly.Const(alloc.Size))}}
	if c.fills(loop.Body().Stmts, nil, known) {
		home.Stmts = slices.DeleteFunc(home.Stmts, func(s *ir.Stmt) bool { return slices.Contains(moved, s) })
		loop.Body().Stmts = append(moved, loop.Body().Stmts...)
	}
}
