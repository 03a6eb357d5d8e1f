package testdata

import (
	"slices"

	"github.com/futgen/futgen/runtimes/soac"
)

// Reductions read their input once.
//
// want: loop
//
//futgen:entry
func Reductions(xs []int) (sum, most int) {
	return soac.Reduce(slices.Clone(xs), 0, add), soac.Reduce(xs, 0, func(a, b int) int { return max(a, b) })
}

// Unrelated loops would save nothing.
//
// want: loop loop
//
//futgen:entry
func Unrelated(xs, ys []int) (int, int) {
	return soac.Reduce(slices.Clone(xs), 0, add), soac.Reduce(ys[:len(xs)], 0, add)
}

// ScanThenMap stores no totals.
//
// want: alloc loop
//
//futgen:entry
func ScanThenMap(xs []int) []int { return soac.Map(soac.Scan(xs, 0, add), triple) }

// ScanThenShift reads ahead of the scan.
//
// want: alloc loop alloc loop
//
//futgen:entry
func ScanThenShift(xs []int) []int {
	t := soac.Scan(xs, 0, add)
	return soac.Tabulate(len(t), func(i int) int { return t[i] + t[min(i+1, len(t)-1)] })
}

// ScanThenReduce stays two loops that cores can share.
//
// want: alloc loop loop
//
//futgen:entry
func ScanThenReduce(xs []int) int { return soac.Reduce(soac.Scan(xs, 0, add), 0, add) }

// Returned keeps its block, and fills it in the loop that sums it.
//
// want: alloc loop
//
//futgen:entry
func Returned(xs []int) ([]int, int) {
	t := soac.Map(xs, dear)
	return t, soac.Reduce(t, 0, add)
}

// InPlace writes each element after reading it.
//
// want: loop
//
//futgen:entry
func InPlace(xs []int) {
	for i, x := range soac.Map(xs, triple) {
		xs[i] = x
	}
}

// NeedsTotal cannot start before the sum ends.
//
// want: loop alloc loop
//
//futgen:entry
func NeedsTotal(xs []int) []int {
	half := soac.Reduce(xs, 0, add) / 2
	return soac.Map(xs, func(x int) int { return x - half })
}

// Between has a statement that waits for the merged loop.
//
// want: alloc loop
//
//futgen:entry
func Between(xs []int) ([]int, int) {
	half := soac.Reduce(xs, 0, add) / 2
	return soac.Map(xs, triple), half
}

// Halves fills two parts of one block at once.
//
// want: alloc loop
//
//futgen:entry
func Halves(xs []int) []int { return slices.Concat(soac.Map(xs, triple), soac.Map(xs, dear)) }

// Filtered counts before it copies.
//
// want: loop alloc:uninit loop
//
//futgen:entry
func Filtered(xs []int) []int {
	return soac.Filter(soac.Map(xs, triple), func(x int) bool { return x&2 == 0 })
}

// Hashed keeps a parallel loop out of a serial one.
//
// want: alloc loop loop
//
//futgen:entry
func Hashed(xs []int) ([]int, int) {
	t, hash := soac.Map(xs, triple), 0
	for _, x := range xs {
		hash = hash*31 + x
	}
	return t, hash
}

// Sequential is left as its author wrote it.
//
// want: loop loop
//
//futgen:entry
func Sequential(xs []int) (int, int) {
	most, sum := soac.Reduce(slices.Clone(xs), 0, func(a, b int) int { return max(a, b) }), 0
	//futgen:sequential
	for _, x := range xs {
		sum += x
	}
	return most, sum
}
