//go:build !futgen_seq

package rt

import (
	"math"
	"runtime"
	"sync/atomic"
	"time"
)

// For calls body once for each block from 0 up to blocks, on up to GOMAXPROCS goroutines, the caller's among them.
// While another call has the helpers, the caller runs all blocks itself.
//
// If a block panics, no more are started. Once those that are running have ended, For panics with the same value.
// A block must not call [runtime.Goexit].
func For(blocks int64, body func(block int64)) {
	if blocks > 1 && !hired.Load() {
		if size := runtime.GOMAXPROCS(0); size > 1 && hired.CompareAndSwap(false, true) {
			defer hired.Store(false)
			if current == nil || len(current.seats) != size {
				current = newTeam(size) // the old team's helpers find no work, and exit
			}
			for first := int64(0); first < blocks; {
				n := min(blocks-first, maxJob)
				current.run(first, n, body)
				first += n
			}
			return
		}
	}
	for block := range blocks {
		body(block)
	}
}

var (
	hired   atomic.Bool // whether some call owns current
	current *team

	// finished wakes an owner that sleeps. It is made here so that it belongs to no synctest bubble.
	finished = make(chan struct{}, 1)
)

// maxJob is the most blocks that a share can describe.
const maxJob = math.MaxUint32

// A gap keeps its neighbours off one cache line, and off the pair of lines that some processors fetch together.
type gap [128]byte

// A team runs one job at a time, on its owner's goroutine and on helpers.
//
// A helper does not join or leave a job; it only claims blocks. An unretired claim keeps the job from ending, so
// whoever holds one may read the job's fields. A helper that is late claims nothing, or blocks of a later job.
type team struct {
	_       gap
	seats   []seat       // the owner has the first
	width   atomic.Int32 // how many seats the job uses
	failure atomic.Pointer[failure]

	// Each write to a line that another core has read costs a round trip to that core.
	_       gap
	dealing atomic.Bool // whether a job has shares, but is not posted yet

	_     gap
	first int64 // what to add to a claim to get its block
	body  func(block int64)

	_    gap
	jobs atomic.Int64 // how many have been posted; idle helpers watch it

	_        gap
	pending  atomic.Int64 // blocks not yet retired
	sleeping atomic.Bool  // whether the owner waits on finished
	_        gap
}

func newTeam(size int) *team {
	t := &team{seats: make([]seat, size)}
	for i := range t.seats {
		t.seats[i].help = func() { t.help(i) }
	}
	return t
}

// A failure is the first panic of a job.
type failure struct{ value any }

// A seat is the place of one worker. It gets the same share of each job of the same size, which is then still in
// that worker's cache.
type seat struct {
	share atomic.Uint64 // the unclaimed blocks: the first in the low half, and their end in the high half
	_     gap
	left  time.Time   // when its last helper exited
	help  func()      // made once, since a go statement with arguments allocates
	taken atomic.Bool // whether a helper has been started for it
	_     gap
}

// claim takes the first block of the share, or the last.
func (s *seat) claim(last bool) (block int64, ok bool) {
	for {
		share := s.share.Load()
		lo, hi := uint32(share), uint32(share>>32)
		switch {
		case lo == hi:
			return 0, false
		case last && s.share.CompareAndSwap(share, share-1<<32):
			return int64(hi - 1), true
		case !last && s.share.CompareAndSwap(share, share+1):
			return int64(lo), true
		}
	}
}

// run runs the n blocks from first on.
func (t *team) run(first, n int64, body func(block int64)) {
	width := min(n, int64(len(t.seats)))
	t.dealing.Store(true)
	t.pending.Store(n)
	t.first, t.body = first, body
	for i := range width {
		t.seats[i].share.Store(uint64(n*i/width) | uint64(n*(i+1)/width)<<32)
	}
	if t.width.Load() != int32(width) {
		t.width.Store(int32(width))
	}
	t.jobs.Add(1)
	t.dealing.Store(false)
	t.recruit(0)

	if t.failure.Load() != nil {
		t.retire(t.cancel()) // a block failed before all shares were dealt
	}
	t.work(0, nil)
	t.wait()

	t.body = nil
	if f := t.failure.Load(); f != nil {
		t.failure.Store(nil)
		panic(f.value)
	}
}

// work runs the blocks of one seat, and then steals from each of the others. A helper stops at the end of its
// shift, and reports that it did. The owner has no shift.
func (t *team) work(self int, shift *shift) (tired bool) {
	width := int(t.width.Load())
	if self >= width {
		return false
	}
	// Every other job runs backwards, and so starts with what the one before it left in the caches. A thief takes from
	// the other end, so that the seat's own worker keeps streaming.
	backwards := t.jobs.Load()%2 == 0
	var claimed int64
	returned := false
	defer func() {
		if !returned {
			t.failure.CompareAndSwap(nil, &failure{recover()})
			claimed += t.cancel()
		}
		t.retire(claimed)
	}()
	for i := 0; i < width && !tired; {
		block, ok := t.seats[(self+i)%width].claim(backwards != (i > 0))
		if !ok {
			i++
			continue
		}
		if claimed++; claimed == 1 && self > 0 {
			t.recruit(self)
		}
		t.body(t.first + block)
		tired = shift != nil && time.Since(shift.start) > helperShift
	}
	returned = true
	return tired
}

// cancel claims all remaining blocks, and returns their number.
func (t *team) cancel() (claimed int64) {
	for i := range t.seats {
		share := t.seats[i].share.Swap(0)
		claimed += int64(uint32(share>>32) - uint32(share))
	}
	return claimed
}

// retire gives up claims. After it the job may be gone.
func (t *team) retire(claimed int64) {
	if claimed > 0 && t.pending.Add(-claimed) == 0 && t.sleeping.Load() {
		select {
		case finished <- struct{}{}:
		default:
		}
	}
}

// ownerPatience is how long the owner waits for helpers before it sleeps.
const ownerPatience = 100 * time.Microsecond

// wait returns when all blocks are retired. The owner does not yield while it spins, because in a busy program
// that would send it to the back of the run queue just before its result is ready.
func (t *team) wait() {
	if spin(func() bool { return t.pending.Load() == 0 }, ownerPatience) {
		return
	}
	t.sleeping.Store(true)
	for t.pending.Load() != 0 { // a signal may be left over from an earlier job
		<-finished
	}
	t.sleeping.Store(false)
}

// spin polls ready for about d, and reports whether it came true.
func spin(ready func() bool, d time.Duration) bool {
	const pollsPerLook = 256 // at the clock, which costs more than a poll
	var start time.Time
	// A poll takes a nanosecond or more. Counting them ends the loop under a fake clock, which stands still.
	for polls := range d.Nanoseconds() {
		switch {
		case ready():
			return true
		case polls == pollsPerLook:
			start = time.Now()
		case polls > 0 && polls%pollsPerLook == 0 && time.Since(start) > d:
			return false
		}
	}
	return false
}
