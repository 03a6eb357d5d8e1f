package cases

import (
	"slices"

	"github.com/futgen/futgen/runtimes/soac"
)

// want: alloc:uninit loop
//
//futgen:entry
func CopyOfCopy(x []int) []int { return slices.Clone(slices.Clone(slices.Clone(x))) }

// want: alloc:uninit loop loop loop
//
//futgen:entry
func Parts(x, y []int) []int {
	return slices.Concat(soac.Iota(len(x)), y, soac.Map(x, func(v int) int { return -v }))
}

// want: alloc:uninit loop loop loop
//
//futgen:entry
func PartsOfParts(x []int) []int {
	return slices.Concat(x, slices.Concat(soac.Iota(len(x)), x))
}

// The counts start from zero, so the result must.
// want: alloc loop loop
//
//futgen:entry
func Counts(x []int, n int) []int {
	counts := make([]int, n)
	for _, v := range x {
		counts[v%n]++
	}
	return slices.Concat(x, counts)
}

// want: alloc loop
//
//futgen:entry
func IntoResult(x []int) []int {
	out := make([]int, len(x)+2)
	copy(out, soac.Scan(x, 0, func(a, b int) int { return a + b }))
	return out
}

// want: alloc loop{ alloc:uninit loop loop }
//
//futgen:entry
func InLoop(x []int) [][]int {
	return soac.Map(x, func(v int) []int { return slices.Concat(soac.Replicate(len(x), v), x) })
}

// The size of the whole is not known when the first part is made.
// want: alloc:uninit loop alloc:uninit loop loop
//
//futgen:entry
func LateSize(m, n int) []int { return slices.Concat(soac.Iota(m), soac.Replicate(n, 1)) }

// want: alloc:uninit loop alloc:uninit loop
//
//futgen:entry
func UsedAfter(n int) ([]int, int) {
	a := soac.Iota(n)
	b := slices.Clone(a)
	b[0] = 9
	return b, a[0]
}

// want: alloc:uninit loop alloc:uninit loop
//
//futgen:entry
func BothReturned(n int) ([]int, []int) {
	a := soac.Iota(n)
	return a, slices.Clone(a)
}

// want: alloc:uninit loop alloc:uninit loop
//
//futgen:entry
func NotWhole(n int) []int { return slices.Clone(soac.Iota(n + 1)[:n]) }

// want: alloc:uninit loop alloc:uninit loop loop
//
//futgen:entry
func PaintedOver(x []int) []int {
	patch := soac.Iota(len(x))
	canvas := soac.Replicate(len(x)+2, 5)
	copy(canvas, patch)
	return canvas
}

// want: alloc:uninit loop alloc:uninit loop loop
//
//futgen:entry
func MadeFromDestination(x []int) []int {
	out := slices.Clone(x)
	copy(out, soac.Tabulate(len(x), func(i int) int { return out[len(x)-1-i] }))
	return out
}

// want: alloc:uninit loop loop
//
//futgen:entry
func IntoArgument(dst []int) int { return copy(dst, soac.Iota(len(dst))) }
