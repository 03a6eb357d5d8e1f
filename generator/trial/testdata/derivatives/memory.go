package derivatives

import (
	"math"
	"slices"
)

type Network struct {
	Hidden [][]float64
	output []float64
	Bias   float64
	Name   string
}

// NewNetwork cuts its weights from flat.
func NewNetwork(flat []float64, units, width int) *Network {
	net := &Network{output: flat[:units], Bias: 0.1}
	for k := range units {
		net.Hidden = append(net.Hidden, flat[units+k*width:][:width:width])
	}
	return net
}

// call grad vector: NewNetwork(Plain[float64](9*cols+9), 9, cols), Rows(Plain[float64](n), rows, cols)
// call hvp vector: NewNetwork(Plain[float64](9*cols+9), 9, cols), Rows(Plain[float64](n), rows, cols)
//
//futgen:entry
//futgen:grad net
//futgen:jvp net
//futgen:hvp net
func (net *Network) Loss(inputs [][]float64) (loss float64) {
	for _, input := range inputs { // want "is parallel" "blocked matrix"
		hidden := make([]float64, len(net.Hidden))
		for k, row := range net.Hidden { // want "runs in order" "is parallel"
			for j, w := range row[:len(input)] { // want "is vectorised"
				hidden[k] += w * input[j] / 64
			}
		}
		score := net.Bias
		for k, h := range hidden { // want "is vectorised" "parallel and vectorised"
			score += net.output[k] * math.Tanh(h)
		}
		loss += score * score
	}
	return loss
}

// call vjp vector blocked: Plain[float64](n), Plain[float64](cols*20), rows, cols, 20
//
//futgen:entry
//futgen:vjp a b
//futgen:jvp a b
func Multiply(a, b []float64, rows, depth, cols int) []float64 {
	c := make([]float64, rows*cols)
	for i := range rows { // want "is parallel" "blocked matrix" "parallel and vectorised"
		for k := range depth { // want "runs in order" "not parallel"
			for j := range cols { // want "is vectorised"
				c[i*cols+j] += a[i*depth+k] * b[k*cols+j] / 64
			}
		}
	}
	return c
}

// call vjp: Rows(Plain[float64](n), rows, cols)
// call jvp: Rows(Plain[float64](n), rows, cols)
//
//futgen:entry
//futgen:vjp m
//futgen:jvp m
func Softmax(m [][]float64) [][]float64 { // want "parallel and vectorised"
	out := make([][]float64, len(m))
	for i, row := range m { // want "is parallel" "VJP, loop is not parallel"
		out[i] = make([]float64, len(row))
		sum := 0.0
		for j, v := range row { // want "parallel and vectorised"
			out[i][j] = math.Exp(v)
			sum += out[i][j]
		}
		for j := range row { // want "parallel and vectorised"
			out[i][j] /= sum
		}
	}
	return out
}

// Every row of the table is the same slice.
//
// call grad: Plain[float64](cols), rows % 30
//
//futgen:entry
//futgen:grad x
//futgen:jvp x
func Repeated(x []float64, n int) (sum float64) {
	row, table := make([]float64, len(x)), make([][]float64, n)
	for i := range table { // want "fused"
		table[i] = row[:len(x)-min(i%2, len(x))]
	}
	for i := range table { // want "reordered" "not parallel" "checkpointed" "parallel and vectorised"
		for j := range table[i] { // want "parallel and vectorised"
			table[i][j] = table[i][j]*x[j]/5 + x[j]
		}
	}
	for _, v := range row { // want "parallel and vectorised"
		sum += v
	}
	return sum
}

// call grad vector: Plain[float64](n), Plain[float64](n)
// call grad vector: x := Plain[float64](n); x, x
// call jvp vector: x := Plain[float64](n+1); x[1:], x[:n]
//
//futgen:entry
//futgen:grad x y
//futgen:jvp x y
func Both(x, y []float64) (sum float64) {
	for i := range x { // want "parallel and vectorised"
		sum += x[i] * y[i] * y[i]
	}
	return sum
}

// call grad vector: Plain[float64](n), Plain[float64](n), 0.3
// call jvp vector: Plain[float64](n), Plain[float64](n), 0.3
// call hvp vector: Plain[float64](n), Plain[float64](n), 0.3
// call grad shared: x := Plain[float64](n); x, x, 0.3
// call grad shared: x := Plain[float64](n+1); x[1:], x[:n], 0.3
// call jvp shared: x := Plain[float64](n+1); x[1:], x[:n], 0.3
// call hvp shared: x := Plain[float64](n+1); x[1:], x[:n], 0.3
// call grad shared: x := Plain[float64](n+1); x[:n], x[1:], 0.3
//
//futgen:entry
//futgen:grad dst src a
//futgen:jvp dst src a
//futgen:hvp src
func InPlace(dst, src []float64, a float64) (sum float64) {
	for i := range dst { // want "parallel and vectorised"
		dst[i] = a*math.Sin(src[i]) + dst[i]*dst[i]/8
	}
	for i, v := range dst { // want "parallel and vectorised"
		sum += v * src[i]
	}
	return sum
}

// call vjp vector: Plain[float64](n), Plain[float64](n+3)[:0], Plain[float64](n)
// call jvp vector: Plain[float64](n), Plain[float64](n+3)[:0], Plain[float64](n)
// call vjp shared: x := Plain[float64](n); x, x[:0], Plain[float64](2)
//
//futgen:entry
//futgen:vjp x
//futgen:jvp x
func Workspace(x, buffer, other []float64) (squares, same, constant []float64) { // want "parallel and vectorised"
	buffer = buffer[:len(x)]
	for i, v := range x { // want "parallel and vectorised"
		buffer[i] = v * v * Scale
	}
	return buffer, x[len(x)/2:], other
}

var Scale = 0.25

// call grad: Plain[float64](n%500 + 5), Plain[float64](n % 300)
// call grad shared: x := Plain[float64](n%500 + 6); x[1:], x
// call grad panics: Plain[float64](0), nil
//
//futgen:entry
//futgen:grad x
//futgen:jvp x
func Library(x, other []float64) float64 {
	spread := new(float64)
	*spread = slices.Max(x) - slices.Min(x) // want "parallel and vectorised"
	var wheel [40]float64
	few := [3]float64{x[0], x[1] * x[2], 1}
	for i, v := range x { // want "is parallel" "parallel and vectorised"
		wheel[i%40] += v * v / 64
	}
	copy(other, x)            // want "parallel and vectorised"
	copy(wheel[1:], wheel[:]) // want "parallel and vectorised"
	return *spread + squares(wheel[:]...) + squares(few[1:]...) + squares(x[3], x[4]) + squares(other...)
}

func squares(x ...float64) (sum float64) {
	for _, v := range x { // want "parallel and vectorised" "unrolled"
		sum += v * v
	}
	return sum
}

// call grad vector: Plain[float64](cols*500/400*7+14), Plain[float64](rows*(cols*500/400)), rows, cols*500/400, 7
// call grad vector: Plain[float64](3*40+80), Plain[float64](n/8*3), n/8, 3, 40
//
//futgen:entry
//futgen:grad p
//futgen:jvp p
func Packed(p, x []float64, samples, width, units int) (loss float64) {
	weights, biases, outputs := p[:units*width], p[units*width:][:units], p[units*width+units:]
	hidden := make([]float64, units)
	for s := range samples { // want "is parallel" "blocked matrix"
		for k := range units { // want "runs in order" "is parallel"
			sum := biases[k]
			for j := range width { // want "is vectorised"
				sum += weights[k*width+j] * x[s*width+j] / 32
			}
			hidden[k] = math.Tanh(sum)
		}
		for k, h := range hidden { // want "is vectorised" "parallel and vectorised"
			loss += outputs[k] * h / 64
		}
	}
	return loss
}
