//go:build (linux || darwin) && !race

package driver

import (
	"log"
	"os"
	"syscall"
)

// fenced returns size bytes, a whole number of pages, between two pages that cannot be touched.
func fenced(size int) []byte {
	page := os.Getpagesize()
	all, err := syscall.Mmap(-1, 0, size+2*page, syscall.PROT_NONE, syscall.MAP_ANON|syscall.MAP_PRIVATE)
	if err == nil {
		err = syscall.Mprotect(all[page:page+size], syscall.PROT_READ|syscall.PROT_WRITE)
	}
	if err != nil {
		log.Fatal(err)
	}
	return all[page : page+size]
}
