package gradients_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"
	"time"

	"gradients/gen/diffusion"
	"gradients/gen/graph"
	"gradients/gen/layers"
	"gradients/gen/logistic"
	"gradients/gen/mixture"
	"gradients/gen/network"
	"gradients/gen/rosenbrock"
)

const (
	small, usual, large = 1, 100, 1000 // scales

	patience  = 50 * time.Millisecond // for one measurement in one round
	noise     = 1.05
	maxGrowth = 20 // more than ten, since the larger size may leave a cache
)

// A loss makes the calls of a function and of its gradient, at some scale.
type loss struct {
	name string
	make func(scale int) (value, gradient func())
}

var losses = []loss{
	{"Logistic", func(scale int) (value, gradient func()) {
		w, x, y := floats(64), floats(scale*200*64), floats(scale*200)
		return func() { logistic.Logistic(w, x, y) }, func() { logistic.LogisticGrad(w, x, y) }
	}},
	{"Network", func(scale int) (value, gradient func()) {
		w, v, x, y := rows(64, 48), floats(64), rows(scale*10, 48), floats(scale*10)
		return func() { network.Network(w, v, x, y) }, func() { network.NetworkGrad(w, v, x, y) }
	}},
	{"Layers", func(scale int) (value, gradient func()) {
		v, w, x := floats(128*128), floats(128*128), floats(scale*5*128)
		return func() { layers.Layers(v, w, x, 128) }, func() { layers.LayersGrad(v, w, x, 128) }
	}},
	{"Mixture", func(scale int) (value, gradient func()) {
		m, w, x := floats(5), floats(5), floats(scale*1000)
		return func() { mixture.Mixture(m, w, x) }, func() { mixture.MixtureGrad(m, w, x) }
	}},
	{"Graph", func(scale int) (value, gradient func()) {
		h, from, to := floats(1000), indices(scale*4000, 1000), indices(scale*4000, 1000)
		return func() { graph.Graph(h, from, to) }, func() { graph.GraphGrad(h, from, to) }
	}},
	{"Rosenbrock", func(scale int) (value, gradient func()) {
		x := floats(scale * 1000)
		return func() { rosenbrock.Rosenbrock(x) }, func() { rosenbrock.RosenbrockGrad(x) }
	}},
	{"Diffusion", func(scale int) (value, gradient func()) {
		u := floats(20_000)
		return func() { diffusion.Diffusion(u, 0.1, scale) }, func() { diffusion.DiffusionGrad(u, 0.1, scale) }
	}},
}

// BenchmarkGradient fails if a gradient is slower on two cores than on one, or does not take linear time. Each iteration
// is a round of all the measurements, and the best of each counts.
func BenchmarkGradient(b *testing.B) {
	if runtime.NumCPU() < 2 {
		b.Skip("it needs two cores")
	}
	for _, l := range losses {
		b.Run(l.name, l.benchmark)
	}
}

func (l loss) benchmark(b *testing.B) {
	type trial struct {
		gradient func()
		one, two float64 // seconds
	}
	value, _ := l.make(usual)
	plain, trials := math.Inf(1), map[int]*trial{}
	scales := []int{small, usual, large}
	for _, scale := range scales {
		_, gradient := l.make(scale)
		trials[scale] = &trial{gradient, math.Inf(1), math.Inf(1)}
	}
	for b.Loop() {
		plain = min(plain, fastest(2, value))
		for _, scale := range scales {
			t := trials[scale]
			t.one, t.two = min(t.one, fastest(1, t.gradient)), min(t.two, fastest(2, t.gradient))
		}
	}

	growth := trials[large].two / trials[usual].two
	b.ReportMetric(1e9*trials[usual].two, "ns/op")
	b.ReportMetric(trials[usual].two/plain, "calls")
	b.ReportMetric(growth, "growth")
	if growth > maxGrowth {
		b.Errorf("ten times the size takes %.1f times as long", growth)
	}
	for _, scale := range scales {
		gain := trials[scale].one / trials[scale].two
		b.ReportMetric(gain, fmt.Sprint("gain@", float64(scale)/usual))
		if gain*noise < 1 {
			b.Errorf("at scale %d, two cores take %.2f times as long as one", scale, 1/gain)
		}
	}
}

// fastest returns the fewest seconds that f takes.
func fastest(cores int, f func()) float64 {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(cores))
	best := time.Hour
	for first := time.Now(); time.Since(first) < patience; {
		start := time.Now()
		f()
		best = min(best, time.Since(start))
	}
	return best.Seconds()
}

func floats(n int) []float64 {
	x := make([]float64, n)
	for i := range x {
		x[i] = 0.05 + rand.Float64()/10
	}
	return x
}

func rows(n, width int) [][]float64 { return slices.Collect(slices.Chunk(floats(n*width), width)) }

func indices(n, bound int) []int {
	at := make([]int, n)
	for i := range at {
		at[i] = rand.IntN(bound)
	}
	return at
}
