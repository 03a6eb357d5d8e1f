package vir

import (
	"iter"
	"math/bits"
	"slices"
)

// A Set is a set of the registers of one function.
type Set []uint64

// NewSet returns an empty set with room for the registers that f has now.
func (f *Func) NewSet() Set { return make(Set, (len(f.regs)+63)/64) }

// Has reports whether r is in s.
func (s Set) Has(r Reg) bool { return s[r/64]>>(r%64)&1 != 0 }

// Add puts r in s.
func (s Set) Add(r Reg) { s[r/64] |= 1 << (r % 64) }

// Remove takes r out of s.
func (s Set) Remove(r Reg) { s[r/64] &^= 1 << (r % 64) }

// Include adds the members of t to s, and reports whether s grew.
func (s Set) Include(t Set) (grew bool) {
	for i, word := range t {
		grew = grew || word&^s[i] != 0
		s[i] |= word
	}
	return grew
}

// All visits the members of s in increasing order.
func (s Set) All() iter.Seq[Reg] {
	return func(yield func(Reg) bool) {
		for i, word := range s {
			for ; word != 0; word &= word - 1 {
				if !yield(Reg(64*i + bits.TrailingZeros64(word))) {
					return
				}
			}
		}
	}
}

// Live calls visit for each instruction, last first, with the registers whose values are needed after it.
// The set is valid only during the call.
func (f *Func) Live(visit func(in *Instr, after Set)) {
	atLabel := make([]Set, len(f.labels))
	for l := range atLabel {
		atLabel[l] = f.NewSet()
	}
	pass := func(visit func(*Instr, Set)) (grew bool) {
		live := f.NewSet()
		for _, in := range slices.Backward(f.Code) {
			if in.Op == Return || in.Op == Jump && in.Cond == 0 {
				clear(live)
			}
			if in.Op == Mark {
				grew = atLabel[in.Label].Include(live) || grew
			} else if in.Label != 0 {
				live.Include(atLabel[in.Label])
			}
			visit(in, live)
			live.Remove(in.Dst)
			for use := range in.Uses() {
				live.Add(*use)
			}
		}
		return grew
	}
	for pass(func(*Instr, Set) {}) {
	}
	pass(visit)
}
