package raise

import (
	"math"

	"github.com/futgen/futgen/ir"
)

// A fold is an accumulator to which the loop applies one associative and commutative operator.
type fold struct {
	*chain
	steps []*ir.Stmt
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
		regroups := r.param.Type.IsFloat() && (operatorOf(s) == "sum" || operatorOf(s) == "product")
		if operatorOf(s) != operatorOf(r.steps[0]) || regroups && s.Flags&ir.Exact != 0 && !allowExact {
			return nil
		}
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
	step, t := r.steps[0], r.param.Type
	left, right := op.operands(r.param)
	combined := op.b.Op(step.Op, left, right)
	combined.Def.Text = step.Text
	op.combined[r.param] = combined
	switch operatorOf(step) {
	case "sum":
		combined.Def.Op, op.neutral[r.param] = ir.Add, ir.Zero(t)
		if t.IsFloat() {
			op.neutral[r.param] = ir.Float(t, math.Copysign(0, -1)) // +0 would turn a sum of -0s into +0
			for _, s := range r.steps {
				s.Flags |= ir.Fuse
			}
		}
	case "product":
		op.neutral[r.param] = ir.Eval(ir.Convert, t, ir.Int(ir.I64, 1))
	case "minimum", "math.Min":
		op.neutral[r.param] = extreme(t, 1)
	case "maximum", "math.Max":
		op.neutral[r.param] = extreme(t, -1)
	case "and":
		op.neutral[r.param] = ir.Eval(ir.Not, t, ir.Zero(t))
	default:
		op.neutral[r.param] = ir.Zero(t)
	}
}

// extreme is the greatest value of t if sign is positive, and otherwise the least.
func extreme(t ir.Type, sign int) *ir.Value {
	if t.IsFloat() {
		return ir.Float(t, math.Inf(sign))
	}
	least, greatest := t.Limits()
	if sign > 0 {
		return ir.Const(t, greatest)
	}
	return ir.Int(t, least)
}
