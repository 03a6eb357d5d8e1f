package raise

import (
	"slices"
	"strings"

	"github.com/futgen/futgen/ir"
)

// A call is some accumulators to which each iteration applies a combinator's operator.
type call struct {
	*ir.Stmt
	params []*ir.Value
}

func recogniseCall(f *flow, k int) (reduction, []int) {
	s, loop := f.loop.Nexts()[k].Def, f.loop
	if s == nil || s.Op != ir.Call || s.Callee.Kind != ir.Operator {
		return nil, nil
	}
	n, inside := len(s.Results), loop.Inside()
	if slices.ContainsFunc(s.Args[2*n:], func(v *ir.Value) bool { return inside[v] }) {
		return nil, nil
	}
	var members []int
	for j, result := range s.Results {
		at := slices.Index(loop.Carried(), s.Args[j])
		if at < 0 || loop.Nexts()[at] != result || len(f.uses[result]) != 1 || len(f.uses[s.Args[j]]) != 1 {
			return nil, nil
		}
		if result.Type.IsFloat() && s.Flags&ir.Exact != 0 {
			return nil, nil
		}
		members = append(members, at)
	}
	return &call{s, s.Args[:n]}, members
}

func (r *call) String() string {
	name, _, _ := strings.Cut(nameOf(r.params[0]), ".")
	return "reduction into " + name
}

func (r *call) install(_ *ir.Stmt, op *operator) {
	n := len(r.params)
	var lefts, rights []*ir.Value
	for _, param := range r.params {
		left, right := op.operands(param)
		lefts, rights = append(lefts, left), append(rights, right)
	}
	op.combined.Bind(r.params, op.b.Call(r.Callee, slices.Concat(lefts, rights, r.Args[2*n:])...))
	op.neutral.Bind(r.params, r.Args[2*n:3*n])
	op.ordered = op.ordered || r.Flags&ir.Commutative == 0
}
