package cuda

import (
	"errors"
	"math/bits"
	"slices"
	"sync"
	"time"
	"unsafe"

	"github.com/futgen/futgen/runtimes/cuda/driver"
	"github.com/futgen/futgen/runtimes/rt"
)

const (
	blockAlignment = 128             // a warp's worth of words
	idleTime       = 5 * time.Second // after which unused memory goes back to the driver
)

// A block is device memory from the pool. The zero block is none.
type block struct {
	start    Ptr // of the bytes that were asked for
	base     Ptr
	capacity int64
	alias    unsafe.Pointer // host memory of that capacity which nothing has touched, or nil
}

// reserve returns the block's alias, by whose addresses a [Slice] in the block is known. It stays with the block, since
// a new one for each result would make the collector run after every call.
func (b *block) reserve() unsafe.Pointer {
	if b.alias == nil {
		b.alias = rt.Reserve(b.capacity)
	}
	return b.alias
}

// A blockPool saves calls of the driver, whose Free waits for the device. A block may be reused while kernels that
// use it are still queued, since the next user's work queues behind them.
type blockPool struct {
	mutex sync.Mutex
	idle  map[int64][]idleBlock // by capacity, the longest idle first
	timer *time.Timer           // runs while there are any
}

type idleBlock struct {
	block
	since time.Time
}

var pool blockPool

// capacityFor rounds size up by at most an eighth, so that similar sizes share blocks.
func capacityFor(size int64) int64 {
	step := max(int64(1)<<bits.Len64(uint64(size))>>4, blockAlignment)
	return (max(size, 1) + step - 1) &^ (step - 1)
}

// take returns a block of size bytes, which may hold anything. The context must be current.
func (p *blockPool) take(size int64) (block, error) {
	capacity := capacityFor(size)
	b, err := p.reuse(capacity), error(nil)
	if b.base == 0 {
		if b.base, err = driver.Alloc(capacity); errors.Is(err, driver.ErrMemory) {
			p.drain(0)
			b.base, err = driver.Alloc(capacity)
		}
	}
	if err != nil {
		return block{}, err
	}
	// The slack goes in front, so that it does not hide a kernel that runs past the end.
	b.start, b.capacity = b.base+Ptr(capacity-max(size, 1))&^(blockAlignment-1), capacity
	return b, nil
}

func (p *blockPool) reuse(capacity int64) block {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	idle := p.idle[capacity]
	if len(idle) == 0 {
		return block{}
	}
	last := idle[len(idle)-1]
	p.idle[capacity] = slices.Delete(idle, len(idle)-1, len(idle))
	return last.block
}

// give takes a block back.
func (p *blockPool) give(b block) {
	if b == (block{}) {
		return
	}
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.idle == nil {
		p.idle = map[int64][]idleBlock{}
	}
	p.idle[b.capacity] = append(p.idle[b.capacity], idleBlock{b, time.Now()})
	p.watch()
}

// watch sees to it that the idle blocks are looked at again. The pool is locked.
func (p *blockPool) watch() {
	if p.timer == nil && len(p.idle) > 0 {
		p.timer = time.AfterFunc(idleTime, func() { p.drain(idleTime) })
	}
}

// drain returns to the driver the blocks that have been idle so long. That fails only on a device that is past use.
func (p *blockPool) drain(age time.Duration) {
	if driver.Enter() != nil {
		return
	}
	defer driver.Leave()
	p.mutex.Lock()
	defer p.mutex.Unlock()
	for capacity, idle := range p.idle {
		for len(idle) > 0 && time.Since(idle[0].since) >= age {
			driver.Free(idle[0].base)
			idle[0], idle = idleBlock{}, idle[1:]
		}
		if p.idle[capacity] = idle; len(idle) == 0 {
			delete(p.idle, capacity)
		}
	}
	if p.timer != nil {
		p.timer.Stop()
	}
	p.timer = nil
	p.watch()
}
