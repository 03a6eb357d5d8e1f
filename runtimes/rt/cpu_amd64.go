//go:build amd64 && !purego && !race

package rt

import "golang.org/x/sys/cpu"

// AVX2 reports whether the assembly kernels can run. They use FMA and BMI2 as well.
var AVX2 = cpu.X86.HasAVX2 && cpu.X86.HasFMA && cpu.X86.HasBMI2
