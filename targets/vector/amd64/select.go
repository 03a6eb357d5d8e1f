package amd64

import (
	"fmt"
	"strings"

	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/targets/vector/vir"
)

// A selector rewrites instructions into those that the machine has.
//
// The Text of a selected instruction is Go assembly, with semicolons between instructions and these operands:
//
//	r0 k1      Args[0] as a general register, Args[1] as a mask register
//	y0 h0 x0   Args[0] as a whole vector, its lower half, and its lowest 16 bytes
//	rd yd yt   Dst and Temp, likewise
//	y1*        an operand that may be in memory
//	=0         Dst, which first gets a copy of Args[0]
//	$  m  @    Imm, Mem and Label
//	v0         Mem, indexed by the vector Args[0] times Imm
//	data       Data, among the constants
//	entry      the 8 bytes at Args[0] plus 8 times Args[1]
//
// A leading ~ says that Args[0] and Args[1] commute. AX and DX are never allocated, so any text may use them.
// An instruction that AVX-512 only renames is written as in AVX2; see [evexNames].
type selector struct {
	*vir.Builder
	predicates map[vir.Reg]vir.Reg // the variable that stands in for each mask variable
}

// selectAll rewrites the instructions of f that are not selected yet.
func selectAll(f *vir.Func) {
	predicates := map[vir.Reg]vir.Reg{}
	f.Rebuild(func(b *vir.Builder, in *vir.Instr) (vir.Reg, bool) { return selector{b, predicates}.instr(in) })
}

// evex reports whether the instructions are those of AVX-512.
func (s selector) evex() bool { return s.VectorBytes == evexBytes }

// inMemory reports whether in can read Args[i] from memory.
func inMemory(in *vir.Instr, i int) bool {
	if in.Op == vir.FMA || in.Op == vir.FMS {
		return true
	}
	if i == 0 && strings.HasPrefix(in.Text, "~") {
		i = 1
	}
	star := strings.IndexByte(in.Text, '*')
	return star > 0 && int(in.Text[star-1]-'0') == i
}

// instr rewrites an instruction, unless it is selected already or is one that the emitter knows.
func (s selector) instr(in *vir.Instr) (vir.Reg, bool) {
	if in.Text != "" {
		return 0, false
	}
	if r, ok := s.maskVariable(in); ok {
		return r, true
	}
	switch in.Op {
	case vir.Jump:
		s.jump(in)
		return 0, true
	case vir.StoreStrided, vir.StoreSpaced, vir.Scatter:
		s.store(in)
		return 0, true
	case vir.StoreStreamed:
		s.write("VMOVNTDQ y0, m", in.Mem, 0, in.Args[0])
		return 0, true
	case vir.Prefetch:
		s.write("PREFETCHT0 m", in.Mem, 0)
		return 0, true
	case vir.Fence:
		s.write("SFENCE", vir.Address{}, 0)
		return 0, true
	case vir.StorePacked, vir.StoreLoosely:
		s.storePacked(in)
		return 0, true
	case vir.Permute:
		return s.rearrange(in), true
	case vir.Unzip:
		return s.unzip(in.Type, int(in.Imm), in.Args[0], in.Args[1]), true
	case vir.Count:
		return s.scalar("POPCNTQ r0, rd", s.signs(in.Type, in.Args[0])), true
	case vir.Load, vir.LoadStrided, vir.LoadSpaced, vir.Gather:
		return s.load(in), true
	case vir.Splat:
		return s.splat(in.Type, in.Args[0]), true
	case vir.Lane:
		return s.lane(in.Type, in.Args[0], int(in.Imm)), true
	case vir.Swap:
		return s.swap(in.Args[0], in.Imm), true
	case vir.Convert:
		if s.Class(in.Dst) == vir.Vector {
			return s.convert(in.Type, in.From, int(in.Imm), in.Args...), true
		}
	case vir.Const, vir.Param, vir.FMA, vir.FMS:
		return 0, false
	}
	if !in.Op.IsPure() {
		return 0, false
	}
	return s.op(in.Op, in.Type, in.Args...), true
}

// op selects an operation whose result has the class of its operands.
func (s selector) op(op vir.Op, t ir.Type, args ...vir.Reg) vir.Reg {
	op, x, y := s.Cheapen(op, t, args[0], args[len(args)-1])
	if op == vir.Move {
		return x
	}
	if r, ok := s.maskLogic(op, x, y); ok {
		return r
	}
	switch {
	case op == vir.Select:
		return s.choose(t, args[0], args[1], args[2])
	case s.Class(x) == vir.Scalar:
		return s.scalarOp(op, t, x, y)
	case t.IsFloat():
		return s.floatOp(op, t, x, y)
	}
	return s.integerOp(op, t, x, y)
}

func (s selector) opConst(op vir.Op, t ir.Type, x vir.Reg, c uint64) vir.Reg {
	return s.op(op, t, x, s.Like(x, t, c))
}

// vector adds a pure instruction that defines a vector.
func (s selector) vector(text string, args ...vir.Reg) vir.Reg { return s.vectorImm(text, 0, args...) }

func (s selector) vectorImm(text string, imm int64, args ...vir.Reg) vir.Reg {
	return s.Define(vir.Vector, vir.Instr{Op: vir.Native, Text: text, Imm: imm, Args: args})
}

// scalar adds a pure instruction that defines a scalar.
func (s selector) scalar(text string, args ...vir.Reg) vir.Reg { return s.scalarImm(text, 0, args...) }

func (s selector) scalarImm(text string, imm int64, args ...vir.Reg) vir.Reg {
	return s.Define(vir.Scalar, vir.Instr{Op: vir.Native, Text: text, Imm: imm, Args: args})
}

// pick returns one of two spellings, by the size of the lanes of t.
func pick(t ir.Type, for32, for64 string) string {
	if t.Size() == 8 {
		return for64
	}
	return for32
}

func unselectable(op vir.Op, t ir.Type) string {
	return fmt.Sprintf("amd64: no instruction for operation %d on %s", op, t)
}
