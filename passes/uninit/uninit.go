// Package uninit finds the allocations that need not be zeroed, because all of them is stored before any is loaded.
//
//	p = alloc a+b                              p = alloc a+b [uninit]
//	loop i in 0..a { p[i] = ... }   becomes    loop i in 0..a { p[i] = ... }
//	loop i in 0..b { p[a+i] = ... }            loop i in 0..b { p[a+i] = ... }
//
// It declines memory that holds pointers, which the collector may read at any time, and elements with padding. A
// panic may leave a block half written, but then the caller never gets it.
package uninit

import (
	"slices"

	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/ir/origin"
	"github.com/futgen/futgen/ir/poly"
	"github.com/futgen/futgen/passes/internal/sizes"
)

// Run runs the pass.
func Run(p *ir.Program) error {
	f := p.Region()
	mark(origin.Trace(f), f.Body, sizes.AtStart(f))
	return nil
}

func mark(t *origin.Tracer, b *ir.Block, known sizes.Known) {
	for k, s := range b.Stmts {
		for _, inner := range s.Blocks {
			mark(t, inner, known)
		}
		known = known.After(s)
		if s.Op != ir.Alloc || s.Text != "" {
			continue
		}
		c := cover{s.Result(), t.Follow(s, b), span{hi: known.Of(s.Args[0]).Times(poly.Const(s.Size))}}
		if !c.reach.Passed && c.fills(b.Stmts[k+1:], nil, known) {
			s.Flags |= ir.Uninit
		}
	}
}

// A cover works out which bytes of one block are certainly stored.
type cover struct {
	base  *ir.Value
	reach *origin.Reach
	whole span
}

// fills reports whether stmts store what is missing from the block before they load any of it.
func (c cover) fills(stmts []*ir.Stmt, stored spans, known sizes.Known) bool {
	for _, s := range stmts {
		if s.Op == ir.If && c.fills(s.Blocks[0].Stmts, stored, known) && c.fills(s.Blocks[1].Stmts, stored, known) {
			return true
		}
		if slices.ContainsFunc(c.reach.Accesses(s), func(access *ir.Stmt) bool { return access.Op == ir.Load }) {
			return false
		}
		if stored = stored.with(c.storedBy(s, known)...); stored.has(c.whole) {
			return true
		}
		known = known.After(s)
	}
	return false
}

func (c cover) storedIn(b *ir.Block, known sizes.Known) (stored spans) {
	for _, s := range b.Stmts {
		stored, known = stored.with(c.storedBy(s, known)...), known.After(s)
	}
	return stored
}

func (c cover) storedBy(s *ir.Stmt, known sizes.Known) (stored spans) {
	switch {
	case s.Op == ir.Store && s.Args[1].Pointer() == c.base:
		at := known.Of(s.Args[2])
		return spans{{at, at.Add(int64(s.Args[3].Type.Size()))}}
	case s.Op == ir.If:
		otherwise := c.storedIn(s.Blocks[1], known)
		return slices.DeleteFunc(c.storedIn(s.Blocks[0], known), func(x span) bool { return !otherwise.has(x) })
	case s.Op == ir.Loop && s.Again() == ir.True:
		for _, x := range c.storedIn(s.Body(), known) {
			if all, ok := x.sweep(s, known); ok {
				stored = append(stored, all)
			}
		}
	}
	return stored
}
