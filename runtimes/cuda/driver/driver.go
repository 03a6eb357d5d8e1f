// Package driver is the only part of the runtime that needs cgo: the few calls of gorgonia.org/cu and NVRTC that
// package cuda makes. Neither library is loaded until it is first used. Without the cuda tag there is no device.
//
// Calls that touch the device are made between [Enter] and [Leave]. They all use the default stream, so the device
// does what it is asked in the order of asking.
package driver

import "errors"

// A Ptr is an address in device memory.
type Ptr = uint64

// A Device describes the GPU in use, which is the first one visible.
type Device struct {
	Architecture string // such as sm_90
	Processors   int64
}

// ChecksumSize is the length of what [Checksum] returns.
const ChecksumSize = 32

// ErrMemory means that the device has no room. Unlike other errors, it may pass.
var ErrMemory = errors.New("out of device memory")
