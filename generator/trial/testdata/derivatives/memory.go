package derivatives

import "math"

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
	for _, input := range inputs {
		hidden := make([]float64, len(net.Hidden))
		for k, row := range net.Hidden {
			for j, w := range row[:len(input)] {
				hidden[k] += w * input[j] / 64
			}
		}
		score := net.Bias
		for k, h := range hidden {
			score += net.output[k] * math.Tanh(h)
		}
		loss += score * score
	}
	return loss
}

// call vjp vector: Plain[float64](n), Plain[float64](cols*20), rows, cols, 20
//
//futgen:entry
//futgen:vjp a b
//futgen:jvp a b
func Multiply(a, b []float64, rows, depth, cols int) []float64 {
	c := make([]float64, rows*cols)
	for i := range rows {
		for k := range depth {
			for j := range cols {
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
func Softmax(m [][]float64) [][]float64 {
	out := make([][]float64, len(m))
	for i, row := range m {
		out[i] = make([]float64, len(row))
		sum := 0.0
		for j, v := range row {
			out[i][j] = math.Exp(v)
			sum += out[i][j]
		}
		for j := range row {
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
	for i := range table {
		table[i] = row[:len(x)-min(i%2, len(x))]
	}
	for i := range table {
		for j := range table[i] {
			table[i][j] = table[i][j]*x[j]/5 + x[j]
		}
	}
	for _, v := range row {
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
	for i := range x {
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
	for i := range dst {
		dst[i] = a*math.Sin(src[i]) + dst[i]*dst[i]/8
	}
	for i, v := range dst {
		sum += v * src[i]
	}
	return sum
}

// call vjp vector: Plain[float64](n), Plain[float64](n+3)[:0], Plain[float64](2)
// call jvp vector: Plain[float64](n), Plain[float64](n+3)[:0], Plain[float64](2)
// call vjp shared: x := Plain[float64](n); x, x[:0], Plain[float64](2)
//
//futgen:entry
//futgen:vjp x
//futgen:jvp x
func Workspace(x, buffer, other []float64) (squares, same, constant []float64) {
	buffer = buffer[:len(x)]
	for i, v := range x {
		buffer[i] = v * v * Scale
	}
	return buffer, x[len(x)/2:], other
}

var Scale = 0.25
