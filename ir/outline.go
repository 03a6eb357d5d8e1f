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
