package amd64

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	avo "github.com/mmcloughlin/avo/ir"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/targets/vector/vir"
)

// scalarRegisters are those that may be allocated. BP is left to profilers. The caller restores R14 and X15.
var scalarRegisters = []reg.Register{
	reg.RBX, reg.RCX, reg.RSI, reg.RDI, reg.R8, reg.R9, reg.R10, reg.R11, reg.R12, reg.R13, reg.R14, reg.R15,
}

// vectorSlots points to the spilled vectors, if there are any, because Go aligns its stack to only 8 bytes.
var vectorSlots = scalarRegisters[len(scalarRegisters)-1]

// An emitter writes the instructions of an allocated kernel.
type emitter struct {
	*form
	out             *avo.Function
	pools           *pools
	params, results []operand.Mem
	scalarSlots     operand.Mem
	predicateSlots  operand.Mem
	labels          map[vir.Label]string
	line            ir.Pos // of the last comment
}

func (e *emitter) function() {
	if slices.ContainsFunc(e.code.Code, func(in *vir.Instr) bool { return in.Text == spareWord }) {
		e.out.AllocLocal(8)
	}
	e.scalarSlots = e.out.AllocLocal(8 * e.places[vir.Scalar].Slots)
	e.predicateSlots = e.out.AllocLocal(8 * e.places[vir.Predicate].Slots)
	if n := e.places[vir.Vector].Slots; n > 0 {
		e.add("LEAQ", e.out.AllocLocal((n+1)*e.vectorBytes).Offset(e.vectorBytes-1), vectorSlots)
		e.add("ANDQ", immediate(-e.vectorBytes), vectorSlots)
	}
	e.nameLabels()
	for i, in := range e.code.Code {
		if in.Op == vir.Mark && in.Imm == 1 && in.Weight >= hot && innermost(e.code.Code[i:]) {
			e.add("PCALIGN", immediate(32))
		}
		e.instr(in)
	}
}

// hot is the weight from which a loop repays the padding that aligns it.
const hot = 16

// innermost reports whether the loop whose head starts code holds no other.
func innermost(code []*vir.Instr) bool {
	end := slices.IndexFunc(code[1:], func(in *vir.Instr) bool { return in.Op == vir.Mark && in.Imm == 1 || in.Label == code[0].Label })
	return end >= 0 && code[1+end].Op == vir.Jump
}

// nameLabels numbers, in order, the labels that something jumps to.
func (e *emitter) nameLabels() {
	used, count := map[vir.Label]bool{}, map[string]int{}
	for _, in := range e.code.Code {
		used[in.Label] = used[in.Label] || in.Op != vir.Mark
	}
	e.labels = map[vir.Label]string{}
	for _, in := range e.code.Code {
		if in.Op == vir.Mark && used[in.Label] {
			purpose := e.code.Purpose(in.Label)
			count[purpose]++
			e.labels[in.Label] = purpose + strconv.Itoa(count[purpose])
		}
	}
}

func (e *emitter) add(mnemonic string, operands ...operand.Op) {
	if e.name == avx512.name {
		mnemonic = cmp.Or(evexNames[mnemonic], mnemonic)
	}
	for i, op := range operands {
		if data, ok := op.(vectorConstant); ok {
			mnemonic, operands[i] = e.readConstant(mnemonic, string(data))
		}
	}
	e.out.AddInstruction(&avo.Instruction{Opcode: mnemonic, Operands: operands, IsTerminal: mnemonic == "RET"})
}

// readConstant returns the form of an instruction that reads a vector from the pools, and where. AVX-512 reads just
// one element if it can, since the linker would not align a whole vector to its cache line.
func (e *emitter) readConstant(mnemonic, data string) (string, operand.Op) {
	repeats := func(size int) bool { return e.name == avx512.name && size > 0 && data[size:] == data[:len(data)-size] }
	switch {
	case mnemonic == evexNames["VMOVDQU"] && repeats(8):
		return "VPBROADCASTQ", e.pools.elements.address(data[:8])
	case repeats(broadcastBytes(mnemonic)):
		return mnemonic + ".BCST", e.pools.elements.address(data[:8])
	}
	return mnemonic, e.pools.vectors.address(data)
}

func (e *emitter) instr(in *vir.Instr) {
	switch in.Op {
	case vir.Open, vir.Close:
		return
	case vir.Mark:
		if name, ok := e.labels[in.Label]; ok {
			e.out.AddLabel(avo.Label(name))
		}
		return
	}
	if line := (ir.Pos{File: in.Pos.File, Line: in.Pos.Line}); line != e.line && line.Line != 0 {
		e.line = line
		e.out.AddComment(fmt.Sprintf("%s:%d", line.File, line.Line))
	}
	switch in.Op {
	case vir.Move:
		e.move(e.operand(in.Args[0]), in.Dst)
	case vir.Const:
		e.constant(in)
	case vir.Param:
		if in.Type.IsFloat() {
			e.add(pick(in.Type, "VBROADCASTSS", "VBROADCASTSD"), e.params[in.Imm], e.operand(in.Dst))
		} else {
			e.add(extensions[in.Type], e.params[in.Imm], e.operand(in.Dst))
		}
	case vir.Result:
		if in.Type.IsFloat() {
			e.add(pick(in.Type, "VMOVSS", "VMOVSD"), e.lower(in.Args[0], pieceBytes), e.results[in.Imm])
		} else {
			e.add([...]string{1: "MOVB", 2: "MOVW", 4: "MOVL", 8: "MOVQ"}[in.Type.Size()], e.operand(in.Args[0]), e.results[in.Imm])
		}
	case vir.Return:
		if e.hasStatus() {
			e.add("MOVQ", immediate(in.Imm), e.results[len(e.results)-1])
		}
		e.add("VZEROUPPER")
		e.add("RET")
	case vir.Restore:
		e.move(e.address(in.Mem), in.Dst)
	case vir.Save:
		e.add(e.mover(in.Args[0]), e.operand(in.Args[0]), e.address(in.Mem))
	case vir.Spend:
		if len(in.Args) == 1 {
			e.text("SUBQ $, =0; JLT @", in)
		} else {
			e.text("SUBQ r1, =0; JLT @", in)
		}
	case vir.FMA, vir.FMS:
		e.multiplyAdd(in)
	default:
		e.text(in.Text, in)
	}
}

func (e *emitter) mover(r vir.Reg) string {
	return [...]string{vir.Scalar: "MOVQ", vir.Vector: "VMOVDQU", vir.Predicate: "KMOVQ"}[e.code.Class(r)]
}

func (e *emitter) move(from operand.Op, to vir.Reg) {
	if from != e.operand(to) {
		e.add(e.mover(to), from, e.operand(to))
	}
}

func (e *emitter) constant(in *vir.Instr) {
	switch {
	case in.Data == "":
		e.move(immediate(in.Imm), in.Dst)
	case strings.Trim(in.Data, "\x00") == "":
		e.text("VPXOR xd, xd, xd", in)
	default:
		e.move(vectorConstant(in.Data), in.Dst)
	}
}

// multiplyAdd picks, of the three forms that each overwrite an operand, one that suits the registers.
func (e *emitter) multiplyAdd(in *vir.Instr) {
	x, y, z, dst := e.operand(in.Args[0]), e.operand(in.Args[1]), e.operand(in.Args[2]), e.operand(in.Dst)
	if dst != x && dst != y && dst != z {
		e.move(z, in.Dst)
		z = dst
	}
	form := func(order string, a, b operand.Op) {
		mnemonic := "VFMADD"
		if in.Op == vir.FMS {
			mnemonic = "VFNMADD"
		}
		e.add(mnemonic+order+pick(in.Type, "PS", "PD"), a, b, dst)
	}
	if y == dst || isMemory(x) {
		x, y = y, x
	}
	switch {
	case z == dst:
		form("231", y, x)
	case isMemory(y):
		form("132", y, z)
	default:
		form("213", z, y)
	}
}

// text writes instructions in the notation that [selector] describes.
func (e *emitter) text(text string, in *vir.Instr) {
	args := slices.Clone(in.Args)
	text, commutes := strings.CutPrefix(text, "~")
	tied := strings.Contains(text, "=0")
	if commutes && (isMemory(e.operand(args[0])) || tied && e.operand(args[1]) == e.operand(in.Dst)) {
		args[0], args[1] = args[1], args[0]
	}
	if tied {
		dst := e.operand(in.Dst)
		holds := func(r vir.Reg) bool { return e.operand(r) == dst }
		if !holds(args[0]) && slices.ContainsFunc(args, holds) {
			text = "MOVQ r0, AX; " + strings.Replace(text, "=0", "AX", 1) + "; MOVQ AX, rd"
		} else {
			e.move(e.operand(args[0]), in.Dst)
		}
	}
	for line := range strings.SplitSeq(text, "; ") {
		words := strings.Fields(strings.ReplaceAll(line, ",", ""))
		var operands []operand.Op
		for _, word := range words[1:] {
			operands = append(operands, e.word(word, in, args))
		}
		e.add(words[0], operands...)
	}
}
