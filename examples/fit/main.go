// Fit finds the peaks in a noisy spectrum with gonum's L-BFGS and a generated gradient, and plots them to fit.png.
package main

import (
	"fmt"
	"image/color"
	"log"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/optimize"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"

	"github.com/futgen/futgen/examples/fit/model"
	"github.com/futgen/futgen/examples/fit/model/gen/loss"
)

const (
	samples = 200_000
	plotted = 1000
	span    = 10
	noise   = 0.2
)

var (
	truth = []float64{1.5, 2.5, math.Log(0.4), 3, 5, math.Log(0.8), 2, 7, math.Log(0.3)}
	guess = []float64{1, 2, 0, 1, 5, 0, 1, 7.5, 0}
)

func main() {
	xs, ys := measure()
	result, err := fit(xs, ys)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%d gradients in %v leave an error of %.4f\n", result.GradEvaluations, result.Runtime, math.Sqrt(result.F))
	for peak := range slices.Chunk(result.X, model.PerPeak) {
		fmt.Printf("height %.3f at %.3f, width %.3f\n", peak[0], peak[1], math.Exp(peak[2]))
	}
	if err := draw("fit.png", xs, ys, result.X); err != nil {
		log.Fatal(err)
	}
}

func measure() (xs, ys []float64) {
	random := rand.New(rand.NewPCG(1, 2))
	for range samples {
		x := span * random.Float64()
		xs, ys = append(xs, x), append(ys, model.At(truth, x)+noise*random.NormFloat64())
	}
	return xs, ys
}

func fit(xs, ys []float64) (*optimize.Result, error) {
	return optimize.Minimize(optimize.Problem{
		Func: func(params []float64) float64 { return loss.Loss(params, xs, ys) },
		Grad: func(gradient, params []float64) {
			_, dParams := loss.LossGrad(params, xs, ys)
			copy(gradient, dParams)
		},
	}, guess, &optimize.Settings{GradientThreshold: 1e-7}, &optimize.LBFGS{})
}

func draw(file string, xs, ys, params []float64) error {
	points := make(plotter.XYs, plotted)
	for i := range points {
		points[i] = plotter.XY{X: xs[i], Y: ys[i]}
	}
	dots, err := plotter.NewScatter(points)
	if err != nil {
		return err
	}
	dots.Color, dots.Radius = color.Gray{Y: 150}, 1
	curve := func(params []float64) *plotter.Function {
		f := plotter.NewFunction(func(x float64) float64 { return model.At(params, x) })
		f.Samples = 400
		return f
	}
	start, end := curve(guess), curve(params)
	start.Dashes = []vg.Length{4, 4}
	end.Color, end.Width = color.RGBA{R: 200, A: 255}, 2

	p := plot.New()
	p.Title.Text, p.Legend.Top = "Three peaks", true
	p.Add(dots, start, end)
	p.Legend.Add("samples", dots)
	p.Legend.Add("first guess", start)
	p.Legend.Add("fit", end)
	return p.Save(20*vg.Centimeter, 12*vg.Centimeter, file)
}
