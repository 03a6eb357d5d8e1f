package cases

import "github.com/futgen/futgen/runtimes/soac"

func rotate(x []int) []int {
	return soac.Tabulate(len(x), func(i int) int { return x[(i+1)%len(x)] + i })
}

// want: loop{ alloc:spare loop }
//
//futgen:entry
func Steps(x []int, steps int) []int {
	for range steps {
		x = rotate(x)
	}
	return x
}

// want: loop{ alloc:spare loop }
//
//futgen:entry
func Sparse(x []int, steps int) []int {
	for step := range steps {
		next := make([]int, len(x))
		for i, v := range x {
			next[(i*step)%len(x)] += v
		}
		x = next
	}
	return x
}

// want: loop{ if{ alloc:spare loop | } }
//
//futgen:entry
func Sometimes(x []int, steps int) []int {
	for step := range steps {
		if step%3 != 1 {
			x = rotate(x)
		}
	}
	return x
}

// want: loop{ alloc:spare loop }
//
//futgen:entry
func Best(x []int, steps int) []int {
	best := x
	for range steps {
		if x = rotate(x); x[0]%3 == 0 {
			best = x
		}
	}
	return best
}

// want: loop{ alloc:spare loop }
//
//futgen:entry
func TwoBack(x []int, steps int) []int {
	before := x
	for range steps {
		before, x = x, soac.Map2(before, x, func(a, b int) int { return a + b })
	}
	return before
}

// want: loop{ alloc:spare loop }
//
//futgen:entry
func Growing(x []int, steps int) []int {
	for step := range steps {
		x = soac.Tabulate(2+step/3, func(i int) int { return x[i%len(x)] + 1 })
	}
	return x
}

// want: loop{ loop{ alloc:spare loop } }
//
//futgen:entry
func Nested(x []int, steps int) []int {
	kept := x
	for range 2 * steps {
		kept = x
		for range steps {
			x = rotate(x)
		}
	}
	return kept
}

// want: alloc loop{ alloc loop }
//
//futgen:entry
func History(x []int, steps int) [][]int {
	all := make([][]int, steps)
	for step := range all {
		x = rotate(x)
		all[step] = x
	}
	return all
}
