package raise

import (
	"slices"

	"github.com/futgen/futgen/ir"
)

// A fold is an accumulator to which the loop applies one associative and commutative operator.
type fold struct {
	*chain
	steps []*ir.Stmt
	sets  []*ir.Value // the constants that some paths assign to a Bool
}

// Whether float operations that are marked exact count as folds.
const (
	regroupable = false
	exactToo    = true
)

func recogniseFold(f *flow, k int) (reduction, []int) {
	if r := f.folds(k, regroupable); r != nil {
		return r, []int{k}
	}
	return nil, nil
}

func (f *flow) folds(k int, allowExact bool) *fold {
	r := &fold{chain: f.chain(k)}
	if !r.follow(&f.loop.Nexts()[k]) || len(r.steps) == 0 || !r.isPrivate() {
		return nil
	}
	for _, s := range r.steps {
		if operatorOf(s) != operatorOf(r.steps[0]) || regroups(s) && s.Flags&ir.Exact != 0 && !allowExact {
			return nil
		}
	}
	// Setting a flag is an Or with true, and clearing it an And with false.
	absorbing := map[ir.Op]*ir.Value{ir.Or: ir.True, ir.And: ir.False}[r.steps[0].Op]
	if slices.ContainsFunc(r.sets, func(v *ir.Value) bool { return v != absorbing }) {
		return nil
	}
	return r
}

// operatorOf names what s folds with, or returns "".
func operatorOf(s *ir.Stmt) string {
	if s.Op == ir.Lib {
		return map[string]string{"math.Min": "math.Min", "math.Max": "math.Max"}[s.Text]
	}
	return map[ir.Op]string{
		ir.Add: "sum", ir.Sub: "sum", ir.Mul: "product", ir.Min: "minimum", ir.Max: "maximum",
		ir.And: "and", ir.Or: "or", ir.Xor: "xor",
	}[s.Op]
}

// follow walks back from a use to the accumulator, and reports whether every way there applies only operators.
func (r *fold) follow(use slot) bool {
	v := *use
	if v == ir.True || v == ir.False {
		r.sets = append(r.sets, v)
		return true
	}
	if !r.derives(v) {
		return false
	}
	if !r.link(use) {
		return true
	}
	if j, ok := r.junction(v); ok {
		r.pass(j)
		return r.follow(j.arms[0]) && r.follow(j.arms[1])
	}
	if operatorOf(v.Def) == "" {
		return false
	}
	r.steps = append(r.steps, v.Def)
	if v.Op() == ir.Sub || r.derives(v.Arg(0)) {
		return r.follow(&v.Def.Args[0])
	}
	return r.follow(&v.Def.Args[1])
}

func (r *fold) String() string { return operatorOf(r.steps[0]) + " into " + nameOf(r.param) }

func (r *fold) install(_ *ir.Stmt, op *operator) {
	step := r.steps[0]
	left, right := op.operands(r.param)
	combined := op.b.Op(primitiveOf(step), left, right)
	combined.Def.Text = step.Text
	op.combined[r.param], op.neutral[r.param] = combined, ir.Identity(primitiveOf(step), r.param.Type)
	if step.Op == ir.Lib {
		op.neutral[r.param] = ir.Identity(map[string]ir.Op{"math.Min": ir.Min, "math.Max": ir.Max}[step.Text], r.param.Type)
	}
	for _, s := range r.steps {
		if primitiveOf(s) == ir.Add && r.param.Type.IsFloat() {
			s.Flags |= ir.Fuse
		}
	}
}

// primitiveOf is the operation that combines two outcomes of a fold with s.
func primitiveOf(s *ir.Stmt) ir.Op {
	if s.Op == ir.Sub {
		return ir.Add
	}
	return s.Op
}

// regroups reports whether folding with s in another order may change the result.
func regroups(s *ir.Stmt) bool {
	return s.Result().Type.IsFloat() && (primitiveOf(s) == ir.Add || s.Op == ir.Mul)
}
