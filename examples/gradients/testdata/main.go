// The main program of the script run.
package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"runtime"
	"slices"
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
	rounds    = 5
	patience  = 100 * time.Millisecond // for one measurement in one round
	noise     = 1.05
	maxGrowth = 20 // more than ten, since the larger size may leave a cache
)

// A loss makes the calls of a function and of its gradient, at some multiple of its usual size.
type loss struct {
	name string
	make func(scale int) (value, gradient func())
}

var losses = []loss{
	{"Logistic", func(scale int) (value, gradient func()) {
		w, x, y := floats(64), floats(scale*20_000*64), floats(scale*20_000)
		return func() { logistic.Logistic(w, x, y) }, func() { logistic.LogisticGrad(w, x, y) }
	}},
	{"Network", func(scale int) (value, gradient func()) {
		w, v, x, y := rows(64, 48), floats(64), rows(scale*1000, 48), floats(scale*1000)
		return func() { network.Network(w, v, x, y) }, func() { network.NetworkGrad(w, v, x, y) }
	}},
	{"Layers", func(scale int) (value, gradient func()) {
		v, w, x := floats(128*128), floats(128*128), floats(scale*512*128)
		return func() { layers.Layers(v, w, x, 128) }, func() { layers.LayersGrad(v, w, x, 128) }
	}},
	{"Mixture", func(scale int) (value, gradient func()) {
		m, w, x := floats(5), floats(5), floats(scale*100_000)
		return func() { mixture.Mixture(m, w, x) }, func() { mixture.MixtureGrad(m, w, x) }
	}},
	{"Graph", func(scale int) (value, gradient func()) {
		h, from, to := floats(1000), indices(scale*400_000, 1000), indices(scale*400_000, 1000)
		return func() { graph.Graph(h, from, to) }, func() { graph.GraphGrad(h, from, to) }
	}},
	{"Rosenbrock", func(scale int) (value, gradient func()) {
		x := floats(scale * 1_000_000)
		return func() { rosenbrock.Rosenbrock(x) }, func() { rosenbrock.RosenbrockGrad(x) }
	}},
	{"Diffusion", func(scale int) (value, gradient func()) {
		u := floats(20_000)
		return func() { diffusion.Diffusion(u, 0.1, scale*100) }, func() { diffusion.DiffusionGrad(u, 0.1, scale*100) }
	}},
}

func main() {
	status := 0
	fmt.Println("| function | gradient, ms | in calls of the function | on one core | at ten times the size |\n| --- | --- | --- | --- | --- |")
	for _, l := range losses {
		if len(os.Args) > 1 && !slices.Contains(os.Args[1:], l.name) {
			continue
		}
		value, gradient := l.make(1)
		_, larger := l.make(10)
		plain, two, one, ten := time.Hour, time.Hour, time.Hour, time.Hour
		for range rounds {
			plain, two, one, ten = min(plain, fastest(2, value)), min(two, fastest(2, gradient)), min(one, fastest(1, gradient)), min(ten, fastest(2, larger))
		}
		alone, growth := one.Seconds()/two.Seconds(), ten.Seconds()/two.Seconds()
		fmt.Printf("| %s | %.2f | %.1f | %.2f× | %.1f× |\n", l.name, 1000*two.Seconds(), two.Seconds()/plain.Seconds(), alone, growth)
		if alone*noise < 1 || growth > maxGrowth {
			fmt.Fprintln(os.Stderr, l.name, "does not scale")
			status = 1
		}
	}
	os.Exit(status)
}

func fastest(cores int, f func()) time.Duration {
	runtime.GOMAXPROCS(cores)
	best := time.Hour
	for first := time.Now(); time.Since(first) < patience; {
		start := time.Now()
		f()
		best = min(best, time.Since(start))
	}
	return best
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
