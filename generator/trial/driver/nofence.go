//go:build !(linux || darwin) || race

package driver

// fenced returns size bytes of the heap, which is all that the race detector watches.
func fenced(size int) []byte { return make([]byte, size+2*margin)[margin:][:size] }
