package arm64

import (
	"fmt"

	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/targets/vector/vir"
)

// halved returns the form of an instruction that takes or fills half h of a vector with lanes of type t, and the name
// of that half's lanes.
func halved(mnemonic string, t ir.Type, h int) (form, lanes string) {
	if h == 1 {
		return mnemonic + "2", arrangements[t.Size()]
	}
	return mnemonic, [...]string{1: "8b", 2: "4h", 4: "2s"}[t.Size()]
}

// widening adds an instruction that takes half h of the lanes of x, of type t, to twice their size.
func (s selector) widening(mnemonic string, t ir.Type, x vir.Reg, h int) vir.Reg {
	mnemonic, half := halved(mnemonic, t, h)
	return s.vector(fmt.Sprintf("%s %%vd.%s, %%v0.%s", mnemonic, arrangements[2*t.Size()], half), x)
}

// narrowing adds the two instructions that take the 64-bit lanes of low and high to half their size.
func (s selector) narrowing(mnemonic string, low, high vir.Reg) vir.Reg {
	return s.vector("="+mnemonic+"2 %vd.4s, %v1.2d", s.vector(mnemonic+" %vd.2s, %v0.2d", low), high)
}

// convert selects a [vir.Convert] of vectors. A float that is out of range converts as in Go's own arm64 code: the
// result is the nearest integer of its type, except that a U32 is the lower half of the I64.
func (s selector) convert(to, from ir.Type, half int, args ...vir.Reg) vir.Reg {
	switch x := args[0]; {
	case to.Size() > from.Size():
		return s.widen(to, from, x, half)
	case to.Size() < from.Size():
		return s.shorten(to, from, x, args[1])
	case to.IsFloat():
		return s.vector(onTwo(signed(from, "scvtf", "ucvtf"), to), x)
	case to == ir.U32:
		return s.shorten(to, ir.I64, s.widen(ir.I64, from, x, 0), s.widen(ir.I64, from, x, 1))
	default:
		return s.vector(onTwo(signed(to, "fcvtzs", "fcvtzu"), to), x)
	}
}

func (s selector) widen(to, from ir.Type, x vir.Reg, half int) vir.Reg {
	wide, mnemonic := ir.I64, signed(from, "sxtl", "uxtl")
	if from.IsFloat() {
		wide, mnemonic = ir.F64, "fcvtl"
	}
	if x = s.widening(mnemonic, from, x, half); to.IsFloat() != from.IsFloat() {
		return s.convert(to, wide, 0, x)
	}
	return x
}

func (s selector) shorten(to, from ir.Type, low, high vir.Reg) vir.Reg {
	switch {
	case to.IsFloat() && from.IsFloat():
		return s.narrowing("fcvtn", low, high)
	case to.IsFloat(): // by way of an F64, the integer would be rounded twice
		mnemonic := signed(from, "SCVTFS", "UCVTFS")
		x := s.vector(mnemonic+" %r0, %fd", s.lane(from, low, 0))
		for k, source := range []vir.Reg{low, high, high} {
			x = s.vector("="+mnemonic+" %r1, %ft; VMOV %vt.S[0], %vd"+element(4, k+1), x, s.lane(from, source, (k+1)%2))
		}
		return x
	case from.IsFloat():
		if low, high = s.convert(ir.I64, from, 0, low), s.convert(ir.I64, from, 0, high); to.IsSigned() {
			return s.narrowing("sqxtn", low, high)
		}
	}
	return s.binary("uzp1", to, low, high)
}
