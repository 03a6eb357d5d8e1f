//go:build cuda

package cuda

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestOnlyChangedBytesAreWritten(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, size := range []int{0, 7, 8, 1001, 2*hostPiece + 13} {
		for _, percent := range []int{0, 10, 90, 100} {
			before, after, host := make([]byte, size), make([]byte, size), slices.Repeat([]byte{77}, size)
			want := slices.Clone(host)
			for i := range before {
				before[i] = byte(random.Uint32())
				if after[i] = before[i]; random.IntN(100) < percent {
					after[i] ^= 1 << random.IntN(8)
					want[i] = after[i]
				}
			}
			writeChanged(dataOf(host), dataOf(before), dataOf(after), int64(size))
			equal(t, host, want)
		}
	}
}
