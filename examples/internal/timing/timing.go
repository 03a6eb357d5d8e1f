// Package timing times a source function against the one generated from it, for the examples to print.
package timing

import (
	"fmt"
	"runtime"
	"time"
)

// rounds is enough for one call of each to find its memory mapped and the machine undisturbed.
const rounds = 5

// Compare calls source and generated in turns, and prints the shortest time of each.
func Compare(source, generated func()) {
	slow, fast := Shortest(source, generated)
	fmt.Printf("source     %7.2f ms\n", 1000*slow)
	fmt.Printf("generated  %7.2f ms  (%.1f times as fast, GOMAXPROCS=%d)\n", 1000*fast, slow/fast, runtime.GOMAXPROCS(0))
}

// Shortest calls source and generated in turns, and returns the fewest seconds that each took.
func Shortest(source, generated func()) (slow, fast float64) {
	slow, fast = elapsed(source), elapsed(generated)
	for range rounds - 1 {
		slow, fast = min(slow, elapsed(source)), min(fast, elapsed(generated))
	}
	return slow, fast
}

// elapsed returns the seconds that f takes.
func elapsed(f func()) float64 {
	start := time.Now()
	f()
	return time.Since(start).Seconds()
}
