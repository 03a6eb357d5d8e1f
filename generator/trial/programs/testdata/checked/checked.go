// Package checked has entries that the tag futgen_check compares with their source.
package checked

import "math"

var weights = [4]float32{1, 2, 3, 4}

// Smear makes a false promise, which is how a correct compiler can be led to a wrong result.
//
//futgen:entry as=FastSmear
func Smear(x []int32) {
	//futgen:independent
	for i := 1; i < len(x); i++ {
		x[i] += x[i-1]
	}
}

//futgen:entry
func saxpy(a float32, x, y []float32) {
	for i := range x {
		y[i] += a * x[i] * weights[1]
	}
}

type grid[T ~float32] struct{ cells []T }

func NewGrid(cells []float32) *grid[float32] { return &grid[float32]{cells} }

//futgen:entry
func (g *grid[T]) softmax() (total T) {
	for i, v := range g.cells {
		g.cells[i] = T(math.Exp(float64(v)))
		total += g.cells[i]
	}
	for i := range g.cells {
		g.cells[i] /= total
	}
	return total
}

//futgen:entry
func Halve(x []int32) {
	for i := range x {
		x[i] >>= 1
	}
}
