package vector

import (
	"slices"

	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/targets/vector/vir"
)

// logic applies Not, And, Or, Xor, Eq or Ne to masks.
func (v *vectoriser) logic(op ir.Op, args ...*value) *value {
	x, y := args[0], args[len(args)-1]
	if x.known != nil {
		x, y = y, x
	}
	switch {
	case op == ir.Eq:
		return v.logic(ir.Not, v.logic(ir.Xor, x, y))
	case op == ir.Ne:
		return v.logic(ir.Xor, x, y)
	case op == ir.Not && x.known != nil:
		return v.constant(ir.Const(ir.Bool, 1-x.known.Bits()))
	case op == ir.And && y.known == ir.True, op == ir.Or && y.known == ir.False:
		return x
	case op == ir.And && y.known == ir.False, op == ir.Or && y.known == ir.True:
		return y
	}
	size := v.commonSize(args...)
	mask := v.apply(ir.Bool, size, args, func(regs ...vir.Reg) vir.Reg { return v.Op(vir.Op(op), vir.Integer(size), regs...) })
	mask.op, mask.args = op, args
	return mask
}

// commonSize is the size of lane in which to combine masks: the least that any has, which takes fewest vectors.
func (v *vectoriser) commonSize(masks ...*value) int {
	for _, size := range []int{v.LaneBytes, 8} {
		if slices.ContainsFunc(masks, func(x *value) bool { return x.laneSize == size }) {
			return size
		}
	}
	return v.maskSize
}

// choose returns x in the lanes where c holds, and y in the others.
func (v *vectoriser) choose(c, x, y *value) *value {
	switch {
	case c.known == ir.True, x == y, x.known != nil && x.known == y.known:
		return x
	case c.known == ir.False:
		return y
	case x.known == ir.True:
		return v.logic(ir.Or, c, y)
	case x.known == ir.False:
		return v.logic(ir.And, v.logic(ir.Not, c), y)
	case y.known == ir.True:
		return v.logic(ir.Or, v.logic(ir.Not, c), x)
	case y.known == ir.False:
		return v.logic(ir.And, c, x)
	}
	args, size := []*value{c, x, y}, v.laneSize(x)
	if x.typ == ir.Bool {
		size = v.commonSize(args...)
	}
	chosen := v.apply(x.typ, size, args, func(regs ...vir.Reg) vir.Reg { return v.Op(vir.Select, vir.Integer(size), regs...) })
	chosen.op, chosen.args = ir.Select, args
	return chosen
}

func (v *vectoriser) chooseEach(c *value, xs, ys []*value) []*value {
	chosen := make([]*value, len(xs))
	for i := range xs {
		chosen[i] = v.choose(c, xs[i], ys[i])
	}
	return chosen
}

// jumpOn jumps when any lane of a mask is set, or when none is.
func (v *vectoriser) jumpOn(to vir.Label, cond vir.Op, mask *value) {
	t, parts := vir.Integer(v.laneSize(mask)), v.lanes(mask)
	for len(parts) > 1 {
		parts = append(slices.Clone(parts[2:]), v.Op(vir.Or, t, parts[0], parts[1]))
	}
	if def := v.Def(parts[0]); def.Op == vir.Not {
		parts = []vir.Reg{v.Fill(ir.I32, 1<<32-1), def.Args[0]}
	}
	v.JumpIf(to, cond, t, slices.Clone(parts)...)
}

// under runs emit with the given lanes active.
func (v *vectoriser) under(active *value, emit func()) {
	outer := v.active
	v.active = active
	emit()
	v.active = outer
}

// Facts are what is known of some masks, in the lanes of interest.
type facts map[*value]bool

func (f facts) learn(mask *value, truth bool) {
	f[mask] = truth
	if mask.op == ir.Not || mask.op == ir.And && truth || mask.op == ir.Or && !truth {
		for _, arg := range mask.args {
			f.learn(arg, truth != (mask.op == ir.Not))
		}
	}
}

// given returns, for each of xs, the simplest value that equals it in the lanes where mask has the given truth.
func (v *vectoriser) given(mask *value, truth bool, xs []*value) []*value {
	known := facts{}
	known.learn(mask, truth)
	simplified := map[*value]*value{}
	var simplify func(x *value) *value
	simplify = func(x *value) *value {
		if truth, ok := known[x]; ok && truth {
			return v.constant(ir.True)
		} else if ok {
			return v.constant(ir.False)
		}
		if simplified[x] == nil {
			switch args := each(x.args, simplify); {
			case slices.Equal(args, x.args):
				simplified[x] = x
			case x.op == ir.Select:
				simplified[x] = v.choose(args[0], args[1], args[2])
			default:
				simplified[x] = v.logic(x.op, args...)
			}
		}
		return simplified[x]
	}
	return each(xs, simplify)
}
