// Package gradients holds losses of several shapes. The script run generates them into a temporary module, and times
// their gradients.
package gradients

import "math"

// Logistic is the loss of logistic regression, with a row of features for each label.
//
//futgen:entry
//futgen:grad weights
func Logistic(weights, features, labels []float64) (loss float64) {
	for i, label := range labels {
		score := 0.0
		for j, w := range weights {
			score += w * features[i*len(weights)+j]
		}
		loss += math.Log(1 + math.Exp(-label*score))
	}
	return loss
}

// Network is the squared error of a network with one hidden layer, a sample at a time.
//
//futgen:entry
//futgen:grad hidden output
func Network(hidden [][]float64, output []float64, inputs [][]float64, targets []float64) (loss float64) {
	units := make([]float64, len(hidden))
	for s, input := range inputs {
		for k, row := range hidden {
			sum := 0.0
			for j, w := range row {
				sum += w * input[j]
			}
			units[k] = math.Tanh(sum)
		}
		miss := -targets[s]
		for k, unit := range units {
			miss += output[k] * unit
		}
		loss += miss * miss
	}
	return loss
}

// Layers is the squared output of two square layers, a batch at a time.
//
//futgen:entry
//futgen:grad first second
func Layers(first, second, batch []float64, width int) (loss float64) {
	for _, v := range layer(second, layer(first, batch, width), width) {
		loss += v * v
	}
	return loss
}

func layer(weights, batch []float64, width int) []float64 {
	out := make([]float64, len(batch))
	for i := range len(batch) / width {
		for j := range width {
			sum := 0.0
			for k := range width {
				sum += batch[i*width+k] * weights[k*width+j]
			}
			out[i*width+j] = math.Tanh(sum)
		}
	}
	return out
}

// Mixture is the log-likelihood of a mixture of normal distributions.
//
//futgen:entry
//futgen:grad means widths
func Mixture(means, widths, xs []float64) (likelihood float64) {
	for _, x := range xs {
		density := 0.0
		for k, mean := range means {
			z := (x - mean) / widths[k]
			density += math.Exp(-z*z/2) / widths[k]
		}
		likelihood += math.Log(density)
	}
	return likelihood
}

// Graph is the length of the edges of a graph whose vertices have the given heights.
//
//futgen:entry
//futgen:grad heights
func Graph(heights []float64, from, to []int) (length float64) {
	for e := range from {
		rise := heights[from[e]] - heights[to[e]]
		length += math.Sqrt(1 + rise*rise)
	}
	return length
}

// Rosenbrock is the usual test of optimisers.
//
//futgen:entry
//futgen:grad x
func Rosenbrock(x []float64) (sum float64) {
	for i := 0; i+1 < len(x); i++ {
		bend, gap := x[i+1]-x[i]*x[i], 1-x[i]
		sum += 100*bend*bend + gap*gap
	}
	return sum
}

// Diffusion is the energy that is left after some steps of nonlinear diffusion.
//
//futgen:entry
//futgen:grad start rate
func Diffusion(start []float64, rate float64, steps int) (energy float64) {
	u, next := make([]float64, len(start)), make([]float64, len(start))
	copy(u, start)
	for range steps {
		for i := 1; i < len(u)-1; i++ {
			next[i] = u[i] + rate*math.Tanh(u[i-1]-2*u[i]+u[i+1])
		}
		u, next = next, u
	}
	for _, v := range u {
		energy += v * v
	}
	return energy
}
