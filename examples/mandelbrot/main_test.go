package main

import (
	"testing"

	"github.com/futgen/futgen/examples/mandelbrot/fractal"
	"github.com/futgen/futgen/examples/mandelbrot/fractal/gen/render"
)

func TestRenderAgreesWithSource(t *testing.T) {
	for _, size := range [][2]int{{1, 1}, {7, 3}, {33, 20}, {401, 300}} {
		view := wholeSet(size[0], size[1])
		got, want := make([]int32, size[0]*size[1]), make([]int32, size[0]*size[1])
		render.Render(got, view, limit)
		fractal.Render(want, view, limit)
		differing := 0
		for i := range want {
			if got[i] != want[i] {
				differing++
			}
		}
		allowed := 0
		if fuses() {
			allowed = len(want) / 100 // at the edge of the set, one rounding changes the count
		}
		if differing > allowed {
			t.Errorf("%d by %d: %d pixels differ", view.Width, view.Height, differing)
		}
	}
}

// fuses reports whether Go fuses multiply-adds in this build, so that the source may round less often
// than the generated code. The square of 1+2⁻¹² loses its last term, 2⁻²⁴, when it is rounded.
func fuses() bool { return squarePlus(1+0x1p-12, -1) != 0x1p-11 }

//go:noinline
func squarePlus(x, c float32) float32 { return x*x + c }
