// Package driver is the inside of the program that a trial builds. It makes arguments, calls each source function
// and its generated twin, and reports how they differ.
package driver

import (
	"encoding/json"
	"flag"
	"fmt"
	"log"
	"os"
	"reflect"
	"runtime"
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
	Near bool // floats may differ from the source's in their last digits, though not with the number of cores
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
		if f.Type().IsVariadic() {
			side.outcome.Results = f.CallSlice(args)
		} else {
			side.outcome.Results = f.Call(args)
		}
		return side.outcome.Results
	}).Interface().(F)
}

// A Report says what happened to one call.
type Report struct {
	Difference string       // the first one, if any
	Source     []string     // the source's outcomes at the sizes that are printed
	Panic      string       // the source's, at the last size
	Counts     probe.Counts // at the last size
}

// Main makes the calls from the one that the flag -from gives, and prints a line of JSON after each.
func Main(calls []Call) {
	from := flag.Int("from", 0, "the first call to make")
	once := flag.Bool("once", false, "make each call with one number of cores, as suits an emulator")
	small := flag.Bool("small", false, "leave out the largest size")
	flag.Parse()
	if *small {
		Sizes = Sizes[:len(Sizes)-1]
	}
	cores := []int{1, 2, 7}
	if *once {
		cores = []int{2}
	}
	for _, call := range calls[*from:] {
		watchdog := time.AfterFunc(patience, func() { panic("the call does not end") })
		if err := json.NewEncoder(os.Stdout).Encode(call.report(cores)); err != nil {
			log.Fatal(err)
		}
		watchdog.Stop()
	}
}

func (c Call) report(cores []int) (r Report) {
	for k, size := range Sizes {
		source := c.observe(size, &Side{})
		if source.Args == nil && source.Panic != "" {
			return Report{Difference: fmt.Sprintf("at %v, making the arguments panics with %s", size, source.Panic)}
		}
		if r.Panic = source.Panic; k < Printed {
			r.Source = append(r.Source, source.String())
		}
		// The first run is held to the source, and each other to the one before.
		compare, reference := comparison{want: source, near: c.Near}, "the source"
		var last *Side
		for _, procs := range cores {
			runtime.GOMAXPROCS(procs)
			probe.Take()
			side := &Side{generated: true}
			compare.got = c.observe(size, side)
			r.Counts = probe.Take()
			d := compare.difference()
			if d == "" && side.derivative != nil && source.Panic == "" {
				d, last = c.checkDerivative(size, side, last), side
			}
			if d != "" && r.Difference == "" {
				r.Difference = fmt.Sprintf("at %d by %d and GOMAXPROCS=%d, against %s: %s", size.Rows, size.Cols, procs, reference, d)
			}
			compare, reference = comparison{want: compare.got}, "fewer cores"
		}
	}
	return r
}

func (c Call) observe(size Size, side *Side) *Outcome {
	return Observe(func(o *Outcome) {
		side.outcome = o
		c.Make(side, size.Rows*size.Cols, size.Rows, size.Cols)
	})
}
