//go:build !futgen_seq

package rt

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
	"weak"
)

// withProcs runs test under each of several values of GOMAXPROCS, from least up.
func withProcs(t *testing.T, least int, test func(t *testing.T, procs int)) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	for _, procs := range []int{1, 2, 7, 64} {
		if runtime.GOMAXPROCS(procs); procs >= least && runtime.GOMAXPROCS(0) == procs {
			t.Run(fmt.Sprint(procs), func(t *testing.T) { test(t, procs) })
		}
	}
}

// await waits for ready. A scheduler that never makes it true fails by the timeout of the test.
func await(ready func() bool) {
	for !ready() {
		time.Sleep(50 * time.Microsecond)
	}
}

// checkEachOnce uses plain memory, so that the race detector sees any missing edge to or from a helper.
func checkEachOnce(t *testing.T, blocks int) {
	runs := slices.Repeat([]int{-1}, blocks)
	For(int64(blocks), func(block int64) { runs[block]++ })
	if i := slices.IndexFunc(runs, func(n int) bool { return n != 0 }); i >= 0 {
		t.Errorf("block %d of %d ran %d times", i, blocks, runs[i]+1)
	}
}

func TestForRunsEachBlockOnce(t *testing.T) {
	withProcs(t, 1, func(t *testing.T, _ int) {
		For(-1, func(int64) { t.Error("a negative count ran a block") })
		rng := rand.New(rand.NewPCG(3, 3))
		for range 2000 {
			checkEachOnce(t, rng.IntN(1<<rng.IntN(11)))
		}
	})
}

// awaitDismissal waits until no helper holds a seat.
func awaitDismissal() {
	for i := range current.seats {
		await(func() bool { return !current.seats[i].taken.Load() })
	}
}

// firstBlocks returns the block that each worker starts with, in a job that cannot go on until all have come.
func firstBlocks(workers, blocks int64) []int64 {
	var arrived atomic.Int64
	firsts := make([]int64, workers)
	For(blocks, func(block int64) {
		if i := arrived.Add(1) - 1; i < workers {
			firsts[i] = block
		}
		await(func() bool { return arrived.Load() >= workers })
	})
	slices.Sort(firsts)
	return firsts
}

func TestForUsesEveryWorker(t *testing.T) {
	withProcs(t, 2, func(t *testing.T, procs int) {
		workers := int64(procs)
		for round := range 10 {
			time.Sleep(time.Duration(round) * helperPatience / 5) // to meet helpers as they exit
			firstBlocks(workers, workers)
		}
		awaitDismissal()
		for i, block := range firstBlocks(workers, 3*workers) {
			if block != int64(3*i) {
				t.Errorf("worker %d began at block %d, not at its own share", i, block)
			}
		}
	})
}

func TestForStealsFromAStuckWorker(t *testing.T) {
	withProcs(t, 2, func(t *testing.T, _ int) {
		const blocks = 500
		for _, stuck := range []int64{0, blocks / 2, blocks - 1} {
			var done atomic.Int64
			For(blocks, func(block int64) {
				await(func() bool { return block != stuck || done.Load() == blocks-1 })
				done.Add(1)
			})
			if done.Load() != blocks {
				t.Errorf("For returned after %d blocks", done.Load())
			}
		}
	})
}

func TestForTurnsRoundBetweenJobs(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(2))
	const share = 8
	start := func() (first int64) {
		started, once := make(chan struct{}), new(sync.Once)
		For(2*share, func(block int64) {
			if block < share {
				once.Do(func() { first = block; close(started) })
			}
			<-started // so that the helper cannot steal before then
		})
		return first
	}
	if a, b := start(), start(); min(a, b) != 0 || max(a, b) != share-1 {
		t.Errorf("two jobs start at blocks %d and %d, want the two ends of the caller's share", a, b)
	}
}

func TestForNestedAndConcurrent(t *testing.T) {
	withProcs(t, 1, func(t *testing.T, procs int) {
		const callers = 4
		var running atomic.Int64
		var group sync.WaitGroup
		for range callers {
			group.Go(func() {
				for range 50 {
					For(100, func(block int64) {
						if n := running.Add(1); n > int64(callers+procs-1) {
							t.Errorf("%d workers", n)
						}
						checkEachOnce(t, int(block%5))
						running.Add(-1)
					})
				}
			})
		}
		group.Wait()
	})
}

func panicOf(f func()) (value any) {
	defer func() { value = recover() }()
	f()
	return nil
}

func TestForPanics(t *testing.T) {
	withProcs(t, 1, func(t *testing.T, _ int) {
		rng := rand.New(rand.NewPCG(4, 4))
		for range 300 {
			want, blocks := errors.New("failed"), 1+rng.Int64N(200)
			period := 1 + rng.Int64N(blocks)
			var running atomic.Int64
			got := panicOf(func() {
				For(blocks, func(block int64) {
					running.Add(1)
					defer running.Add(-1)
					if runtime.Gosched(); (block+1)%period == 0 {
						panic(want)
					}
				})
			})
			if got != want || running.Load() != 0 {
				t.Fatalf("recovered %v with %d blocks running", got, running.Load())
			}
			checkEachOnce(t, 20)
		}
	})
}

func TestForStopsAfterAHelperPanics(t *testing.T) {
	withProcs(t, 2, func(t *testing.T, procs int) {
		const blocks = 1 << 40
		var started atomic.Int64
		got := panicOf(func() {
			For(blocks, func(block int64) {
				if started.Add(1); block == maxJob/int64(procs) {
					panic("helper")
				}
				await(func() bool { return current.failure.Load() != nil && current.seats[procs-1].share.Load() == 0 })
			})
		})
		if got != "helper" || started.Load() > int64(procs) {
			t.Errorf("recovered %v after %d blocks", got, started.Load())
		}
	})
}

func TestHelpersLeaveNothingBehind(t *testing.T) {
	withProcs(t, 2, func(t *testing.T, _ int) {
		data := new([100]int)
		reference := weak.Make(data)
		For(100, func(block int64) { data[block]++ })
		if runtime.GC(); reference.Value() != nil {
			t.Error("the finished job is still reachable")
		}
		awaitDismissal()
	})
}

func TestForUnderAFakeClock(t *testing.T) {
	withProcs(t, 2, func(t *testing.T, _ int) {
		synctest.Test(t, func(t *testing.T) { checkEachOnce(t, 100) })
		checkEachOnce(t, 100)
	})
}

// BenchmarkHandOff measures a round trip: the owner's block lasts until a helper has run the other.
func BenchmarkHandOff(b *testing.B) {
	if runtime.GOMAXPROCS(0) < 2 {
		b.Skip("there is no helper")
	}
	var arrived atomic.Int64
	meet := func(int64) {
		for arrived.Add(1); arrived.Load()%2 != 0; {
		}
	}
	for _, bench := range []struct {
		name  string
		pause time.Duration
	}{{"spinning", 0}, {"cold", 5 * helperPatience}} {
		b.Run(bench.name, func(b *testing.B) {
			var times []time.Duration
			for b.Loop() {
				time.Sleep(bench.pause)
				start := time.Now()
				For(2, meet)
				times = append(times, time.Since(start))
			}
			slices.Sort(times)
			b.ReportMetric(float64(times[len(times)/2]), "ns/op") // the median, since other programs take cores away
		})
	}
}

func BenchmarkEmptyBlocks(b *testing.B) {
	for b.Loop() {
		For(maxBlocks, func(int64) {})
	}
}
