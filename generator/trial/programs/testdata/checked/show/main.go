// Show calls the entries, and prints how each call ends.
package main

import (
	"fmt"
	"math"
	"slices"

	"example.com/trial/checked"
	"example.com/trial/checked/gen/saxpy"
	"example.com/trial/checked/gen/softmax"
	"github.com/futgen/futgen/generator/trial/probe"
)

func main() {
	x := make([]float32, 50_000)
	for i := range x {
		x[i] = float32(math.Sin(float64(i)))
	}
	show := func(name string, call func()) {
		defer func() { fmt.Println(name, "vector:", probe.Take().Assembly > 0, "panic:", recover()) }()
		call()
	}
	show("smear", func() { checked.FastSmear(slices.Repeat([]int32{1}, 1000)) })
	show("saxpy", func() { saxpy.Saxpy(2, []float32{999: 1}, make([]float32, 1000)) })
	show("overlap", func() { saxpy.Saxpy(0, x[1:], x) })
	show("short", func() { saxpy.Saxpy(0, x, nil) })
	show("softmax", func() { softmax.Softmax(checked.NewGrid(x)) })
}
