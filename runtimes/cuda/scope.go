package cuda

import (
	"slices"
	"unsafe"

	"github.com/futgen/futgen/runtimes/rt"
)

// A Scope holds the slices of one call of an OnDevice function. The zero value is ready.
type Scope struct {
	mirrors   []*mirror
	results   []result // apart from each other
	err       error
	abandoned bool // Sync is unwinding to Run
}

// View returns the Go slice that stands for s within the scope. Its address and length are good for guards and for
// [Call.Map], but its elements must not be read or written before [Scope.ToHost].
func View[T any](scope *Scope, s Slice[T]) []T {
	switch {
	case s.claim == nil:
	case s.claim.freed.Load():
		scope.err = errFreed
	default:
		scope.mirrors = append(scope.mirrors, s.claim.mirror)
	}
	return s.elements
}

// ToHost readies the scope's views for code that runs on the CPU. It reports any error that the scope has met.
func (s *Scope) ToHost() error {
	const pos = "device.Slice"
	for _, m := range s.mirrors {
		if s.err != nil {
			break
		}
		if err := m.toHost(pos); err != nil {
			s.err = deviceError(pos, err)
		}
	}
	return s.err
}

// Run calls f, which may call [Scope.Sync], and reports any error that the scope has met.
func (s *Scope) Run(f func()) (err error) {
	defer func() {
		if err = s.err; s.abandoned {
			recover()
		}
	}()
	if s.err == nil {
		f()
	}
	return nil
}

// Sync is [Scope.ToHost] within [Scope.Run], which it leaves if there is an error.
func (s *Scope) Sync() {
	if s.abandoned = s.ToHost() != nil; s.abandoned {
		panic(s.err)
	}
}

// A result is memory that an entry returns, in one slice or in several that overlap.
type result struct {
	span
	copied *mirror
}

// Announce tells the scope of a result. All come before the first [Adopt], so that those that overlap go on sharing.
func Announce[T any](scope *Scope, s []T) {
	whole := spanOf(s)
	if whole.size == 0 {
		return
	}
	scope.results = slices.DeleteFunc(scope.results, func(r result) bool {
		meets := r.meets(whole)
		if meets {
			whole = whole.join(r.span)
		}
		return meets
	})
	scope.results = append(scope.results, result{span: whole})
}

// Adopt returns the Slice for a result that has been announced. One that is cut from a view or was exported stays where
// it is. Any other is copied, since Go code may still refer to it.
func Adopt[T any](scope *Scope, s []T) Slice[T] {
	if s = slices.Clip(s); sizeOf(s) == 0 {
		return Slice[T]{elements: s}
	}
	if m, _ := scope.find(spanOf(s)); m != nil {
		return sliceIn(m, s)
	}
	r := &scope.results[slices.IndexFunc(scope.results, func(r result) bool { return r.holds(spanOf(s)) })]
	if r.copied == nil {
		r.copied = newMirror(span{rt.AllocUninit(r.size), r.size})
		move(r.copied.host, r.host, r.size)
	}
	return sliceIn(r.copied, unsafe.Slice((*T)(unsafe.Add(r.copied.host, r.offset(dataOf(s)))), len(s)))
}

// find returns the mirror that holds some bytes, or nil if none has any of them. The scope may be nil.
func (s *Scope) find(bytes span) (*mirror, error) {
	if s == nil {
		return nil, nil
	}
	for _, m := range s.mirrors {
		if m.holds(bytes) {
			return m, nil
		}
		if m.meets(bytes) {
			return nil, errOverlap
		}
	}
	return nil, nil
}
