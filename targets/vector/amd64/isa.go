// Package amd64 selects and writes instructions for AVX2 with FMA and BMI2, and for AVX-512.
package amd64

import (
	"strings"

	"github.com/futgen/futgen/targets/vector"
	"github.com/futgen/futgen/targets/vector/machine"
	"github.com/futgen/futgen/targets/vector/regalloc"
	"github.com/futgen/futgen/targets/vector/vir"
)

// Arch is the target.
var Arch = &machine.Arch{Name: "amd64", Base: newISA("AVX2", 32, 16, 0, "AVX2", "BMI2", "FMA3"), Write: write,
	Wide: newISA("AVX512", evexBytes, 32, 7, "AVX512BW", "AVX512DQ", "AVX512F", "AVX512VL", "BMI2"), // K0 cannot govern an instruction
}

// evexBytes is the size of a vector in AVX-512.
const evexBytes = 64

func newISA(name string, vectorBytes, vectors, predicates int, extensions ...string) *machine.ISA {
	return &machine.ISA{
		Name: name, Extensions: extensions, Target: vector.Target{VectorBytes: vectorBytes, Streams: true, Prefetches: true, PacksLoosely: true, Unzips: vectorBytes < evexBytes},
		Registers:   [...]int{vir.Scalar: len(scalarRegisters), vir.Vector: vectors, vir.Predicate: predicates},
		SlotPointer: true, Operands: regalloc.Operands{InMemory: inMemory}, Select: selectAll,
	}
}

// evexNames holds the names that AVX-512 gives to some instructions of AVX2.
var evexNames = map[string]string{
	"VMOVDQU": "VMOVDQU64", "VPAND": "VPANDQ", "VPANDN": "VPANDNQ", "VPOR": "VPORQ", "VPXOR": "VPXORQ",
	"VROUNDPS": "VRNDSCALEPS", "VROUNDPD": "VRNDSCALEPD", "VCVTPD2PSY": "VCVTPD2PS", "VCVTTPD2DQY": "VCVTTPD2DQ",
	"VEXTRACTI128": "VEXTRACTI64X4", "VINSERTI128": "VINSERTI64X4",
}

// broadcastBytes is the size of the element that an instruction of AVX-512 can read from memory into every lane in
// place of a vector, or zero if it is not known to have that form.
func broadcastBytes(mnemonic string) int {
	switch {
	case strings.HasPrefix(mnemonic, "VCVT"):
		return 0
	case strings.HasSuffix(mnemonic, "PD") && mnemonic != "VPCMPD", strings.HasSuffix(mnemonic, "Q"):
		return 8
	case strings.HasSuffix(mnemonic, "PS"), strings.HasSuffix(mnemonic, "D"):
		return 4
	}
	return 0
}
