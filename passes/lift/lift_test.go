package lift_test

import (
	"testing"

	"github.com/futgen/futgen/passes/internal/memtest"
)

func TestCases(t *testing.T) { memtest.Check(t, "lift") }
