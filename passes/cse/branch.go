package cse

import (
	"slices"

	"github.com/futgen/futgen/ir"
)

// branches holds, by condition, the last branch of a block that wrote nothing and that no store has followed.
type branches map[*ir.Value]*ir.Stmt

// repeated returns the earlier branch that s is a copy of, or nil.
func (seen branches) repeated(s *ir.Stmt) *ir.Stmt {
	if slices.ContainsFunc(s.Results, func(v *ir.Value) bool { return v.Type == ir.Version }) {
		clear(seen)
		return nil
	}
	if s.Op != ir.If {
		return nil
	}
	if earlier := seen[s.Args[0]]; earlier != nil && same(earlier, s, ir.Subst{}) {
		return earlier
	}
	seen[s.Args[0]] = s
	return nil
}

// same reports whether b does what a does, without loops or allocation. m maps the values of b to those of a.
func same(a, b *ir.Stmt, m ir.Subst) bool {
	if a.Op != b.Op || a.Op != ir.If && (a.Op == ir.Call || !a.Repeatable()) || a.Flags != b.Flags || a.Text != b.Text || a.Size != b.Size ||
		!slices.Equal(a.Args, m.Each(b.Args)) || !slices.EqualFunc(a.Results, b.Results, func(x, y *ir.Value) bool { return x.Type == y.Type }) {
		return false
	}
	m.Bind(b.Results, a.Results)
	return slices.EqualFunc(a.Blocks, b.Blocks, func(x, y *ir.Block) bool {
		return slices.EqualFunc(x.Stmts, y.Stmts, func(s, t *ir.Stmt) bool { return same(s, t, m) }) && slices.Equal(x.Yield, m.Each(y.Yield))
	})
}
