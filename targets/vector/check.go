package vector

import (
	"slices"

	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/ir/lanes"
	"github.com/futgen/futgen/targets/vector/vir"
)

// check leaves the kernel if a condition fails in some active lane.
func (v *vectoriser) check(s *ir.Stmt) {
	site := slices.Index(v.checks, s)
	if site < 0 {
		site = len(v.checks)
		v.checks, v.faults = append(v.checks, s), append(v.faults, v.NewLabel("fault"))
	}
	ok, fault := s.Args[0], v.faults[site]
	inEachLane := func(ok *value) { v.jumpOn(fault, vir.Any, v.logic(ir.And, v.active, v.logic(ir.Not, ok))) }
	// Only when an inactive lane is out of bounds, or the check is about to fail, are the lanes looked at.
	testFirst := func(test func(doubt vir.Label), left func() *value) {
		v.block("inBounds", 1, func(pass vir.Label) {
			v.block("outOfBounds", 1, func(doubt vir.Label) {
				test(doubt)
				v.Goto(pass)
			})
			v.Weight *= vir.Rarely
			inEachLane(v.compare(ok.Op(), left(), v.value(ok.Arg(1))))
		})
	}
	switch {
	case v.shapes.Uniform(ok):
		v.JumpUnless(fault, v.register(v.value(ok)))
	case v.isBound(ok):
		testFirst(func(doubt vir.Label) { v.testEnds(ok.Def, doubt) }, func() *value { return v.value(ok.Arg(0)) })
	case ok.Op() == ir.Lt && v.shapes.Count(ok.Arg(0)) != nil && v.shapes.Uniform(ok.Arg(1)):
		t, r := ok.Arg(0).Type, v.totalOf(v.shapes.Count(ok.Arg(0)))
		testFirst(func(doubt vir.Label) {
			v.JumpIf(doubt, vir.Lt, t, r.after, r.before)
			v.JumpIf(doubt, vir.Le, t, v.register(v.value(ok.Arg(1))), r.after)
		}, func() *value { return v.numbers(t, v.ranks(r).parts) })
	default:
		inEachLane(v.value(ok))
	}
}

// isBound reports whether c orders a uniform value and a 64-bit linear one with a short stride.
func (v *vectoriser) isBound(c *ir.Value) bool {
	if c.Op() != ir.Lt && c.Op() != ir.Le || c.Arg(0).Type.Size() != 8 {
		return false
	}
	stride := v.shape(c.Arg(0)).Stride + v.shape(c.Arg(1)).Stride
	return stride != 0 && lanes.IsShort(stride) && (v.shapes.Uniform(c.Arg(0)) || v.shapes.Uniform(c.Arg(1)))
}

// testEnds jumps to doubt unless a bound holds for the whole gang: its lanes do not wrap around, and the bound holds
// at the end that is nearer to it.
func (v *vectoriser) testEnds(bound *ir.Stmt, doubt vir.Label) {
	t, x, y := bound.Args[0].Type, bound.Args[0], bound.Args[1]
	linear := x
	if v.shapes.Uniform(x) {
		linear = y
	}
	span := v.shape(linear).Stride * int64(v.gang-1)
	first := v.register(v.value(linear))
	least, greatest := v.OpConst(vir.Add, t, first, uint64(min(span, 0))), v.OpConst(vir.Add, t, first, uint64(max(span, 0)))
	v.JumpIf(doubt, vir.Lt, t, greatest, least)
	if linear == x {
		v.JumpUnless(doubt, v.Op(vir.Op(bound.Op), t, greatest, v.register(v.value(y))))
	} else {
		v.JumpUnless(doubt, v.Op(vir.Op(bound.Op), t, v.register(v.value(x)), least))
	}
}
