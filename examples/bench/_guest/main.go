// Guest measures what generated code costs the program around it. See ../run-guest.
package main

import (
	"fmt"
	"os"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/futgen/futgen/examples/bench/cases"
	"github.com/futgen/futgen/examples/bench/kernels/gen/dot"
)

func main() {
	map[string]func(){"crowd": crowd, "idle": idle, "collect": collect}[os.Args[1]]()
}

// kernel returns a call that takes about 50 µs back to back.
func kernel() func() {
	x, y := slices.Repeat([]float32{1}, 600_000), slices.Repeat([]float32{2}, 600_000)
	return func() { dot.Dot(x, y) }
}

// crowd prints how many calls 64 goroutines make in a second.
func crowd() {
	var calls atomic.Int64
	var group sync.WaitGroup
	call, start := kernel(), time.Now()
	for range 64 {
		group.Go(func() {
			for time.Since(start) < time.Second {
				call()
				calls.Add(1)
			}
		})
	}
	group.Wait()
	fmt.Printf("%.0f calls a second\n", float64(calls.Load())/time.Since(start).Seconds())
}

// idle prints the share of a core that a process uses when it makes a call every 10 ms.
func idle() {
	used := func() time.Duration {
		var usage syscall.Rusage
		syscall.Getrusage(syscall.RUSAGE_SELF, &usage)
		return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
	}
	for _, call := range []func(){func() {}, kernel()} { // the first shows what waking up costs
		busy := median(1000, 0, call)
		before, start := used(), time.Now()
		median(300, 10*time.Millisecond, call)
		fmt.Printf("a call of %v every 10 ms uses %.2f%% of a core\n", busy, 100*(used()-before).Seconds()/time.Since(start).Seconds())
	}
}

// collect prints how long a collection takes alone, and beside each entry.
func collect() {
	const samples, rest = 21, 3 * time.Millisecond
	for _, c := range cases.All {
		job := entries[c.Name]()
		alone := median(samples, rest, runtime.GC)
		var stop atomic.Bool
		var group sync.WaitGroup
		group.Go(func() {
			for !stop.Load() {
				job.Call()
			}
		})
		beside := median(samples, rest, runtime.GC)
		stop.Store(true)
		group.Wait()
		fmt.Printf("%-12s %5.2f ms alone, %5.2f ms beside it\n", c.Name, 1e3*alone.Seconds(), 1e3*beside.Seconds())
	}
}

// median times some calls of f, each after a rest.
func median(calls int, rest time.Duration, f func()) time.Duration {
	times := make([]time.Duration, calls)
	for i := range times {
		time.Sleep(rest)
		start := time.Now()
		f()
		times[i] = time.Since(start)
	}
	slices.Sort(times)
	return times[calls/2]
}
