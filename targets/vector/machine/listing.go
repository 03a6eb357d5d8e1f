package machine

import (
	"fmt"
	"slices"
	"strconv"

	avo "github.com/mmcloughlin/avo/ir"
	"github.com/mmcloughlin/avo/operand"

	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/targets/vector/vir"
)

// A Listing is the text of a form, while it is being written.
type Listing struct {
	*Form
	Out             *avo.Function
	Params, Results []operand.Mem // any status is the last result

	labels map[vir.Label]string
}

// Add adds a line.
func (l *Listing) Add(mnemonic string, operands ...operand.Op) {
	l.Out.AddInstruction(&avo.Instruction{Opcode: mnemonic, Operands: operands, IsTerminal: mnemonic == "RET"})
}

// Label returns the operand for a jump.
func (l *Listing) Label(label vir.Label) operand.Op { return operand.LabelRef(l.labels[label]) }

// Body adds the labels and the comments that name source lines, and has write add each instruction between them.
func (l *Listing) Body(write func(*vir.Instr)) {
	l.nameLabels()
	var last ir.Pos
	for i, in := range l.Code.Code {
		switch in.Op {
		case vir.Open, vir.Close:
		case vir.Mark:
			if in.Imm == 1 && in.Weight >= hot && innermost(l.Code.Code[i:]) {
				l.Add("PCALIGN", Immediate(32))
			}
			if name, ok := l.labels[in.Label]; ok {
				l.Out.AddLabel(avo.Label(name))
			}
		default:
			if line := (ir.Pos{File: in.Pos.File, Line: in.Pos.Line}); line != last && line.Line != 0 {
				last = line
				l.Out.AddComment(fmt.Sprintf("%s:%d", line.File, line.Line))
			}
			write(in)
		}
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
func (l *Listing) nameLabels() {
	used, count := map[vir.Label]bool{}, map[string]int{}
	for _, in := range l.Code.Code {
		used[in.Label] = used[in.Label] || in.Op != vir.Mark
	}
	l.labels = map[vir.Label]string{}
	for _, in := range l.Code.Code {
		if in.Op == vir.Mark && used[in.Label] {
			purpose := l.Code.Purpose(in.Label)
			count[purpose]++
			l.labels[in.Label] = purpose + strconv.Itoa(count[purpose])
		}
	}
}

// An Immediate is a constant operand, which prints in plain decimal.
type Immediate int64

// Asm returns the operand's text.
func (n Immediate) Asm() string { return "$" + strconv.FormatInt(int64(n), 10) }
