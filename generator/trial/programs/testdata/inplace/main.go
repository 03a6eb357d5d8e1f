// Inplace calls what as= declares, and prints what that does.
package main

import (
	"fmt"
	. "math"
	"slices"
	"testing"

	"github.com/futgen/futgen/generator/trial/probe"
)

// These are the names that generated code would like for its own.
var kernel, rt, check, checking, futgenkernel = 3, 0, 0, 0, 0

type level int32

type canvas struct {
	pixels []level
	gain   level
}

type brightener interface{ Brighten(int, ...level) level }

func (c *canvas) shift(by level) {
	for i := range c.pixels {
		c.pixels[i] = c.pixels[i]*c.gain + by + level(kernel)
	}
}

// brighten changes the pixels a number of times, and returns their sum.
//
//futgen:entry as=Brighten
func (c *canvas) brighten(times int, by ...level) level {
	if times > 1 {
		c.brighten(times-1, by...)
	}
	c.shift(by[0])
	var sum level
	for _, p := range c.pixels {
		sum += p
	}
	return sum
}

type column[T ~float32 | ~int16] struct{ values []T }

//futgen:entry as=fastClamp
func (c column[T]) clamp(limit T) {
	for i, v := range c.values {
		c.values[i] = min(v, limit)
	}
}

// roots has only exact loops, of which the first can have vectors.
//
//futgen:entry as=fastRoots
func roots(y, x []float32, _ int) (_, sum float32) {
	//futgen:exact
	for i, v := range x {
		y[i] = float32(Sqrt(float64(v)))
	}
	//futgen:exact
	for _, v := range y {
		sum += v
	}
	return y[0], sum
}

//futgen:entry as=fastTotal
func total(y []float32) (sum float32) {
	for _, v := range y {
		sum += v
	}
	return sum
}

//futgen:entry as=Noisy
func noisy(x []int32) {
	for i := range x {
		x[i]++
	}
	fmt.Println("once")
}

func ramp[T level | float32 | int16](n int) (x []T) {
	for i := range n {
		x = append(x, T(i%1000))
	}
	return x
}

func report(name string, same bool) {
	counts := probe.Take()
	fmt.Println(name, "same:", same, "regions:", counts.Passed, "vector:", counts.Assembly > 0)
}

func main() {
	const n = 100_000
	fast, slow := &canvas{ramp[level](n), 3}, &canvas{ramp[level](n), 3}
	report("method", brightener(fast).Brighten(2, 5) == slow.brighten(2, 5) && slices.Equal(fast.pixels, slow.pixels))

	a, b := column[int16]{ramp[int16](n)}, column[int16]{ramp[int16](n)}
	a.fastClamp(9)
	b.clamp(9)
	report("generic", slices.Equal(a.values, b.values))

	x, y, z := ramp[float32](n), make([]float32, n), make([]float32, n)
	_, got := fastRoots(y, x, 0)
	_, want := roots(z, x, 0)
	report("exact", got == want && slices.Equal(y, z))
	report("regrouped", fastTotal(y) == want)

	Noisy(make([]int32, 3))
	small := column[float32]{x[:8]}
	fmt.Println("allocates:", testing.AllocsPerRun(1, func() { small.fastClamp(2) }) > 0)
}
