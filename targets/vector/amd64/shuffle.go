package amd64

import (
	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/targets/vector/vir"
)

func (s selector) splat(t ir.Type, x vir.Reg) vir.Reg {
	if s.evex() {
		return s.vector("VPBROADCAST"+sizeSuffixes[t.Size()]+" r0, yd", x)
	}
	return s.vector("VMOVQ r0, xd; VPBROADCAST"+sizeSuffixes[t.Size()]+" xd, yd", x)
}

// half returns a vector whose lower half is half h of x.
func (s selector) half(x vir.Reg, h int) vir.Reg {
	if h == 0 {
		return x
	}
	return s.vector("VEXTRACTI128 $1, y0, hd", x)
}

// pieceBytes is the size of the pieces of a vector that most shuffles keep within.
const pieceBytes = 16

// piece returns a vector that starts with piece n of x.
func (s selector) piece(x vir.Reg, n int) vir.Reg {
	if n == 0 || !s.evex() {
		return s.half(x, n)
	}
	return s.vectorImm("VEXTRACTI32X4 $, y0, xd", int64(n), x)
}

// join returns the lower halves of two vectors as one.
func (s selector) join(low, high vir.Reg) vir.Reg {
	return s.vector("VINSERTI128 $1, h1, y0, yd", low, high)
}

func (s selector) lane(t ir.Type, x vir.Reg, k int) vir.Reg {
	perPiece := pieceBytes / t.Size()
	text := "VPEXTR" + sizeSuffixes[t.Size()] + " $, x0, rd"
	if k%perPiece == 0 {
		text = pick(t, "VMOVD", "VMOVQ") + " x0, rd"
	}
	if t == ir.I32 || t.Size() < 4 {
		text += "; " + extensions[t] + " rd, rd"
	}
	return s.scalarImm(text, int64(k%perPiece), s.piece(x, k/perPiece))
}

// oddWords has a bit for the upper half of each 64-bit lane.
const oddWords = 0xaaaa

// blend returns x with the 32-bit lanes of y whose bits are set in which.
func (s selector) blend(x, y vir.Reg, which int64) vir.Reg {
	if s.evex() {
		return s.choose(ir.I32, s.Table(ir.I32, func(k int) uint64 { return uint64(-(which >> k & 1)) }), y, x)
	}
	return s.vectorImm("VPBLENDD $, y1*, y0, yd", which&0xff, x, y)
}

// assemble returns the vector whose lane k is lane k of from(k).
func (s selector) assemble(t ir.Type, from func(k int) vir.Reg) vir.Reg {
	words := s.Lanes(ir.I32) / s.Lanes(t)
	var span func(first, n int) vir.Reg
	span = func(first, n int) vir.Reg {
		if n == 1 {
			return from(first)
		}
		n /= 2
		return s.blend(span(first, n), span(first+n, n), (1<<(n*words)-1)<<((first+n)*words))
	}
	return span(0, s.Lanes(t))
}

func (s selector) swap(x vir.Reg, bytes int64) vir.Reg {
	switch bytes {
	case 1, 2:
		return s.binary("VPSHUFB", x, s.Table(ir.U8, func(k int) uint64 { return uint64(k%pieceBytes) ^ uint64(bytes) }))
	case 4:
		return s.vectorImm("VPSHUFD $, y0*, yd", 0b10_11_00_01, x)
	case 8:
		return s.vectorImm("VPSHUFD $, y0*, yd", 0b01_00_11_10, x)
	case 32:
		return s.vectorImm("VSHUFI64X2 $, y0, y0, yd", 0b01_00_11_10, x)
	}
	return s.vectorImm("VPERMQ $, y0*, yd", 0b01_00_11_10, x)
}

// permute returns the vector whose 32-bit lane k is lane from(k) of x.
func (s selector) permute(x vir.Reg, from func(k int) uint64) vir.Reg {
	return s.binary("VPERMD", s.Table(ir.I32, from), x)
}

// rearrange selects a [vir.Permute]. A shuffle within each piece is quicker than one across them, and clears lanes too.
func (s selector) rearrange(in *vir.Instr) vir.Reg {
	x, other, words := in.Args[0], in.Args[1], in.Type.Size()/4
	from := make([]uint64, s.Lanes(ir.I32))
	var others int64
	crosses := false
	for k := range from {
		if lane := int(int8(in.Data[k/words])); lane == vir.Other {
			others |= 1 << k
		} else {
			from[k] = uint64(lane*words + k%words)
			crosses = crosses || int(from[k])/4 != k/4
		}
	}
	if crosses {
		x = s.permute(x, func(k int) uint64 { return from[k] })
	} else {
		const cleared = 0x80
		x = s.binary("VPSHUFB", x, s.Table(ir.U8, func(k int) uint64 { return uint64(others>>(k/4)&1)*cleared | from[k/4]%4*4 + uint64(k%4) }))
	}
	if others == 0 || !crosses && s.IsZero(other) {
		return x
	}
	return s.blend(x, other, others)
}

func (s selector) reverse(t ir.Type, x vir.Reg) vir.Reg {
	if t.Size() == 8 && !s.evex() {
		return s.vectorImm("VPERMQ $, y0*, yd", 0b00_01_10_11, x)
	}
	last := s.Lanes(ir.I32) - s.LaneType(t).Size()/4
	return s.permute(x, func(k int) uint64 { return uint64(k ^ last) })
}

// narrow returns the lower halves of the 64-bit lanes of two vectors.
func (s selector) narrow(low, high vir.Reg) vir.Reg {
	if s.evex() {
		return s.join(s.vector("VPMOVQD y0, hd", low), s.vector("VPMOVQD y0, hd", high))
	}
	return s.unzip(ir.I32, 0, low, high)
}

// unzip selects a [vir.Unzip] in AVX2.
func (s selector) unzip(t ir.Type, odd int, low, high vir.Reg) vir.Reg {
	picks := [2]int64{0b10_00_10_00, 0b11_01_11_01}
	if t.Size() == 8 {
		picks = [2]int64{0b01_00_01_00, 0b11_10_11_10}
	}
	mixed := s.vectorImm("VSHUFPS $, y1*, y0, yd", picks[odd], low, high)
	return s.vectorImm("VPERMQ $, y0*, yd", 0b11_01_10_00, mixed)
}

// pack moves the low bytes of each lane, as many as t has, to the start of the vector.
func (s selector) pack(t ir.Type, x vir.Reg) vir.Reg {
	size, lane := t.Size(), s.LaneBytes
	halves := s.binary("VPSHUFB", x, s.Table(ir.U8, func(k int) uint64 { return uint64(k/size*lane+k%size) % 16 }))
	words := 4 * size / lane // that each half now starts with
	return s.permute(halves, func(k int) uint64 { return uint64(k/words*4+k%words) % 8 })
}
