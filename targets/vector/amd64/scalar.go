package amd64

import (
	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/targets/vector/vir"
)

var scalarMnemonics = map[vir.Op]string{vir.Add: "ADDQ", vir.Sub: "SUBQ", vir.And: "ANDQ", vir.Or: "ORQ", vir.Xor: "XORQ"}

// extensions reads an integer of each type into a whole register.
var extensions = map[ir.Type]string{
	ir.I8: "MOVBQSX", ir.I16: "MOVWQSX", ir.I32: "MOVLQSX", ir.I64: "MOVQ",
	ir.U8: "MOVBQZX", ir.U16: "MOVWQZX", ir.U32: "MOVLQZX", ir.U64: "MOVQ",
	ir.Bool: "MOVBQZX", ir.Ptr: "MOVQ",
}

// immediate returns the value of r if it is a constant that an instruction can hold.
func (s selector) immediate(r vir.Reg) (int64, bool) {
	c, ok := s.Constant(r, ir.I64)
	return int64(c), ok && int64(c) == int64(int32(c))
}

func (s selector) scalarOp(op vir.Op, t ir.Type, x, y vir.Reg) vir.Reg {
	imm, isImm := s.immediate(y)
	switch op {
	case vir.Add, vir.Sub, vir.And, vir.Or, vir.Xor:
		// These keep their operation and type, by which a pause knows a pointer.
		in := vir.Instr{Op: op, Type: t, Text: scalarMnemonics[op] + " r1*, =0", Args: []vir.Reg{x, y}}
		if isImm {
			in.Text, in.Imm, in.Args = scalarMnemonics[op]+" $, =0", imm, in.Args[:1]
		} else if op != vir.Sub {
			in.Text = "~" + in.Text
		}
		return s.Define(vir.Scalar, in)
	case vir.Mul:
		if isImm {
			return s.scalarImm("IMUL3Q $, r0, rd", imm, x)
		}
		return s.scalar("~IMULQ r1*, =0", x, y)
	case vir.MulHigh:
		return s.scalar("MOVQ r0, AX; MULQ r1; MOVQ DX, rd", x, y)
	case vir.Div:
		return s.divide(t, x, y)
	case vir.Shl, vir.Shr:
		return s.scalarShift(op, t, x, y)
	case vir.Min:
		return s.scalar("CMPQ r1, r0; CMOVQ"+condition(vir.Lt, t)+" r1, =0", x, y)
	case vir.Max:
		return s.scalar("CMPQ r0, r1; CMOVQ"+condition(vir.Lt, t)+" r1, =0", x, y)
	case vir.Eq, vir.Ne, vir.Lt, vir.Le:
		in := s.compare(x, y)
		return s.scalarImm(in.Text+"; SET"+condition(op, t)+" AX; MOVBQZX AX, rd", in.Imm, in.Args...)
	case vir.Convert:
		return s.scalar(extensions[t]+" r0, rd", x)
	}
	panic(unselectable(op, t))
}

// condition names the flags that a comparison of type t leaves when op holds.
func condition(op vir.Op, t ir.Type) string {
	switch {
	case op == vir.Eq:
		return "EQ"
	case op == vir.Ne:
		return "NE"
	case op == vir.Lt && t.IsSigned():
		return "LT"
	case op == vir.Lt:
		return "CS"
	case t.IsSigned():
		return "LE"
	}
	return "LS"
}

// compare returns the start of an instruction that compares two scalars.
func (s selector) compare(x, y vir.Reg) vir.Instr {
	if imm, ok := s.immediate(y); ok {
		return vir.Instr{Text: "CMPQ r0, $", Imm: imm, Args: []vir.Reg{x}}
	}
	return vir.Instr{Text: "CMPQ r0, r1*", Args: []vir.Reg{x, y}}
}

func (s selector) jump(in *vir.Instr) {
	var jump vir.Instr
	switch in.Cond {
	case 0:
		jump = vir.Instr{Text: "JMP @"}
	case vir.Any, vir.None:
		jump = s.testMask(in)
	default:
		jump = s.compare(in.Args[0], in.Args[1])
		jump.Text += "; J" + condition(in.Cond, in.Type) + " @"
	}
	jump.Op, jump.Cond, jump.Label = vir.Jump, in.Cond, in.Label
	s.Emit(jump)
}

// scalarShift allows for the machine's taking counts modulo 64.
func (s selector) scalarShift(op vir.Op, t ir.Type, x, count vir.Reg) vir.Reg {
	mnemonic := "SHL"
	if op == vir.Shr && t.IsSigned() {
		mnemonic = "SAR"
	} else if op == vir.Shr {
		mnemonic = "SHR"
	}
	if c, ok := s.Constant(count, ir.U64); ok && c < 64 {
		return s.scalarImm(mnemonic+"Q $, =0", int64(c), x)
	}
	if mnemonic == "SAR" {
		return s.scalar("SARXQ r1, r0, rd", x, s.opConst(vir.Min, ir.U64, count, 63))
	}
	return s.scalar("CMPQ r1, $64; SBBQ AX, AX; "+mnemonic+"XQ r1, r0, rd; ANDQ AX, rd", x, count)
}

// divide divides 64-bit integers one at a time. The divisors on which the machine may fault, 0 and -1, become 1.
func (s selector) divide(t ir.Type, x, y vir.Reg) vir.Reg {
	text, awkward := "MOVQ r0, AX; XORL DX, DX; DIVQ r1; MOVQ AX, rd", s.opConst(vir.Eq, t, y, 0)
	if t.IsSigned() {
		text = "MOVQ r0, AX; CQO; IDIVQ r1; MOVQ AX, rd"
		minusOne := s.opConst(vir.Eq, t, y, ^uint64(0))
		x = s.choose(t, minusOne, s.opConst(vir.Mul, t, x, ^uint64(0)), x)
		awkward = s.op(vir.Or, t, awkward, minusOne)
	}
	if s.Class(x) == vir.Scalar {
		return s.scalar(text, x, s.choose(t, awkward, s.Int(1), y))
	}
	y = s.choose(t, awkward, s.Fill(t, 1), y)
	return s.assemble(t, func(k int) vir.Reg { return s.splat(t, s.scalar(text, s.lane(t, x, k), s.lane(t, y, k))) })
}
