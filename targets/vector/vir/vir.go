// Package vir is the vector IR: a list of instructions on virtual registers, one step above any instruction set.
//
// A scalar register holds a 64-bit integer or a pointer. A vector register holds lanes, which each instruction reads
// as its Type says. A mask is a vector whose lanes are all ones or all zeros.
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
	Predicate // a bit for each lane, in which a target may choose to hold a mask

	Classes = iota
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
	LaneBytes   int // the size of the narrowest lanes

	regs   []register
	labels []string
}

type register struct {
	class Class
	def   *Instr  // nil for a variable
	mask  ir.Type // of its lanes, if it is a variable that holds only masks
}

// NewFunc returns an empty function whose vectors and narrowest lanes have the given sizes.
func NewFunc(vectorBytes, laneBytes int) *Func {
	return &Func{VectorBytes: vectorBytes, LaneBytes: laneBytes, regs: make([]register, 1), labels: make([]string, 1)}
}

// Variable returns a new register that may be written many times.
func (f *Func) Variable(c Class) Reg {
	f.regs = append(f.regs, register{class: c})
	return Reg(len(f.regs) - 1)
}

// MaskVariable returns a new variable that holds only masks with lanes of type t.
func (f *Func) MaskVariable(t ir.Type) Reg {
	r := f.Variable(Vector)
	f.regs[r].mask = t
	return r
}

// MaskType returns the type that r was made with, if [Func.MaskVariable] made it.
func (f *Func) MaskType(r Reg) (t ir.Type, ok bool) { return f.regs[r].mask, f.regs[r].mask != 0 }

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

// Integer is the signed type of lanes of the given size.
func Integer(size int) ir.Type { return [...]ir.Type{1: ir.I8, 2: ir.I16, 4: ir.I32, 8: ir.I64}[size] }

// LaneType is the type of the lanes that hold values of type t. Integers are extended to fill the narrowest.
func (f *Func) LaneType(t ir.Type) ir.Type {
	switch {
	case t == ir.Ptr:
		return ir.U64
	case t.Size() < f.LaneBytes || t == ir.Bool:
		return Integer(f.LaneBytes)
	}
	return t
}

// Lanes is the number of values of type t in a vector.
func (f *Func) Lanes(t ir.Type) int { return f.VectorBytes / f.LaneType(t).Size() }
