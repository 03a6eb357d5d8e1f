// Package golden holds the wanted output for kernels.ir. It is built, but never run.
package golden

import "unsafe"

func dotPortable(_, _ int64, _, _ unsafe.Pointer, sum float32) float32 { return sum }

func halvePortable(_, _ int64, _ unsafe.Pointer, _ float32) {}
