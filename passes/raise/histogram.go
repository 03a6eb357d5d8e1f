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
	f, found := newFlow(g.Loop), map[*ir.Stmt]ir.Op{}
	var op ir.Op
	for _, a := range accesses {
		if !sameBins(g, accesses[0], a) {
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
	if 2*len(found) != len(accesses) || array.Elem.IsFloat() && op != ir.Min && op != ir.Max && getsFewTerms(g, accesses) {
		return false
	}
	for store := range found {
		folds[store] = op
	}
	shareWindow(g, accesses)
	return true
}

// getsFewTerms reports whether every access moves on with the nest's index, as in a[i] += x; a[i+1] -= x. No element is
// then an accumulator, so its terms must keep their order.
func getsFewTerms(g *guard.Guard, accesses []depend.Access) bool {
	index := g.Polys.Index(g.Loop)
	return !slices.ContainsFunc(accesses, func(a depend.Access) bool {
		stride, rest := g.Polys.Of(a.Offset()).Divide(index)
		step, _ := stride.Constant()
		return step == 0 || rest.Any(g.Varies) || g.Loop.Body().HasLoop()
	})
}

// shareWindow gives the accesses to one slice the largest of their windows, which is then the extent of the bins.
func shareWindow(g *guard.Guard, accesses []depend.Access) {
	widest := accesses[0].Base()
	if g.Varies(widest) {
		return
	}
	seen := []*ir.Value{widest}
	for _, a := range accesses {
		if !slices.Contains(seen, a.Base()) {
			count := g.Before.Op(ir.Max, widest.Arg(1), a.Base().Arg(1))
			widest, seen = g.Before.Copy(widest.Def), append(seen, a.Base())
			widest.Def.Args[1] = count
		}
	}
	for _, a := range accesses {
		a.Args[1] = widest
	}
}

// sameBins reports whether two accesses are to one slice, or to rows of one table whose lengths are found alike.
func sameBins(g *guard.Guard, a, b depend.Access) bool {
	x, y := a.Base(), b.Base()
	switch {
	case x.Op() != ir.Window || y.Op() != ir.Window:
		return false
	case !g.Varies(x):
		return x.Arg(0) == y.Arg(0) && !g.Varies(y)
	case a.Row == nil || b.Row == nil || !g.Varies(y.Arg(0)) || !g.Varies(x.Arg(0)):
		return false
	}
	alike := func(p, q *ir.Value) bool {
		if p.Op() != ir.Load || q.Op() != ir.Load || !slices.Equal(p.Def.Args[:2], q.Def.Args[:2]) || !g.Invariant(p.Arg(0)) || p.Arg(1) != a.Row.Args[1] {
			return false
		}
		_, pField, pFits := depend.Slot(g, p.Def)
		_, qField, qFits := depend.Slot(g, q.Def)
		return pFits && qFits && pField == qField
	}
	return alike(x.Arg(0), y.Arg(0)) && (x.Arg(1) == y.Arg(1) && !g.Varies(x.Arg(1)) || alike(x.Arg(1), y.Arg(1)))
}
