// Package arm64 selects and writes instructions for NEON.
//
// NEON has no masked accesses and no gathers, so those take one lane at a time. Go's assembler lacks most of its
// arithmetic, which is therefore encoded here, and written as a word with its text beside it.
package arm64

import (
	"strings"

	"github.com/futgen/futgen/targets/vector"
	"github.com/futgen/futgen/targets/vector/machine"
	"github.com/futgen/futgen/targets/vector/regalloc"
	"github.com/futgen/futgen/targets/vector/vir"
)

// Arch is the target.
var Arch = &machine.Arch{Name: "arm64", Write: write, Base: &machine.ISA{
	Name: "NEON", Target: vector.Target{VectorBytes: vectorBytes, Unzips: true}, Select: selectAll,
	Registers: [...]int{vir.Scalar: len(scalarRegisters), vir.Vector: scratchVector, vir.Predicate: 0},
	Operands:  regalloc.Operands{Accumulates: accumulates},
}}

const (
	vectorBytes   = 16
	scratchVector = 31 // the last register, which is never allocated
)

// scalarRegisters are those that may be allocated. R16 is for scratch, and R17 points to a spare word of the frame.
// R18 is the platform's, R27 the assembler's, and those after it the runtime's.
var scalarRegisters = [...]int{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 19, 20, 21, 22, 23, 24, 25, 26}

// accumulates reports whether an instruction starts from a copy of its first operand.
func accumulates(in *vir.Instr) bool { return strings.HasPrefix(in.Text, "=") }
