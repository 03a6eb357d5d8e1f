package fuse

import (
	"slices"

	"github.com/futgen/futgen/ir"
)

// A read is a load that a copy of a producer's work can replace.
type read struct {
	load   *ir.Stmt
	path   []element  // the element; before it, if the block is a row, the element that points to that
	code   *ir.Block  // computes the indices of the path
	recipe []*ir.Stmt // computes the element from them
	loops  []*ir.Stmt // those that repeat the load after its producer has run, the innermost first
	needs  []separation
}

// pull replaces loads from the first block for which that pays.
func (g *graph) pull() bool {
	for _, p := range g.producers {
		if g.isSpent() {
			break
		}
		reads, all := g.readsOf(p, p.block, p.loop)
		if !all || !g.pays(p, reads) {
			reads = slices.DeleteFunc(reads, func(r *read) bool { return !r.isFree() })
		}
		if len(reads) > 0 {
			g.recompute(p, reads)
			return true
		}
	}
	return false
}

// readsOf returns the loads that can do without the block of p, and whether nothing else needs it. They reach it
// through the given pointer, or as a row, and follow the statement ready.
func (g *graph) readsOf(p *producer, pointer *ir.Value, ready *ir.Stmt) (reads []*read, all bool) {
	all, g.work = !g.escaped[p.block], g.work+len(g.stmts)
	for _, load := range g.stmts {
		if load.Op != ir.Load || !g.reach(load)[p.block] {
			continue
		}
		r := &read{load: load, code: &ir.Block{}}
		b := &ir.Builder{Block: r.code, Pos: load.Pos}
		if pointerOf(load) != pointer {
			r.path = g.rowPath(b, p, load)
		} else if e, ok := p.elementAt(b, load); ok && g.successor(ready, load) != nil {
			r.path = []element{e}
		}
		if r.path != nil && g.isRecomputable(r) {
			reads = append(reads, r)
		} else {
			all = false
		}
	}
	return reads, all
}

// rowPath returns the path of a load from a row of a [][]T, each iteration of whose producer makes a row and runs p.
func (g *graph) rowPath(b *ir.Builder, p *producer, load *ir.Stmt) []element {
	header := pointerOf(load).Def
	if header == nil || header.Op != ir.Load {
		return nil
	}
	for _, rows := range g.producers {
		if body := rows.loop.Body(); g.places[p.loop].block != body || g.places[p.block.Def].block != body ||
			rows.block != pointerOf(header) || g.successor(rows.loop, header) == nil {
			continue
		}
		row, isRow := rows.elementAt(b, header)
		e, isElement := p.elementAt(b, load)
		if isRow && isElement && row.value.Bare() == p.block {
			return []element{row, e}
		}
	}
	return nil
}

// isRecomputable completes r from its path. It reports whether both the element and all that it was computed from are
// still the same when it is loaded.
func (g *graph) isRecomputable(r *read) (ok bool) {
	if r.recipe, ok = g.recipe(r.path); !ok {
		return false
	}
	start, end := r.path[0].loop, r.load
	if r.loops = g.loopsAround(r.load, start); len(r.loops) > 0 {
		end = r.loops[len(r.loops)-1] // a store later in the loop precedes the next iteration's load
	}
	inputs := loadsIn(r.recipe)
	for _, store := range g.stretch(start, end) {
		if store.Op != ir.Store {
			continue
		}
		if slices.ContainsFunc(r.path, func(e element) bool { return g.reach(store)[e.block] && !e.writes(store) }) {
			return false
		}
		for _, input := range inputs {
			if !g.conflict(input, store) {
				continue
			}
			windows, ok := g.separate(input, store)
			if !ok {
				return false
			}
			r.needs = append(r.needs, windows)
		}
	}
	return true
}

func loadsIn(stmts []*ir.Stmt) (loads []*ir.Stmt) {
	for s := range (&ir.Block{Stmts: stmts}).All() {
		if s.Op == ir.Load {
			loads = append(loads, s)
		}
	}
	return loads
}

// recompute replaces the loads. The producer stays, for its checks; the next step drops its stores if it can.
func (g *graph) recompute(p *producer, reads []*read) {
	values := ir.Subst{}
	for _, r := range reads {
		copied := ir.Subst{}
		for _, e := range r.path {
			copied[e.loop.Index()] = e.index
		}
		for _, s := range r.recipe {
			r.code.Stmts = append(r.code.Stmts, copied.CloneStmt(s))
		}
		values[r.load.Result()] = copied.Of(r.path[len(r.path)-1].value)
		g.replace(r.load, r.code.Stmts...)
		for _, windows := range r.needs {
			g.assume(windows)
		}
		if len(r.loops) > 0 {
			g.fusions = append(g.fusions, fusion{p.loop, r.loops[0]})
		}
	}
	values.Apply(g.body)
}
