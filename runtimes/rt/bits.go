package rt

import (
	"math/bits"
	"runtime"
)

// TrailingZeros64 is that of package bits. On amd64 that one is BSF, which waits for whatever its result's register
// held before. In a loop over the bits of a word, that may be the last iteration's load.
func TrailingZeros64(x uint64) int {
	if runtime.GOARCH == "amd64" {
		return bits.OnesCount64((x - 1) &^ x)
	}
	return bits.TrailingZeros64(x)
}
