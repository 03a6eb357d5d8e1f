package guard

import (
	"iter"
	"slices"

	"github.com/futgen/futgen/ir"
)

// A Path lists the blocks around a statement, outermost first.
type Path []Step

// A Step is one of the blocks of a statement.
type Step struct {
	Stmt  *ir.Stmt
	Block *ir.Block
}

// Walk visits every statement of the region, or under ProofsOnly of the nest, with its path, each before those that it holds. The visitor may
// replace the statement list of a block that the walk has entered: the walk goes on with the old one.
func (g *Guard) Walk() iter.Seq2[*ir.Stmt, Path] {
	block := g.Func.Body
	if g.ProofsOnly {
		block = &ir.Block{Stmts: []*ir.Stmt{g.Loop}}
	}
	return func(yield func(*ir.Stmt, Path) bool) { walk(block, nil, yield) }
}

func walk(b *ir.Block, path Path, yield func(*ir.Stmt, Path) bool) bool {
	for _, s := range b.Stmts {
		if !yield(s, path) {
			return false
		}
		for _, inner := range s.Blocks {
			if !walk(inner, append(slices.Clip(path), Step{s, inner}), yield) {
				return false
			}
		}
	}
	return true
}

// Holds reports whether the path leads through s.
func (p Path) Holds(s *ir.Stmt) bool {
	return slices.ContainsFunc(p, func(step Step) bool { return step.Stmt == s })
}

// Block is the innermost block of a path that is not empty.
func (p Path) Block() *ir.Block { return p[len(p)-1].Block }

// Replace puts other statements in the place of s, which stands at the end of the path, without disturbing a walk.
func (p Path) Replace(s *ir.Stmt, with ...*ir.Stmt) {
	b := p.Block()
	at := slices.Index(b.Stmts, s)
	b.Stmts = slices.Concat(b.Stmts[:at], with, b.Stmts[at+1:])
}

// Conditions returns what must hold for control to take a path: the conjunction of the conditions that are
// invariant, and a list of those that vary.
func (g *Guard) Conditions(path Path) (when *ir.Value, varying []*ir.Value) {
	when = ir.True
	var add func(c *ir.Value, holds bool)
	add = func(c *ir.Value, holds bool) {
		switch {
		case !g.Varies(c):
			if !holds {
				c = g.Before.Op(ir.Not, c)
			}
			if when == ir.True {
				when = c
			} else {
				when = g.Before.Op(ir.And, when, c)
			}
		case c.Op() == ir.Not:
			add(c.Arg(0), !holds)
		case c.Op() == ir.And && holds, c.Op() == ir.Or && !holds:
			add(c.Arg(0), holds)
			add(c.Arg(1), holds)
		default:
			varying = append(varying, c)
		}
	}
	for _, step := range path {
		if step.Stmt.Op == ir.If {
			add(step.Stmt.Args[0], step.Block == step.Stmt.Blocks[0])
		}
	}
	return when, varying
}
