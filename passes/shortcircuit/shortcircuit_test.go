package shortcircuit_test

import (
	"testing"

	"github.com/futgen/futgen/generator/trial/memtest"
)

func TestCases(t *testing.T) { memtest.Check(t, "uninit", "shortcircuit") }
