package ir

import "slices"

// MakeSequential turns a Screma into the Loop that gives the same result.
func (s *Stmt) MakeSequential() {
	s.Op, s.Blocks, s.Flags = Loop, s.Blocks[:1], s.Flags&^(Ordered|Prefix)
}

// MakeMap turns a Loop without accumulators, whose iterations are independent, into a Screma.
func (s *Stmt) MakeMap() { s.Op, s.Blocks = Screma, append(s.Blocks, &Block{}, &Block{}) }

// InsertBefore adds statements before inner, which is at any depth within s.
func (s *Stmt) InsertBefore(inner *Stmt, stmts ...*Stmt) {
	b := s.BlockOf(inner)
	b.Stmts = slices.Insert(b.Stmts, slices.Index(b.Stmts, inner), stmts...)
}

// Bypass removes from b, at any depth, each Check or Window that passes a test. What used it then uses the operand
// that it handed on.
func (b *Block) Bypass(test func(*Stmt) bool) {
	operands := Subst{}
	isBypassed := func(s *Stmt) bool {
		switch {
		case s.Op == Check && test(s):
			operands[s.Result()] = s.Args[1]
		case s.Op == Window && test(s):
			operands[s.Result()] = s.Args[0]
		default:
			return false
		}
		return true
	}
	for s := range (&Stmt{Blocks: []*Block{b}}).All() {
		for _, inner := range s.Blocks {
			inner.Stmts = slices.DeleteFunc(inner.Stmts, isBypassed)
		}
	}
	operands.Apply(b)
}

// RemoveWindows makes every base a plain pointer, for when no analysis is left.
func RemoveWindows(f *Func) { f.Body.Bypass(func(s *Stmt) bool { return s.Op == Window }) }

// Postpone divides statements without reordering them. The late ones pass a test, or take the result of a late one.
func Postpone(stmts []*Stmt, test func(*Stmt) bool) (early, late []*Stmt) {
	isLate := map[*Stmt]bool{}
	for _, s := range stmts {
		if test(s) || slices.ContainsFunc(s.Args, func(v *Value) bool { return isLate[v.Def] }) {
			late, isLate[s] = append(late, s), true
		} else {
			early = append(early, s)
		}
	}
	return early, late
}
