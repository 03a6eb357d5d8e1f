package testdata

import (
	"slices"

	"github.com/futgen/futgen/runtimes/soac"
)

func add(a, b int) int { return a + b }

func triple(x int) int { return 3*x + 1 }

// dear costs too much to compute twice.
func dear(x int) int { return x/3 + x/5 + x/7 + x%11 }

// Chain needs no temporary.
//
// want: loop
//
//futgen:entry
func Chain(xs []int) int { return soac.Reduce(soac.Map(soac.Map(xs, triple), dear), 0, add) }

// Clones needs one copy, which is nil when the argument is.
//
// want: alloc loop
//
//futgen:entry
func Clones(xs []int) []int { return slices.Clone(slices.Clone(xs)) }

// Reversed reads a part of the block backwards.
//
// want: alloc loop
//
//futgen:entry
func Reversed(xs []int, from int) []int {
	t := soac.Map(xs, dear)[from:]
	return soac.Tabulate(len(t), func(i int) int { return t[len(t)-1-i] })
}

// Stencil recomputes a cheap element for each neighbour.
//
// want: alloc loop
//
//futgen:entry
func Stencil(xs []int) []int {
	t := soac.Map(xs, triple)
	return soac.Tabulate(len(t), func(i int) int { return t[max(i-1, 0)] - t[i] + 2*t[min(i+1, len(t)-1)] })
}

// DearStencil keeps a dear one.
//
// want: alloc loop alloc loop
//
//futgen:entry
func DearStencil(xs []int) []int {
	t := soac.Map(xs, dear)
	return soac.Tabulate(len(t), func(i int) int { return t[max(i-1, 0)] - t[i] })
}

// Table keeps what is looked up.
//
// want: alloc loop alloc loop
//
//futgen:entry
func Table(xs []int) []int {
	t := soac.Tabulate(128, dear)
	return soac.Map(xs, func(x int) int { return t[x&127] })
}

// Sliding keeps what two loops read over and over.
//
// want: alloc loop alloc loop{ loop }
//
//futgen:entry
func Sliding(xs []int) []int {
	t := soac.Map(xs, dear)
	return soac.Tabulate(len(t)/2, func(i int) int { return soac.Reduce(t[i:i+len(t)/2], 0, add) })
}

// Gathered still fails at an index that no consumer asks for.
//
// want: loop
//
//futgen:entry
func Gathered(xs, at []int) int { return soac.Map(at, func(k int) int { return xs[k%5] })[0] }

// Columns reads the fields of a struct, and the elements of an array in it.
//
// want: alloc loop
//
//futgen:entry
func Columns(xs []int) []int {
	type record struct {
		tag  uint8
		pair [2]int
	}
	t := soac.Map(xs, func(x int) record { return record{uint8(x * 9), [2]int{x + 1, -x}} })
	return soac.Tabulate(len(t), func(i int) int { return int(t[i].tag) + t[i].pair[0]*t[len(t)-1-i].pair[1] })
}

// Unflattened loses both its headers and its elements.
//
// want: alloc loop{ loop }
//
//futgen:entry
func Unflattened(xs []int, cols int) []int {
	return soac.Map(soac.Unflatten(xs, len(xs)/cols, cols), func(row []int) int { return soac.Reduce(soac.Map(row, triple), 0, add) })
}

// Transposed never builds the columns.
//
// want: loop alloc loop{ loop }
//
//futgen:entry
func Transposed(m [][]int) []int {
	return soac.Map(soac.Transpose(m), func(column []int) int { return soac.Reduce(column, 0, add) })
}

// ChangedRow must build them, since one changes.
//
// want: loop alloc loop{ alloc loop } alloc loop{ loop }
//
//futgen:entry
func ChangedRow(m [][]int) []int {
	columns := soac.Transpose(m)
	columns[0][0] = -1
	return soac.Map(columns, func(column []int) int { return soac.Reduce(column, 0, add) })
}

// Branched has its consumer in both arms.
//
// want: if{ alloc loop | alloc loop }
//
//futgen:entry
func Branched(xs []int, flip bool) []int {
	if flip {
		old := xs
		xs = soac.Tabulate(len(old), func(i int) int { return old[len(old)-1-i] })
	}
	return soac.Map(xs, triple)
}

// InputChanges would see the store.
//
// want: alloc loop loop
//
//futgen:entry
func InputChanges(xs []int) int {
	t := soac.Map(xs, triple)
	xs[len(xs)/2] = 0
	return soac.Reduce(t[1:], 0, add)
}

// BlockChanges would miss it.
//
// want: alloc loop loop
//
//futgen:entry
func BlockChanges(xs []int) int {
	t := soac.Map(xs, triple)
	t[len(t)/2:][0] = 0
	return soac.Reduce(t, 0, add)
}

// ConsumerChangesInput reverses in place.
//
// want: alloc loop loop
//
//futgen:entry
func ConsumerChangesInput(xs []int) {
	t := slices.Clone(xs)
	for i := range xs {
		xs[i] = t[len(t)-1-i]
	}
}

// Sparse leaves some elements zero.
//
// want: alloc loop alloc loop
//
//futgen:entry
func Sparse(xs []int) []int {
	t := make([]int, len(xs))
	for i, x := range xs {
		if x > 50 {
			t[i] = x
		}
	}
	return soac.Tabulate(len(t), func(i int) int { return t[len(t)-1-i] })
}

// Short leaves the last element zero.
//
// want: alloc loop loop
//
//futgen:entry
func Short(xs []int) int {
	t := make([]int, len(xs)+1)
	for i, x := range xs {
		t[i] = x + 1
	}
	return soac.Reduce(t, 0, add)
}

// Steps fuses within a step, though its blocks share an array with the argument and the result.
//
// want: loop{ alloc loop }
//
//futgen:entry
func Steps(xs []int, n int) []int {
	for range n {
		xs = soac.Map(xs, triple)
		old := xs
		xs = soac.Tabulate(len(old), func(i int) int { return old[len(old)-1-i] })
	}
	return xs
}

// Heavy leaves a producer that loops.
//
// want: alloc loop{ loop } loop
//
//futgen:entry
func Heavy(m [][]int) int {
	return soac.Reduce(soac.Map(m, func(row []int) int { return soac.Reduce(row, 0, add) }), 0, add)
}

// Appended is a map, though it is not written as one.
//
// want: loop
//
//futgen:entry
func Appended(xs []int) int {
	var t []int
	for _, x := range xs {
		t = append(t, triple(x))
	}
	return soac.Reduce(t, 0, add)
}

// Pairs reads a copy many times, which is no cheaper than reading the original.
//
// want: alloc loop{ loop }
//
//futgen:entry
func Pairs(xs []int) []int {
	t := slices.Clone(xs)
	return soac.Map(xs, func(x int) int { return soac.Reduce(t, 0, func(a, b int) int { return a ^ b }) + x })
}
