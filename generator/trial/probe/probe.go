// Package probe counts what generated code does. A trial adds the calls to it while building.
package probe

import "sync/atomic"

// Counts says how often each thing happened.
type Counts struct {
	Passed, Failed int64 // guards; a tail counts only if it fails
	Tails          int64 // tails that ran
	Products       int64 // guards of blocked products that passed; their failures are not counted
	Scheduled      int64 // likewise, of nests in another order
	Launched       int64 // regions that ran on a GPU; their failures are not counted
	Shared         int64 // loops offered to other cores
	Assembly       int64 // calls of assembly
	Wide           int64 // those of them with 512-bit vectors
	Made           int64 // blocks from the heap
	Recycled       int64 // blocks from the pool, or from an earlier iteration
}

var passed, failed, tails, products, scheduled, launched, shared, assembly, wide, made, recycled atomic.Int64

// Take returns the counts since it was last called.
func Take() Counts {
	return Counts{passed.Swap(0), failed.Swap(0), tails.Swap(0), products.Swap(0), scheduled.Swap(0), launched.Swap(0), shared.Swap(0), assembly.Swap(0), wide.Swap(0), made.Swap(0), recycled.Swap(0)}
}

// Plus adds up the counts that say how far a call got.
func (c Counts) Plus(d Counts) Counts {
	return Counts{
		Passed: c.Passed + d.Passed, Tails: c.Tails + d.Tails, Scheduled: c.Scheduled + d.Scheduled, Launched: c.Launched + d.Launched,
		Shared: c.Shared + d.Shared, Assembly: c.Assembly + d.Assembly, Wide: c.Wide + d.Wide,
	}
}

// A Way is one of the runs of generated code that a call compares.
type Way struct {
	Name   string
	Choose func()
}

// In a program that holds several variants at once, Ways switch between them.
var (
	Ways       []Way
	Sequential bool // the code for the tag futgen_seq runs
)

// Region is deferred by the region of a loop. One that panics has passed its guard, but is not counted.
func Region(ran *bool) { leave(recover(), *ran, &passed) }

// Tail is deferred by a tail, and counts likewise.
func Tail(ran *bool) { leave(recover(), *ran, &tails) }

func leave(panicked any, ran bool, count *atomic.Int64) {
	if panicked != nil {
		panic(panicked)
	}
	if !ran {
		count = &failed
	}
	count.Add(1)
}

// Product is deferred by the region of a blocked product, which another backs up.
func Product(ran *bool) {
	if *ran {
		passed.Add(1)
		products.Add(1)
	}
}

// Scheduled is like Product, for a nest in another order.
func Scheduled(ran *bool) {
	if *ran {
		passed.Add(1)
		scheduled.Add(1)
	}
}

// Launched is deferred by a region for a GPU.
func Launched(ran *bool) {
	if *ran {
		launched.Add(1)
	}
}

// Shared notes a loop that is offered to other cores.
func Shared() { shared.Add(1) }

// Assembly notes a call of assembly.
func Assembly() { assembly.Add(1) }

// Wide notes that it has 512-bit vectors.
func Wide() { wide.Add(1) }

// Made notes a block from the heap.
func Made() { made.Add(1) }

// Recycled notes a block that may have been used before.
func Recycled() { recycled.Add(1) }
