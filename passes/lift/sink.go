package lift

import (
	"slices"

	"github.com/futgen/futgen/ir"
)

// sink moves each allocation of b that only one arm uses into that arm, and on from there.
func sink(b *ir.Block) {
	for _, s := range slices.Clone(b.Stmts) {
		if s.Op != ir.Alloc {
			continue
		}
		if arm, moving := onlyUser(b, s); arm != nil {
			b.Stmts = slices.DeleteFunc(b.Stmts, func(s *ir.Stmt) bool { return slices.Contains(moving, s) })
			arm.Stmts = append(moving, arm.Stmts...)
		}
	}
	for _, s := range b.Stmts {
		for _, inner := range s.Blocks {
			sink(inner)
		}
	}
}

// onlyUser returns the arm that alone needs alloc, if there is one, and what must move there: alloc, and the windows
// and the like that are made from it.
func onlyUser(b *ir.Block, alloc *ir.Stmt) (arm *ir.Block, moving []*ir.Stmt) {
	moving = []*ir.Stmt{alloc}
	moves := func(v *ir.Value) bool { return slices.Contains(moving, v.Def) }
	uses := func(s *ir.Stmt) bool { return slices.ContainsFunc(s.Free(), moves) }
	for _, s := range b.Stmts[slices.Index(b.Stmts, alloc)+1:] {
		switch {
		case !uses(s):
		case arm == nil && s.Speculable():
			moving = append(moving, s)
		case arm == nil && s.Op == ir.If && !moves(s.Args[0]):
			then, otherwise := uses(&ir.Stmt{Blocks: s.Blocks[:1]}), uses(&ir.Stmt{Blocks: s.Blocks[1:]})
			if then && otherwise {
				return nil, nil
			}
			if arm = s.Blocks[0]; otherwise {
				arm = s.Blocks[1]
			}
		default:
			return nil, nil
		}
	}
	if slices.ContainsFunc(b.Yield, moves) {
		return nil, nil
	}
	return arm, moving
}
