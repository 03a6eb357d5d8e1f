package arm64

import (
	"fmt"

	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/targets/vector/vir"
)

var scalarMnemonics = map[vir.Op]string{
	vir.Add: "ADD", vir.Sub: "SUB", vir.And: "AND", vir.Or: "ORR", vir.Xor: "EOR", vir.Mul: "MUL", vir.MulHigh: "UMULH",
}

// extensions reads an integer of each type into a whole register, and stores one.
var extensions = map[ir.Type]string{
	ir.I8: "MOVB", ir.I16: "MOVH", ir.I32: "MOVW", ir.I64: "MOVD",
	ir.U8: "MOVBU", ir.U16: "MOVHU", ir.U32: "MOVWU", ir.U64: "MOVD",
	ir.Bool: "MOVBU", ir.Ptr: "MOVD",
}

// second returns the operands of an instruction on x and y, and the text of y, which is an immediate if it is small.
func (s selector) second(x, y vir.Reg) (args []vir.Reg, text string) {
	if c, ok := s.Constant(y, ir.I64); ok && c < 1<<12 {
		return []vir.Reg{x}, fmt.Sprint("$", c)
	}
	return []vir.Reg{x, y}, "%r1"
}

func (s selector) scalarOp(op vir.Op, t ir.Type, x, y vir.Reg) vir.Reg {
	args, second := s.second(x, y)
	switch op {
	case vir.Add, vir.Sub:
		// These keep their operation and type, by which a pause knows a pointer.
		return s.Define(vir.Scalar, vir.Instr{Op: op, Type: t, Text: scalarMnemonics[op] + " " + second + ", %r0, %rd", Args: args})
	case vir.And, vir.Or, vir.Xor, vir.Mul, vir.MulHigh:
		return s.scalar(scalarMnemonics[op]+" %r1, %r0, %rd", x, y)
	case vir.Div: // it never faults
		return s.scalar(signed(t, "SDIV", "UDIV")+" %r1, %r0, %rd", x, y)
	case vir.Shl, vir.Shr:
		return s.scalarShift(op, t, x, y)
	case vir.Min:
		return s.scalar("CMP %r1, %r0; CSEL "+condition(vir.Lt, t)+", %r0, %r1, %rd", x, y)
	case vir.Max:
		return s.scalar("CMP %r1, %r0; CSEL "+condition(vir.Lt, t)+", %r1, %r0, %rd", x, y)
	case vir.Eq, vir.Ne, vir.Lt, vir.Le:
		return s.scalar("CMP "+second+", %r0; CSET "+condition(op, t)+", %rd", args...)
	case vir.Convert:
		return s.scalar(extensions[t]+" %r0, %rd", x)
	}
	panic(unselectable(op, t))
}

// condition names the flags that a comparison of type t leaves when op holds.
func condition(op vir.Op, t ir.Type) string {
	switch op {
	case vir.Eq:
		return "EQ"
	case vir.Ne:
		return "NE"
	case vir.Lt:
		return signed(t, "LT", "LO")
	}
	return signed(t, "LE", "LS")
}

// scalarShift allows for the machine's taking counts modulo 64.
func (s selector) scalarShift(op vir.Op, t ir.Type, x, count vir.Reg) vir.Reg {
	mnemonic := "LSL"
	if op == vir.Shr {
		mnemonic = signed(t, "ASR", "LSR")
	}
	if c, ok := s.Constant(count, ir.U64); ok && c < 64 {
		return s.scalar(fmt.Sprintf("%s $%d, %%r0, %%rd", mnemonic, c), x)
	}
	if mnemonic == "ASR" {
		return s.scalar("ASR %r1, %r0, %rd", x, s.opConst(vir.Min, ir.U64, count, 63))
	}
	return s.scalar(mnemonic+" %r1, %r0, R16; CMP $64, %r1; CSEL LO, R16, ZR, %rd", x, count)
}

func (s selector) jump(in *vir.Instr) {
	jump := vir.Instr{Op: vir.Jump, Cond: in.Cond, Label: in.Label, Text: "JMP %l"}
	switch in.Cond {
	case 0:
	case vir.Any, vir.None:
		if jump.Args = in.Args; len(in.Args) == 2 {
			jump.Args = []vir.Reg{s.op(vir.AndNot, in.Type, in.Args[0], in.Args[1])}
		}
		branch := map[vir.Op]string{vir.Any: "CBNZ", vir.None: "CBZ"}[in.Cond]
		jump.Text = "umaxp %vt.4s, %v0.4s, %v0.4s; FMOVD %ft, R16; " + branch + " R16, %l"
	default:
		args, second := s.second(in.Args[0], in.Args[1])
		jump.Args, jump.Text = args, "CMP "+second+", %r0; B"+condition(in.Cond, in.Type)+" %l"
	}
	s.Emit(jump)
}
