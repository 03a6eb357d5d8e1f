// Package probe counts what generated code does. A trial adds the calls to it while building.
package probe

import "sync/atomic"

// Counts says how often each thing happened.
type Counts struct {
	Passed, Failed int64 // guards
	Shared         int64 // loops offered to other cores
	Assembly       int64 // calls of assembly
}

var passed, failed, shared, assembly atomic.Int64

// Take returns the counts since it was last called.
func Take() Counts { return Counts{passed.Swap(0), failed.Swap(0), shared.Swap(0), assembly.Swap(0)} }

// Region is deferred by a region. One that panics has passed its guard, but is not counted.
func Region(ran *bool) {
	if r := recover(); r != nil {
		panic(r)
	}
	if *ran {
		passed.Add(1)
	} else {
		failed.Add(1)
	}
}

// Shared notes a loop that is offered to other cores.
func Shared() { shared.Add(1) }

// Assembly notes a call of assembly.
func Assembly() { assembly.Add(1) }
