// Package vir is the vector IR: a list of instructions on virtual registers, one step above any instruction set.
//
// A scalar register holds a 64-bit integer or a pointer. A vector register holds lanes of 32 or 64 bits, which each
// instruction reads as its Type says. A mask is a vector whose lanes are all ones or all zeros.
//
// A register is written once, unless it is a variable. Only Move reads or writes a variable, and only variables
// carry values out of a scope or round a loop. That is all that [Func.Tidy] needs to share and hoist computations.
//
// A target selects instructions by rewriting a function into the Native operations, so that tidying, pausing and
// register allocation are written once.
package vir

import (
	"encoding/binary"
	"iter"

	"github.com/futgen/futgen/ir"
)

// A Reg is a virtual register. The zero Reg is no register.
type Reg int32

// A Class is a kind of register.
type Class uint8

// The classes.
const (
	Scalar Class = iota
	Vector
)

// A Label is a place to jump to. The zero Label is no place.
type Label int32

// An Address is Base + Index*Scale + Disp. Index may be absent, and Scale is 1, 2, 4 or 8.
type Address struct {
	Base, Index Reg
	Scale, Disp int64
}

// Plus returns the address that lies n bytes after a.
func (a Address) Plus(n int64) Address {
	a.Disp += n
	return a
}

// An Instr is an instruction. Each [Op] says which fields it uses.
type Instr struct {
	Op    Op
	Type  ir.Type
	From  ir.Type // the type that a Convert reads, or that of the offsets of a Gather or Scatter
	Dst   Reg
	Temp  Reg // a register to overwrite; Temp and Dst then differ from each other and from every operand
	Args  []Reg
	Mask  Reg // the lanes that access memory, or none for all
	Mem   Address
	Imm   int64
	Data  string // the bytes of a vector constant or of a table
	Cond  Op     // see Jump
	Label Label
	Text  string // the instruction in a target's own notation, once it is selected

	Pos    ir.Pos
	Weight float64 // about how often it runs in a call
}

// Uses visits each place in the instruction that names a register to read.
func (in *Instr) Uses() iter.Seq[*Reg] {
	return func(yield func(*Reg) bool) {
		for i := range in.Args {
			if !yield(&in.Args[i]) {
				return
			}
		}
		for _, r := range [...]*Reg{&in.Mask, &in.Mem.Base, &in.Mem.Index} {
			if *r != 0 && !yield(r) {
				return
			}
		}
	}
}

// A Func is the code of one kernel.
type Func struct {
	Code        []*Instr
	VectorBytes int // the size of a vector register

	regs   []register
	labels []string
}

type register struct {
	class Class
	def   *Instr // nil for a variable
}

// NewFunc returns an empty function for a machine whose vectors have the given size.
func NewFunc(vectorBytes int) *Func {
	return &Func{VectorBytes: vectorBytes, regs: make([]register, 1), labels: make([]string, 1)}
}

// Variable returns a new register that may be written many times.
func (f *Func) Variable(c Class) Reg {
	f.regs = append(f.regs, register{class: c})
	return Reg(len(f.regs) - 1)
}

// NumRegs is one more than the greatest register.
func (f *Func) NumRegs() int { return len(f.regs) }

// Class returns the class of r.
func (f *Func) Class(r Reg) Class { return f.regs[r].class }

// Def returns the instruction that defines r, or nil if r is a variable.
func (f *Func) Def(r Reg) *Instr { return f.regs[r].def }

// DefinedBy reports whether an instruction with the given operation defines r.
func (f *Func) DefinedBy(r Reg, op Op) bool { return f.Def(r) != nil && f.Def(r).Op == op }

// Recomputable reports whether a copy of the instruction that defines r gives its value anywhere.
func (f *Func) Recomputable(r Reg) bool { return f.DefinedBy(r, Const) || f.DefinedBy(r, Param) }

// Constant returns the bits of a scalar constant, or those that every lane of type t holds in a vector constant.
func (f *Func) Constant(r Reg, t ir.Type) (bits uint64, ok bool) {
	if !f.DefinedBy(r, Const) {
		return 0, false
	}
	if f.Class(r) == Scalar {
		return uint64(f.Def(r).Imm), true
	}
	data, size := f.Def(r).Data, t.Size()
	var lane [8]byte
	copy(lane[:], data[:size])
	return binary.LittleEndian.Uint64(lane[:]), data[size:] == data[:len(data)-size]
}

// NewLabel returns a new label. Its purpose is a word for readers.
func (f *Func) NewLabel(purpose string) Label {
	f.labels = append(f.labels, purpose)
	return Label(len(f.labels) - 1)
}

// Purpose returns the word that l was made with.
func (f *Func) Purpose(l Label) string { return f.labels[l] }

// LaneType is the type of the lanes that hold values of type t. Narrow integers are extended to 32 bits.
func LaneType(t ir.Type) ir.Type {
	switch {
	case t == ir.Ptr:
		return ir.U64
	case t.Size() < 4:
		return ir.I32
	}
	return t
}

// Lanes is the number of values of type t in a vector.
func (f *Func) Lanes(t ir.Type) int { return f.VectorBytes / LaneType(t).Size() }
