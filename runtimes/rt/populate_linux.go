package rt

import (
	"syscall"
	"unsafe"
)

// populatedPiece is the size of the pieces in which cores share out the pages of a large block.
const populatedPiece = 512 << 10

// populate has the kernel back the pages of a large block, whose contents it may change. That takes about two thirds
// of the time of a fault on each page. Where the kernel refuses, the faults come later.
func populate(block []byte) {
	if pieces := int64(len(block) / populatedPiece); pieces > 1 {
		For(pieces, func(piece int64) {
			if pages := wholePages(block[piece*populatedPiece:][:populatedPiece]); faultsOn(&pages[len(pages)-1]) {
				syscall.Madvise(pages, populateWrite)
			}
		})
	}
}

const populateWrite = 23 // MADV_POPULATE_WRITE, from Linux 5.14

// wholePages returns the pages that lie within some memory, which must be at least as long as two.
func wholePages(memory []byte) []byte {
	page := uintptr(syscall.Getpagesize())
	memory = memory[-uintptr(unsafe.Pointer(&memory[0]))%page:]
	return memory[:uintptr(len(memory))/page*page]
}

// faultsOn writes a byte, and reports whether that took a page fault. It does not ask mincore, for which sandboxes
// such as systemd's kill a process.
func faultsOn(p *byte) bool {
	var before, after syscall.Rusage
	syscall.Getrusage(syscall.RUSAGE_THREAD, &before)
	*p = 0
	syscall.Getrusage(syscall.RUSAGE_THREAD, &after)
	return after.Minflt != before.Minflt
}
