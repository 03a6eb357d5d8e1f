// Package simplify folds constants, applies algebra, straightens control flow, hoists invariants out of loops and
// removes dead code, until nothing changes. Every result stays the same bit for bit, but for the bits of a NaN.
//
// The front end turns break, continue and return into flags. This pass takes most of them out again:
//
//	done, r = loop 0, n, false, 0 (i, done, r) {            done, r = loop 0, n, false, 0 (i, _, _) {
//		d, s = if c { yield true, i } else { yield done, r }        s = select c, i, 0
//		again = not d                                               again = not c
//		yield again, d, s                                           yield again, c, s
//	}                                                       }
//
// It never drops a Check that can fail, an Assume or a While, and never moves a Load, a Check or a division that can
// fault. It does not look through a Check or a Window, and it leaves what a Screma carries alone.
//
// A round is four walks, each in linear time: rewrite.go, carried.go, hoist.go and dead.go. The number of rounds grows
// with the depth of nesting. The rules that the first walk applies to single values are listed in rules.go.
package simplify

import "github.com/futgen/futgen/ir"

// Run simplifies every function of p.
func Run(p *ir.Program) error {
	for _, f := range p.Funcs {
		Func(f)
	}
	return nil
}

// Func simplifies f.
func Func(f *ir.Func) { fixpoint(f, rules) }

// RemoveDead only removes the dead code of f.
func RemoveDead(f *ir.Func) { removeDead(f) }

func fixpoint(f *ir.Func, table ruleTable) {
	removeDead(f)
	for changed := true; changed; {
		changed = rewrite(f, table)
		changed = simplifyCarried(f) || changed
		changed = hoist(f) || changed
		changed = removeDead(f) || changed
	}
}

func countUses(f *ir.Func) map[*ir.Value]int {
	uses := make(map[*ir.Value]int, f.Body.Size())
	for use := range f.Body.Uses() {
		uses[*use]++
	}
	return uses
}

// replace records that v stands for old, and lets it have the name of old if it has none.
func replace(subst ir.Subst, old, v *ir.Value) {
	if v.Name == "" && !v.IsConst() {
		v.Name = old.Name
	}
	subst[old] = v
}
