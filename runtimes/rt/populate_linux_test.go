package rt

import (
	"bytes"
	"runtime"
	"slices"
	"syscall"
	"testing"
)

// untouched returns memory that the kernel has not backed yet, and will back a page at a time.
func untouched(t *testing.T, size int) []byte {
	memory, err := syscall.Mmap(-1, 0, size, syscall.PROT_READ|syscall.PROT_WRITE, syscall.MAP_ANON|syscall.MAP_PRIVATE)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { syscall.Munmap(memory) })
	syscall.Madvise(memory, syscall.MADV_NOHUGEPAGE)
	return memory
}

// faults writes to each page of some memory, and counts those that fault.
func faults(memory []byte) (n int) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	for page := range slices.Chunk(memory, syscall.Getpagesize()) {
		if faultsOn(&page[0]) {
			n++
		}
	}
	return n
}

func TestPopulateBacksLargeBlocksOnly(t *testing.T) {
	page := syscall.Getpagesize()
	if syscall.Madvise(untouched(t, page), populateWrite) != nil || faults(untouched(t, page)) == 0 {
		t.Skip("this kernel does not populate, or does not count faults")
	}
	const pieces = 8
	large, small := untouched(t, pieces*populatedPiece+page)[3:], untouched(t, populatedPiece)
	populate(large)
	populate(small)
	if n := faults(large); n > 2*pieces+1 { // a page that two pieces share belongs to neither
		t.Errorf("%d of %d pages of a large block fault", n, len(large)/page)
	}
	if n := faults(small); n != len(small)/page {
		t.Errorf("only %d of %d pages of a small block fault", n, len(small)/page)
	}
}

func TestPopulateKeepsToItsBlock(t *testing.T) {
	for _, margin := range []int{1, syscall.Getpagesize() - 1, syscall.Getpagesize()} {
		memory, ones := untouched(t, 2*populatedPiece+2*margin), bytes.Repeat([]byte{1}, margin)
		before, after := memory[:margin], memory[len(memory)-margin:]
		copy(before, ones)
		copy(after, ones)
		if populate(memory[margin : len(memory)-margin]); !bytes.Equal(before, ones) || !bytes.Equal(after, ones) {
			t.Errorf("it wrote outside a block that starts %d bytes into a page", margin)
		}
	}
}
