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

// InsertBefore adds statements before inner, which is at any depth within s.
func (s *Stmt) InsertBefore(inner *Stmt, stmts ...*Stmt) {
	b := s.BlockOf(inner)
	b.Stmts = slices.Insert(b.Stmts, slices.Index(b.Stmts, inner), stmts...)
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

// Uses visits each place in b that refers to a value.
func (b *Block) Uses() iter.Seq[**Value] { return (&Stmt{Blocks: []*Block{b}}).Uses() }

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

// A Subst maps values to their replacements.
type Subst map[*Value]*Value

// Of returns the replacement for v, following chains, or v itself.
func (m Subst) Of(v *Value) *Value {
	for {
		next, ok := m[v]
		if !ok || next == v {
			return v
		}
		v = next
	}
}

// Each returns the replacement for each value, in a new slice.
func (m Subst) Each(values []*Value) []*Value {
	replaced := make([]*Value, len(values))
	for i, v := range values {
		replaced[i] = m.Of(v)
	}
	return replaced
}

// Bind replaces each of olds by its counterpart in news.
func (m Subst) Bind(olds, news []*Value) {
	for i, old := range olds {
		m[old] = news[i]
	}
}

// Apply replaces every use in b.
func (m Subst) Apply(b *Block) {
	for use := range b.Uses() {
		*use = m.Of(*use)
	}
}

// CloneStmt copies s with m applied, and adds the values that the copy defines to m.
func (m Subst) CloneStmt(s *Stmt) *Stmt {
	clone := *s
	clone.Args, clone.Results, clone.Blocks = m.Each(s.Args), nil, nil
	for _, b := range s.Blocks {
		clone.Blocks = append(clone.Blocks, m.CloneBlock(b))
	}
	for _, v := range s.Results {
		m[v] = clone.AddResult(v)
	}
	return &clone
}

// CloneBlock copies b with m applied, and adds the values that the copy defines to m.
func (m Subst) CloneBlock(b *Block) *Block {
	clone := &Block{Params: Likes(b.Params)}
	m.Bind(b.Params, clone.Params)
	for _, s := range b.Stmts {
		clone.Stmts = append(clone.Stmts, m.CloneStmt(s))
	}
	clone.Yield = m.Each(b.Yield)
	return clone
}

// Clone copies the program's functions. Arrays and memories are shared with the original.
func (p *Program) Clone() *Program {
	clone := *p
	clone.Funcs, clone.Remarks = nil, append([]Remark(nil), p.Remarks...)
	clones := map[*Func]*Func{}
	for _, f := range p.Funcs {
		copied := *f
		copied.Body = Subst{}.CloneBlock(f.Body)
		clones[f] = &copied
		clone.Funcs = append(clone.Funcs, &copied)
	}
	for _, f := range clone.Funcs {
		for s := range f.Body.All() {
			if s.Op == Call {
				s.Callee = clones[s.Callee]
			}
		}
	}
	return &clone
}
