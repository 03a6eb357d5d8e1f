//go:build !futgen_seq

package rt

import "sync/atomic"

// A Site is the place where one loop of generated code meets the helpers. A is what its blocks need to know, and R
// what each of them yields. A closure would do as much, but would be allocated in every call. The zero value is ready.
type Site[A, R any] struct {
	busy     atomic.Bool
	args     A
	body     func(A, int64) R
	outcomes []R
	run      func(int64)
}

// Reduce calls body for each block from 0 up to blocks, as [For] does, and combines the outcomes in order.
func (s *Site[A, R]) Reduce(blocks int64, args A, total R, body func(A, int64) R, combine func(A, R, R) R) R {
	if !s.busy.CompareAndSwap(false, true) { // so the helpers are most likely taken too
		for block := range blocks {
			total = combine(args, total, body(args, block))
		}
		return total
	}
	defer s.leave()
	if s.run == nil {
		s.run = func(block int64) { s.outcomes[block] = s.body(s.args, block) }
	}
	if int64(cap(s.outcomes)) < blocks {
		s.outcomes = make([]R, blocks)
	}
	s.args, s.body, s.outcomes = args, body, s.outcomes[:blocks]
	For(blocks, s.run)
	for _, outcome := range s.outcomes {
		total = combine(args, total, outcome)
	}
	return total
}

// leave lets go of the caller's memory.
func (s *Site[A, R]) leave() {
	clear(s.outcomes)
	s.args = *new(A)
	s.busy.Store(false)
}

// Nothing is the outcome of a block that only writes.
type Nothing struct{}

// Map is Reduce for blocks without an outcome.
func Map[A any](s *Site[A, Nothing], blocks int64, args A, body func(A, int64) Nothing) {
	s.Reduce(blocks, args, Nothing{}, body, ignore[A])
}

func ignore[A any](A, Nothing, Nothing) Nothing { return Nothing{} }
