package vir

import (
	"math/bits"

	"github.com/futgen/futgen/ir"
)

// What follows helps every target to select instructions.

// Cheapen returns an operation that does the same as op on x and y, with any constant second if they commute.
// It is a Move if the result is the first operand.
func (b *Builder) Cheapen(op Op, t ir.Type, x, y Reg) (Op, Reg, Reg) {
	if ir.Op(op).IsCommutative() && b.DefinedBy(x, Const) {
		x, y = y, x
	}
	switch c, ok := b.Constant(y, t); {
	case x == y && (op == And || op == Or):
		return Move, x, x
	case !ok || t.IsFloat():
	case c == 0 && (op == Add || op == Sub || op == Shl || op == Shr):
		return Move, x, x
	case op == Mul && bits.OnesCount64(c) == 1:
		return b.Cheapen(Shl, t, x, b.Like(x, t, uint64(bits.TrailingZeros64(c))))
	}
	return op, x, y
}

// Contiguous reports whether a strided access covers neighbouring elements. If so it returns the lowest address, and
// a function that puts lanes in memory's order, or back, for which it may call reverse.
func (b *Builder) Contiguous(in *Instr, reverse func(ir.Type, Reg) Reg) (start Address, order func(Reg) Reg, ok bool) {
	switch size := int64(in.Type.Size()); {
	case in.Op != LoadStrided && in.Op != StoreStrided:
	case in.Imm == size:
		return in.Mem, func(x Reg) Reg { return x }, true
	case in.Imm == -size:
		return in.Mem.Plus(int64(1-b.Lanes(in.Type)) * size), func(x Reg) Reg { return reverse(in.Type, x) }, true
	}
	return Address{}, nil, false
}

// LaneAddress returns the address of lane k of a strided, spaced or scattered access.
func (b *Builder) LaneAddress(in *Instr, k int) Address {
	mem := Address{Base: in.Mem.Base, Disp: in.Mem.Disp}
	switch in.Op {
	case LoadSpaced, StoreSpaced:
		if k > 0 { // scales let the odd multiples of the stride serve every lane
			mem.Scale = int64(k & -k)
			mem.Index = b.OpConst(Mul, ir.I64, in.Mem.Index, uint64(int64(k)/mem.Scale))
		}
	case Gather, Scatter:
		n := b.Lanes(in.From)
		mem.Index, mem.Scale = b.Define(Scalar, Instr{Op: Lane, Type: in.From, Imm: int64(k % n), Args: []Reg{in.Args[k/n]}}), in.Imm
	default:
		mem = in.Mem.Plus(int64(k) * in.Imm)
	}
	return mem
}

// IsZero reports whether r is a constant with no bit set.
func (f *Func) IsZero(r Reg) bool {
	c, ok := f.Constant(r, ir.I64)
	return ok && c == 0
}
