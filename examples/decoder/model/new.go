package model

import (
	"math/rand/v2"
	"slices"
)

// New returns a model whose weights are drawn from a seed. It has learnt nothing, but does the work of one that has.
func New(c Config, seed uint64) *Model {
	rng := rand.New(rand.NewPCG(seed, 0))
	random := func(n int, deviation float32) []float32 {
		weights := make([]float32, n)
		for i := range weights {
			weights[i] = deviation * float32(rng.NormFloat64())
		}
		return weights
	}
	matrix := func(outputs, inputs int) []float32 { return random(outputs*inputs, 1/sqrt(float32(inputs))) }
	gain := func() []float32 { return slices.Repeat([]float32{1}, c.Width) }

	m := &Model{
		Config: c, Tokens: random(c.Vocabulary*c.Width, 1), Positions: random(c.Context*c.Width, 1),
		Gain: gain(), Classifier: matrix(c.Vocabulary, c.Width),
	}
	for range c.Layers {
		m.Blocks = append(m.Blocks, Block{
			AttentionGain: gain(), NetworkGain: gain(),
			Query: matrix(c.Width, c.Width), Key: matrix(c.Width, c.Width), Value: matrix(c.Width, c.Width), Mix: matrix(c.Width, c.Width),
			Gate: matrix(c.Hidden, c.Width), Up: matrix(c.Hidden, c.Width), Down: matrix(c.Width, c.Hidden),
		})
	}
	return m
}

// NewState returns the state of an empty text.
func NewState(c Config) *State {
	vector := func(n int) []float32 { return make([]float32, n) }
	s := &State{
		Stream: vector(c.Width), Normal: vector(c.Width), Query: vector(c.Width), Attended: vector(c.Width), Change: vector(c.Width),
		Weights: vector(c.Context), Gate: vector(c.Hidden), Up: vector(c.Hidden), Logits: vector(c.Vocabulary),
	}
	for range c.Layers {
		s.Keys, s.Values = append(s.Keys, vector(c.Context*c.Width)), append(s.Values, vector(c.Context*c.Width))
	}
	return s
}
