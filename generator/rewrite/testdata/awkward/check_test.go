package awkward_test

import (
	"testing"

	"awkward"
	"awkward/gen/anonymous"
	"awkward/gen/areaof"
	"awkward/gen/countdown"
	"awkward/gen/described"
	"awkward/gen/largest"
	"awkward/gen/mean"
	"awkward/gen/small"
	"awkward/gen/top"
	"awkward/gen/unnamed"
	"awkward/launches"
)

var wantLaunches = map[string]int{"Imports": 1, "Shadows": 1, "Copies": 6, "Operands": 1}

func TestSameAsSource(t *testing.T) {
	for _, e := range entries {
		launches.Count = 0
		if got, want := e.generated(), e.source(); got != want {
			t.Errorf("%s returned\n%s, want\n%s", e.name, got, want)
		}
		if launches.Count != wantLaunches[e.name] {
			t.Errorf("%s launched %d kernels, want %d", e.name, launches.Count, wantLaunches[e.name])
		}
	}
}

func TestSignatures(t *testing.T) {
	stack, point := awkward.Samples()
	for i, ok := range []bool{
		countdown.Countdown(2) == 5,
		largest.Largest(0, 1.5, 2.5) == 2.5,
		top.Top(stack) == "b",
		unnamed.Unnamed(*stack, 0, ""),
		anonymous.Anonymous(point) == -1,
		mean.Mean(awkward.NewGrid(4)) == 0,
		described.Described(awkward.Unit(), 0, "a") == "1 [a]",
		areaof.AreaOf[awkward.FutgenShape, int](awkward.Unit()) == 1,
	} {
		if !ok {
			t.Errorf("call %d returned the wrong result", i)
		}
	}
}

func TestAccessorsDoNotAllocate(t *testing.T) {
	if n := testing.AllocsPerRun(10, func() { small.Small(2) }); n != 0 {
		t.Errorf("Small allocates %v times", n)
	}
}
