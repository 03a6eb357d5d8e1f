package amd64

import (
	"math/bits"

	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/targets/vector/vir"
)

// sizeSuffixes name the element sizes of integer vector instructions.
var sizeSuffixes = [...]string{1: "B", 2: "W", 4: "D", 8: "Q"}

func (s selector) read(c vir.Class, text string, mem vir.Address, args ...vir.Reg) vir.Reg {
	return s.Define(c, vir.Instr{Op: vir.NativeLoad, Text: text, Mem: mem, Args: args})
}

func (s selector) write(text string, mem vir.Address, imm int64, args ...vir.Reg) {
	s.Emit(vir.Instr{Op: vir.NativeStore, Text: text, Mem: mem, Imm: imm, Args: args})
}

// contiguous reports whether one instruction can make a strided access, and how to put the lanes in memory's order.
// The machine has no masks for elements of under 32 bits.
func (s selector) contiguous(in *vir.Instr) (start vir.Address, order func(vir.Reg) vir.Reg, ok bool) {
	size := int64(in.Type.Size())
	switch {
	case in.Op != vir.LoadStrided && in.Op != vir.StoreStrided || in.Mask != 0 && size < 4:
	case in.Imm == size:
		return in.Mem, func(x vir.Reg) vir.Reg { return x }, true
	case in.Imm == -size:
		return in.Mem.Plus(int64(1-s.Lanes(in.Type)) * size), func(x vir.Reg) vir.Reg { return s.reverse(in.Type, x) }, true
	}
	return vir.Address{}, nil, false
}

func (s selector) load(in *vir.Instr) vir.Reg {
	t := in.Type
	if in.Op == vir.Load && s.Class(in.Dst) == vir.Scalar {
		return s.read(vir.Scalar, extensions[t]+" m, rd", in.Mem)
	} else if in.Op == vir.Load {
		return s.broadcast(t, in.Mem)
	}
	switch start, order, ok := s.contiguous(in); {
	case ok && in.Mask != 0:
		return order(s.read(vir.Vector, pick(t, "VMASKMOVPS", "VMASKMOVPD")+" m, y0, yd", start, order(in.Mask)))
	case ok && t.Size() >= 4:
		return order(s.read(vir.Vector, "VMOVDQU m, yd", start))
	case ok && t.IsSigned():
		return order(s.read(vir.Vector, "VPMOVSX"+sizeSuffixes[t.Size()]+"D m, yd", start))
	case ok:
		return order(s.read(vir.Vector, "VPMOVZX"+sizeSuffixes[t.Size()]+"D m, yd", start))
	case t.Size() >= 4 && in.Mask != 0:
		return s.gather(in)
	}
	x := s.assemble(t, func(k int) vir.Reg { return s.broadcast(t, s.laneAddress(in, k)) })
	if t.Size() >= 4 {
		return x
	}
	// Each lane is full of copies of its element, so a shift extends the highest.
	if t.IsSigned() {
		return s.opConst(vir.Shr, ir.I32, x, uint64(32-t.Bits()))
	}
	return s.opConst(vir.Shr, ir.U32, x, uint64(32-t.Bits()))
}

func (s selector) broadcast(t ir.Type, mem vir.Address) vir.Reg {
	return s.read(vir.Vector, "VPBROADCAST"+sizeSuffixes[t.Size()]+" m, yd", mem)
}

// gather loads the active lanes with the machine's gathers. Without a mask, separate loads are faster.
func (s selector) gather(in *vir.Instr) vir.Reg {
	t, mem, scale, from, offsets := in.Type, in.Mem, in.Imm, in.From, in.Args
	if in.Op == vir.LoadStrided {
		from, scale = ir.I32, 1
		if t.Size() == 8 {
			from = ir.I64
		}
		offsets = []vir.Reg{s.Table(from, func(k int) uint64 { return uint64(int64(k) * in.Imm) })}
		mem = vir.Address{Base: s.read(vir.Scalar, "LEAQ m, rd", mem)}
	}
	gather := func(text string, offsets, mask vir.Reg) vir.Reg {
		return s.Define(vir.Vector, vir.Instr{
			Op: vir.NativeLoad, Text: "VMOVDQU y1*, yt; VPXOR xd, xd, xd; " + text,
			Mem: mem, Imm: scale, Args: []vir.Reg{offsets, mask}, Temp: s.Variable(vir.Vector),
		})
	}
	if from.Size() == t.Size() {
		return gather(pick(t, "VPGATHERDD", "VPGATHERQQ")+" yt, v0, yd", offsets[0], in.Mask)
	}
	const text = "VPGATHERQD xt, v0, xd"
	return s.join(gather(text, offsets[0], in.Mask), gather(text, offsets[1], s.half(in.Mask, 1)))
}

// laneAddress returns the address that lane k accesses. For an inactive lane it is a spare word of the frame, which
// is cheaper than a branch that data decides.
func (s selector) laneAddress(in *vir.Instr, k int) vir.Address {
	mem := in.Mem.Plus(int64(k) * in.Imm)
	switch in.Op {
	case vir.LoadSpaced, vir.StoreSpaced:
		// Scales let the odd multiples of the stride serve every lane.
		mem = vir.Address{Base: in.Mem.Base, Disp: in.Mem.Disp}
		if k > 0 {
			mem.Scale = int64(k & -k)
			mem.Index = s.opConst(vir.Mul, ir.I64, in.Mem.Index, uint64(int64(k)/mem.Scale))
		}
	case vir.Gather, vir.Scatter:
		n := s.Lanes(in.From)
		mem = vir.Address{Base: in.Mem.Base, Disp: in.Mem.Disp, Index: s.lane(in.From, in.Args[k/n], k%n), Scale: in.Imm}
	}
	if in.Mask == 0 {
		return mem
	}
	return vir.Address{Base: s.Define(vir.Scalar, vir.Instr{
		Op: vir.NativeLoad, Text: spareWord, Imm: 1 << k, Mem: mem, Args: []vir.Reg{s.signs(in.Type, in.Mask)},
	})}
}

const spareWord = "TESTL $, r0; LEAQ m, rd; CMOVQEQ SP, rd"

func (s selector) store(in *vir.Instr) {
	t, x := in.Type, in.Args[len(in.Args)-1]
	switch start, order, ok := s.contiguous(in); {
	case ok && in.Mask != 0:
		s.write(pick(t, "VMASKMOVPS", "VMASKMOVPD")+" y0, y1, m", start, 0, order(x), order(in.Mask))
	case ok && t.Size() >= 4:
		s.write("VMOVDQU y0, m", start, 0, order(x))
	case ok && t.Size() == 2:
		s.write("VMOVDQU x0, m", start, 0, s.pack(t, order(x)))
	case ok:
		s.write("VMOVQ x0, m", start, 0, s.pack(t, order(x)))
	default:
		perHalf := s.Lanes(t) / 2
		for k := range s.Lanes(t) {
			element := k % perHalf * vir.LaneType(t).Size() / t.Size()
			s.write("VPEXTR"+sizeSuffixes[t.Size()]+" $, x0, m", s.laneAddress(in, k), int64(element), s.half(x, k/perHalf))
		}
	}
}

// packings has 8 bytes for each mask of 32-bit lanes. They list the lanes that are set, and have their sign bits set.
var packings = func() string {
	table := make([]byte, 256*8)
	for mask := range 256 {
		for k, rest := 0, uint(mask); rest != 0; k, rest = k+1, rest&(rest-1) {
			table[8*mask+k] = 0x80 | byte(bits.TrailingZeros(rest))
		}
	}
	return string(table)
}()

// storePacked looks up one vector that is both the permutation and the mask, since the machine reads only the
// lowest bits of the one and the sign bits of the other.
func (s selector) storePacked(in *vir.Instr) {
	table := s.Define(vir.Scalar, vir.Instr{Op: vir.Native, Text: "LEAQ data, rd", Data: packings})
	packing := s.vector("VPMOVSXBD entry, yd", table, s.signs(ir.I32, in.Mask))
	packed := s.binary("VPERMD", packing, in.Args[0])
	s.store(&vir.Instr{Op: vir.StoreStrided, Type: in.Type, Mem: in.Mem, Imm: in.Imm, Mask: packing, Args: []vir.Reg{packed}})
}
