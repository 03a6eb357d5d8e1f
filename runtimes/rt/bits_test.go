package rt

import (
	"math/bits"
	"testing"
)

func TestTrailingZeros64(t *testing.T) {
	for shift := range 65 {
		for _, x := range []uint64{1 << shift, 5 << shift, ^uint64(0) << shift} {
			if got, want := TrailingZeros64(x), bits.TrailingZeros64(x); got != want {
				t.Errorf("%#x has %d trailing zeros, not %d", x, want, got)
			}
		}
	}
}
