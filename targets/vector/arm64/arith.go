package arm64

import (
	"fmt"

	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/targets/vector/vir"
)

// The operations that are one instruction. FMIN and FMAX treat NaN and zeros as Go's min and max do.
var (
	bitwise       = map[vir.Op]string{vir.And: "and", vir.AndNot: "bic", vir.Or: "orr", vir.Xor: "eor"}
	floatUnary    = map[vir.Op]string{vir.Sqrt: "fsqrt", vir.Floor: "frintm", vir.Ceil: "frintp", vir.Trunc: "frintz", vir.RoundEven: "frintn"}
	floatBinary   = map[vir.Op]string{vir.Add: "fadd", vir.Sub: "fsub", vir.Mul: "fmul", vir.Div: "fdiv", vir.Min: "fmin", vir.Max: "fmax", vir.Eq: "fcmeq"}
	integerBinary = map[vir.Op]string{vir.Add: "add", vir.Sub: "sub", vir.Eq: "cmeq"}
)

func (s selector) binary(mnemonic string, t ir.Type, x, y vir.Reg) vir.Reg {
	return s.vector(onThree(mnemonic, t, 0, 1), x, y)
}

func (s selector) not(x vir.Reg) vir.Reg { return s.vector(onTwo("mvn", ir.U8), x) }

// signed returns one of two spellings, by whether t has a sign.
func signed(t ir.Type, with, without string) string {
	if t.IsSigned() {
		return with
	}
	return without
}

func (s selector) vectorOp(op vir.Op, t ir.Type, x, y vir.Reg) vir.Reg {
	switch {
	case bitwise[op] != "":
		return s.binary(bitwise[op], ir.U8, x, y)
	case op == vir.Not:
		return s.not(x)
	case t.IsFloat():
		return s.floatOp(op, t, x, y)
	}
	return s.integerOp(op, t, x, y)
}

func (s selector) floatOp(op vir.Op, t ir.Type, x, y vir.Reg) vir.Reg {
	switch {
	case floatUnary[op] != "":
		return s.vector(onTwo(floatUnary[op], t), x)
	case floatBinary[op] != "":
		return s.binary(floatBinary[op], t, x, y)
	case op == vir.Ne:
		return s.not(s.floatOp(vir.Eq, t, x, y))
	case op == vir.Lt:
		return s.binary("fcmgt", t, y, x)
	case op == vir.Le:
		return s.binary("fcmge", t, y, x)
	}
	panic(unselectable(op, t))
}

func (s selector) integerOp(op vir.Op, t ir.Type, x, y vir.Reg) vir.Reg {
	switch {
	case integerBinary[op] != "":
		return s.binary(integerBinary[op], t, x, y)
	case op == vir.Lt:
		return s.binary(signed(t, "cmgt", "cmhi"), t, y, x)
	case op == vir.Shl || op == vir.Shr:
		return s.shift(op, t, x, y)
	case t.Size() == 8:
		return s.wideOp(op, t, x, y)
	case op == vir.Min:
		return s.binary(signed(t, "smin", "umin"), t, x, y)
	case op == vir.Max:
		return s.binary(signed(t, "smax", "umax"), t, x, y)
	case op == vir.Mul:
		return s.binary("mul", t, x, y)
	case op == vir.MulHigh:
		product := func(h int) vir.Reg {
			mnemonic, half := halved("umull", t, h)
			return s.vector(fmt.Sprintf("%s %%vd.%s, %%v0.%s, %%v1.%[3]s", mnemonic, arrangements[2*t.Size()], half), x, y)
		}
		return s.binary("uzp2", t, product(0), product(1))
	}
	panic(unselectable(op, t))
}

// wideOp selects what NEON cannot do in 64-bit lanes.
func (s selector) wideOp(op vir.Op, t ir.Type, x, y vir.Reg) vir.Reg {
	switch op {
	case vir.Min:
		return s.choose(s.op(vir.Lt, t, x, y), x, y)
	case vir.Max:
		return s.choose(s.op(vir.Lt, t, x, y), y, x)
	}
	inLane := func(k int) vir.Reg { return s.op(op, t, s.lane(t, x, k), s.lane(t, y, k)) }
	return s.vector("=VMOV %r1, %vd.D[1]", s.splat(t, inLane(0)), inLane(1))
}

// shift allows for the machine's reading only the lowest byte of a count, and shifting right if that is negative.
func (s selector) shift(op vir.Op, t ir.Type, x, count vir.Reg) vir.Reg {
	width := uint64(t.Bits())
	c, isConstant := s.Constant(count, t)
	switch {
	case isConstant && op == vir.Shr:
		return s.vector(fmt.Sprint(onTwo(signed(t, "sshr", "ushr"), t), ", #", min(c, width)), x)
	case isConstant && c < width:
		return s.vector(fmt.Sprint(onTwo("shl", t), ", #", c), x)
	}
	count = s.opConst(vir.Min, t.Unsigned(), count, width)
	if op == vir.Shr {
		count = s.vector(onTwo("neg", t), count)
	}
	return s.binary(signed(t, "sshl", "ushl"), t, x, count)
}

// blend is the text of a choice by the mask Args[0], which the emitter knows.
const blend = "blend"

func (s selector) choose(c, x, y vir.Reg) vir.Reg {
	switch {
	case s.Class(c) == vir.Scalar:
		return s.scalar("CMP $0, %r0; CSEL NE, %r1, %r2, %rd", c, x, y)
	case s.IsZero(y):
		return s.op(vir.And, ir.U8, c, x)
	case s.IsZero(x):
		return s.op(vir.AndNot, ir.U8, y, c)
	}
	return s.vector(blend, c, x, y)
}
