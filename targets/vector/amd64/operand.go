package amd64

import (
	"strconv"

	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/futgen/futgen/targets/vector/machine"
	"github.com/futgen/futgen/targets/vector/regalloc"
	"github.com/futgen/futgen/targets/vector/vir"
)

// word returns the operand that a word of the notation stands for.
func (e *emitter) word(word string, in *vir.Instr, args []vir.Reg) operand.Op {
	switch word {
	case "AX":
		return reg.RAX
	case "DX":
		return reg.RDX
	case "SP":
		return reg.RSP
	case "K0":
		return reg.K0
	case "=0":
		return e.operand(in.Dst)
	case "$":
		return machine.Immediate(in.Imm)
	case "@":
		return e.Label(in.Label)
	case "m":
		return e.address(in.Mem)
	case "data":
		return e.pools.vectors.address(in.Data)
	case "entry":
		return e.address(vir.Address{Base: args[0], Index: args[1], Scale: 8})
	case "v0":
		return e.address(vir.Address{Base: in.Mem.Base, Index: args[0], Scale: in.Imm, Disp: in.Mem.Disp})
	}
	if n, err := strconv.ParseInt(word[1:], 10, 64); err == nil && word[0] == '$' {
		return machine.Immediate(n)
	}
	r := in.Dst
	if word[1] == 't' {
		r = in.Temp
	} else if word[1] != 'd' {
		r = args[word[1]-'0']
	}
	switch word[0] {
	case 'x':
		return e.lower(r, pieceBytes)
	case 'h':
		return e.lower(r, e.VectorBytes/2)
	}
	return e.operand(r)
}

// operand returns the place of r.
func (e *emitter) operand(r vir.Reg) operand.Op {
	switch place := e.Place(r); {
	case place.Kind == regalloc.Register:
		return e.register(r)
	case place.Kind == regalloc.Pool:
		return vectorConstant(e.Code.Def(r).Data)
	case e.Code.Class(r) == vir.Vector:
		return operand.Mem{Base: vectorSlots, Disp: e.VectorBytes * place.Number}
	case e.Code.Class(r) == vir.Predicate:
		return e.predicateSlots.Offset(8 * place.Number)
	default:
		return e.scalarSlots.Offset(8 * place.Number)
	}
}

func (e *emitter) register(r vir.Reg) reg.Register {
	switch e.Code.Class(r) {
	case vir.Scalar:
		return scalarRegisters[e.Place(r).Number]
	case vir.Predicate:
		return reg.Opmask.Lookup(reg.Index(1+e.Place(r).Number), reg.S64)
	}
	return e.lower(r, e.VectorBytes)
}

// lower returns the register that is the lowest bytes of the vector r.
func (e *emitter) lower(r vir.Reg, bytes int) reg.Register {
	return reg.Vector.Lookup(reg.Index(e.Place(r).Number), [...]reg.Spec{1: reg.S128, 2: reg.S256, 4: reg.S512}[bytes/pieceBytes])
}

func (e *emitter) address(a vir.Address) operand.Mem {
	mem := operand.Mem{Base: e.register(a.Base), Disp: int(a.Disp)}
	if a.Index != 0 {
		mem = mem.Idx(e.register(a.Index), uint8(a.Scale))
	}
	return mem
}

// A vectorConstant is the bytes of an operand in memory. The instruction that reads it decides on its place.
type vectorConstant string

func (c vectorConstant) Asm() string { return strconv.Quote(string(c)) }

func isMemory(op operand.Op) bool {
	_, constant := op.(vectorConstant)
	return constant || operand.IsMem(op)
}
