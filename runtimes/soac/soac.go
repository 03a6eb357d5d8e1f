// Package soac offers second-order array combinators: what a loop cannot say, such as that an operator is
// associative.
//
// The functions are plain sequential Go. In an entry, futgen compiles this very source, fuses it with the code around
// it, and runs it in parallel. The result is the same; where an operator is only nearly associative, as on floats, it
// is that of some grouping.
//
// Slices returned are fresh and never nil. A negative size, and lengths that should match and do not, panic with a
// runtime.Error.
package soac

// Iota returns 0, 1, ..., n-1.
func Iota(n int) []int {
	out := make([]int, n)
	for i := range out {
		out[i] = i
	}
	return out
}

// Replicate returns n copies of v.
func Replicate[T any](n int, v T) []T {
	out := make([]T, n)
	for i := range out {
		out[i] = v
	}
	return out
}

// Tabulate returns f(0), f(1), ..., f(n-1).
func Tabulate[T any](n int, f func(i int) T) []T {
	out := make([]T, n)
	for i := range out {
		out[i] = f(i)
	}
	return out
}

// Map returns f of each element.
func Map[A, B any](xs []A, f func(A) B) []B {
	out := make([]B, len(xs))
	for i, x := range xs {
		out[i] = f(x)
	}
	return out
}

// Map2 returns f of each pair of elements. It panics unless the lengths are equal.
func Map2[A, B, C any](xs []A, ys []B, f func(A, B) C) []C {
	ys = sameLength(ys, len(xs), "soac.Map2: lengths differ")
	out := make([]C, len(xs))
	for i, x := range xs {
		out[i] = f(x, ys[i])
	}
	return out
}

// Reduce combines the elements in order. op must be associative, and neutral must be its identity.
func Reduce[T any](xs []T, neutral T, op func(T, T) T) T {
	total := neutral
	for _, x := range xs {
		total = associative(op, neutral, total, x)
	}
	return total
}

// ReduceCommutative is Reduce for an operator that also commutes, which lets it use vectors.
func ReduceCommutative[T any](xs []T, neutral T, op func(T, T) T) T {
	total := neutral
	for _, x := range xs {
		total = commutative(op, neutral, total, x)
	}
	return total
}

// Scan returns the Reduce of each prefix of xs, from the first element alone to all of them.
func Scan[T any](xs []T, neutral T, op func(T, T) T) []T {
	out := make([]T, len(xs))
	total := neutral
	for i, x := range xs {
		total = associative(op, neutral, total, x)
		out[i] = total
	}
	return out
}

// Filter returns the elements that keep accepts, in order.
func Filter[T any](xs []T, keep func(T) bool) []T {
	out := []T{}
	for _, x := range xs {
		if keep(x) {
			out = append(out, x)
		}
	}
	return out
}

// Partition returns the elements that first accepts and those that it does not, each in order.
func Partition[T any](xs []T, first func(T) bool) (yes, no []T) {
	yes, no = []T{}, []T{}
	for _, x := range xs {
		if first(x) {
			yes = append(yes, x)
		} else {
			no = append(no, x)
		}
	}
	return yes, no
}

// Scatter stores each value in dst at its index. It skips indices outside dst. Equal indices need equal values.
func Scatter[T any](dst []T, indices []int, values []T) {
	values = sameLength(values, len(indices), "soac.Scatter: lengths differ")
	for i, at := range indices {
		if v := values[i]; uint(at) < uint(len(dst)) {
			scatter(&dst[at], v)
		}
	}
}

// Hist combines each value into the bin at its index. It skips indices outside bins. op must be associative and
// commutative, and neutral must be its identity.
func Hist[T any](bins []T, indices []int, values []T, neutral T, op func(T, T) T) {
	values = sameLength(values, len(indices), "soac.Hist: lengths differ")
	for i, at := range indices {
		if v := values[i]; uint(at) < uint(len(bins)) {
			bins[at] = commutative(op, neutral, bins[at], v)
		}
	}
}

// Stream folds f over xs, which it splits into chunks in any way. It passes them in order, and none is empty.
func Stream[T, A any](xs []T, acc A, f func(acc A, chunk []T) A) A {
	if len(xs) > 0 {
		acc = f(acc, xs)
	}
	return acc
}

// Transpose returns the columns of m. It panics unless the rows are equally long.
func Transpose[T any](m [][]T) [][]T {
	rows, cols := len(m), 0
	if rows > 0 {
		cols = len(m[0])
	}
	for _, row := range m {
		sameLength(row, cols, "soac.Transpose: lengths of rows differ")
	}
	return Tabulate(cols, func(c int) []T {
		return Map(m, func(row []T) T { return row[c] })
	})
}

// Flatten returns the elements of all rows, in order.
func Flatten[T any](m [][]T) []T {
	out := []T{}
	for _, row := range m {
		out = append(out, row...)
	}
	return out
}

// Unflatten returns the elements of xs as rows of cols elements. It panics unless that makes exactly rows rows.
func Unflatten[T any](xs []T, rows, cols int) [][]T {
	require(cols >= 0 && len(xs) == rows*cols && (cols == 0 || rows == len(xs)/cols), "soac.Unflatten: the shape does not fit")
	elements := Map(xs, func(x T) T { return x })
	return Tabulate(rows, func(r int) []T { return elements[r*cols : (r+1)*cols : (r+1)*cols] })
}

// sameLength returns xs, in a form whose length is n by construction.
func sameLength[T any](xs []T, n int, cause string) []T {
	require(len(xs) == n, cause)
	return xs[:n]
}
