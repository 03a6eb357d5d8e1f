// Package raise turns loops whose iterations are independent into array operators.
//
//	loop i (sum) { y[i] = f(i); sum += x[i] }    becomes    screma i (sum) { the same } neutral -0 combine +
//
// Every scalar that the loop carries must be a reduction: an accumulator under one operator (fold.go), the best so
// far with what goes with it, or the last value assigned (select.go). Package depend judges the arrays. The pass
// declines a region whose outermost loop it cannot raise; the loops inside may then be regions of their own.
package raise

import (
	"strings"

	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/ir/depend"
	"github.com/futgen/futgen/ir/guard"
)

// Run runs the pass.
func Run(p *ir.Program) error {
	g, err := guard.Open(p.Region())
	if err != nil {
		return err
	}
	defer g.Close()
	accesses := depend.Accesses(g)
	for s, path := range g.Walk() {
		if !s.Op.IsLoop() || s != g.Loop && !path.Holds(g.Loop) {
			continue
		}
		switch summary, reason := raise(g, s, path, accesses); {
		case reason == "":
			p.Remark(s.Pos, ir.Raised, summary)
		case s == g.Loop:
			return ir.Decline("%s", reason)
		default:
			p.Remark(s.Pos, ir.NotParallel, reason)
		}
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
	reductions, reason := classify(loop)
	if reason != "" {
		return "", reason
	}
	if loop.Flags&ir.Independent == 0 {
		claim, reason := depend.Independent(g, loop, accesses)
		if reason != "" {
			return "", reason
		}
		when, _ := g.Conditions(path)
		claim.Assume(when, "the iterations of the loop at "+loop.Pos.String()+" touch different elements")
	}

	op := &operator{&ir.Builder{Block: &ir.Block{}, Pos: loop.Pos}, ir.Subst{}, ir.Subst{}, ir.Subst{}, ir.Subst{}}
	var names []string
	for _, r := range reductions {
		r.install(loop, op)
		names = append(names, r.String())
	}
	scalars, combine := ir.Scalars(loop.Carried()), op.b.Block
	combine.Params, combine.Yield = append(op.left.Each(scalars), op.right.Each(scalars)...), op.combined.Each(scalars)
	loop.Op, loop.Blocks = ir.Screma, append(loop.Blocks, &ir.Block{Yield: op.neutral.Each(scalars)}, combine)
	return strings.Join(names, ", "), ""
}

// classify finds a reduction for every carried scalar, or says which has none.
func classify(loop *ir.Stmt) (reductions []reduction, reason string) {
	f := newFlow(loop)
	covered := map[int]bool{}
	for _, recognise := range []func(*flow, int) (reduction, []int){recogniseFold, recogniseBest, recogniseLast} {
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
			return nil, "the order of the float operations on " + nameOf(param) + " must be kept, as it is marked exact"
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
