// Package raise turns loops whose iterations are independent into array operators.
//
//	loop i (sum) { y[i] = f(i); sum += x[i] }    becomes    screma i (sum) { the same } neutral -0 combine +
//
// Every scalar that the loop carries must be a reduction: an accumulator under one primitive (fold.go) or under a
// combinator's operator (operator.go), the best so far with what goes with it, or the last value assigned
// (select.go). If the body also reads its accumulators, it may be a scan or a filter (scan.go). Package depend judges
// the arrays; one that it refuses may be a histogram (histogram.go). A loop that stops early may be a search
// (search.go). The pass declines a region whose outermost loop it cannot raise; the loops inside may then be regions
// of their own.
package raise

import (
	"slices"
	"strings"

	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/ir/depend"
	"github.com/futgen/futgen/ir/guard"
)

// Run runs the pass.
func Run(p *ir.Program) error { return run(p, true) }

// Inside is like Run, but lets the outermost loop stay a loop.
func Inside(p *ir.Program) error { return run(p, false) }

func run(p *ir.Program, outermost bool) error {
	g, err := guard.Open(p.Region())
	if err != nil {
		return err
	}
	if g.Loop.Again() != ir.True {
		return raiseSearch(p, g)
	}
	defer g.Close()
	accesses := depend.Accesses(g)
	var scans []*ir.Stmt
	for s, path := range g.Walk() {
		if !s.Op.IsLoop() || s != g.Loop && !path.Holds(g.Loop) {
			continue
		}
		switch summary, reason := raise(g, s, path, accesses); {
		case reason == "":
			p.Remark(s.Pos, ir.Raised, summary)
			if s.Flags&ir.Prefix != 0 {
				scans = append(scans, s)
			}
		case s == g.Loop && outermost:
			return ir.Decline("%s", reason)
		default:
			p.Remark(s.Pos, ir.NotParallel, reason)
		}
	}
	for _, scan := range scans {
		exposeTerms(scan)
	}
	return nil
}

// A reduction is a way to fold some of the scalars that a loop carries.
type reduction interface {
	// install adds to the loop whatever else it must carry, and fills in its slots of the operator.
	install(loop *ir.Stmt, op *operator)
	String() string
}

// An operator is the neutral values and the combining block of a Screma under construction. Its maps are keyed by
// the loop's carried parameters.
type operator struct {
	b                 *ir.Builder
	left, right       ir.Subst
	neutral, combined ir.Subst
	ordered           bool
}

func newOperator(loop *ir.Stmt) *operator {
	return &operator{&ir.Builder{Block: &ir.Block{}, Pos: loop.Pos}, ir.Subst{}, ir.Subst{}, ir.Subst{}, ir.Subst{}, false}
}

// finish makes loop a Screma. The operator has been filled in for reducer, which carries the same scalars.
func (op *operator) finish(loop, reducer *ir.Stmt) {
	scalars, combine := ir.Scalars(reducer.Carried()), op.b.Block
	combine.Params, combine.Yield = append(op.left.Each(scalars), op.right.Each(scalars)...), op.combined.Each(scalars)
	loop.Op, loop.Blocks = ir.Screma, append(loop.Blocks, &ir.Block{Yield: op.neutral.Each(scalars)}, combine)
	if op.ordered {
		loop.Flags |= ir.Ordered
	}
}

// operands returns the parameters through which the combining block receives two values of an accumulator.
func (op *operator) operands(param *ir.Value) (left, right *ir.Value) {
	op.left[param], op.right[param] = param.Like(), param.Like()
	return op.left[param], op.right[param]
}

func raise(g *guard.Guard, loop *ir.Stmt, path guard.Path, accesses []depend.Access) (summary, reason string) {
	switch {
	case loop.Flags&ir.Sequential != 0:
		return "", "it is marked sequential"
	case loop.Op == ir.While:
		return "", "its number of iterations is not known when it starts"
	case loop.Again() != ir.True:
		return "", "it can stop early"
	}
	for s := range loop.All() {
		if s.IsCursorCheck() && loop.Flags&ir.Cursor != 0 {
			return "", "the slice at " + s.Pos.String() + " may run out, and later iterations rely on its check"
		}
	}
	// The reductions of a scan are those of a copy that does nothing else.
	reducer, kind := loop, ir.Flags(0)
	reductions, reason := classify(loop)
	if reason != "" {
		if reducer, reductions = asScan(loop); reducer == nil {
			return "", reason
		}
		kind = ir.Prefix
	}
	var names []string
	claim, folds := g.Claim(), map[*ir.Stmt]ir.Op{}
	for _, array := range loop.Writes() {
		if loop.Flags&ir.Independent != 0 {
			break
		}
		needs, reason := depend.Independent(g, loop, array, accesses)
		switch {
		case reason == "":
			claim.Include(needs)
		case kind == ir.Prefix && compacts(g, loop, array, accesses):
			names = append(names, "filter into "+array.Name)
		case kind == 0 && loop == g.Loop && isHistogram(g, array, accesses, folds):
			names = append(names, "histogram in "+array.Name)
		default:
			return "", reason
		}
	}
	when, _ := g.Conditions(path)
	claim.Assume(when, ir.Needs(ir.Premise, "the iterations of the loop at "+loop.Pos.String()+" touch different elements"))
	for store, op := range folds {
		store.Fold, store.Args[0].Array.Memory.Alone = op, true
	}

	op := newOperator(loop)
	for _, r := range reductions {
		r.install(reducer, op)
		if kind == ir.Prefix {
			names = append(names, "running "+r.String())
		} else {
			names = append(names, r.String())
		}
	}
	op.finish(loop, reducer)
	loop.Flags |= kind
	return strings.Join(slices.Compact(names), ", "), ""
}

// classify finds a reduction for every carried scalar, or says which has none.
func classify(loop *ir.Stmt) (reductions []reduction, reason string) {
	f := newFlow(loop)
	covered := map[int]bool{}
	// A best comes first, since a flag that it sets would also pass for a fold.
	for _, recognise := range []func(*flow, int) (reduction, []int){recogniseBest, recogniseFold, recogniseCall, recogniseLast} {
		for k, param := range loop.Carried() {
			if covered[k] || param.Type == ir.Version {
				continue
			}
			if r, members := recognise(f, k); r != nil {
				reductions = append(reductions, r)
				for _, member := range members {
					covered[member] = true
				}
			}
		}
	}
	for k, param := range loop.Carried() {
		if covered[k] || param.Type == ir.Version {
			continue
		}
		if f.folds(k, exactToo) != nil {
			return nil, "the order of the float operations on " + nameOf(param) + " must be kept, as it is a running total or marked exact"
		}
		return nil, nameOf(param) + " carries a value from one iteration to the next"
	}
	return reductions, ""
}

func nameOf(v *ir.Value) string {
	if v.Name == "" {
		return "a variable"
	}
	return v.Name
}
