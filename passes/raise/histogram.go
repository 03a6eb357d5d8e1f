package raise

import (
	"slices"

	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/ir/depend"
	"github.com/futgen/futgen/ir/guard"
)

// isHistogram reports whether the nest touches an array only to combine terms into its elements, with one
// associative and commutative primitive. If so it adds the stores to folds.
func isHistogram(g *guard.Guard, array *ir.Array, accesses []depend.Access, folds map[*ir.Stmt]ir.Op) bool {
	accesses = slices.DeleteFunc(slices.Clone(accesses), func(a depend.Access) bool { return a.Array() != array || !a.Path.Holds(g.Loop) })
	f, base, found := newFlow(g.Loop), accesses[0].Base(), map[*ir.Stmt]ir.Op{}
	if base.Op() != ir.Window || g.Varies(base) {
		return false
	}
	var op ir.Op
	for _, a := range accesses {
		if a.Base() != base {
			return false
		}
		if !a.Writes() {
			continue
		}
		step := a.Args[3].Def
		if step == nil || step.Op == ir.Lib || operatorOf(step) == "" || regroups(step) && step.Flags&ir.Exact != 0 ||
			op != 0 && primitiveOf(step) != op || len(f.uses[step.Result()]) != 1 {
			return false
		}
		// The load reads the very version that the store consumes, so nothing comes between them.
		isOld := func(v *ir.Value) bool {
			return v.Op() == ir.Load && slices.Equal(v.Def.Args, a.Args[:3]) && len(f.uses[v]) == 1
		}
		if !isOld(step.Args[0]) && (step.Op == ir.Sub || !isOld(step.Args[1])) {
			return false
		}
		op = primitiveOf(step)
		found[a.Stmt] = op
	}
	if 2*len(found) != len(accesses) {
		return false
	}
	for store := range found {
		folds[store] = op
	}
	return true
}
