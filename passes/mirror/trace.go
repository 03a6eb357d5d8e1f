package mirror

import (
	"slices"

	"github.com/futgen/futgen/ir"
)

// A window is a place that an access may reach: some elements at a root, which is a pointer not derived from another.
type window struct {
	root, count *ir.Value
	size        int64
	direct      bool // the access is certainly based on root itself
	exact       bool // count is the root's own, and not that of some choice among roots
}

// A merge is a value that a Select or a branch chooses, or that a loop carries.
type merge struct {
	stmt    *ir.Stmt
	chooser *ir.Value // for a Select
	arms    []*ir.Value
}

// merges finds the merges within a statement.
func merges(whole *ir.Stmt) map[*ir.Value]merge {
	all := map[*ir.Value]merge{}
	for s := range whole.All() {
		for k, v := range s.Results {
			switch {
			case s.Op == ir.If:
				all[v] = merge{stmt: s, arms: []*ir.Value{s.Blocks[0].Yield[k], s.Blocks[1].Yield[k]}}
			case s.Op.IsLoop():
				all[v] = merge{stmt: s, arms: []*ir.Value{s.Inits()[k], s.Nexts()[k]}}
				if all[s.Carried()[k]] = all[v]; s.Op == ir.While {
					all[s.Test().Params[k]] = all[v]
				}
			}
		}
	}
	return all
}

func (m *mapper) mergeOf(v *ir.Value) (merge, bool) {
	if v.Op() == ir.Select {
		return merge{chooser: v.Arg(0), arms: v.Def.Args[1:]}, true
	}
	found, ok := m.merges[v]
	return found, ok
}

// windows traces a pointer back to its roots, and its count along with it. The count is nil where there is none.
func (m *mapper) windows(base *ir.Value) (found []window) {
	var seen []window
	var visit func(w window)
	visit = func(w window) {
		p := w.root
		if p.IsConst() || slices.Contains(seen, w) {
			return
		}
		seen = append(seen, w)
		switch pointers, merged := m.mergeOf(p); {
		case p.Op() == ir.Window:
			visit(window{p.Arg(0), p.Arg(1), p.Def.Size, w.direct, true})
		case p.Op() == ir.Offset:
			visit(window{p.Arg(0), p.Arg(1), p.Def.Size, false, true})
		case p.Op() == ir.Check:
			w.root = p.Arg(1)
			visit(w)
		case merged:
			var counts merge
			if w.count != nil {
				counts, _ = m.mergeOf(w.count)
			}
			for k, arm := range pointers.arms {
				if counts.stmt == pointers.stmt && counts.chooser == pointers.chooser {
					visit(window{arm, counts.arms[k], w.size, false, w.exact})
				} else {
					visit(window{arm, w.count, w.size, false, false})
				}
			}
		default:
			found = append(found, w)
		}
	}
	visit(window{root: base, direct: true})
	return found
}

// isFresh reports whether a root lies in memory that the transaction allocates.
func (m *mapper) isFresh(root *ir.Value) bool {
	if root.Op() == ir.Load && m.g.Varies(root) { // the only pointers that are stored are fresh ones
		return !root.Arg(0).Array.Header && m.areFresh(root.Arg(1))
	}
	return root.Op() == ir.Alloc
}

// areFresh reports whether all the roots of a pointer are.
func (m *mapper) areFresh(p *ir.Value) bool {
	return !slices.ContainsFunc(m.windows(p), func(w window) bool { return !m.isFresh(w.root) })
}
