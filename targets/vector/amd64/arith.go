package amd64

import (
	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/targets/vector/vir"
)

// binary adds the usual form of instruction on two vectors.
func (s selector) binary(mnemonic string, x, y vir.Reg) vir.Reg {
	return s.vector(mnemonic+" y1*, y0, yd", x, y)
}

func (s selector) choose(t ir.Type, c, x, y vir.Reg) vir.Reg {
	switch {
	case s.Class(c) == vir.Scalar:
		return s.scalar("TESTQ r2, r2; CMOVQNE r1, =0", y, x, c)
	case s.evex() && s.IsZero(y):
		return s.vector("VMOVDQU"+sizeBits[t.Size()]+".Z y0, k1, yd", x, s.predicate(t, c))
	case s.evex():
		return s.vector("VPBLENDM"+sizeSuffixes[t.Size()]+" y1*, y2, k0, yd", s.predicate(t, c), x, y)
	case s.IsZero(y):
		return s.op(vir.And, t, c, x)
	case s.IsZero(x):
		return s.op(vir.AndNot, t, y, c)
	case t.Size() < 4:
		return s.vector("VPBLENDVB y0, y1*, y2, yd", c, x, y)
	}
	return s.vector("VBLENDVPS y0, y1*, y2, yd", c, x, y)
}

var floatMnemonics = map[vir.Op]string{
	vir.Add: "~VADD", vir.Sub: "VSUB", vir.Mul: "~VMUL", vir.Div: "VDIV", vir.And: "~VAND", vir.Or: "~VOR", vir.Xor: "~VXOR",
}

// The immediates of VCMPPS and VROUNDPS.
var (
	relations = map[vir.Op]int64{vir.Eq: 0x00, vir.Ne: 0x04, vir.Lt: 0x11, vir.Le: 0x12}
	converses = map[vir.Op]int64{vir.Eq: 0x00, vir.Ne: 0x04, vir.Lt: 0x1e, vir.Le: 0x1d}
	roundings = map[vir.Op]int64{vir.RoundEven: 8, vir.Floor: 9, vir.Ceil: 10, vir.Trunc: 11}
)

const unordered = 3

func (s selector) floatOp(op vir.Op, t ir.Type, x, y vir.Reg) vir.Reg {
	suffix := pick(t, "PS", "PD")
	switch op {
	case vir.Add, vir.Sub, vir.Mul, vir.Div, vir.And, vir.Or, vir.Xor:
		return s.binary(floatMnemonics[op]+suffix, x, y)
	case vir.Eq, vir.Ne, vir.Lt, vir.Le:
		if s.DefinedBy(x, vir.Const) { // only the second operand can be read from memory
			return s.comparison("VCMP"+suffix, t, converses[op], y, x)
		}
		return s.comparison("VCMP"+suffix, t, relations[op], x, y)
	case vir.RoundEven, vir.Floor, vir.Ceil, vir.Trunc:
		return s.vectorImm("VROUND"+suffix+" $, y0*, yd", roundings[op], x)
	case vir.Sqrt:
		return s.vector("VSQRT"+suffix+" y0*, yd", x)
	case vir.Min, vir.Max:
		return s.floatExtreme(op, t, x, y)
	}
	panic(unselectable(op, t))
}

// floatExtreme builds Go's min and max from the machine's, which give their second operand when either is a NaN or
// both are zeros. Trying both orders shows both operands in just those cases.
func (s selector) floatExtreme(op vir.Op, t ir.Type, x, y vir.Reg) vir.Reg {
	suffix := pick(t, "PS", "PD")
	mnemonic := "VMAX" + suffix
	if op == vir.Min {
		mnemonic = "VMIN" + suffix
	}
	second := s.binary(mnemonic, y, x)
	if bits, ok := s.Constant(y, t); ok {
		if c := ir.Const(t, bits).Float(); c < 0 || c > 0 {
			return second
		} else if bits == 0 && op == vir.Max {
			return s.op(vir.Add, t, second, y) // -0 + 0 is 0
		}
	}
	first := s.binary(mnemonic, x, y)
	if op == vir.Min {
		return s.op(vir.Or, t, first, second)
	}
	return s.op(vir.Or, t, s.op(vir.And, t, first, second), s.comparison("~VCMP"+suffix, t, unordered, x, y))
}

func (s selector) integerOp(op vir.Op, t ir.Type, x, y vir.Reg) vir.Reg {
	suffix := sizeSuffixes[t.Size()]
	if s.evex() && (op == vir.Eq || op == vir.Lt) {
		return s.compareIntegers(op, t, x, y)
	}
	switch op {
	case vir.Add:
		return s.binary("~VPADD"+suffix, x, y)
	case vir.Sub:
		return s.binary("VPSUB"+suffix, x, y)
	case vir.And:
		return s.binary("~VPAND", x, y)
	case vir.AndNot:
		return s.binary("VPANDN", y, x)
	case vir.Or:
		return s.binary("~VPOR", x, y)
	case vir.Xor:
		return s.binary("~VPXOR", x, y)
	case vir.Not:
		return s.opConst(vir.Xor, t, x, ^uint64(0))
	case vir.Eq:
		return s.binary("~VPCMPEQ"+suffix, x, y)
	case vir.Lt:
		if !t.IsSigned() {
			x, y = s.opConst(vir.Xor, t, x, signBit(t)), s.opConst(vir.Xor, t, y, signBit(t))
		}
		return s.binary("VPCMPGT"+suffix, y, x)
	case vir.Min, vir.Max:
		return s.integerExtreme(op, t, x, y)
	case vir.Mul:
		return s.multiply(t, x, y)
	case vir.MulHigh:
		return s.multiplyHigh(t, x, y)
	case vir.Div:
		return s.divide(t, x, y)
	case vir.Shl, vir.Shr:
		return s.shift(op, t, x, y)
	}
	panic(unselectable(op, t))
}

func signBit(t ir.Type) uint64 { return 1 << (t.Bits() - 1) }

// negative returns the mask of the I64 lanes that are below zero.
func (s selector) negative(x vir.Reg) vir.Reg { return s.opConst(vir.Lt, ir.I64, x, 0) }

func (s selector) integerExtreme(op vir.Op, t ir.Type, x, y vir.Reg) vir.Reg {
	if t.Size() == 8 && !s.evex() {
		less := s.op(vir.Lt, t, x, y)
		if op == vir.Max {
			x, y = y, x
		}
		return s.choose(t, less, x, y)
	}
	mnemonic := "~VPMAX"
	if op == vir.Min {
		mnemonic = "~VPMIN"
	}
	if t.IsSigned() {
		return s.binary(mnemonic+"S"+sizeSuffixes[t.Size()], x, y)
	}
	return s.binary(mnemonic+"U"+sizeSuffixes[t.Size()], x, y)
}

func (s selector) shift(op vir.Op, t ir.Type, x, count vir.Reg) vir.Reg {
	mnemonic := "VPSLL"
	switch {
	case op == vir.Shr && t == ir.I64 && !s.evex():
		// There is no such instruction, but a negative number is the complement of one that is not.
		sign := s.negative(x)
		if c, ok := s.Constant(count, t); ok && c >= 63 {
			return sign
		}
		return s.op(vir.Xor, t, s.op(vir.Shr, ir.U64, s.op(vir.Xor, t, x, sign), count), sign)
	case op == vir.Shr && t.IsSigned():
		mnemonic = "VPSRA"
	case op == vir.Shr:
		mnemonic = "VPSRL"
	}
	if c, ok := s.Constant(count, t); ok {
		return s.vectorImm(mnemonic+sizeSuffixes[t.Size()]+" $, y0, yd", int64(min(c, 64)), x)
	}
	return s.binary(mnemonic+pick(t, "VD", "VQ"), x, count)
}

// upper returns the upper half of each 64-bit lane.
func (s selector) upper(x vir.Reg) vir.Reg {
	if c, ok := s.Constant(x, ir.U64); ok {
		return s.Fill(ir.U64, c>>32)
	}
	return s.opConst(vir.Shr, ir.U64, x, 32)
}

// product multiplies the lower halves of the 64-bit lanes, as unsigned numbers.
func (s selector) product(x, y vir.Reg) vir.Reg { return s.binary("~VPMULUDQ", x, y) }

func (s selector) multiply(t ir.Type, x, y vir.Reg) vir.Reg {
	if c, ok := s.Constant(y, t); ok && c == ^uint64(0) {
		return s.op(vir.Sub, t, s.Fill(t, 0), x)
	}
	if t.Size() < 8 || s.evex() {
		return s.binary("~VPMULL"+sizeSuffixes[t.Size()], x, y)
	}
	cross := s.product(s.upper(x), y)
	if high := s.upper(y); !s.IsZero(high) {
		cross = s.op(vir.Add, t, cross, s.product(x, high))
	}
	return s.op(vir.Add, t, s.product(x, y), s.opConst(vir.Shl, t, cross, 32))
}

func (s selector) multiplyHigh(t ir.Type, x, y vir.Reg) vir.Reg {
	if t.Size() == 2 {
		return s.binary("~VPMULHUW", x, y)
	}
	xHigh, yHigh, carry := s.upper(x), s.upper(y), s.upper(s.product(x, y))
	if t.Size() == 4 {
		return s.blend(carry, s.product(xHigh, yHigh), oddWords)
	}
	first := s.op(vir.Add, t, s.product(xHigh, y), carry)
	second := s.op(vir.Add, t, s.product(x, yHigh), s.opConst(vir.And, t, first, 1<<32-1))
	return s.op(vir.Add, t, s.op(vir.Add, t, s.product(xHigh, yHigh), s.upper(first)), s.upper(second))
}
