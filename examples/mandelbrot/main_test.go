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
		if fuses(1 + 0x1p-12) {
			allowed = len(want) / 100 // at the edge of the set, one rounding changes the count
		}
		if differing > allowed {
			t.Errorf("%d by %d: %d pixels differ", view.Width, view.Height, differing)
		}
	}
}

// fuses reports whether Go fuses multiply-adds in this build, given an x whose square rounds.
// The source then rounds less often than generated code has to.
//
//go:noinline
func fuses(x float32) bool { return x*x-1 != float32(x*x)-1 }
