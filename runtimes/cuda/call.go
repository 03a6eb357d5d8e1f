package cuda

import (
	"errors"
	"fmt"
	"sync"
	"unsafe"

	"github.com/futgen/futgen/runtimes/cuda/driver"
)

// A Ptr is an address in device memory. It is a word, as every argument of a kernel is.
type Ptr = driver.Ptr

// A Call is one run of a region on the GPU. It belongs to the goroutine that began it.
type Call struct {
	pos      string
	scope    *Scope
	work     float64
	expected int64 // bytes of results

	plan
	entered   bool
	blocks    map[Ptr]block // the temporaries, by their start
	fresh     allocations   // those that a Ref may point into
	tally     tally
	failure   Ptr
	unchecked bool // a kernel was launched since the failure word was last read
	wrote     bool // a kernel may have written what outlives the call
	final     bool // one was Final
	committed bool
	exports   []export
	err       error
}

// A refusal ends a call through no fault of the device.
type refusal string

func (r refusal) Error() string { return string(r) }

const (
	errCost    refusal = "the transfers would cost more than they gain"
	errCheck   refusal = "a check failed"
	errSize    refusal = "a size is out of range"
	errOverlap refusal = "memory lies partly in a device.Slice"
)

// calls are reused, so that one that the cost model turns away allocates nothing.
var calls = sync.Pool{New: func() any { return &Call{blocks: map[Ptr]block{}} }}

// Begin starts a call of the region at the source position pos, which would take one core about work nanoseconds.
// The scope is nil except in an OnDevice function. Begin returns nil if the call is plainly better left to the CPU.
// Otherwise the caller must defer [Call.End].
func Begin(scope *Scope, pos string, work float64) *Call {
	if !driver.Present {
		return nil
	}
	switch settings := environment(); {
	case settings.err != nil:
		panic(settings.err)
	case settings.policy == never:
		return nil
	case settings.policy == auto && (scope == nil && gain(work, 0) <= 0 || hopeless.has(pos)):
		return nil
	case scope != nil && scope.err != nil:
		return nil
	}
	c := calls.Get().(*Call)
	c.pos, c.scope, c.work = pos, scope, work
	return c
}

// Expect tells the cost model, before [Call.Start], that about size bytes will be exported.
func (c *Call) Expect(size int64) { c.expected += max(size, 0) }

// Start decides whether the GPU is worth its transfers, and if so uploads what has been mapped.
// It reports whether the call goes on.
func (c *Call) Start() bool {
	weigh := environment().policy == auto && c.scope == nil
	results := byteCost * float64(c.expected)
	if weigh && gain(c.work, results+c.leastCost()) <= 0 {
		return c.check(errCost)
	}
	if c.Failed() || !c.check(c.arrange(c.scope)) {
		return false
	}
	if gained := gain(c.work, results+c.cost()); weigh && gained <= 0 {
		return c.check(errCost)
	} else if weigh && !paysForStart(gained) {
		return c.check(errStart)
	}
	c.entered = c.check(enter())
	return c.entered && c.check(c.place())
}

// check records the call's first failure, and reports whether there has been none.
func (c *Call) check(err error) bool {
	if c.err == nil {
		c.err = err
	}
	return c.err == nil
}

// Failed reports whether the call is known to have failed. It does not wait for the device.
func (c *Call) Failed() bool { return c.err != nil }

// A Scalar fits in a word.
type Scalar interface {
	~bool | ~int | ~int8 | ~int16 | ~int32 | ~int64 | ~uint | ~uint8 | ~uint16 | ~uint32 | ~uint64 | ~uintptr | ~float32 | ~float64
}

// Word returns the argument for a kernel's parameter of the same size as v.
func Word[T Scalar](v T) (word uint64) {
	*(*T)(unsafe.Pointer(&word)) = v
	return word
}

// Failure returns the address of the call's failure word, which is zero until a kernel finds that a check fails.
// The host reads it only when it waits for the device anyway.
func (c *Call) Failure() Ptr {
	if c.failure == 0 {
		c.failure = c.AllocZero(8)
	}
	return c.failure
}

// passed reports whether all is well, as far as the failure word tells.
func (c *Call) passed() bool {
	if c.failure != 0 && c.unchecked && !c.Failed() {
		c.unchecked = false
		var word uint64
		if c.check(driver.Download(unsafe.Pointer(&word), c.failure, 8)) && word != 0 {
			c.err = errCheck
		}
	}
	return !c.Failed()
}

// End releases what the call holds, and takes back its writes to any [Slice] unless it has committed.
// Under FUTGEN_DEVICE=cuda it panics if the device failed, or leaves the error in the call's scope.
func (c *Call) End() {
	if c.entered {
		if !c.committed && c.wrote {
			c.rollBack()
		}
		driver.Leave()
	}
	for _, b := range c.blocks {
		pool.give(b)
	}
	pos, scope, err := c.pos, c.scope, c.err
	c.plan.reset()
	clear(c.blocks)
	*c = Call{plan: c.plan, blocks: c.blocks}
	calls.Put(c)
	if err != nil {
		report(pos, scope, err)
	}
}

// report deals with the reason why a call did nothing.
func report(pos string, scope *Scope, err error) {
	traceFailure(pos, err)
	switch _, refused := err.(refusal); {
	case refused:
	case environment().policy == auto:
		if !errors.Is(err, driver.ErrMemory) {
			hopeless.add(pos)
		}
	case scope != nil:
		scope.err = deviceError(pos, err)
	default:
		panic(deviceError(pos, err))
	}
}

func deviceError(pos string, err error) error { return fmt.Errorf("futgen: %s: CUDA: %w", pos, err) }
