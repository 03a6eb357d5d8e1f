// Driver runs compiled kernels beside the interpreter, and reports where they differ. The test adds the kernels.
package main

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"reflect"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"unsafe"

	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/ir/interp"
	"github.com/futgen/futgen/ir/irtext"
)

// A kernel is one compiled function. Its pointer parameters come right after its range, in the order of arrays.
type kernel struct {
	name, source string
	run          any
	resume       any // the function that run calls until it is done, if the arrays may move in between
	arrays       []array
	tame         bool // its floats are small integers, so that sums are exact in any order
	shortest     int  // of the ranges that go to the assembly
	origin       int  // of the ranges: the iteration that has the first element of each array
	lengths      []int
}

// An array has a fixed number of elements, and some more for each iteration.
type array struct {
	elem        ir.Type
	fixed, each int
}

// portableCalls counts the calls that did not go to the assembly.
var portableCalls int

func main() {
	debug.SetPanicOnFault(true)
	debug.SetGCPercent(1000) // collections are slow under an emulator
	failed := false
	for _, k := range kernels {
		if err := k.test(); err != nil {
			fmt.Printf("%s: %v\n%s\n", k.name, err, k.source)
			failed = true
		}
	}
	if failed {
		os.Exit(1)
	}
}

func (k kernel) test() error {
	program, err := irtext.Parse(k.source)
	if err != nil {
		return err
	}
	for trial, hi := range k.lengths {
		lo := 0
		if trial%3 == 2 {
			lo = hi / 3
		}
		if err := k.compare(program.Funcs[0], lo, hi, trial); err != nil {
			return fmt.Errorf("from %d to %d: %w", lo, hi, err)
		}
	}
	return nil
}

func (k kernel) compare(f *ir.Func, lo, hi, trial int) error {
	random := rand.New(rand.NewPCG(uint64(trial), 1))
	var machine interp.Machine
	var want, got [][]byte
	defer unmapAll()
	modelArgs := []uint64{uint64(k.origin + lo), uint64(k.origin + hi)}
	nativeArgs := slices.Clone(modelArgs)
	for i, a := range k.arrays {
		data := k.fill(random, a.elem, a.fixed+a.each*hi, i)
		want, got = append(want, data), append(got, fenced(data, trial%2 == 0))
		modelArgs, nativeArgs = append(modelArgs, machine.Share(data)), append(nativeArgs, address(got[i]))
		if a.elem == ir.Ptr {
			pointInto(want[i], modelArgs[1+i], k.arrays[i-1].elem)
			pointInto(got[i], nativeArgs[1+i], k.arrays[i-1].elem)
		}
	}
	for _, p := range f.Body.Params[len(modelArgs):] {
		if p.Type == ir.Version {
			modelArgs = append(modelArgs, 0)
			continue
		}
		bits := k.draw(random, p.Type)
		modelArgs, nativeArgs = append(modelArgs, bits), append(nativeArgs, bits)
	}

	wantResults, wantErr := machine.Run(f, modelArgs...)
	portableCalls = 0
	gotResults, panicked := k.call(nativeArgs, got, k.resume != nil && wantErr == nil && hi-lo >= k.shortest && trial%2 == 1)
	var stop *interp.Stop
	switch {
	case errors.As(wantErr, &stop) && stop.Kind == interp.Panicked:
		if fault, ok := panicked.(runtime.Error); !ok || !strings.Contains(fault.Error(), stop.Text) {
			return fmt.Errorf("got the panic %v, want %q", panicked, stop.Text)
		}
		return nil
	case wantErr != nil:
		return wantErr
	case panicked != nil:
		return fmt.Errorf("panic: %v", panicked)
	case (portableCalls > 0) != (hi-lo < k.shortest):
		return fmt.Errorf("the portable version ran %d times", portableCalls)
	case hi-lo < k.shortest:
		return nil
	}
	for i, v := range f.Body.Yield {
		if !same(v.Type, gotResults[i], wantResults[i]) {
			return fmt.Errorf("result %d is %#x, want %#x", i, gotResults[i], wantResults[i])
		}
	}
	for i, a := range k.arrays {
		for at := 0; at < len(want[i]) && a.elem != ir.Ptr; at += a.elem.Size() {
			if x, y := decode(a.elem, got[i][at:]), decode(a.elem, want[i][at:]); !same(a.elem, x, y) {
				return fmt.Errorf("element %d of array %d is %#x, want %#x", at/a.elem.Size(), i, x, y)
			}
		}
	}
	return nil
}

// call runs the kernel. If moving, it moves the arrays at each of the first pauses, as when a stack grows.
func (k kernel) call(args []uint64, arrays [][]byte, moving bool) (results []uint64, panicked any) {
	defer func() { panicked = recover() }()
	if !moving {
		return invoke(k.run, args), nil
	}
	state := fenced(make([]byte, 1<<14), false)
	for pauses := 0; ; pauses++ {
		results = invoke(k.resume, append(slices.Clone(args), address(state)))
		if status := int64(results[len(results)-1]); status >= 0 {
			return results, nil
		}
		for i, old := range arrays {
			if pauses < 5 {
				arrays[i] = fenced(old, true)
				args[2+i] = address(arrays[i])
				clear(old)
			}
		}
	}
}

// invoke calls a function of scalars, given as bits.
func invoke(function any, args []uint64) (results []uint64) {
	f := reflect.ValueOf(function)
	var in []reflect.Value
	for i := range args {
		in = append(in, reflect.NewAt(f.Type().In(i), unsafe.Pointer(&args[i])).Elem())
	}
	for _, out := range f.Call(in) {
		bits := new(uint64)
		reflect.NewAt(out.Type(), unsafe.Pointer(bits)).Elem().Set(out)
		results = append(results, *bits)
	}
	return results
}

func same(t ir.Type, x, y uint64) bool {
	return t.Wrap(x) == t.Wrap(y) || t.IsFloat() && t.FloatOf(x) != t.FloatOf(x) && t.FloatOf(y) != t.FloatOf(y)
}
