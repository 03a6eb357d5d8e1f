package cuda

import (
	"unsafe"

	"github.com/futgen/futgen/runtimes/cuda/driver"
)

// maxSize is more than Go can allocate. It keeps sums of sizes from overflowing.
const maxSize = 1 << 48

// nowhere stands for memory that is not nil, but has no bytes.
const nowhere Ptr = blockAlignment

// Alloc returns size bytes of device memory, aligned to 16, which may hold anything. They last until the call ends.
// A size at which Go's make would panic ends the call, so that the CPU version does.
func (c *Call) Alloc(size int64) Ptr {
	if !c.allows(size) {
		return nowhere
	}
	b, err := pool.take(size)
	if !c.check(err) {
		return nowhere
	}
	c.blocks[b.start] = b
	return b.start
}

// allows reports whether the call goes on, given an operation on size bytes.
func (c *Call) allows(size int64) bool {
	if size < 0 || size > maxSize {
		return c.check(errSize)
	}
	return !c.Failed()
}

// AllocZero is like [Call.Alloc], but clears the bytes.
func (c *Call) AllocZero(size int64) Ptr {
	p := c.Alloc(size)
	c.Zero(p, size)
	return p
}

// Free releases a temporary before the call ends. Kernels that are already launched may still use it.
func (c *Call) Free(p Ptr) {
	pool.give(c.blocks[p])
	delete(c.blocks, p)
}

// Zero clears size bytes of a temporary.
func (c *Call) Zero(p Ptr, size int64) {
	if c.allows(size) && size > 0 {
		c.check(driver.Zero(p, size))
	}
}

// Fetch waits for the device and copies size bytes to a local variable that holds no pointers.
// If the call has failed, they are zeros.
func (c *Call) Fetch(to unsafe.Pointer, from Ptr, size int64) {
	if !c.passed() || !c.check(download(c.pos, to, from, size)) {
		clear(unsafe.Slice((*byte)(to), size))
	}
}

// Load waits for the device and returns the scalar at p, or zero if the call has failed.
func Load[T Scalar](c *Call, p Ptr) (v T) {
	c.Fetch(unsafe.Pointer(&v), p, int64(unsafe.Sizeof(v)))
	return v
}
