package awkward

import "fmt"

// A Grid is a square of cells.
type Grid struct {
	Side  int
	cells []float32
}

const margin = 1

// Mean returns the mean of the inner cells.
//
//futgen:entry
func (g *Grid) Mean() float32 {
	var sum float32
	for row := margin; row < g.Side-margin; row++ { // stays Go
		sum += g.rowSum(row)
	}
	return sum / area(g.Side-2*margin)
}

// rowSum adds up one row.
func (g *Grid) rowSum(row int) (sum float32) {
	cells := g.cells[row*g.Side:]
	// Leave out the margin.
	//
	//futgen:independent
	for i := margin; i < g.Side-margin; i++ {
		sum += cells[i] // one by one
	}
	return sum
}

func area(side int) float32 { return float32(side * side) }

func NewGrid(side int) *Grid { return &Grid{side, make([]float32, side*side)} }

func bump(n int) int {
	//futgen:independent
	for range 1 {
		n++
	}
	return n
}

func (v vec) Bumped(by ...float64) vec {
	//futgen:independent
	for range 1 {
		v.x++
	}
	return v
}

func viaBump(n int) int { return bump(n) }

// Copies launches a kernel for each use of bump and Bumped, but for those in a fallback or under a directive.
//
//futgen:entry
func Copies() string {
	f, v := bump, vec{1, 2}
	bound := v.Bumped
	n := viaBump(1) + f(2)
	//futgen:sequential
	n += bump(3)
	//futgen:independent
	for range 2 {
		n += bump(n)
	}
	return fmt.Sprint(n, v.Bumped(), bound(1), vec.Bumped(v), body{}.Bumped())
}

//futgen:entry
func Operands() string {
	counter, config.width = 0, 0
	var b body
	var grid [2]int
	text, list, p, done := "abc", []meters{1}, &tag{}, false
	//futgen:independent
	for range 1 {
		counter++
		config.width++
		b.mass++
		b.x++
		_, _, _, _, _ = text, list, p, done, grid
	}
	return fmt.Sprint(counter, config.width, b.mass, b.x)
}

//futgen:entry
func Labels() string {
	n := 0
	//futgen:independent
outer:
	for i := range 3 {
		for range 3 {
			if n += i; n > 1 {
				continue outer
			}
		}
	}
again:
	//futgen:independent
	for range 2 {
		if n++; n < 9 {
			goto again
		}
	}
	//futgen:independent
	for {
		if n++; n > 20 {
			return fmt.Sprint(n)
		}
	}
}
