package doublebuffer_test

import (
	"testing"

	"github.com/futgen/futgen/generator/trial/memtest"
)

func TestCases(t *testing.T) {
	entries := memtest.Check(t, "doublebuffer")
	for _, name := range []string{"Steps", "Sparse", "Sometimes"} {
		if entry := entries[name]; entry != nil && entry.Allocations(t, 1000) != 2 {
			t.Errorf("%s allocates %d blocks in 1000 steps", name, entry.Allocations(t, 1000))
		}
	}
}
