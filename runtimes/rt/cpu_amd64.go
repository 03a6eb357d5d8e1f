//go:build amd64 && !purego && !race

package rt

import "golang.org/x/sys/cpu"

// AVX2 reports whether the assembly kernels can run. They use FMA and BMI2 as well.
var AVX2 = cpu.X86.HasAVX2 && cpu.X86.HasFMA && cpu.X86.HasBMI2

// AVX512 reports whether those with 512-bit vectors can. They do not use VBMI2, but asking for it leaves out the early
// processors that slow their clocks for such vectors.
var AVX512 = AVX2 && cpu.X86.HasAVX512F && cpu.X86.HasAVX512VL && cpu.X86.HasAVX512BW && cpu.X86.HasAVX512DQ &&
	cpu.X86.HasAVX512VBMI2
