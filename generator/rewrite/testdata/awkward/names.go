package awkward

import (
	"fmt"
	m "math"
	"math/rand/v2"

	. "awkward/other"
)

//futgen:entry
func Imports() string {
	math, other, awkward, source := 2.0, Pair{1, Three}, vec{1, 2}, Twice
	switch kernel := any(math).(type) {
	case float64:
		//futgen:independent
		for range 1 {
			math++
			_ = kernel
		}
	}
	return fmt.Sprint(m.Sqrt(math), other, awkward.x, source(2), rand.New(rand.NewPCG(1, 2)).IntN(10))
}

//futgen:entry
func Shadows() string {
	var distance meters
	var count int
	var wide uintptr
	var outer Outer
	hidden := Hidden()
	{
		int, int64, meters, ok, rt, newCount, float32 := "a", "b", "c", "d", "e", "f", "g"
		//futgen:independent
		for range 1 {
			count++
			distance++
			wide++
			hidden.N++
			_ = int + int64 + meters + ok + rt + newCount + float32
		}
	}
	//futgen:independent
	for range 1 {
		outer.N++
	}
	return fmt.Sprint(distance, count, wide, hidden, outer)
}

//futgen:entry
func countdown(n int) int {
	Countdown := n
	//futgen:independent
	for range 1 {
		Countdown++
	}
	if n == 0 {
		return 0
	}
	return Countdown + countdown(n-1)
}

//futgen:entry
func Largest[T number](_ int, xs ...T) T {
	best := total(xs[:0])
	for _, x := range xs {
		best = max(best, x)
	}
	return best
}

//futgen:entry
func (s *stack[E]) Top() E { return s.items[s.size()-1] }

//futgen:entry
func (stack[_]) Unnamed(int, string) bool { return true }

//futgen:entry
func Anonymous(p struct{ x, y int }) int { return p.x - p.y }

// Top needs a stack, and Anonymous a point.
func Samples() (*stack[string], struct{ x, y int }) {
	return &stack[string]{[]string{"a", "b"}}, corners()[0]
}
