package ir

import (
	"iter"
	"slices"
)

// All visits every statement in b and in the blocks inside it, each before those that it holds.
func (b *Block) All() iter.Seq[*Stmt] {
	return func(yield func(*Stmt) bool) { b.visit(yield) }
}

// All visits s and every statement inside it.
func (s *Stmt) All() iter.Seq[*Stmt] {
	return func(yield func(*Stmt) bool) { s.visit(yield) }
}

func (b *Block) visit(yield func(*Stmt) bool) bool {
	for _, s := range b.Stmts {
		if !s.visit(yield) {
			return false
		}
	}
	return true
}

func (s *Stmt) visit(yield func(*Stmt) bool) bool {
	if !yield(s) {
		return false
	}
	for _, b := range s.Blocks {
		if !b.visit(yield) {
			return false
		}
	}
	return true
}

// Any reports whether some statement in b, at any depth, passes a test.
func (b *Block) Any(test func(*Stmt) bool) bool {
	return !b.visit(func(s *Stmt) bool { return !test(s) })
}

// Any reports whether s, or some statement inside it, passes a test.
func (s *Stmt) Any(test func(*Stmt) bool) bool {
	return !s.visit(func(s *Stmt) bool { return !test(s) })
}

// Contains reports whether b holds a statement with the given operation, at any depth.
func (b *Block) Contains(op Op) bool {
	return !b.visit(func(s *Stmt) bool { return s.Op != op })
}

// HasLoop reports whether b holds a loop of any kind, at any depth.
func (b *Block) HasLoop() bool {
	return !b.visit(func(s *Stmt) bool { return !s.Op.IsLoop() })
}

// IsReproducible reports whether two copies of b must give the same bits, however each is compiled. They need not if
// b approximates a function, or holds a loop whose float accumulator could be regrouped.
func (b *Block) IsReproducible() bool {
	return b.visit(func(s *Stmt) bool {
		switch {
		case s.Op == Call:
			return s.Callee.Body.IsReproducible()
		case s.Op.IsLoop():
			return !slices.ContainsFunc(s.Results, func(v *Value) bool { return v.Type.IsFloat() })
		}
		return !s.Approximates() || s.Flags&Exact != 0
	})
}

// BlockOf returns the block, at any depth within s, that holds inner.
func (s *Stmt) BlockOf(inner *Stmt) *Block {
	for holder := range s.All() {
		for _, b := range holder.Blocks {
			if slices.Contains(b.Stmts, inner) {
				return b
			}
		}
	}
	panic("ir: the statement is not where it was looked for")
}

// Size is the number of statements in b, at any depth.
func (b *Block) Size() (n int) {
	for range b.All() {
		n++
	}
	return n
}

// Uses visits each place in s, or inside it, that refers to a value.
func (s *Stmt) Uses() iter.Seq[**Value] {
	return func(yield func(**Value) bool) {
		each := func(values []*Value) bool {
			for i := range values {
				if !yield(&values[i]) {
					return false
				}
			}
			return true
		}
		s.visit(func(s *Stmt) bool {
			for _, b := range s.Blocks {
				if !each(b.Yield) {
					return false
				}
			}
			return each(s.Args)
		})
	}
}

// UsesAny reports whether s, or anything inside it, refers to a value that passes a test.
func (s *Stmt) UsesAny(test func(*Value) bool) bool {
	for use := range s.Uses() {
		if test(*use) {
			return true
		}
	}
	return false
}

// Uses visits each place in b that refers to a value.
func (b *Block) Uses() iter.Seq[**Value] { return (&Stmt{Blocks: []*Block{b}}).Uses() }

// CountUses returns how many places in s, or inside it, refer to each value.
func (s *Stmt) CountUses() map[*Value]int {
	uses := map[*Value]int{}
	for use := range s.Uses() {
		uses[*use]++
	}
	return uses
}

// CountUses returns how many places in b refer to each value.
func (b *Block) CountUses() map[*Value]int { return (&Stmt{Blocks: []*Block{b}}).CountUses() }

// Inside returns the values that the blocks of s define, parameters included.
func (s *Stmt) Inside() map[*Value]bool {
	inside := map[*Value]bool{}
	for inner := range s.All() {
		if inner != s {
			for _, v := range inner.Results {
				inside[v] = true
			}
		}
		for _, b := range inner.Blocks {
			for _, v := range b.Params {
				inside[v] = true
			}
		}
	}
	return inside
}

// Free returns the values from outside s that it uses, constants aside, each once and in a fixed order.
func (s *Stmt) Free() []*Value {
	known := s.Inside()
	var free []*Value
	for use := range s.Uses() {
		if v := *use; !v.IsConst() && !known[v] {
			known[v] = true
			free = append(free, v)
		}
	}
	return free
}
