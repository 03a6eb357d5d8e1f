package arm64

import (
	"fmt"
	"math/bits"
	"strings"

	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/ir/lanes"
	"github.com/futgen/futgen/targets/vector/vir"
)

// movers names the instruction that moves so many of a vector's first bytes to or from memory.
var movers = [...]string{4: "FMOVS", 8: "FMOVD", 16: "FMOVQ"}

// unindexed returns an address with its index added to its base, which accesses that differ by a constant then share.
func (s selector) unindexed(mem vir.Address) vir.Address {
	if mem.Index == 0 {
		return mem
	}
	text := fmt.Sprintf("ADD %%r1<<%d, %%r0, %%rd", bits.TrailingZeros64(uint64(mem.Scale)))
	base := s.Define(vir.Scalar, vir.Instr{Op: vir.Add, Type: ir.Ptr, Text: text, Args: []vir.Reg{mem.Base, mem.Index}})
	return vir.Address{Base: base, Disp: mem.Disp}
}

func (s selector) read(c vir.Class, text string, mem vir.Address) vir.Reg {
	return s.Define(c, vir.Instr{Op: vir.NativeLoad, Text: text, Mem: s.unindexed(mem)})
}

// spareWord is in the text of each access that may go to the frame's spare word instead.
const spareWord = "R17"

// oneElement returns an instruction that accesses one element, whose text has %a for its address. Such an
// instruction takes no displacement. Unless a scalar active is absent or set, it goes to the spare word, which is
// cheaper than a branch that data decides.
func (s selector) oneElement(op vir.Op, text string, mem vir.Address, active vir.Reg, args ...vir.Reg) vir.Instr {
	mem = s.unindexed(mem)
	in := vir.Instr{Op: op, Imm: mem.Disp, Args: append(args, mem.Base)}
	address := fmt.Sprint("%r", len(args))
	if mem.Disp != 0 {
		in.Text, address = "ADD %i, "+address+", R16; ", "R16"
	}
	if active != 0 {
		in.Text += fmt.Sprintf("CMP $0, %%r%d; CSEL NE, %s, %s, R16; ", len(in.Args), address, spareWord)
		in.Args, address = append(in.Args, active), "R16"
	}
	in.Text += strings.Replace(text, "%a", "("+address+")", 1)
	return in
}

// active returns a scalar that is all ones if lane k makes an access, or none if every lane does.
func (s selector) active(in *vir.Instr, k int) vir.Reg {
	if in.Mask == 0 {
		return 0
	}
	return s.lane(vir.Integer(s.LaneType(in.Type).Size()), in.Mask, k)
}

func (s selector) broadcast(t ir.Type, mem vir.Address, active vir.Reg) vir.Reg {
	return s.Define(vir.Vector, s.oneElement(vir.NativeLoad, "VLD1R %a, [%vd."+goArrangements[t.Size()]+"]", mem, active))
}

// insert returns x with its element k, of the given size, loaded from memory.
func (s selector) insert(x vir.Reg, size, k int, mem vir.Address, active vir.Reg) vir.Reg {
	in := s.oneElement(vir.NativeLoad, "VLD1 %a, %vd"+element(size, k), mem, active, x)
	in.Text = "=" + in.Text
	return s.Define(vir.Vector, in)
}

// contiguous reports whether one instruction can make a strided access, and how to put the lanes in memory's order.
func (s selector) contiguous(in *vir.Instr) (start vir.Address, order func(vir.Reg) vir.Reg, ok bool) {
	if in.Mask != 0 {
		return vir.Address{}, nil, false
	}
	return s.Contiguous(in, s.reverse)
}

func (s selector) load(in *vir.Instr) vir.Reg {
	t, lane := in.Type, s.LaneType(in.Type)
	if in.Op == vir.Load && s.Class(in.Dst) == vir.Scalar {
		return s.read(vir.Scalar, extensions[t]+" %m, %rd", in.Mem)
	} else if in.Op == vir.Load {
		return s.broadcast(t, in.Mem, 0)
	}
	if start, order, ok := s.contiguous(in); ok {
		x := s.read(vir.Vector, movers[s.Lanes(t)*t.Size()]+" %m, %fd", start)
		for size := t.Size(); size < lane.Size(); size *= 2 {
			x = s.widening(signed(t, "sxtl", "uxtl"), vir.Integer(size), x, 0)
		}
		return order(x)
	}
	x := s.loadLanes(in)
	if t.Size() == lane.Size() {
		return x
	}
	// Each element is at the top of its lane, so a shift extends it.
	if !t.IsSigned() {
		lane = lane.Unsigned()
	}
	return s.opConst(vir.Shr, lane, x, uint64(lane.Bits()-t.Bits()))
}

// loadLanes loads each element into the top of its lane.
func (s selector) loadLanes(in *vir.Instr) vir.Reg {
	size, lane := in.Type.Size(), s.LaneType(in.Type).Size()
	if in.Op == vir.LoadStrided && in.Mask == 0 && lanes.SharesPieces(int64(size), in.Imm) {
		return s.loadPieces(in)
	}
	x := s.broadcast(in.Type, s.LaneAddress(in, 0), s.active(in, 0))
	for k := 1; k < s.Lanes(in.Type); k++ {
		x = s.insert(x, size, (k+1)*lane/size-1, s.LaneAddress(in, k), s.active(in, k))
	}
	return x
}

// loadPieces is loadLanes for elements that lie close together. It reads the bytes between them, but none beyond.
func (s selector) loadPieces(in *vir.Instr) vir.Reg {
	size, stride := in.Type.Size(), int(in.Imm)
	span := (s.Lanes(in.Type)-1)*stride + size
	width := 1 << (bits.Len(uint(span-1)) - 1) // two pieces cover the span
	x := s.insert(s.read(vir.Vector, movers[width]+" %m, %fd", in.Mem), width, 1, in.Mem.Plus(int64(span-width)), 0)
	return s.lookUp(x, x, func(k int) int {
		at := k/lanes.WordBytes*stride + max(0, k%lanes.WordBytes-(lanes.WordBytes-size))
		if at >= width {
			return at + 2*width - span
		}
		return at
	})
}

func (s selector) store(in *vir.Instr) {
	t, x := in.Type, in.Args[len(in.Args)-1]
	start, order, ok := s.contiguous(in)
	if !ok {
		for k := range s.Lanes(t) {
			s.storeLane(t, x, k, s.LaneAddress(in, k), s.active(in, k))
		}
		return
	}
	x = order(x)
	for size := s.LaneType(t).Size(); size > t.Size(); size /= 2 {
		x = s.binary("uzp1", vir.Integer(size/2), x, x)
	}
	s.Emit(vir.Instr{Op: vir.NativeStore, Text: movers[s.Lanes(t)*t.Size()] + " %f0, %m", Mem: s.unindexed(start), Args: []vir.Reg{x}})
}

func (s selector) storeLane(t ir.Type, x vir.Reg, k int, mem vir.Address, active vir.Reg) {
	s.Emit(s.oneElement(vir.NativeStore, "VST1 %v0"+element(t.Size(), k*s.LaneType(t).Size()/t.Size())+", %a", mem, active, x))
}

// storePacked moves on after each active lane.
func (s selector) storePacked(in *vir.Instr) {
	mem := s.unindexed(in.Mem)
	for k := range s.Lanes(in.Type) {
		active := s.active(in, k)
		s.storeLane(in.Type, in.Args[0], k, mem, active)
		mem.Base = s.op(vir.Add, ir.Ptr, mem.Base, s.opConst(vir.And, ir.I64, active, uint64(in.Imm)))
	}
}
