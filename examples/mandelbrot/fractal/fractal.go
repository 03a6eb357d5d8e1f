// Package fractal computes the Mandelbrot set.
package fractal

//go:generate go tool futgen

// A View is a grid of pixels laid over the complex plane.
type View struct {
	Width, Height int
	Left, Top     float32 // the point at the first pixel
	Step          float32 // the distance between pixels
}

// Render stores in counts, row by row, how many iterations each pixel takes to escape, at most limit.
//
//futgen:entry
func Render(counts []int32, view View, limit int32) {
	for y := range view.Height {
		for x := range view.Width {
			re, im := view.Left+float32(x)*view.Step, view.Top-float32(y)*view.Step
			counts[y*view.Width+x] = escapeTime(re, im, limit)
		}
	}
}

// escapeTime iterates z = z² + c from zero, and counts the steps until z leaves the circle of radius 2.
func escapeTime(cr, ci float32, limit int32) int32 {
	var zr, zi float32
	for n := range limit {
		if zr*zr+zi*zi > 4 {
			return n
		}
		zr, zi = zr*zr-zi*zi+cr, 2*zr*zi+ci
	}
	return limit
}
