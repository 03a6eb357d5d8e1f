package arm64

import (
	"fmt"
	"math/bits"
	"strings"

	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/targets/vector/vir"
)

// swaps has the text of a [vir.Swap] for each size of group.
var swaps = [...]string{
	1: onTwo("rev16", ir.U8), 2: onTwo("rev32", ir.U16), 4: onTwo("rev64", ir.U32), 8: "VEXT $8, %v0.B16, %v0.B16, %vd.B16",
}

func (s selector) splat(t ir.Type, x vir.Reg) vir.Reg {
	return s.vector("VDUP %r0, %vd."+goArrangements[t.Size()], x)
}

func (s selector) lane(t ir.Type, x vir.Reg, k int) vir.Reg {
	if bits, ok := s.Constant(x, t); ok {
		return s.Int(int64(t.Wrap(bits)))
	}
	text := "VMOV %v0" + element(t.Size(), k) + ", %rd"
	if t.IsSigned() && t.Size() < 8 {
		text += "; " + extensions[t] + " %rd, %rd"
	}
	return s.scalar(text, x)
}

// count adds up the bytes of a mask, each as a one, and divides by the size of a lane.
func (s selector) count(t ir.Type, mask vir.Reg) vir.Reg {
	sum := s.scalar("VUSHR $7, %v0.B16, %vt.B16; VUADDLV %vt.B16, %vt; VMOV %vt.H[0], %rd", mask)
	return s.opConst(vir.Shr, ir.U64, sum, uint64(bits.TrailingZeros(uint(t.Size()))))
}

// missing is the source of a byte that a table look-up does not find.
const missing = 0xff

// lookUp returns the vector whose byte k is byte from(k) of x, or else byte k of other.
func (s selector) lookUp(x, other vir.Reg, from func(k int) int) vir.Reg {
	sources := s.Table(ir.U8, func(k int) uint64 { return uint64(from(k)) })
	if s.IsZero(other) || !strings.Contains(s.Def(sources).Data, string([]byte{missing})) {
		return s.vector("VTBL %v1.B16, [%v0.B16], %vd.B16", x, sources)
	}
	return s.vector("=VTBX %v2.B16, [%v1.B16], %vd.B16", other, x, sources)
}

func (s selector) permute(in *vir.Instr) vir.Reg {
	size, first := in.Type.Size(), int(int8(in.Data[0]))
	if first != vir.Other && strings.Count(in.Data, in.Data[:1]) == len(in.Data) {
		return s.vector(fmt.Sprintf("VDUP %%v0%s, %%vd.%s", element(size, first), goArrangements[size]), in.Args[0])
	}
	return s.lookUp(in.Args[0], in.Args[1], func(k int) int {
		if lane := int(int8(in.Data[k/size])); lane != vir.Other {
			return lane*size + k%size
		}
		return missing
	})
}

func (s selector) reverse(t ir.Type, x vir.Reg) vir.Reg {
	return s.lookUp(x, x, func(k int) int { return k ^ (vectorBytes - s.LaneType(t).Size()) })
}
