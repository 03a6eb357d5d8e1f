package amd64

import (
	"cmp"
	"slices"
	"strings"

	avo "github.com/mmcloughlin/avo/ir"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/futgen/futgen/targets/vector/machine"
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
	*machine.Listing
	pools                       *pools
	scalarSlots, predicateSlots operand.Mem
}

func write(listings []*machine.Listing) []*avo.Global {
	constants := &pools{vectors: newPool("constants"), elements: newPool("elements")}
	for _, l := range listings {
		(&emitter{Listing: l, pools: constants}).function()
	}
	return slices.DeleteFunc([]*avo.Global{constants.vectors.Global, constants.elements.Global}, func(g *avo.Global) bool { return g.Size == 0 })
}

func (e *emitter) function() {
	if slices.ContainsFunc(e.Code.Code, func(in *vir.Instr) bool { return in.Text == spareWord }) {
		e.Out.AllocLocal(8)
	}
	e.scalarSlots = e.Out.AllocLocal(8 * e.Places[vir.Scalar].Slots)
	e.predicateSlots = e.Out.AllocLocal(8 * e.Places[vir.Predicate].Slots)
	if n := e.Places[vir.Vector].Slots; n > 0 {
		e.add("LEAQ", e.Out.AllocLocal((n+1)*e.VectorBytes).Offset(e.VectorBytes-1), vectorSlots)
		e.add("ANDQ", machine.Immediate(-e.VectorBytes), vectorSlots)
	}
	e.Body(e.instr)
}

func (e *emitter) add(mnemonic string, operands ...operand.Op) {
	if e.VectorBytes == evexBytes {
		mnemonic = cmp.Or(evexNames[mnemonic], mnemonic)
	}
	for i, op := range operands {
		if data, ok := op.(vectorConstant); ok {
			mnemonic, operands[i] = e.readConstant(mnemonic, string(data))
		}
	}
	e.Add(mnemonic, operands...)
}

// readConstant returns the form of an instruction that reads a vector from the pools, and where. AVX-512 reads just
// one element if it can, since the linker would not align a whole vector to its cache line.
func (e *emitter) readConstant(mnemonic, data string) (string, operand.Op) {
	repeats := func(size int) bool {
		return e.VectorBytes == evexBytes && size > 0 && data[size:] == data[:len(data)-size]
	}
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
	case vir.Move:
		e.move(e.operand(in.Args[0]), in.Dst)
	case vir.Const:
		e.constant(in)
	case vir.Param:
		if in.Type.IsFloat() {
			e.add(pick(in.Type, "VBROADCASTSS", "VBROADCASTSD"), e.Params[in.Imm], e.operand(in.Dst))
		} else {
			e.add(extensions[in.Type], e.Params[in.Imm], e.operand(in.Dst))
		}
	case vir.Result:
		if in.Type.IsFloat() {
			e.add(pick(in.Type, "VMOVSS", "VMOVSD"), e.lower(in.Args[0], pieceBytes), e.Results[in.Imm])
		} else {
			e.add([...]string{1: "MOVB", 2: "MOVW", 4: "MOVL", 8: "MOVQ"}[in.Type.Size()], e.operand(in.Args[0]), e.Results[in.Imm])
		}
	case vir.Return:
		if e.HasStatus() {
			e.add("MOVQ", machine.Immediate(in.Imm), e.Results[len(e.Results)-1])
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
	return [...]string{vir.Scalar: "MOVQ", vir.Vector: "VMOVDQU", vir.Predicate: "KMOVQ"}[e.Code.Class(r)]
}

func (e *emitter) move(from operand.Op, to vir.Reg) {
	if from != e.operand(to) {
		e.add(e.mover(to), from, e.operand(to))
	}
}

func (e *emitter) constant(in *vir.Instr) {
	switch {
	case in.Data == "":
		e.move(machine.Immediate(in.Imm), in.Dst)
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
