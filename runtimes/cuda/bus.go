package cuda

import (
	"fmt"
	"sync/atomic"
	"unsafe"

	"github.com/futgen/futgen/runtimes/cuda/driver"
)

// The device reaches only page-locked memory, and the driver copies any other through that on one core. So a large
// transfer goes in pieces, which several cores each copy through a buffer of their own.
const (
	busPiece    = 1 << 20
	busBuffers  = 8
	leastShared = 4 << 20 // bytes
)

// buffers holds those that are free, and nil for each that has not been needed yet. They are never released.
var buffers = noBuffers()

func noBuffers() chan unsafe.Pointer {
	free := make(chan unsafe.Pointer, busBuffers)
	for range busBuffers {
		free <- nil
	}
	return free
}

func upload(pos string, to Ptr, from unsafe.Pointer, size int64) error {
	if size <= 0 {
		return nil
	}
	if traceTransfer(pos, "upload", size); size < leastShared {
		return driver.Upload(to, from, size)
	}
	return throughBuffers(size, func(buffer unsafe.Pointer, offset, size int64) error {
		driver.Move(buffer, unsafe.Add(from, offset), size)
		return driver.Upload(to+Ptr(offset), buffer, size)
	})
}

func download(pos string, to unsafe.Pointer, from Ptr, size int64) error {
	if size <= 0 {
		return nil
	}
	if traceTransfer(pos, "download", size); size < leastShared {
		return driver.Download(to, from, size)
	}
	return throughBuffers(size, func(buffer unsafe.Pointer, offset, size int64) error {
		err := driver.Download(buffer, from+Ptr(offset), size)
		if err == nil {
			driver.Move(unsafe.Add(to, offset), buffer, size)
		}
		return err
	})
}

// throughBuffers calls carry for each piece of size bytes, with the context current, until one fails.
func throughBuffers(size int64, carry func(buffer unsafe.Pointer, offset, size int64) error) error {
	var failure atomic.Pointer[error]
	inPieces(size, busPiece, func(offset, size int64) {
		if failure.Load() != nil {
			return
		}
		if err := withBuffer(func(buffer unsafe.Pointer) error { return carry(buffer, offset, size) }); err != nil {
			failure.CompareAndSwap(nil, &err)
		}
	})
	if err := failure.Load(); err != nil {
		return *err
	}
	return nil
}

func withBuffer(use func(buffer unsafe.Pointer) error) (err error) {
	buffer := <-buffers
	defer func() { buffers <- buffer }()
	if err := driver.Enter(); err != nil {
		return err
	}
	defer driver.Leave()
	if buffer == nil {
		if buffer, err = driver.AllocLocked(busPiece); err != nil {
			return err
		}
	}
	return use(buffer)
}

func traceTransfer(pos, direction string, size int64) {
	if tracing() {
		trace(pos, fmt.Sprintf("%s %d bytes", direction, size))
	}
}
