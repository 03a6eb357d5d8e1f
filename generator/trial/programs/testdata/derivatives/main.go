// Derivatives calls its own derivatives: those that as= declares, and one from its output.
package main

import (
	"fmt"

	"example.com/trial/derivatives/gen/square"
)

type line struct{ slope, offset float64 }

//futgen:entry as=Loss
//futgen:grad l
//futgen:jvp x
func (l *line) loss(x ...float64) float64 {
	if len(x) == 0 {
		panic(len(x))
	}
	y := l.slope*x[0] + l.offset
	return y * y
}

//futgen:entry as=fastScale
//futgen:vjp x a
func scale(x, y []float64, a float64) (scaled []float64, n int) {
	x[0] = a * y[0]
	return x, len(x)
}

//futgen:entry
//futgen:hvp x
func Square(x float64) float64 { return x * x }

func main() {
	l := &line{2, 1}
	value, gradient := l.LossGrad(3)
	fmt.Println(value, *gradient)
	fmt.Println(l.LossJVP([]float64{3}, []float64{1}))
	x := []float64{1, 2}
	fmt.Println(fastScaleVJP(x, x, 3, []float64{1, 10}))
	fmt.Println(square.SquareHVP(3, 1))
	defer func() { fmt.Println(recover()) }()
	l.LossGrad()
}
