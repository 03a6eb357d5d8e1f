package amd64

import "strings"

// An isa is an instruction set that kernels are compiled for.
type isa struct {
	name            string // of the variable in the runtime that says whether the machine has it
	extensions      []string
	vectorBytes     int
	vectorRegisters int
}

var (
	avx2   = isa{"AVX2", []string{"AVX2", "BMI2", "FMA3"}, 32, 16}
	avx512 = isa{"AVX512", []string{"AVX512BW", "AVX512DQ", "AVX512F", "AVX512VL", "BMI2"}, 64, 32}
)

const (
	predicateRegisters = 7 // K0 cannot govern an instruction
	spareVectors       = 4 // the registers that scheduling leaves for constants and for reloading
)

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
