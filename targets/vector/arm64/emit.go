package arm64

import (
	"encoding/binary"
	"fmt"
	"regexp"
	"slices"
	"strings"

	avo "github.com/mmcloughlin/avo/ir"

	"github.com/futgen/futgen/targets/vector/machine"
	"github.com/futgen/futgen/targets/vector/regalloc"
	"github.com/futgen/futgen/targets/vector/vir"
)

// An emitter writes the instructions of an allocated kernel.
//
// The frame starts with the link register, which the assembler saves. The spare word follows, and then the slots of
// vectors and of scalars.
type emitter struct{ *machine.Listing }

func write(listings []*machine.Listing) []*avo.Global {
	for _, l := range listings {
		emitter{l}.function()
	}
	return nil // the assembler keeps the constants
}

const firstSlot = 16

func (e emitter) function() {
	spare := slices.ContainsFunc(e.Code.Code, func(in *vir.Instr) bool { return strings.Contains(in.Text, spareWord) })
	if slots := vectorBytes*e.Places[vir.Vector].Slots + 8*e.Places[vir.Scalar].Slots; slots > 0 || spare {
		e.Out.AllocLocal(8 + slots)
	}
	if spare {
		e.line("ADD $8, RSP, " + spareWord)
	}
	e.Body(e.instr)
}

func (e emitter) instr(in *vir.Instr) {
	switch in.Op {
	case vir.Move:
		e.move(in.Args[0], in.Dst)
	case vir.Const:
		e.constant(in, in.Dst)
	case vir.Param:
		if size := in.Type.Size(); in.Type.IsFloat() {
			e.text(fmt.Sprintf("%s %s, %%fd; VDUP %%vd%s, %%vd.%s", movers[size], e.Params[in.Imm].Asm(), element(size, 0), goArrangements[size]), in)
		} else {
			e.text(extensions[in.Type]+" "+e.Params[in.Imm].Asm()+", %rd", in)
		}
	case vir.Result:
		if in.Type.IsFloat() {
			e.text(movers[in.Type.Size()]+" %f0, "+e.Results[in.Imm].Asm(), in)
		} else {
			e.text(extensions[in.Type]+" %r0, "+e.Results[in.Imm].Asm(), in)
		}
	case vir.Return:
		if e.HasStatus() {
			e.text("MOVD %i, R16; MOVD R16, "+e.Results[len(e.Results)-1].Asm(), in)
		}
		e.line("RET")
	case vir.Restore:
		e.text(e.mover(in.Dst)+" %m, "+e.place(in.Dst), in)
	case vir.Save:
		e.text(e.mover(in.Args[0])+" "+e.place(in.Args[0])+", %m", in)
	case vir.Spend:
		if len(in.Args) == 1 {
			e.text("SUBS %i, %r0, %rd; BLT %l", in)
		} else {
			e.text("SUBS %r1, %r0, %rd; BLT %l", in)
		}
	default:
		e.native(in)
	}
}

// place returns the register or slot of r, as a move names it.
func (e emitter) place(r vir.Reg) string {
	place, isVector := e.Place(r), e.Code.Class(r) == vir.Vector
	switch {
	case place.Kind == regalloc.Register && isVector:
		return fmt.Sprint("F", place.Number)
	case place.Kind == regalloc.Register:
		return fmt.Sprint("R", scalarRegisters[place.Number])
	case isVector:
		return fmt.Sprint(firstSlot+vectorBytes*place.Number, "(RSP)")
	}
	return fmt.Sprint(firstSlot+vectorBytes*e.Places[vir.Vector].Slots+8*place.Number, "(RSP)")
}

func (e emitter) mover(r vir.Reg) string {
	if e.Code.Class(r) == vir.Vector {
		return movers[vectorBytes]
	}
	return "MOVD"
}

func (e emitter) move(from, to vir.Reg) {
	switch source, target := e.Place(from), e.Place(to); {
	case source == target:
	case source.Kind == regalloc.Pool:
		e.constant(e.Code.Def(from), to)
	case source.Kind == regalloc.Register && target.Kind == regalloc.Register && e.Code.Class(to) == vir.Vector:
		e.line(fmt.Sprintf("VMOV V%d.B16, V%d.B16", source.Number, target.Number))
	default:
		e.line(e.mover(to) + " " + e.place(from) + ", " + e.place(to))
	}
}

func (e emitter) constant(in *vir.Instr, to vir.Reg) {
	switch data, n := []byte(in.Data), e.Place(to).Number; {
	case len(data) == 0:
		e.line(fmt.Sprintf("MOVD $%d, %s", in.Imm, e.place(to)))
	case strings.Count(in.Data, in.Data[:1]) == vectorBytes:
		e.line(fmt.Sprintf("VMOVI $%d, V%d.B16", data[0], n))
	default:
		e.line(fmt.Sprintf("VMOVQ $%#016x, $%#016x, V%d", binary.LittleEndian.Uint64(data), binary.LittleEndian.Uint64(data[8:]), n))
	}
}

// native writes a selected instruction, after any copy that it needs.
func (e emitter) native(in *vir.Instr) {
	holds := func(r vir.Reg) bool { return e.Place(r) == e.Place(in.Dst) }
	text, accumulates := strings.CutPrefix(in.Text, "=")
	switch {
	case text == blend && holds(in.Args[1]): // each of three forms overwrites another operand
		text = "VBIF %v0.B16, %v2.B16, %vd.B16"
	case text == blend && holds(in.Args[2]):
		text = "VBIT %v0.B16, %v1.B16, %vd.B16"
	case text == blend:
		e.move(in.Args[0], in.Dst)
		text = "VBSL %v2.B16, %v1.B16, %vd.B16"
	case accumulates: // the allocator has kept the other operands out of Dst
		e.move(in.Args[0], in.Dst)
	}
	e.text(text, in)
}

var placeholder = regexp.MustCompile(`%([rvf][dt\d]|[iml])`)

// text writes instructions in the notation that [selector] describes.
func (e emitter) text(text string, in *vir.Instr) {
	for line := range strings.SplitSeq(text, "; ") {
		filled := placeholder.ReplaceAllStringFunc(line, func(word string) string { return e.operand(word[1:], in) })
		if line[0] >= 'a' {
			filled = strings.ToLower(filled)
			filled = fmt.Sprintf("WORD $%#08x // %s", encode(filled), filled)
		}
		e.line(filled)
	}
}

// operand returns the text that a placeholder stands for.
func (e emitter) operand(word string, in *vir.Instr) string {
	switch word {
	case "i":
		return machine.Immediate(in.Imm).Asm()
	case "l":
		return e.Label(in.Label).Asm()
	case "m":
		return strings.TrimPrefix(fmt.Sprintf("%d(%s)", in.Mem.Disp, e.place(in.Mem.Base)), "0")
	}
	number := scratchVector
	if word[1] == 'd' {
		number = e.Place(in.Dst).Number
	} else if word[1] != 't' {
		number = e.Place(in.Args[word[1]-'0']).Number
	}
	if word[0] == 'r' {
		number = scalarRegisters[number]
	}
	return fmt.Sprint(strings.ToUpper(word[:1]), number)
}

func (e emitter) line(text string) {
	if mnemonic, rest, ok := strings.Cut(text, " "); ok {
		e.Add(mnemonic, operands(rest))
	} else {
		e.Add(mnemonic)
	}
}

// operands is the text after a mnemonic.
type operands string

func (text operands) Asm() string { return string(text) }
