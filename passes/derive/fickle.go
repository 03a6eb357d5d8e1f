package derive

import (
	"slices"

	"github.com/futgen/futgen/ir"
)

// fickleDecisions finds where a float decides on a branch, a range or an address, and might not decide alike when it is
// computed again: a sum may be grouped otherwise, and a vector's Exp differ in the last bit. A replay that took
// another way than the function would read what was never saved, or never checked.
func (r *reverser) fickleDecisions() map[*ir.Stmt]bool {
	feeds, fedBy := map[*ir.Value][]*ir.Value{}, map[*ir.Value][]*ir.Value{}
	var inexact, steering []*ir.Value
	edge := func(from, to *ir.Value) {
		if feeds[from] = append(feeds[from], to); !from.Type.IsFloat() && !to.Type.IsFloat() {
			fedBy[to] = append(fedBy[to], from)
		}
	}
	for s := range r.body.All() {
		if r.blockOf[s] == r.body && len(s.Blocks) == 0 {
			continue // it runs only once
		}
		switch {
		case s.IsAccess():
			steering = append(steering, s.Args[1:3]...)
			if r.nodes[arrayOf(s)] != nil && r.ofArray(arrayOf(s)).home != r.body { // or else it is not written again
				if r.eachEdge(s, edge); s.Op == ir.Store && accumulates(s) {
					inexact = append(inexact, s.Args[3])
				}
			}
		case s.Op == ir.If:
			if s.Blocks[0].HasLoop() || s.Blocks[1].HasLoop() || len(accessesIn(&ir.Block{Stmts: []*ir.Stmt{s}})) > 0 {
				steering = append(steering, s.Args[0])
			}
			for _, v := range s.Results {
				edge(s.Args[0], v)
			}
			eachFlow(s, edge)
		case s.Op.IsLoop():
			if steering = append(steering, s.Lo(), s.Hi(), s.Again()); isRegular(s) && r.blockOf[s] != r.body {
				inexact = append(inexact, s.Carried()...)
			}
			eachFlow(s, edge)
		default:
			if s.Approximates() && s.Flags&ir.Exact == 0 {
				inexact = append(inexact, s.Result())
			}
			for _, arg := range s.Args {
				edge(arg, s.Result())
			}
		}
	}
	isInexact, fickle := closure(inexact, feeds), map[*ir.Stmt]bool{}
	for v := range closure(steering, fedBy) {
		if v.Op().IsScalar() && slices.ContainsFunc(v.Def.Args, func(x *ir.Value) bool { return x.Type.IsFloat() && isInexact[x] }) {
			fickle[v.Def] = true
		}
	}
	return fickle
}

// accumulates reports whether a store may be folding floats into its element, which other passes are free to regroup.
func accumulates(store *ir.Stmt) bool {
	var holdsOld func(v *ir.Value) bool
	holdsOld = func(v *ir.Value) bool {
		switch v.Op() {
		case ir.Add, ir.Sub:
			return holdsOld(v.Arg(0)) || isLoadOf(v.Arg(1), arrayOf(store))
		case ir.Mul:
			return isLoadOf(v.Arg(0), arrayOf(store)) || isLoadOf(v.Arg(1), arrayOf(store))
		}
		return isLoadOf(v, arrayOf(store))
	}
	return store.Args[3].Type.IsFloat() && holdsOld(store.Args[3])
}

func isLoadOf(v *ir.Value, array *ir.Array) bool { return v.Op() == ir.Load && arrayOf(v.Def) == array }
