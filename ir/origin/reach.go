package origin

import (
	"slices"

	"github.com/futgen/futgen/ir"
)

// A Reach is where the pointer from one run of an Alloc can get to, until the block that holds the Alloc ends.
// Unlike a root, it tells that pointer from those of earlier iterations, and it follows it through memory.
type Reach struct {
	Aliases map[*ir.Value]bool // the pointers that may point into the new block
	Stores  []*ir.Stmt         // those that may put an alias in memory
	Passed  bool               // an alias is an argument of a Call, and so may get anywhere
}

// Follow returns the reach of an Alloc that stands directly in home.
func (t *Tracer) Follow(alloc *ir.Stmt, home *ir.Block) *Reach {
	r := &Reach{Aliases: map[*ir.Value]bool{alloc.Result(): true}}
	rest := &ir.Block{Stmts: home.Stmts[slices.Index(home.Stmts, alloc)+1:]}
	derive := func(values []*ir.Value) {
		for _, v := range values {
			if v.Type == ir.Ptr && (r.AnyOf(t.sources(v)) || r.loads(v)) {
				r.Aliases[v] = true
			}
		}
	}
	for known := 0; known < len(r.Aliases)+len(r.Stores); {
		known = len(r.Aliases) + len(r.Stores)
		for s := range rest.All() {
			derive(s.Results)
			for _, b := range s.Blocks {
				derive(b.Params)
			}
			if s.Op == ir.Store && r.Aliases[s.Args[3]] && !slices.Contains(r.Stores, s) {
				r.Stores = append(r.Stores, s)
			}
			r.Passed = r.Passed || s.Op == ir.Call && r.AnyOf(s.Args)
		}
	}
	return r
}

// loads reports whether v is read from an array that may hold an alias.
func (r *Reach) loads(v *ir.Value) bool {
	return v.Op() == ir.Load && slices.ContainsFunc(r.Stores, func(s *ir.Stmt) bool { return s.Args[0].Array == v.Arg(0).Array })
}

// AnyOf reports whether some of values is an alias.
func (r *Reach) AnyOf(values []*ir.Value) bool {
	return slices.ContainsFunc(values, func(v *ir.Value) bool { return r.Aliases[v] })
}

// UsedBy reports whether s, or anything inside it, uses an alias.
func (r *Reach) UsedBy(s *ir.Stmt) bool {
	for use := range s.Uses() {
		if r.Aliases[*use] {
			return true
		}
	}
	return false
}

// Accesses returns the loads and stores in s that may touch the block.
func (r *Reach) Accesses(s *ir.Stmt) (accesses []*ir.Stmt) {
	for inner := range s.All() {
		if inner.IsAccess() && r.Aliases[inner.Args[1]] {
			accesses = append(accesses, inner)
		}
	}
	return accesses
}

// Escapes reports whether the block from an Alloc that stands directly in home may be needed once home has ended.
// One that is stored does not escape if it is stored only in blocks of home that do not.
func (t *Tracer) Escapes(alloc *ir.Stmt, home *ir.Block) bool {
	for holders, k := []*ir.Stmt{alloc}, 0; k < len(holders); k++ {
		r := t.Follow(holders[k], home)
		if r.Passed || r.AnyOf(home.Yield) {
			return true
		}
		for _, store := range r.Stores {
			for _, root := range t.Of(store.Args[1]) {
				if root.Op() != ir.Alloc || !slices.Contains(home.Stmts, root.Def) {
					return true
				}
				if !slices.Contains(holders, root.Def) {
					holders = append(holders, root.Def)
				}
			}
		}
	}
	return false
}
