//go:build !futgen_seq

package rt

import (
	"regexp"
	"runtime"
	"runtime/debug"
	"sync/atomic"
	"testing"
	"time"
)

func TestHelpersStartAsATree(t *testing.T) {
	const workers = 64
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(workers))
	starter := regexp.MustCompile(`created by .*recruit in goroutine \d+`)
	var starters [workers]string
	var arrived atomic.Int64
	For(workers, func(block int64) {
		starters[block] = string(starter.Find(debug.Stack()))
		arrived.Add(1)
		await(func() bool { return arrived.Load() == workers })
	})
	started := map[string]int{}
	for _, s := range starters {
		if started[s]++; started[s] > branches {
			t.Fatalf("more than %d helpers were %q", branches, s)
		}
	}
}

func TestTheTreeFitsEachJob(t *testing.T) {
	const seats = 64
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(seats))
	for round := range int64(seats) {
		workers := 1 + round*27%seats // so that each job finds some other part of the tree still there
		firstBlocks(workers, workers)
	}
}

func busy(d time.Duration) {
	for start := time.Now(); time.Since(start) <= d; {
	}
}

// leaveToAHelper runs a job whose owner sleeps in the first block, while a helper takes a shift for each of the others.
func leaveToAHelper(blocks int64) *seat {
	pair, done := newTeam(2), make(chan struct{})
	var ran atomic.Int64
	pair.run(0, blocks, func(block int64) {
		if block == 0 {
			<-done
		} else if busy(helperShift); ran.Add(1) == blocks-1 {
			close(done)
		}
	})
	return &pair.seats[1]
}

func TestAHelperYieldsAfterEachShift(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	const shifts = 100
	var turns atomic.Int64
	go func() {
		for turns.Load() < shifts/2 {
			turns.Add(1)
			runtime.Gosched()
		}
	}()
	if leaveToAHelper(shifts); turns.Load() < shifts/2 {
		t.Errorf("another goroutine had %d turns in %d shifts", turns.Load(), shifts)
	}
}

func TestAHelperLeavesABusyProgramAfterItsJob(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	turns := 0
	for seat := leaveToAHelper(2); seat.taken.Load(); turns++ {
		busy(idleYield)
		runtime.Gosched()
	}
	if turns > mostYields/4 {
		t.Errorf("it stayed for %d turns", turns)
	}
}
