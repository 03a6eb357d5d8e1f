package derivatives

import (
	"math"
	"slices"
)

// A step reads the element that it overwrites, in a buffer that is swapped.
//
// call grad vector: Plain[float64](n/8 + 2), rows % 9
//
//futgen:entry
//futgen:grad start
//futgen:jvp start
func Leapfrog(start []float64, steps int) (energy float64) {
	now, before := slices.Clone(start), slices.Clone(start) // want "fused" "parallel and vectorised"
	for range steps {                                       // want "not parallel" "tiled"
		for i := 1; i < len(now)-1; i++ { // want "parallel and vectorised"
			before[i] = 2*now[i] - before[i] + (now[i-1]-2*now[i]+now[i+1])/8
		}
		now, before = before, now
	}
	for _, v := range now { // want "parallel and vectorised"
		energy += v * v / 64
	}
	return energy
}

// The iterations that do not append read where the next one will.
//
// call grad: Plain[float64](n % 500), Plain[int8](n % 500)
//
//futgen:entry
//futgen:grad x
func Peek(x []float64, keep []int8) (sum float64) {
	kept, count := slices.Clone(x), 0 // want "parallel and vectorised"
	for i, v := range x {             // want "not parallel"
		sum += kept[count] * v
		if keep[i] > 0 {
			kept[count] = v * v
			count++
		}
	}
	return sum + squares(kept...)
}

// A step tells a nil state from an empty one.
//
// call grad: Plain[float64](n % 500), rows % 9
//
//futgen:entry
//futgen:grad x
func FirstStep(x []float64, steps int) (sum float64) {
	var last []float64
	for range steps { // want "checkpointed" "not parallel" "parallel and vectorised"
		next := make([]float64, len(x))
		for i, v := range x { // want "parallel and vectorised"
			next[i] = v
			if last != nil {
				next[i] += math.Sin(last[i])
			}
		}
		last = next
	}
	for _, v := range last { // want "parallel and vectorised"
		sum += v
	}
	return sum
}

func diffuse(to, from []float64) {
	for i := 1; i < len(from)-1; i++ { // want "parallel and vectorised" "not parallel"
		to[i] = from[i] + math.Sin(from[i-1]-from[i+1])/8
	}
}

type Rod struct{ Now, Next []float64 }

// The state is the fields of a receiver, and a pointer that may be nil.
//
// call grad: &Rod{Plain[float64](n % 500), Plain[float64](n % 500)}, rows % 9, nil
// call grad: &Rod{Plain[float64](n % 500), Plain[float64](n % 500)}, rows % 9, new(float64)
//
//futgen:entry
//futgen:grad rod
func (rod *Rod) Cool(steps int, peak *float64) float64 {
	for range steps { // want "checkpointed" "not parallel" "parallel and vectorised" "tiled" "stays Go"
		diffuse(rod.Next, rod.Now)
		for i, v := range rod.Next { // want "parallel and vectorised"
			if rod.Now[i] = v; peak != nil {
				*peak = max(*peak, v)
			}
		}
	}
	return squares(rod.Now...)
}

// The arguments are swapped in an inner loop, and read at a place that moves.
//
// call grad: Plain[float64](n%500 + 9), Plain[float64](n%500 + 9), rows % 9, cols % 4
// call grad shared: x := Plain[float64](n%50 + 10); x[1:], x[:len(x)-1], rows % 9, cols % 4
//
//futgen:entry
//futgen:grad now
func Frames(now, next []float64, frames, substeps int) (sum float64) {
	for frame := range frames { // want "checkpointed" "not parallel" "parallel and vectorised"
		for range substeps { // want "checkpointed" "not parallel" "parallel and vectorised" "tiled"
			diffuse(next, now)
			now, next = next, now
		}
		sum += now[frame] * now[frame]
	}
	return sum
}

// The first time loop sweeps the halves of a slice. The second touches too little of it to be worth a copy.
//
// call grad: Plain[float64](n%500 + 4), rows % 9
//
//futgen:entry
//futgen:grad start
func Halves(start []float64, steps int) float64 {
	both, n := slices.Concat(start, start), len(start) // want "parallel and vectorised"
	for t := range steps {                             // want "checkpointed" "not parallel" "parallel and vectorised" "tiled"
		diffuse(both[(t+1)%2*n:][:n], both[t%2*n:][:n])
	}
	for k := range n / 4 { // want "parallel and vectorised"
		for range steps { // want "not parallel"
			diffuse(both[4*k:][:4], start[:4])
			diffuse(both[4*k+n:][:4], both[4*k:][:4])
		}
	}
	return squares(both...)
}

type Particle struct{ X, Mass float64 }

// call vjp: Plain[Particle](n % 500), 0
// call vjp: Plain[Particle](n % 500), 5
//
//futgen:entry
//futgen:vjp p
func Settle(p []Particle, steps int) []Particle { // want "parallel and vectorised"
	for t := range steps { // want "checkpointed" "not parallel" "parallel and vectorised"
		next := make([]Particle, len(p))
		for i := range p { // want "parallel and vectorised"
			next[i].X = math.Sin(p[i].X)
		}
		if p = next; t*t > 10 {
			break
		}
	}
	return p
}

// call grad: Plain[float64](n % 500), true
// call grad: Plain[float64](n % 500), false
//
//futgen:entry
//futgen:grad x
func Optional(x []float64, used bool) (sum float64) {
	var terms []float64
	if used {
		terms = x
	}
	for _, v := range terms { // want "parallel and vectorised"
		sum += v * v
	}
	return sum
}
