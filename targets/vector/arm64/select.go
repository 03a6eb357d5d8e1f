package arm64

import (
	"fmt"

	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/targets/vector/vir"
)

// A selector rewrites instructions into those that the machine has.
//
// The Text of a selected instruction has semicolons between instructions. One in capitals is Go assembly. One in
// small letters is ARM's own, with its result first, and must be among the [encodings]. These stand for operands:
//
//	%r0 %v1 %f2   Args[0] as a general register, Args[1] as a vector, Args[2] as a float
//	%rd %vd %fd   Dst, likewise
//	%vt %ft       the scratch vector
//	%i %m %l      Imm, Mem and Label
//
// A leading = says that Dst first gets a copy of Args[0]. Any text may overwrite R16 and the scratch vector.
type selector struct{ *vir.Builder }

// selectAll rewrites the instructions of f that are not selected yet.
func selectAll(f *vir.Func) {
	f.Rebuild(func(b *vir.Builder, in *vir.Instr) (vir.Reg, bool) { return selector{b}.instr(in) })
}

// instr rewrites an instruction, unless it is selected already or is one that the emitter knows.
func (s selector) instr(in *vir.Instr) (vir.Reg, bool) {
	if in.Text != "" {
		return 0, false
	}
	switch in.Op {
	case vir.Jump:
		s.jump(in)
		return 0, true
	case vir.StoreStrided, vir.StoreSpaced, vir.Scatter:
		s.store(in)
		return 0, true
	case vir.StorePacked:
		s.storePacked(in)
		return 0, true
	case vir.Load, vir.LoadStrided, vir.LoadSpaced, vir.Gather:
		return s.load(in), true
	case vir.Permute:
		return s.permute(in), true
	case vir.Unzip:
		return s.binary(fmt.Sprint("uzp", 1+in.Imm), in.Type, in.Args[0], in.Args[1]), true
	case vir.Count:
		return s.count(in.Type, in.Args[0]), true
	case vir.Splat:
		return s.splat(in.Type, in.Args[0]), true
	case vir.Lane:
		return s.lane(in.Type, in.Args[0], int(in.Imm)), true
	case vir.Swap:
		return s.vector(swaps[in.Imm], in.Args[0]), true
	case vir.FMA:
		return s.vector("="+onThree("fmla", in.Type, 1, 2), in.Args[2], in.Args[0], in.Args[1]), true
	case vir.FMS:
		return s.vector("="+onThree("fmls", in.Type, 1, 2), in.Args[2], in.Args[0], in.Args[1]), true
	case vir.Select:
		return s.choose(in.Args[0], in.Args[1], in.Args[2]), true
	case vir.Convert:
		if s.Class(in.Dst) == vir.Vector {
			return s.convert(in.Type, in.From, int(in.Imm), in.Args...), true
		}
	case vir.Const, vir.Param:
		return 0, false
	}
	if !in.Op.IsPure() {
		return 0, false
	}
	return s.op(in.Op, in.Type, in.Args[0], in.Args[len(in.Args)-1]), true
}

// op selects an operation whose result has the class of its operands. If it has one operand, y is that too.
func (s selector) op(op vir.Op, t ir.Type, x, y vir.Reg) vir.Reg {
	switch op, x, y = s.Cheapen(op, t, x, y); {
	case op == vir.Move:
		return x
	case s.Class(x) == vir.Scalar:
		return s.scalarOp(op, t, x, y)
	}
	return s.vectorOp(op, t, x, y)
}

func (s selector) opConst(op vir.Op, t ir.Type, x vir.Reg, c uint64) vir.Reg {
	return s.op(op, t, x, s.Like(x, t, c))
}

// vector adds a pure instruction that defines a vector.
func (s selector) vector(text string, args ...vir.Reg) vir.Reg {
	return s.Define(vir.Vector, vir.Instr{Op: vir.Native, Text: text, Args: args})
}

// scalar adds a pure instruction that defines a scalar.
func (s selector) scalar(text string, args ...vir.Reg) vir.Reg {
	return s.Define(vir.Scalar, vir.Instr{Op: vir.Native, Text: text, Args: args})
}

// How lanes of each size are named: all of a vector's by ARM and by Go, and a single one by Go.
var (
	arrangements   = [...]string{1: "16b", 2: "8h", 4: "4s", 8: "2d"}
	goArrangements = [...]string{1: "B16", 2: "H8", 4: "S4", 8: "D2"}
	elements       = [...]string{1: "B", 2: "H", 4: "S", 8: "D"}
)

// onTwo returns the text of an instruction from Args[0] to Dst, both with lanes of type t.
func onTwo(mnemonic string, t ir.Type) string {
	return fmt.Sprintf("%s %%vd.%s, %%v0.%[2]s", mnemonic, arrangements[t.Size()])
}

// onThree is like onTwo, for Args[i] and Args[j].
func onThree(mnemonic string, t ir.Type, i, j int) string {
	return fmt.Sprintf("%s %%vd.%s, %%v%d.%[2]s, %%v%[4]d.%[2]s", mnemonic, arrangements[t.Size()], i, j)
}

// element returns the suffix that names element k of a vector, counted in the given size.
func element(size, k int) string { return fmt.Sprintf(".%s[%d]", elements[size], k) }

func unselectable(op vir.Op, t ir.Type) string {
	return fmt.Sprintf("arm64: no instruction for operation %d on %s", op, t)
}
