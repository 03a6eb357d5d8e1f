package main

import (
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"sync"
	"unsafe"
)

type number interface {
	uint8 | int32 | float32 | float64
}

// uniform returns n numbers between lo and hi.
func uniform[T number](seed uint64, n int, lo, hi float64) []T {
	const piece = 1 << 22
	xs := make([]T, n)
	var group sync.WaitGroup
	for first := 0; first < n; first += piece {
		group.Go(func() {
			random := rand.NewPCG(seed, uint64(first))
			for i := first; i < min(first+piece, n); i++ {
				xs[i] = T(lo + (hi-lo)*float64(int64(random.Uint64()>>11))/(1<<53))
			}
		})
	}
	group.Wait()
	return xs
}

// coarse returns n odd multiples of 1/steps between -1 and 1. At the sizes in use their sums of products never round.
func coarse[T float32 | float64](seed uint64, n int, steps float64) []T {
	xs := uniform[T](seed, n, 0, steps-0.5)
	for i, x := range xs {
		xs[i] = T((2*math.Floor(float64(x)) + 1 - steps) / steps)
	}
	return xs
}

// junk returns a destination that is not zeroed.
func junk[T number](n int) []T { return slices.Repeat([]T{77}, n) }

// sparseArgs returns the arguments of SpMV, with row lengths that have a heavy tail.
func sparseArgs(n int) []any {
	starts := make([]int32, n+1)
	for i, x := range uniform[float64](1, n, 0, 1) {
		starts[i+1] = starts[i] + int32(min(6*math.Pow(x, -0.7), float64(n/8)))
	}
	size := int(starts[n])
	return list(junk[float64](n), starts, uniform[int32](2, size, 0, float64(n)), coarse[float64](3, size, 1<<16), coarse[float64](4, n, 1<<16))
}

// view returns the memory of a slice as a slice of T.
func view[T any](slice any) []T {
	v := reflect.ValueOf(slice)
	return unsafe.Slice((*T)(v.UnsafePointer()), uintptr(v.Len())*v.Type().Elem().Size()/reflect.TypeFor[T]().Size())
}

func list(values ...any) []any { return values }
