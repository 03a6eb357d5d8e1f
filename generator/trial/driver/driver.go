// Package driver is the inside of the program that a trial builds. It makes arguments, calls each source function
// and its generated twin, and reports how they differ.
package driver

import (
	"encoding/json"
	"flag"
	"fmt"
	"iter"
	"log"
	"math/rand/v2"
	"os"
	"reflect"
	"runtime"
	"slices"
	"time"

	"github.com/futgen/futgen/generator/trial/probe"
)

// A Size is a number of rows and columns. Their product is the length of a flat slice.
type Size struct{ Rows, Cols int }

// Sizes are those at which every call is made: short of a vector, with and without tails, and last one that is worth
// sharing among cores.
var Sizes = []Size{{0, 3}, {2, 0}, {1, 1}, {3, 1}, {1, 7}, {4, 4}, {3, 11}, {9, 15}, {37, 67}, {389, 401}}

// Printed is the number of sizes, from the first, for which a report holds the source's outcome.
const Printed = 8

// patience is how long one call may take, at all sizes, before it counts as endless.
const patience = time.Minute

// A Call makes its arguments at a size, and passes them to the function that [Pick] returns.
type Call struct {
	Near bool   // floats may differ from the source's in their last digits, though not with the number of cores
	Seed uint64 // not zero; in a hunt, it varies the sizes and the data
	Make func(side *Side, n, rows, cols int)
}

// A Side is one of the two functions under comparison.
type Side struct {
	generated bool
	outcome   *Outcome

	derivative *Derivative                                      // if the call is of one
	derived    []float64                                        // what it returned beyond the results
	visit      func(source reflect.Value, args []reflect.Value) // if not nil, takes the place of the call
}

// Pick returns the side's function, wrapped so that it records its arguments and results.
func Pick[F any](side *Side, source, generated F) F {
	f := reflect.ValueOf(source)
	if side.generated {
		f = reflect.ValueOf(generated)
	}
	return reflect.MakeFunc(f.Type(), func(args []reflect.Value) []reflect.Value {
		side.outcome.Args = args
		side.outcome.Results = call(f, args)
		return side.outcome.Results
	}).Interface().(F)
}

// A Report says what happened to one call.
type Report struct {
	Difference string       // the first one, if any
	Source     []string     // the source's outcomes at the sizes that are printed
	Panic      string       // the source's, at the last size
	Counts     probe.Counts // at the last size

	Reached map[string]probe.Counts // in a hunt, by way: the totals over the sizes at which the source returned
}

// Main makes the calls from the one that the flag -from gives, and prints a line of JSON after each.
func Main(calls []Call) {
	from := flag.Int("from", 0, "the first call to make")
	once := flag.Bool("once", false, "make each call with one number of cores, as suits an emulator")
	small := flag.Bool("small", false, "leave out the largest size")
	hunt := flag.Bool("hunt", false, "vary sizes and data from call to call, and take the ways that the program offers")
	flag.Parse()
	if *small {
		Sizes = Sizes[:len(Sizes)-1]
	}
	ways := []probe.Way{onCores(1), onCores(2), onCores(7)}
	if probe.Ways != nil {
		ways = probe.Ways
	} else if *once {
		ways = ways[1:2]
	}
	for _, call := range calls[*from:] {
		if *hunt {
			seed = call.Seed
		}
		watchdog := time.AfterFunc(patience, func() { panic("the call does not end") })
		if err := json.NewEncoder(os.Stdout).Encode(call.report(*small, ways)); err != nil {
			log.Fatal(err)
		}
		watchdog.Stop()
	}
}

func onCores(n int) probe.Way {
	return probe.Way{Name: fmt.Sprint("GOMAXPROCS=", n), Choose: func() { runtime.GOMAXPROCS(n) }}
}

// seed is that of the current call in a hunt, and otherwise zero.
var seed uint64

// sizes yields those at which to make the current call. A hunt takes the short ones of Sizes, some at random, and one at
// which most loops are shared among cores. It adds one at which all are for half of the calls that still need it, and for
// a few others. Fewer still get one at which stores bypass the caches.
func (r *Report) sizes(small bool) iter.Seq2[int, Size] {
	if seed == 0 {
		return slices.All(Sizes)
	}
	random := rand.New(rand.NewPCG(seed, 0))
	around := func(least, most int) Size {
		return Size{least + random.IntN(most-least), least + random.IntN(most-least)}
	}
	sizes := append(slices.Clone(Sizes[:Printed-1]), Size{1, 1 + random.IntN(70)}, Size{1 + random.IntN(70), 2}, around(2, 20), around(16, 70))
	if small {
		return slices.All(sizes)
	}
	return func(yield func(int, Size) bool) {
		for k, size := range append(sizes, around(100, 170)) {
			if !yield(k, size) {
				return
			}
		}
		unshared := r.Panic == "" && r.Counts.Passed > 0
		for _, counts := range r.Reached {
			unshared = unshared && counts.Shared == 0
		}
		if odds := random.IntN(256); odds == 0 {
			yield(len(sizes)+1, around(1030, 1500))
		} else if odds <= 8 || unshared && odds%2 == 0 {
			yield(len(sizes)+1, around(370, 420))
		}
	}
}

func (c Call) report(small bool, ways []probe.Way) Report {
	r := Report{Reached: map[string]probe.Counts{}}
	for k, size := range r.sizes(small) {
		source := c.observe(size, k, &Side{})
		if source.Args == nil && source.Panic != "" {
			return Report{Difference: fmt.Sprintf("at %v, making the arguments panics with %s", size, source.Panic)}
		}
		if r.Panic = source.Panic; k < Printed && seed == 0 {
			r.Source = append(r.Source, source.String())
		}
		// The first run is held to the source, and each other to the one before.
		compare, reference := comparison{want: source, near: c.Near}, "the source"
		var last *Side
		for turn, way := range ways {
			way.Choose()
			probe.Take()
			side := &Side{generated: true}
			compare.got = c.observe(size, k+turn+int(seed>>32&1), side)
			if r.Counts = probe.Take(); seed != 0 && source.Panic == "" {
				r.Reached[way.Name] = r.Reached[way.Name].Plus(r.Counts)
			}
			d := compare.difference()
			if d == "" && side.derivative != nil && source.Panic == "" {
				d, last = c.checkDerivative(size, side, last), side
			}
			if d != "" && r.Difference == "" {
				r.Difference = fmt.Sprintf("at %d by %d and %s, against %s: %s", size.Rows, size.Cols, way.Name, reference, d)
			}
			compare.want.Release()
			compare, reference = comparison{want: compare.got}, way.Name
		}
		compare.want.Release()
	}
	return r
}

func (c Call) observe(size Size, placement int, side *Side) *Outcome {
	return Observe(placement, func(o *Outcome) {
		side.outcome = o
		c.Make(side, size.Rows*size.Cols, size.Rows, size.Cols)
	})
}

func call(f reflect.Value, args []reflect.Value) []reflect.Value {
	if f.Type().IsVariadic() {
		return f.CallSlice(args)
	}
	return f.Call(args)
}
