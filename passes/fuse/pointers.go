package fuse

import (
	"slices"

	"github.com/futgen/futgen/ir"
)

// A blockSet holds the results of Allocs, each of which stands for every block that it makes, and perhaps borrowed.
type blockSet map[*ir.Value]bool

// borrowed stands for all the memory that the region does not allocate.
var borrowed = &ir.Value{Type: ir.Ptr}

func (xs blockSet) meets(ys blockSet) bool {
	for x := range xs {
		if ys[x] {
			return true
		}
	}
	return false
}

// pointers says where pointers may point, at any time. One array may cover many blocks, so arrays alone do not tell.
type pointers struct {
	targets map[*ir.Value]blockSet
	escaped blockSet // what the caller can see
}

func (g *graph) tracePointers() {
	flows := map[*ir.Value][]*ir.Value{}
	flow := func(from, to []*ir.Value) {
		for k, v := range from {
			if v.Type == ir.Ptr && !v.IsConst() {
				flows[v] = append(flows[v], to[k])
			}
		}
	}
	pour := func(to *ir.Value, from ...*ir.Value) { flow(from, slices.Repeat([]*ir.Value{to}, len(from))) }
	caller, contents := borrowed.Like(), map[*ir.Array]*ir.Value{}
	contentOf := func(array *ir.Array) *ir.Value {
		if contents[array] == nil {
			contents[array] = &ir.Value{Type: array.Elem}
			if !array.Memory.Fresh {
				pour(contents[array], borrowed)
			}
		}
		return contents[array]
	}

	blocks := []*ir.Value{borrowed}
	pour(caller, borrowed)
	for _, v := range g.body.Params {
		pour(v, borrowed)
	}
	for _, v := range g.body.Yield {
		if v.Type == ir.Version {
			v = contentOf(v.Array)
		}
		pour(caller, v)
	}
	for _, s := range g.stmts {
		switch {
		case s.Op == ir.Alloc:
			blocks = append(blocks, s.Result())
		case s.Op == ir.Load:
			pour(s.Result(), contentOf(arrayOf(s)))
		case s.Op == ir.Store:
			pour(contentOf(arrayOf(s)), s.Args[3])
		case s.Op == ir.If:
			flow(s.Blocks[0].Yield, s.Results)
			flow(s.Blocks[1].Yield, s.Results)
		case s.Op.IsLoop():
			flow(s.Inits(), s.Carried())
			flow(s.Nexts(), s.Carried())
			flow(s.Carried(), s.Results)
			if s.Op == ir.While {
				flow(s.Carried(), s.Test().Params)
			}
		default:
			for _, v := range s.Results {
				pour(v, s.Args...)
			}
		}
	}

	g.targets = map[*ir.Value]blockSet{}
	for _, block := range blocks {
		g.spread(block, block, flows)
	}
	g.escaped = g.targets[caller]
}

func (p *pointers) spread(block, v *ir.Value, flows map[*ir.Value][]*ir.Value) {
	if v.Type != ir.Ptr || p.targets[v][block] {
		return
	}
	if p.targets[v] == nil {
		p.targets[v] = blockSet{}
	}
	p.targets[v][block] = true
	for _, next := range flows[v] {
		p.spread(block, next, flows)
	}
}

func arrayOf(access *ir.Stmt) *ir.Array { return access.Args[0].Array }

func offsetOf(access *ir.Stmt) *ir.Value { return access.Args[2] }

// pointerOf returns the pointer from which an access counts its offset.
func pointerOf(access *ir.Stmt) *ir.Value { return access.Args[1].Bare() }

// reach returns the blocks that an access may touch.
func (p *pointers) reach(access *ir.Stmt) blockSet { return p.targets[access.Args[1]] }

// conflict reports whether two accesses, one of them a store, may touch the same element while the innermost block
// around both runs once.
func (g *graph) conflict(a, b *ir.Stmt) bool {
	isNewer := func(p, q *ir.Value) bool { return p.Op() == ir.Alloc && g.born[q] < g.born[p] }
	switch p, q := pointerOf(a), pointerOf(b); {
	case a.Op == ir.Load && b.Op == ir.Load, isNewer(p, q), isNewer(q, p):
		return false
	case arrayOf(a) == arrayOf(b):
		return g.reach(a).meets(g.reach(b))
	}
	return ir.Twins(arrayOf(a), arrayOf(b)) && g.reach(a)[borrowed] && g.reach(b)[borrowed]
}

// A separation is two windows that the region's guard must find disjoint.
type separation [2]*ir.Value

// separate returns what would keep two accesses apart, if both are to slices that the region receives.
func (g *graph) separate(a, b *ir.Stmt) (separation, bool) {
	isInput := func(v *ir.Value) bool { return v.Def == nil && g.born[v] == 0 }
	isSlice := func(w *ir.Value) bool { return w.Op() == ir.Window && isInput(w.Arg(0)) && isInput(w.Arg(1)) }
	x, y := a.Args[1], b.Args[1]
	return separation{x, y}, isSlice(x) && isSlice(y) && x.Arg(0) != y.Arg(0)
}

// assume adds a separation to the guard.
func (g *graph) assume(windows separation) {
	b := &ir.Builder{Block: &ir.Block{}, Pos: g.program.Region().Pos}
	extent := func(w *ir.Value) *ir.Value {
		return b.Op(ir.Span, w.Arg(0), ir.Int64(0), b.Op(ir.Mul, w.Arg(1), ir.Int64(w.Def.Size)))
	}
	x, y := windows[0], windows[1]
	b.Assume(b.Op(ir.Disjoint, extent(x), extent(y)), ir.NeedsApart(x.Arg(0).Name, y.Arg(0).Name, false))
	g.body.Stmts = append(b.Block.Stmts, g.body.Stmts...)
}
