package cuda

import (
	"fmt"

	"github.com/futgen/futgen/runtimes/cuda/driver"
)

// blockThreads is gpu::THREADS of prelude.cuh. Every kernel strides over its work, so any number of blocks is right.
const blockThreads = 256

// How many blocks a launch may have for each multiprocessor.
const (
	mapBlocks    = 64 // many, so that uneven iterations balance out
	reduceBlocks = 8  // as many as can be resident, since each leaves an outcome to combine
)

// Each launches a kernel that could keep so many threads busy. Each parameter takes one word: see [Word].
func (c *Call) Each(k *Kernel, threads int64, words ...uint64) {
	c.launch(k, threads, min(blocksFor(threads), mapBlocks*processors()), words)
}

// Reduce is like [Call.Each], for a kernel whose blocks each leave an outcome of size bytes. The kernel's last
// parameter, which is not among words, is zeroed memory for a counter and the outcomes.
func (c *Call) Reduce(k *Kernel, threads, size int64, words ...uint64) {
	blocks := min(max(blocksFor(threads), 1), reduceBlocks*processors())
	state := c.AllocZero(8 + blocks*size)
	c.launch(k, threads, blocks, append(words, state))
	c.Free(state)
}

// Scan is like [Call.Reduce], but the memory has a gpu::Tile for each tile that the threads make.
func (c *Call) Scan(k *Kernel, threads, size int64, words ...uint64) {
	tiles := max(blocksFor(threads), 1)
	state := c.AllocZero(8 + tiles*2*size)
	c.launch(k, threads, min(tiles, reduceBlocks*processors()), append(words, state))
	c.Free(state)
}

func blocksFor(threads int64) int64 { return (threads + blockThreads - 1) / blockThreads }

func processors() int64 {
	device, _ := driver.Open() // Start has reported any error
	return max(device.Processors, 1)
}

// launch queues a kernel, unless it has no blocks.
func (c *Call) launch(k *Kernel, threads, blocks int64, words []uint64) {
	if c.count(threads); c.Failed() || blocks <= 0 {
		return
	}
	function, err := k.find()
	if c.check(err) && !c.wrote && k.Effect == Revocable {
		c.backUp()
	}
	if !c.Failed() && c.check(function.Launch(int(blocks), blockThreads, words)) {
		c.unchecked, c.wrote, c.final = true, c.wrote || k.Effect != Private, c.final || k.Effect == Final
		if tracing() {
			trace(k.Pos, fmt.Sprintf("launch %s: %d blocks of %d threads", k.Name, blocks, blockThreads))
		}
	}
}

// count notes a launch, or a wait for the device as one without threads.
func (c *Call) count(threads int64) {
	if c.tally.add(threads); c.tally.isFutile() && !c.final {
		c.check(errFutile)
	} else if int64(c.tally.launches)%pollLaunches == 0 {
		c.passed()
	}
}

const errFutile refusal = "its kernels are too many and too small"

// futileLaunches is the number of launches after which a call gives up, if on average they did not fill one block.
// The estimate of its work cannot see a loop whose length depends on data.
const futileLaunches = 1 << 13

// pollLaunches is how often a call looks at its failure word, lest it go on for ever where the source would panic.
const pollLaunches = 1 << 10

// A tally counts the launches of a call.
type tally struct{ launches, threads float64 }

func (t *tally) add(threads int64) { t.launches, t.threads = t.launches+1, t.threads+float64(threads) }

func (t *tally) isFutile() bool {
	return t.launches > futileLaunches && t.threads < t.launches*blockThreads
}
