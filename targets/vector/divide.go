package vector

import (
	"math/bits"

	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/ir/lanes"
	"github.com/futgen/futgen/targets/vector/vir"
)

// divideAsFloats divides integers of up to 32 bits in a float type that is precise enough for no quotient to round
// up to the next integer. That cannot fault, whatever the inactive lanes hold.
func (v *vectoriser) divideAsFloats(op ir.Op, x, y *value) *value {
	t, float := x.typ, ir.F32
	if t.Size() == 4 {
		float = ir.F64
	}
	exact := v.direct(vir.Div, float, v.convert(float, x), v.convert(float, y))
	if t == ir.I32 {
		// Only the least integer divided by -1 is out of range, and it must give the least integer.
		overflows := v.compare(ir.Eq, exact, v.constant(ir.Float(float, 1<<31)))
		exact = v.choose(overflows, v.constant(ir.Float(float, -1<<31)), exact)
	}
	lane := v.LaneType(t)
	return v.apply(t, 4, []*value{x, y, v.convert(lane, exact)}, func(regs ...vir.Reg) vir.Reg {
		if op == ir.Rem {
			return v.remainder(lane, regs[0], regs[1], regs[2])
		}
		return v.wrap(t, regs[2])
	})
}

// divideWide divides 64-bit integers as 32-bit ones if every active lane allows, since the alternative takes one lane
// at a time. Go's int is often far wider than what it holds.
func (v *vectoriser) divideWide(s *ir.Stmt, x, y *value) *value {
	const limit = 1 << 30
	t := x.typ
	exceeds := func(n *value) *value {
		if t.IsSigned() {
			n = v.direct(vir.Add, t, n, v.constant(ir.Int(t, limit)))
		}
		return v.direct(vir.Shr, ir.U64, n, v.constant(ir.Int(ir.U64, 31)))
	}
	small := v.compare(ir.Eq, v.direct(vir.Or, t, exceeds(x), exceeds(y)), v.constant(ir.Zero(t)))
	result := v.variable(t, lanes.Shape{Kind: lanes.Varying})
	v.block("divided", 1, func(done vir.Label) {
		v.block("wide", 1, func(wide vir.Label) {
			v.jumpOn(wide, vir.Any, v.logic(ir.And, v.active, v.logic(ir.Not, small)))
			v.set(result, v.convertAny(t, v.divideAsFloats(s.Op, v.convertAny(ir.I32, x), v.convertAny(ir.I32, y))))
			v.Goto(done)
		})
		v.set(result, v.apply(t, t.Size(), []*value{x, y}, func(regs ...vir.Reg) vir.Reg { return v.integerOp(s, regs) }))
	})
	return v.get(result)
}

func (v *vectoriser) remainder(t ir.Type, x, y, quotient vir.Reg) vir.Reg {
	return v.Op(vir.Sub, t, x, v.Op(vir.Mul, t, quotient, y))
}

// quotient divides x by y, which holds divisor. The result is not yet wrapped to t.
func (v *vectoriser) quotient(t ir.Type, x, y vir.Reg, divisor *ir.Value) vir.Reg {
	wide := v.holder(t, x)
	switch {
	case !divisor.IsConst():
		return v.Op(vir.Div, wide, x, y)
	case divisor.Bits() == 0:
		return x // no lane gets past the check that comes first
	case !t.IsSigned():
		return v.divideUnsigned(wide.Unsigned(), x, divisor.Bits(), t.Size() == wide.Size())
	}
	// Divide the magnitudes. Flipping the bits and subtracting -1 negates the lanes that sign marks.
	sign := v.OpConst(vir.Shr, wide, x, uint64(wide.Bits()-1))
	magnitude := v.Op(vir.Sub, wide, v.Op(vir.Xor, wide, x, sign), sign)
	d := divisor.Int()
	flipped := v.Op(vir.Xor, wide, v.divideUnsigned(wide.Unsigned(), magnitude, uint64(max(d, -d)), false), sign)
	if d < 0 {
		return v.Op(vir.Sub, wide, sign, flipped)
	}
	return v.Op(vir.Sub, wide, flipped, sign)
}

// divideUnsigned multiplies by a reciprocal that is rounded up, after Granlund and Montgomery. Unless x may be full,
// that is, exceed half the range of t, the reciprocal fits in t.
func (v *vectoriser) divideUnsigned(t ir.Type, x vir.Reg, d uint64, full bool) vir.Reg {
	log := uint64(bits.Len64(d - 1))
	if d&(d-1) == 0 {
		return v.OpConst(vir.Shr, t, x, log)
	}
	// times returns x times n/d, for n below d.
	times := func(n uint64) vir.Reg {
		fraction, _ := bits.Div64(n, 0, d)
		return v.OpConst(vir.MulHigh, t, x, fraction>>(64-t.Bits())+1)
	}
	if !full {
		return v.OpConst(vir.Shr, t, times(1<<(log-1)), log-1)
	}
	// The reciprocal's top bit stands for adding x, which is halved in the same step lest it overflow.
	high := times(1<<log - d)
	mean := v.Op(vir.Add, t, v.OpConst(vir.Shr, t, v.Op(vir.Sub, t, x, high), 1), high)
	return v.OpConst(vir.Shr, t, mean, log-1)
}
