package raise

import (
	"slices"

	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/ir/depend"
	"github.com/futgen/futgen/ir/guard"
	"github.com/futgen/futgen/ir/poly"
	"github.com/futgen/futgen/passes/internal/slice"
	"github.com/futgen/futgen/passes/simplify"
)

// asScan reports whether loop would be a reduction if it only accumulated. If so it returns such a copy of it, and
// the reductions of that copy.
func asScan(loop *ir.Stmt) (*ir.Stmt, []reduction) {
	reducer := slice.Accumulators(loop)
	// The function only gives the simplifier something to work on. It shares the loop's free values.
	f := &ir.Func{Body: &ir.Block{Stmts: []*ir.Stmt{reducer}, Yield: slices.Clone(reducer.Results)}}
	simplify.RemoveDead(f)
	if len(reducer.Results) != len(ir.Scalars(loop.Results)) || reducer.Body().Contains(ir.Alloc) || readsOwnWrites(loop, reducer) {
		return nil, nil
	}
	if !reducer.Body().IsReproducible() { // a block's total must be what running the block adds
		return nil, nil
	}
	reductions, reason := classify(reducer)
	if reason != "" || slices.ContainsFunc(reductions, func(r reduction) bool { return !scannable(r) }) {
		return nil, nil
	}
	return reducer, reductions
}

// scannable reports whether every prefix of a reduction may be computed in another grouping. A float sum that the
// loop reads may not, unless its author said so.
func scannable(r reduction) bool {
	if f, ok := r.(*fold); ok {
		return f.sets == nil && !slices.ContainsFunc(f.steps, func(s *ir.Stmt) bool { return regroups(s) && s.Flags&ir.Associative == 0 })
	}
	_, ok := r.(*call)
	return ok
}

// readsOwnWrites reports whether the accumulators need a load that may follow a store in the same iteration.
func readsOwnWrites(loop, reducer *ir.Stmt) bool {
	needed := reducer.Reads()
	var written []*ir.Array
	for _, s := range loop.Body().Stmts {
		written = append(written, s.Writes()...)
		reads := slices.DeleteFunc(s.Reads(), func(a *ir.Array) bool { return !slices.Contains(needed, a) })
		if ir.MayMeet(reads, written) {
			return true
		}
	}
	return false
}

// exposeTerms rewrites a scan so that each iteration first computes its own terms, and so each next value is one
// application of the operator. That is the form that vectors need.
func exposeTerms(scan *ir.Stmt) {
	if scan.Combine().Contains(ir.Call) {
		return
	}
	reducer := slice.Accumulators(scan)
	current := ir.Subst{}
	for k, init := range scan.Inits() {
		if init.Type == ir.Version {
			current[init] = scan.Carried()[k]
		}
	}
	b := &ir.Builder{Block: &ir.Block{}, Pos: scan.Pos}
	terms := b.Inline(reducer.Body(), append([]*ir.Value{scan.Index()}, b.Inline(scan.Neutral())...)...)[1:]
	current.Apply(b.Block)
	nexts := b.Inline(scan.Combine(), append(ir.Scalars(scan.Carried()), terms...)...)
	scan.Body().Stmts = append(b.Block.Stmts, scan.Body().Stmts...)
	body := &ir.Block{Stmts: scan.Body().Stmts[len(b.Block.Stmts):]}
	old := ir.Subst{}
	for k, param := range scan.Carried() {
		if param.Type != ir.Version {
			if next := scan.Nexts()[k]; next != param {
				old[next] = nexts[0]
			}
			scan.Nexts()[k], nexts = nexts[0], nexts[1:]
		}
	}
	old.Apply(body)
}

// compacts reports whether a scan touches an array only to store at a count, which it then increments. So no two
// iterations store to the same element.
func compacts(g *guard.Guard, loop *ir.Stmt, array *ir.Array, accesses []depend.Access) bool {
	var first *depend.Access
	for _, a := range accesses {
		if a.Array() != array || !a.Path.Holds(loop) {
			continue
		}
		if first == nil {
			first = &a
		}
		gap, fixed := g.Polys.Of(a.Offset()).Minus(g.Polys.Of(first.Offset())).Constant()
		count, stride := countIn(g, loop, g.Polys.Of(a.Offset()))
		if !a.Writes() || g.Inside(loop)(a.Base()) || a.Base() != first.Base() || count < 0 || !fixed || gap < 0 || gap >= stride ||
			!increments(loop, count, a.Path) {
			return false
		}
	}
	return true
}

// countIn returns which carried value an offset is a multiple of, apart from invariants, or -1.
func countIn(g *guard.Guard, loop *ir.Stmt, offset poly.Poly) (k int, stride int64) {
	varying, _ := offset.Partition(g.Inside(loop))
	if len(varying.Terms) != 1 || len(varying.Terms[0].Monomial) != 1 || varying.Terms[0].Coef > 1<<16 {
		return -1, 0
	}
	return slices.Index(loop.Carried(), varying.Terms[0].Monomial[0].Value), varying.Terms[0].Coef
}

// increments reports whether the kth carried value grows by one in each iteration that takes path, and by at most
// one in any other.
func increments(loop *ir.Stmt, k int, path guard.Path) bool {
	f, param := newFlow(loop), loop.Carried()[k]
	var follow func(v *ir.Value, onPath bool) bool
	follow = func(v *ir.Value, onPath bool) bool {
		if v == param {
			return !onPath
		}
		if v.Op() == ir.Add {
			return v.Arg(0) == param && v.Arg(1) == ir.Int(param.Type, 1)
		}
		j, ok := f.junction(v)
		if !ok || j.stmt != nil && j.stmt.Op != ir.If {
			return false
		}
		arms := [2]bool{onPath, onPath}
		for _, step := range path {
			if s := step.Stmt; s.Op == ir.If && (s == j.stmt || s.Args[0] == j.chooser) {
				arms[1-slices.Index(s.Blocks, step.Block)] = false
			}
		}
		return follow(*j.arms[0], arms[0]) && follow(*j.arms[1], arms[1])
	}
	return follow(loop.Nexts()[k], true)
}
