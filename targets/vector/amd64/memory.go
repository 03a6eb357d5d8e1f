package amd64

import (
	"cmp"
	"fmt"
	"math/bits"

	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/ir/lanes"
	"github.com/futgen/futgen/targets/vector/vir"
)

// The two ways in which integer vector instructions name the size of an element.
var (
	sizeSuffixes = [...]string{1: "B", 2: "W", 4: "D", 8: "Q"}
	sizeBits     = [...]string{1: "8", 2: "16", 4: "32", 8: "64"}
)

func (s selector) read(c vir.Class, text string, mem vir.Address, args ...vir.Reg) vir.Reg {
	return s.Define(c, vir.Instr{Op: vir.NativeLoad, Text: text, Mem: mem, Args: args})
}

func (s selector) write(text string, mem vir.Address, imm int64, args ...vir.Reg) {
	s.Emit(vir.Instr{Op: vir.NativeStore, Text: text, Mem: mem, Imm: imm, Args: args})
}

// contiguous reports whether one instruction can make a strided access, and how to put the lanes in memory's order.
// AVX2 has no masks for elements of under 32 bits.
func (s selector) contiguous(in *vir.Instr) (start vir.Address, order func(vir.Reg) vir.Reg, ok bool) {
	if in.Mask != 0 && in.Type.Size() < 4 && !s.evex() {
		return vir.Address{}, nil, false
	}
	return s.Contiguous(in, s.reverse)
}

func (s selector) load(in *vir.Instr) vir.Reg {
	t := in.Type
	if in.Op == vir.Load && s.Class(in.Dst) == vir.Scalar {
		return s.read(vir.Scalar, extensions[t]+" m, rd", in.Mem)
	} else if in.Op == vir.Load {
		return s.broadcast(t, in.Mem)
	}
	if start, order, ok := s.contiguous(in); ok && in.Mask != 0 {
		return order(s.loadMasked(t, start, order(in.Mask)))
	} else if ok {
		return order(s.read(vir.Vector, cmp.Or(s.extension(t), "VMOVDQU")+" m, yd", start))
	}
	if t.Size() >= 4 && in.Mask != 0 {
		return s.gather(in)
	}
	x := s.loadLanes(in)
	if t.Size() >= 4 {
		return x
	}
	// Each element is at the top of its lane, so a shift extends it.
	if t.IsSigned() {
		return s.opConst(vir.Shr, ir.I32, x, uint64(32-t.Bits()))
	}
	return s.opConst(vir.Shr, ir.U32, x, uint64(32-t.Bits()))
}

// extension names the instruction that loads elements of type t into wider lanes, if theirs are.
func (s selector) extension(t ir.Type) string {
	switch {
	case t.Size() >= s.LaneBytes:
		return ""
	case t.IsSigned():
		return "VPMOVSX" + sizeSuffixes[t.Size()] + sizeSuffixes[s.LaneBytes]
	}
	return "VPMOVZX" + sizeSuffixes[t.Size()] + sizeSuffixes[s.LaneBytes]
}

func (s selector) loadMasked(t ir.Type, start vir.Address, mask vir.Reg) vir.Reg {
	if s.evex() {
		mnemonic := cmp.Or(s.extension(t), "VMOVDQU"+sizeBits[t.Size()])
		return s.read(vir.Vector, mnemonic+".Z m, k0, yd", start, s.predicate(s.LaneType(t), mask))
	}
	return s.read(vir.Vector, pick(t, "VMASKMOVPS", "VMASKMOVPD")+" m, y0, yd", start, mask)
}

// loadLanes loads each element by itself, into the top of its lane. AVX-512 has no blend that needs no mask register,
// so it inserts them.
func (s selector) loadLanes(in *vir.Instr) vir.Reg {
	t := in.Type
	if !s.evex() && in.Op == vir.LoadStrided && in.Mask == 0 && lanes.SharesPieces(int64(t.Size()), in.Imm) {
		return s.loadPieces(in)
	}
	if !s.evex() {
		return s.assemble(t, func(k int) vir.Reg { return s.broadcast(t, s.laneAddress(in, k)) })
	}
	lane := s.LaneType(t).Size()
	perPiece := pieceBytes / lane
	piece := func(n int) vir.Reg {
		x := s.read(vir.Vector, "VPBROADCAST"+sizeSuffixes[t.Size()]+" m, xd", s.laneAddress(in, n*perPiece))
		for k := 1; k < perPiece; k++ {
			x = s.Define(vir.Vector, vir.Instr{
				Op: vir.NativeLoad, Text: "VPINSR" + sizeSuffixes[t.Size()] + " $, m, x0, xd",
				Imm: int64((k+1)*lane/t.Size() - 1), Mem: s.laneAddress(in, n*perPiece+k), Args: []vir.Reg{x},
			})
		}
		return x
	}
	pair := func(n int) vir.Reg { return s.vector("VINSERTI32X4 $1, x1, h0, hd", piece(n), piece(n+1)) }
	return s.join(pair(0), pair(2))
}

// loadPieces is loadLanes for elements that lie close together. It reads the bytes between them, but none beyond.
func (s selector) loadPieces(in *vir.Instr) vir.Reg {
	const perPiece, cleared = pieceBytes / lanes.WordBytes, 0x80
	size, stride := in.Type.Size(), int(in.Imm)
	width, text, span := pieceBytes, "VMOVDQU m, xd", (2*perPiece-1)*stride+size
	if span < width {
		width, text = width/2, "VMOVQ m, xd"
	}
	starts := [2]int{0, span - width}
	x := s.join(s.read(vir.Vector, text, in.Mem), s.read(vir.Vector, text, in.Mem.Plus(int64(starts[1]))))
	return s.binary("VPSHUFB", x, s.Table(ir.U8, func(k int) uint64 {
		lane, place := k/lanes.WordBytes, k%lanes.WordBytes-(lanes.WordBytes-size)
		if place < 0 {
			return cleared
		}
		return uint64(lane*stride + place - starts[lane/perPiece])
	}))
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
	// gather fills a vector or a half of one, as width says. The machine clears the mask, so it gets a copy.
	gather := func(width string, half int) vir.Reg {
		mnemonic := "VPGATHER" + sizeSuffixes[from.Size()] + sizeSuffixes[t.Size()]
		var text string
		var mask vir.Reg
		if s.evex() {
			text, mask = "KMOVQ k1, kt; VPXOR xd, xd, xd; %s v0, kt, %sd", s.halfPredicate(s.predicate(t, in.Mask), half)
		} else {
			text, mask = "VMOVDQU y1*, yt; VPXOR xd, xd, xd; %s %st, v0, %[2]sd", s.half(in.Mask, half)
		}
		return s.Define(vir.Vector, vir.Instr{
			Op: vir.NativeLoad, Text: fmt.Sprintf(text, mnemonic, width),
			Mem: mem, Imm: scale, Args: []vir.Reg{offsets[half], mask}, Temp: s.Variable(s.Class(mask)),
		})
	}
	if from.Size() == t.Size() {
		return gather("y", 0)
	}
	return s.join(gather("h", 0), gather("h", 1))
}

// laneAddress returns the address that lane k accesses. For an inactive lane it is a spare word of the frame, which
// is cheaper than a branch that data decides.
func (s selector) laneAddress(in *vir.Instr, k int) vir.Address {
	mem := s.LaneAddress(in, k)
	if in.Mask == 0 {
		return mem
	}
	return vir.Address{Base: s.Define(vir.Scalar, vir.Instr{
		Op: vir.NativeLoad, Text: spareWord, Imm: s.signOf(in.Type, k), Mem: mem, Args: []vir.Reg{s.signs(in.Type, in.Mask)},
	})}
}

const spareWord = "TESTL $, r0; LEAQ m, rd; CMOVQEQ SP, rd"

func (s selector) store(in *vir.Instr) {
	t, x := in.Type, in.Args[len(in.Args)-1]
	lane := s.LaneType(t)
	truncation := "VPMOV" + sizeSuffixes[lane.Size()] + sizeSuffixes[t.Size()]
	switch start, order, ok := s.contiguous(in); {
	case !ok:
		perPiece := pieceBytes / lane.Size()
		for k := range s.Lanes(t) {
			element := k % perPiece * lane.Size() / t.Size()
			s.write("VPEXTR"+sizeSuffixes[t.Size()]+" $, x0, m", s.laneAddress(in, k), int64(element), s.piece(x, k/perPiece))
		}
	case in.Mask != 0 && !s.evex():
		s.write(pick(t, "VMASKMOVPS", "VMASKMOVPD")+" y0, y1, m", start, 0, order(x), order(in.Mask))
	case in.Mask != 0 && t.Size() == lane.Size():
		s.write("VMOVDQU"+sizeBits[t.Size()]+" y0, k1, m", start, 0, order(x), s.predicate(lane, order(in.Mask)))
	case in.Mask != 0:
		s.write(truncation+" y0, k1, m", start, 0, order(x), s.predicate(lane, order(in.Mask)))
	case t.Size() == lane.Size():
		s.write("VMOVDQU y0, m", start, 0, order(x))
	case s.evex():
		s.write(truncation+" y0, m", start, 0, order(x))
	case 2*t.Size() == lane.Size():
		s.write("VMOVDQU x0, m", start, 0, s.pack(t, order(x)))
	default:
		s.write("VMOVQ x0, m", start, 0, s.pack(t, order(x)))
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
	if in.Op == vir.StoreLoosely {
		packing = 0
	}
	s.store(&vir.Instr{Op: vir.StoreStrided, Type: in.Type, Mem: in.Mem, Imm: in.Imm, Mask: packing, Args: []vir.Reg{packed}})
}
