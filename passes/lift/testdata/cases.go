package cases

import (
	"slices"

	"github.com/futgen/futgen/runtimes/soac"
)

// want: alloc if{ loop | loop }
//
//futgen:entry
func Either(x []int, c bool) (out []int) {
	if c {
		out = soac.Iota(len(x))
	} else {
		out = slices.Clone(x)
	}
	return out
}

// want: alloc if{ loop | loop }
//
//futgen:entry
func Computed(n int, c bool) []int {
	if c {
		return soac.Iota(2*n + 1)
	}
	return soac.Replicate(n+1+n, 3)
}

// want: if{ alloc loop | alloc loop }
//
//futgen:entry
func Unequal(m, n int, c bool) []int {
	if c {
		return soac.Iota(m)
	}
	return soac.Iota(n)
}

// want: if{ alloc loop | alloc loop }
//
//futgen:entry
func AfterCheck(x []int, n int, c bool) []int {
	if c {
		return soac.Replicate(n, x[n])
	}
	return soac.Iota(n)
}

// want: if{ loop alloc loop | alloc loop }
//
//futgen:entry
func AfterStore(x []int, n int, c bool) []int {
	if c {
		clear(x)
		return soac.Replicate(n, 1)
	}
	return soac.Iota(n)
}

// want: if{ alloc loop | }
//
//futgen:entry
func OneArm(x []int, n int, c bool) int {
	counts := make([]int, n)
	if c {
		for _, v := range x {
			counts[v%n]++
		}
		return counts[0]
	}
	return 0
}

// want: alloc if{ loop | }
//
//futgen:entry
func OneArmAndAfter(x []int, n int, c bool) []int {
	counts := make([]int, n)
	if c {
		for _, v := range x {
			counts[v%n]++
		}
	}
	return counts
}
