package rt

import (
	"syscall"
	"unsafe"
)

// populate has the kernel back the whole pages of some memory, unless it already has, and changes no byte.
// That takes about two thirds of the time of a fault on each page. Where the kernel refuses, the faults come later.
func populate(memory []byte) {
	const populateWrite = 23 // MADV_POPULATE_WRITE, from Linux 5.14
	page := uintptr(syscall.Getpagesize())
	start := uintptr(unsafe.Pointer(unsafe.SliceData(memory)))
	first, end := (start+page-1)&^(page-1), (start+uintptr(len(memory)))&^(page-1)
	if first >= end {
		return
	}
	var resident byte
	syscall.RawSyscall(syscall.SYS_MINCORE, end-page, page, uintptr(unsafe.Pointer(&resident)))
	if resident&1 == 0 {
		syscall.Madvise(memory[first-start:end-start], populateWrite)
	}
}
