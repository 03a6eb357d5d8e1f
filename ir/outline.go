package ir

import "slices"

// Outline copies a counted loop into a new function, and returns that and the arguments that make a call of it
// equal to the loop. The parameters are the range, the values that the loop's blocks use from outside, and last the
// inits, so that a caller can run any part of the range from any accumulators.
func Outline(loop *Stmt, name string) (f *Func, args []*Value) {
	free := (&Stmt{Blocks: loop.Blocks}).Free()
	bounds, captured, inits := []*Value{{Type: I64, Name: "lo"}, {Type: I64, Name: "hi"}}, Likes(free), Likes(loop.Results)
	m := Subst{}
	m.Bind(free, captured)
	clone := m.CloneStmt(loop)
	clone.Args = slices.Concat(bounds, inits)
	body := &Block{Params: slices.Concat(bounds, captured, inits), Stmts: []*Stmt{clone}, Yield: slices.Clone(clone.Results)}
	return &Func{Name: name, Pos: loop.Pos, Body: body}, slices.Concat(loop.Args[:2], free, loop.Inits())
}

// MakeSequential turns a Screma into the Loop that gives the same result.
func (s *Stmt) MakeSequential() {
	s.Op, s.Blocks, s.Flags = Loop, s.Blocks[:1], s.Flags&^(Ordered|Prefix)
}

// MakeMap turns a Loop without accumulators, whose iterations are independent, into a Screma.
func (s *Stmt) MakeMap() { s.Op, s.Blocks = Screma, append(s.Blocks, &Block{}, &Block{}) }

// Enclose copies a block into a new function that yields what it yields. The function takes the block's parameters
// and then the values from outside that the block uses, which Enclose also returns.
func Enclose(b *Block, name string, kind Kind, pos Pos) (f *Func, free []*Value) {
	free = (&Stmt{Blocks: []*Block{b}}).Free()
	m, captured := Subst{}, Likes(free)
	m.Bind(free, captured)
	body := m.CloneBlock(b)
	body.Params = append(body.Params, captured...)
	return &Func{Name: name, Kind: kind, Pos: pos, Body: body}, free
}

// RemoveWindows makes every base a plain pointer, for when no analysis is left.
func RemoveWindows(f *Func) {
	pointers := Subst{}
	for s := range f.Body.All() {
		if s.Op == Window {
			pointers[s.Result()] = s.Args[0]
		}
	}
	pointers.Apply(f.Body)
	for s := range (&Stmt{Blocks: []*Block{f.Body}}).All() {
		for _, b := range s.Blocks {
			b.Stmts = slices.DeleteFunc(b.Stmts, func(s *Stmt) bool { return s.Op == Window })
		}
	}
}
