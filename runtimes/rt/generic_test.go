package rt

import (
	"slices"
	"testing"
)

type celsius float32

func TestIsGoesByTheNumbersAlone(t *testing.T) {
	var got []bool
	allocs := testing.AllocsPerRun(2, func() {
		got = append(got[:0], Is[celsius, float32](), Is[int, int64]() == Supported, Is[uintptr, uint64]() == Supported, Cast[float32](celsius(2)) == 2,
			!Is[celsius, int32](), !Is[uint8, int8](), !Is[complex64, float64](), !Is[bool, uint8](), !Is[string, complex128](), !Is[*int, uint64]())
	})
	if slices.Contains(got, false) || allocs > 0 {
		t.Errorf("the answers are right as in %v, with %v allocations", got, allocs)
	}
}
