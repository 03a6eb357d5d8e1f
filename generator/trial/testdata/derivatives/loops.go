package derivatives

import (
	"math"
	"slices"
)

// call grad: Plain[float64](n % 3000)
// call jvp: Plain[float64](n % 3000)
// call hvp: Plain[float64](n % 3000)
//
//futgen:entry
//futgen:grad x
//futgen:jvp x
//futgen:hvp x
func Roots(x []float64) (sum float64) {
	for _, v := range x { // want "is parallel" "parallel and vectorised"
		root := 1e6
		for math.Abs(root*root-1-v*v) > 1e-13 { // want "not parallel"
			root = (root + (1+v*v)/root) / 2
		}
		sum += root
	}
	return sum
}

// call grad: Plain[float64](n), 0.3
// call jvp: Plain[float64](n), 0.3
//
//futgen:entry
//futgen:grad x rate
//futgen:jvp x rate
func Until(x []float64, rate float64) float64 {
	level := 0.0
	for i, v := range x { // want "Grad, loop is not parallel" "JVP, loop is not parallel" "stays Go"
		if i%7 == 3 {
			continue
		}
		if level = math.Sin(level)*rate + v; math.Exp(level) > 65 {
			return level * level
		}
	}
	return level
}

// call grad vector: Plain[float64](n)
// call hvp vector: Plain[float64](n)
//
//futgen:entry
//futgen:grad x
//futgen:jvp x
//futgen:hvp x
func Rosenbrock(x []float64) float64 {
	sum := 0.0
	for i := 0; i < len(x)-1; i++ { // want "parallel and vectorised"
		sum += 100*(x[i+1]-x[i]*x[i])*(x[i+1]-x[i]*x[i]) + (1-x[i])*(1-x[i])
	}
	return sum
}

// call grad vector: Plain[float64](n), rows, cols
//
//futgen:entry
//futgen:grad image
//futgen:jvp image
func Variation(image []float64, rows, cols int) (sum float64) {
	for i := 1; i < rows; i++ { // want "is parallel"
		for j := 1; j < cols; j++ { // want "parallel and vectorised"
			down, across := image[i*cols+j]-image[(i-1)*cols+j], image[i*cols+j]-image[i*cols+j-1]
			sum += math.Sqrt(1 + down*down + across*across)
		}
	}
	return sum
}

type Body struct {
	X, Y float64
	ID   int32
}

// call grad vector: Plain[Body](rows)
//
//futgen:entry
//futgen:grad bodies
//futgen:jvp bodies
func Potential(bodies []Body) (energy float64) {
	for i := range bodies { // want "is parallel"
		for j := i + 1; j < len(bodies); j++ { // want "is vectorised" "parallel and vectorised"
			dx, dy := bodies[i].X-bodies[j].X, bodies[i].Y-bodies[j].Y
			energy -= 1 / math.Sqrt(1+dx*dx+dy*dy)
		}
	}
	return energy
}

// call vjp vector: Plain[float64](n/8 + 2), 0.1, rows % 23
// call jvp: Plain[float64](n/8 + 2), 0.1, rows % 23
//
//futgen:entry
//futgen:vjp start rate
//futgen:jvp start rate
func Swapped(start []float64, rate float64, steps int) []float64 { // want "parallel and vectorised"
	u, next := slices.Clone(start), make([]float64, len(start)) // want "parallel and vectorised"
	for range steps {                                           // want "tiled" "checkpointed" "parallel and vectorised" "not parallel"
		for i := 1; i < len(u)-1; i++ { // want "parallel and vectorised"
			next[i] = u[i] + rate*math.Tanh(u[i-1]-2*u[i]+u[i+1])
		}
		u, next = next, u
	}
	return u
}

// call grad vector: Plain[float64](n/8), 0.1, rows % 23
// call hvp vector: Plain[float64](n/8), 0.1, rows % 23
//
//futgen:entry
//futgen:grad x dt
//futgen:jvp x dt
//futgen:hvp x
func Replaced(x []float64, dt float64, steps int) (energy float64) {
	for range steps { // want "checkpointed" "parallel and vectorised" "not parallel"
		x = step(x, dt)
	}
	for _, v := range x { // want "parallel and vectorised"
		energy += v * v
	}
	return energy
}

func step(x []float64, dt float64) []float64 {
	next := make([]float64, len(x))
	for i, v := range x { // want "parallel and vectorised"
		next[i] = v - dt*math.Sin(v)
	}
	return next
}

// call grad vector: Plain[float64](n/8), 0.13
//
//futgen:entry
//futgen:grad start dt
//futgen:jvp start dt
func Timed(start []float64, dt float64) (effort float64) {
	x := slices.Clone(start)       // want "parallel and vectorised"
	for t := 0.0; t < 3; t += dt { // want "checkpointed" "parallel and vectorised" "not parallel"
		for i, v := range x { // want "parallel and vectorised"
			x[i] -= dt * v * v * v / 16
			effort += t * v
		}
	}
	return effort
}

// call grad: Rows(Plain[float64](cols%50*(cols%50)), cols%50, cols%50), Plain[float64](rows % 40)
//
//futgen:entry
//futgen:grad w inputs
//futgen:jvp w inputs
func Recurrent(w [][]float64, inputs []float64) (sum float64) {
	h, next := make([]float64, len(w)), make([]float64, len(w))
	for _, input := range inputs { // want "checkpointed" "parallel and vectorised" "not parallel"
		for i, row := range w { // want "is parallel"
			total := input
			for j, weight := range row { // want "parallel and vectorised" "is vectorised"
				total += weight * h[j] / 64
			}
			next[i] = math.Tanh(total)
		}
		copy(h, next) // want "parallel and vectorised"
	}
	for _, v := range h { // want "parallel and vectorised"
		sum += v
	}
	return sum
}

// call grad: Plain[float64](cols%12*(cols%12)), cols % 12
// call hvp: Plain[float64](cols%12*(cols%12)), cols % 12
//
//futgen:entry
//futgen:grad a
//futgen:jvp a
//futgen:hvp a
func LogDet(a []float64, n int) (sum float64) {
	l := slices.Clone(a)     // want "parallel and vectorised"
	for j := 0; j < n; j++ { // want "not parallel"
		for i := j; i <= n-1; i++ { // want "not parallel"
			for k := j - 1; k >= 0; k-- { // want "parallel and vectorised" "not parallel"
				l[i*n+j] -= l[i*n+k] * l[j*n+k]
			}
			if i == j {
				l[j*n+j] = math.Sqrt(l[j*n+j] + 60)
			} else {
				l[i*n+j] /= l[j*n+j]
			}
		}
		sum += math.Log(l[j*n+j])
	}
	return sum
}

// call grad vector: Plain[float64](n+1), n
//
//futgen:entry
//futgen:grad x
func Counted(x []float64, n int) (sum float64) {
	for i := 1; i <= n; i++ { // want "parallel and vectorised"
		sum += x[i] * x[i]
	}
	for i := n; i >= 0; i -= 2 { // want "parallel and vectorised"
		sum += x[i] * x[i] * x[i]
	}
	return sum
}

// call grad vector: Rows(Plain[float64](n), rows, cols)[:min(rows, 150)], cols, rows % 7
//
//futgen:entry
//futgen:grad start
//futgen:jvp start
func Grid(start [][]float64, cols, steps int) (energy float64) {
	u, next, cells := make([][]float64, len(start)), make([][]float64, len(start)), make([]float64, len(start)*cols)
	for i, row := range start { // want "is parallel"
		u[i], next[i] = slices.Clone(row), cells[i*cols:(i+1)*cols] // want "parallel and vectorised"
	}
	for range steps { // want "checkpointed" "parallel and vectorised" "tiled" "not parallel"
		for i := 1; i < len(u)-1; i++ { // want "is parallel"
			for j := 1; j < cols; j++ { // want "parallel and vectorised"
				next[i][j] = math.Sin(u[i-1][j]+u[i+1][j]-u[i][j-1]) / 2
			}
		}
		u, next = next, u
	}
	for _, row := range u { // want "is parallel"
		for _, v := range row { // want "parallel and vectorised"
			energy += v * v
		}
	}
	return energy
}
