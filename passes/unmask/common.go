package unmask

import (
	"slices"

	"github.com/futgen/futgen/ir"
)

// Common moves before a branch the loads, checks and arithmetic that both its arms begin with, if both also store.
// So in if c { m[i][j] = 1 } else { m[i][j] = 0 }, the row is found and checked once, whichever way it goes.
func Common(p *ir.Program) error {
	body, merged := p.Region().Body, ir.Subst{}
	hoistCommon(body, merged)
	merged.Apply(body)
	return nil
}

func hoistCommon(b *ir.Block, merged ir.Subst) {
	stmts := b.Stmts
	b.Stmts = nil
	for _, s := range stmts {
		for _, inner := range s.Blocks {
			hoistCommon(inner, merged)
		}
		if s.Op == ir.If && s.Blocks[0].Contains(ir.Store) && s.Blocks[1].Contains(ir.Store) {
			x, y := s.Blocks[0], s.Blocks[1]
			for len(x.Stmts) > 0 && len(y.Stmts) > 0 && areAlike(x.Stmts[0], y.Stmts[0], merged) {
				merged[y.Stmts[0].Result()] = x.Stmts[0].Result()
				b.Stmts, x.Stmts, y.Stmts = append(b.Stmts, x.Stmts[0]), x.Stmts[1:], y.Stmts[1:]
			}
		}
		b.Stmts = append(b.Stmts, s)
	}
}

func areAlike(x, y *ir.Stmt, merged ir.Subst) bool {
	movable := x.Op == ir.Load || x.Op == ir.Check || x.Speculable()
	return movable && x.Op == y.Op && x.Flags == y.Flags && x.Size == y.Size && (x.Op == ir.Load || x.Text == y.Text) &&
		x.Result().Type == y.Result().Type && slices.Equal(merged.Each(x.Args), merged.Each(y.Args))
}
