// Package model is a small transformer decoder: normalisation, attention with a cache of keys and values, and a gated
// feed-forward network. Every matrix is a flat slice with one row for each output.
package model

import "math"

//go:generate go tool futgen -cuda=false

// A Config holds the sizes of a model. Heads must divide Width.
type Config struct {
	Vocabulary, Context int // the number of different tokens, and the most in one text
	Width, Hidden       int // of the residual stream, and within the feed-forward network
	Layers, Heads       int
}

// A Model holds the weights.
type Model struct {
	Config
	Tokens, Positions []float32 // embeddings
	Blocks            []Block
	Gain, Classifier  []float32
}

// A Block holds the weights of one layer.
type Block struct {
	AttentionGain, Query, Key, Value, Mix []float32
	NetworkGain, Gate, Up, Down           []float32
}

// A State holds what a text has left in each layer, and room to work in.
type State struct {
	Keys, Values [][]float32 // for each layer, a row for each position

	Stream, Normal, Query, Attended, Change []float32
	Weights, Gate, Up, Logits               []float32
}

// Next takes the token at a position, and returns the likeliest one to follow it.
//
//futgen:entry
func (m *Model) Next(s *State, token, position int) int {
	here := position * m.Width
	copy(s.Stream, m.Tokens[token*m.Width:])
	add(s.Stream, m.Positions[here:])
	for layer := range m.Blocks {
		b, keys, values := &m.Blocks[layer], s.Keys[layer], s.Values[layer]

		normalise(s.Normal, s.Stream, b.AttentionGain)
		multiply(s.Query, b.Query, s.Normal)
		multiply(keys[here:here+m.Width], b.Key, s.Normal)
		multiply(values[here:here+m.Width], b.Value, s.Normal)
		size := m.Width / m.Heads
		for at := 0; at < m.Width; at += size {
			attend(s.Attended[at:at+size], s.Weights[:position+1], s.Query[at:at+size], keys[at:], values[at:], m.Width)
		}
		multiply(s.Change, b.Mix, s.Attended)
		add(s.Stream, s.Change)

		normalise(s.Normal, s.Stream, b.NetworkGain)
		multiply(s.Gate, b.Gate, s.Normal)
		multiply(s.Up, b.Up, s.Normal)
		for i, g := range s.Gate {
			s.Up[i] *= g / (1 + exp(-g))
		}
		multiply(s.Change, b.Down, s.Up)
		add(s.Stream, s.Change)
	}
	normalise(s.Normal, s.Stream, m.Gain)
	multiply(s.Logits, m.Classifier, s.Normal)
	return argmax(s.Logits)
}

// attend sets out to a mean of the values, weighted by how well their keys match the query. Keys and values lie a
// stride apart, and there is one for each element of weights.
func attend(out, weights, query, keys, values []float32, stride int) {
	scale := 1 / sqrt(float32(len(query)))
	for t := range weights {
		weights[t] = scale * dot(query, keys[t*stride:])
	}
	softmax(weights)
	for i := range out {
		var sum float32
		for t, w := range weights {
			sum += w * values[t*stride+i]
		}
		out[i] = sum
	}
}

func softmax(x []float32) {
	peak := x[argmax(x)]
	var sum float32
	for i := range x {
		x[i] = exp(x[i] - peak)
		sum += x[i]
	}
	for i := range x {
		x[i] /= sum
	}
}

// normalise scales x to a root mean square of one, and then by the gains.
func normalise(out, x, gain []float32) {
	scale := 1 / sqrt(dot(x, x)/float32(len(x))+1e-5)
	for i := range out {
		out[i] = x[i] * scale * gain[i]
	}
}

func multiply(out, matrix, x []float32) {
	for row := range out {
		out[row] = dot(x, matrix[row*len(x):])
	}
}

func dot(x, y []float32) (sum float32) {
	for i := range x {
		sum += x[i] * y[i]
	}
	return sum
}

func add(sum, x []float32) {
	for i := range sum {
		sum[i] += x[i]
	}
}

func argmax(x []float32) (at int) {
	best := x[0]
	for i, v := range x {
		if v > best {
			best, at = v, i
		}
	}
	return at
}

func exp(x float32) float32  { return float32(math.Exp(float64(x))) }
func sqrt(x float32) float32 { return float32(math.Sqrt(float64(x))) }
