// Package generics has generic entries, and loops in generic helpers.
package generics

import "strconv"

type (
	Celsius float32
	Row     []Celsius
	Word    string
)

// call vector [float32]: Wild[float32](n)
// call vector [Celsius]: Wild[Celsius](n)
// call vector [int]: Wild[int](n)
// call vector [int16]: Wild[int16](n)
// call source [Word]: []Word{"a", "b"}
//
//futgen:entry
func Double[T ~float32 | int16 | int | ~string](x []T) {
	for i := range x { // want "parallel and vectorised; for T = float32, T = int64, T = int16$"
		x[i] += x[i]
	}
}

// call vector [Celsius]: Wild[Celsius](n), 0.5
// call vector [uint32]: Wild[uint32](n), 7
// call source [string]: []string{"a", "c"}, "b"
//
//futgen:entry
func Above[T ~float32 | uint32 | string](x []T, bound T) (count int) {
	for _, v := range x { // want "parallel and vectorised"
		if v > bound {
			count++
		}
	}
	return count
}

// call tail vector [Row,Celsius]: Wild[Celsius](n), 3
// call tail vector [[]int32,int32]: Wild[int32](n), 3
//
//futgen:entry
func Scaled[S ~[]E, E ~float32 | ~int32](x S, by E) (S, E) {
	y := make(S, len(x))
	for i, v := range x { // want "parallel and vectorised"
		y[i] = v*by + 1
	}
	return y, by - 1
}

// call vector [uint8,float32]: make([]float32, n), Wild[uint8](n)
// call vector [int32,float32]: make([]float32, n), Wild[int32](n)
//
//futgen:entry
func Widen[From uint8 | int32, To float32](y []To, x []From) {
	for i, v := range x { // want "vectorised; for From = int32 and To = float32, From = uint8 and To = float32"
		y[i] = To(v) / 3
	}
}

// A Series has fields that only the bridge can reach.
type Series[T ~int32 | ~int64] struct {
	values []T
	total  T
}

func SeriesOf[T ~int32 | ~int64](values []T) Series[T] { return Series[T]{values, 1} }

func (s Series[T]) sum() T {
	for _, v := range s.values { // want "vectorised .*; for T = int64, T = int32"
		s.total += v
	}
	return s.total
}

func count[T any](x []T, flags []uint8) (n int) {
	for _, f := range flags { // want "parallel and vectorised"
		n += int(f & 1)
	}
	for i := 1; i < len(x); i++ { // want "type T at .* is not known to be a number"
		x[i-1] = x[i]
	}
	return n
}

func report[T ~int32 | ~int64](s Series[T]) string { return strconv.Itoa(int(s.sum())) }

// call vector: Wild[int32](n), Wild[int64](n), Wild[uint8](n)
//
//futgen:entry
func Summary(x []int32, y []int64, flags []uint8) string {
	return report(SeriesOf(x)) + report(SeriesOf(y)) + strconv.Itoa(count([]string{"a", "b"}, flags))
}

// call vector [complex128]: make([]complex128, n)
// call vector [float32]: Wild[float32](n)
//
//futgen:entry
func Offset[T float32 | complex128](x []T) {
	for i := range x { // want "parallel and vectorised"
		x[i] += T(7) + T(0.1)
	}
}

type Point[T any] struct{ X, Y T }

// call parallel [Celsius,[]Point[Celsius]]: Wild[Point[Celsius]](n), 2
//
//futgen:entry
func Move[T ~float32, P ~[]Point[T]](points P, by T) {
	for i := range points { // want "is parallel"
		points[i].X += by
	}
}
