// Package passes holds, for the passes that only whole functions reach, one that the pass changes and one that it must
// leave alone.
package passes

import "github.com/futgen/futgen/runtimes/soac"

// Pass operators finds that the operands can be swapped, which allows vectors.
//
// call vector: Plain[uint32](n)
//
//futgen:entry
func Symmetric(x []uint32) uint32 {
	return soac.Reduce(x, 0, func(a, b uint32) uint32 { return a + b + 2*(a*b) }) // want `parallel and vectorised \(reduction into total\)`
}

// The high half of an operand clears bits of the low half of those before it.
//
// call parallel: Plain[uint32](n)
//
//futgen:entry
func Lopsided(x []uint32) uint32 {
	return soac.Reduce(x, 0, func(a, b uint32) uint32 { return a&^(b>>16) | b }) // want `is parallel \(reduction into total\); not vectorised: its operator does not commute`
}

// Pass counting finds the range of the first loop, so that it can be fused.
//
// call vector makes0: Plain[int32](n)
//
//futgen:entry
func Counted(x []int32) (sum int32) {
	t := make([]int32, len(x))
	for i := 0; i != len(x); i++ { // want "is fused"
		t[i] = x[i] * 3
	}
	for _, v := range t { // want `parallel and vectorised \(sum into sum\)`
		sum += v
	}
	return sum
}

// The counter wraps around before it meets its end.
//
// call tail: 250, 3
// call tail: 3, 250
//
//futgen:entry
func Wraps(from, to uint8) (sum int) {
	seen := make([]uint8, 256)
	for i := from; i != to; i++ { // want `is not parallel: seen\[i\] at \S+ may repeat an index; if it cannot, add //futgen:independent`
		seen[i] = i
	}
	for _, v := range seen { // want `parallel and vectorised \(sum into sum\)`
		sum += int(v)
	}
	return sum
}

// Pass checks proves the index, so the loop dies with its slice.
//
// call makes0 alone: Plain[int32](n)
//
//futgen:entry
func Proved(x []int32) (sum int32) {
	t := make([]int32, len(x)+1)
	for i, v := range x { // want "needs no compiling: it has no effect, is in a sequential part of compiled code, or is only reached when a guard fails"
		t[i+1] = v
	}
	for _, v := range x[:min(len(x), 100)] { // want `parallel and vectorised \(sum into sum\)`
		sum += v
	}
	return sum
}

// call tail: Plain[int32](n), n+1
// call panics: Plain[int32](n), n
//
//futgen:entry
func Unproved(x []int32, size int) (sum int32) {
	t := make([]int32, size)
	for i, v := range x { // want "needs no compiling: it has no effect, is in a sequential part of compiled code, or is only reached when a guard fails"
		t[i+1] = v
	}
	for _, v := range x[:min(len(x), 100)] { // want `parallel and vectorised \(sum into sum\)`
		sum += v
	}
	return sum
}

// Pass nests gives the second loop a guard of its own, which may fail after the first has written.
//
// call vector tail: Plain[int32](n), Plain[int32](n)
// call fallback tail: x := Plain[int32](n+1); x[1:], x[:n]
//
//futgen:entry
func Guarded(y, x []int32) []int32 {
	for i := range y { // want "parallel and vectorised"
		y[i]++
	}
	for i, v := range x { // want "parallel and vectorised"
		y[len(y)-1-i] ^= v
	}
	return make([]int32, 1)
}

// It leaves the first loop in order, and still takes the second.
//
// call vector tail: Plain[uint32](n)
//
//futgen:entry
func Chained(x []uint32) []uint32 {
	y := make([]uint32, len(x))
	for i := 1; i < len(x); i++ { // want `is not parallel: x\[i - 1\] at \S+ may read what another iteration writes to x\[i\] at \S+`
		x[i] += x[i-1] >> 1
	}
	for i := range y { // want "parallel and vectorised"
		y[i] = x[len(x)-1-i]
	}
	return y
}

// Pass faults adds to the guard that the inner loop has a real limit.
//
// call parallel: Plain[uint32](n), Indices(n, n), 5
// call fallback: x := Plain[uint32](n); for i := range x { x[i] %= 32 }; x, Indices(n, n), 1<<62
//
//futgen:entry
func Limited(x []uint32, at []int, limit int) (sum int) {
	for _, k := range at { // want `parallel and vectorised \(sum into sum\)`
		v := x[k]
		for range limit { // want "is not parallel: it can stop early"
			if v /= 3; v == 0 {
				break
			}
			sum++
		}
	}
	return sum
}

// It declines where the writes before a panic can be seen.
//
// call source: Plain[int32](n), Plain[int32](n), Indices(n, n+n/100)
//
//futgen:entry
func Recovers(y, x []int32, at []int) (failed bool) {
	defer func() { failed = recover() != nil }()
	for i, k := range at { // want `stays Go: index out of range is possible at \S+, and what was written before it could be seen after a recover`
		y[i] = x[k]
	}
	return false
}
