//go:build !futgen_seq

package rt

import (
	"runtime"
	"time"
)

const (
	helperPatience = 200 * time.Microsecond // of idling, before it exits
	helperTurn     = 20 * time.Microsecond  // of idling, before it lets other goroutines run
	helperShift    = 100 * time.Microsecond // of work, likewise
	idleYield      = 2 * time.Microsecond   // the longest that this takes if there are none
	mostYields     = 32                     // between two shifts
)

// branches is the number of helpers that each worker starts. They form a tree, so that nobody starts them all.
const branches = 4

// recruit starts a helper for each free seat that a worker looks after, if the job uses it.
func (t *team) recruit(self int) {
	started, first := false, branches*self+1
	for first < len(t.seats) && t.dealing.Load() { // a helper that is about to exit would not see the job yet
		runtime.Gosched()
	}
	for i := first; i < min(first+branches, int(t.width.Load())); i++ {
		if t.seats[i].take() {
			started = true
			go t.seats[i].help()
		}
	}
	if started {
		// Go reserves the newest goroutine for this core, and an idle core sleeps before it steals that one.
		// Let it be one that nobody waits for.
		go func() {}()
	}
}

// take reports whether the seat was free, and occupies it.
func (s *seat) take() bool { return !s.taken.Load() && s.taken.CompareAndSwap(false, true) }

// help works on each job that is posted, until it has been idle for a while. That is brief, unless the last
// helper in its seat would have gained by waiting.
func (t *team) help(self int) {
	seat, shift := &t.seats[self], &shift{time.Now()}
	patience := helperTurn
	if shift.start.Sub(seat.left) < helperPatience {
		patience = helperPatience
	}
	for {
		seen := t.jobs.Load()
		for t.work(self, shift) {
			t.giveWay(shift)
		}
		wanted := func() bool { return t.jobs.Load() != seen && self < int(t.width.Load()) }
		if shift.linger(wanted, patience) {
			continue
		}
		// An owner that has just posted a job may have seen the seat taken, and so started nobody.
		seat.left = time.Now()
		seat.taken.Store(false)
		if !wanted() || !seat.take() {
			return
		}
	}
}

// giveWay yields until no other goroutine wants the core, or the job is over. Otherwise each step of a collection
// would wait for the scheduler to preempt a worker, which takes 10 ms.
func (t *team) giveWay(shift *shift) {
	for range mostYields {
		start := time.Now()
		if shift.yield(); shift.start.Sub(start) < idleYield || t.pending.Load() == 0 {
			return
		}
	}
}

// A shift is the time since a helper last let other goroutines run. It may span many short jobs.
type shift struct{ start time.Time }

func (s *shift) yield() {
	runtime.Gosched()
	s.start = time.Now()
}

// linger polls ready for about so long, letting others run, and reports whether it came true.
func (s *shift) linger(ready func() bool, patience time.Duration) bool {
	start := time.Now()
	for range patience / helperTurn {
		if spin(ready, helperTurn) {
			return true
		}
		if s.yield(); s.start.Sub(start) > patience {
			break
		}
	}
	return ready()
}
