package cases

import (
	"slices"

	"github.com/futgen/futgen/runtimes/soac"
)

func sum(x []int) (total int) {
	for _, v := range x {
		total += v
	}
	return total
}

// want: alloc:pooled loop alloc loop
//
//futgen:entry
func Temporary(x []int) []int {
	t := slices.Clone(x)
	return soac.Tabulate(len(t), func(i int) int { return t[len(t)-1-i] })
}

// want: alloc loop{ alloc:pooled loop }
//
//futgen:entry
func PerIteration(x []int, n int) []int {
	return soac.Map(x, func(v int) int {
		counts := make([]int, n)
		counts[v%n]++
		return sum(counts)
	})
}

// want: alloc:pooled loop alloc loop loop{ loop }
//
//futgen:entry
func HeldByTemporary(x []int) (total int) {
	for _, row := range soac.Unflatten(x, len(x), 1) {
		total += sum(row)
	}
	return total
}

// want: alloc loop alloc loop
//
//futgen:entry
func HeldByResult(x []int) [][]int { return soac.Unflatten(x, len(x), 1) }

// want: alloc loop alloc loop
//
//futgen:entry
func FetchedForResult(x []int) []int { return soac.Unflatten(x, len(x), 1)[0] }

// want: alloc loop
//
//futgen:entry
func PartOfResult(x []int) []int { return slices.Clone(x)[1:] }

// want: if{ alloc loop | } loop
//
//futgen:entry
func LeavesBranch(x []int, c bool) int {
	if c {
		x = soac.Iota(len(x))
	}
	return sum(x)
}

// want: loop{ alloc loop } loop
//
//futgen:entry
func LeavesIteration(x []int, n int) int {
	for range n {
		x = soac.Scan(x, 0, func(a, b int) int { return a + b })
	}
	return sum(x)
}

// want: alloc loop{ alloc loop } loop{ loop }
//
//futgen:entry
func HeldOutsideLoop(n int) (total int) {
	for _, row := range soac.Tabulate(n, soac.Iota) {
		total += sum(row)
	}
	return total
}
