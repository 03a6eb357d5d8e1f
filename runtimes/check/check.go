// Package check compares a call of a generated function with a run of its source. It is used under the build tag
// futgen_check.
//
// The source runs first, on a copy of all that the arguments reach through pointers and slices, in which the same
// things overlap. When the generated function returns, its results and the arguments must equal the source's, bit for
// bit but for a NaN's payload. For the allowances that an inexact entry gets, see tolerance.go.
package check

import (
	"fmt"
	"reflect"
	"sync/atomic"
)

// An Entry describes a generated function.
type Entry struct {
	Name   string
	Source any // the function that it was generated from, with any receiver as its first parameter

	FloatBits int  // the size of the narrowest float that it computes with, or 0 if there is none
	Inexact   bool // it regroups floats, or approximates a function
	Branches  bool // a small change in a float may change something by a step
}

// These count the checked calls, to tell whether one ran alone.
var started, finished atomic.Int64

// A call is one of a generated function.
type call struct {
	Entry
	live   *memory // the caller's
	before *memory // a copy of it, which nothing writes
	source outcome
}

// An outcome is all that can be seen after a run.
type outcome struct {
	memory   *memory
	results  []reflect.Value
	panicked bool
	panic    any
}

// Start runs the source on copies of args. The generated function must defer the function that Start returns, with
// pointers to its results. That panics if they differ from the source's.
func (e Entry) Start(args []any) func(results ...any) {
	number := started.Add(1)
	alone := finished.Load() == number-1
	c := &call{Entry: e, live: capture(reflect.TypeOf(e.Source), args)}
	if c.live == nil {
		return func(...any) { finished.Add(1) }
	}
	c.before = c.live.clone()
	c.source = c.run(c.before.clone())
	return func(results ...any) {
		defer finished.Add(1)
		got := outcome{memory: c.live, panic: recover()}
		got.panicked = got.panic != nil
		for _, pointer := range results {
			got.results = append(got.results, reflect.ValueOf(pointer).Elem())
		}
		if text := c.judge(got, alone && started.Load() == number); text != "" {
			panic(fmt.Errorf("futgen_check: %s differs from its source: %s", e.Name, text))
		}
		if got.panicked {
			panic(got.panic)
		}
	}
}

// run calls the source with the arguments in m.
func (c *call) run(m *memory) (o outcome) {
	defer func() { o.panic = recover() }()
	o.memory, o.panicked = m, true
	source := reflect.ValueOf(c.Source)
	invoke := source.Call
	if source.Type().IsVariadic() {
		invoke = source.CallSlice
	}
	for _, result := range invoke(m.arguments()) {
		o.results = append(o.results, variable(result.Type(), result))
	}
	o.panicked = false
	return o
}

// judge describes the first difference from the source that the promise does not allow, if there is one.
func (c *call) judge(got outcome, alone bool) string {
	tolerance := newTolerance(c)
	for d := range differences(got, c.source) {
		// What the source leaves alone may be another goroutine's to write.
		if d.want.IsValid() && (!alone || !d.inSlice) && c.source.memory.isAsIn(c.before, d.want) {
			continue
		}
		if !tolerance.allows(d) {
			return d.String()
		}
	}
	return ""
}
