package ir

import (
	"math/bits"
	"slices"
)

// A Builder appends statements to a block. It does not simplify.
type Builder struct {
	Block *Block
	Pos   Pos   // given to each new statement
	Flags Flags // likewise

	built map[expression]*Value // nil unless it is reusing
}

// An expression is all that determines the result of a scalar operation.
type expression struct {
	op     Op
	result Type
	flags  Flags
	args   [3]*Value
}

// Reusing returns a builder for a new block, which computes no scalar expression twice. Nothing may be taken out of
// the block while the builder is in use, except to stand ahead of it.
func Reusing(pos Pos) *Builder {
	return &Builder{Block: &Block{}, Pos: pos, built: map[expression]*Value{}}
}

// In returns a builder like b that appends to another block.
func (b *Builder) In(block *Block) *Builder {
	return &Builder{Block: block, Pos: b.Pos, Flags: b.Flags}
}

// Append adds an existing statement.
func (b *Builder) Append(s *Stmt) { b.Block.Stmts = append(b.Block.Stmts, s) }

// Stmt adds a statement with no results yet. It keeps a copy of args.
func (b *Builder) Stmt(op Op, args ...*Value) *Stmt {
	s := &Stmt{Op: op, Args: slices.Clone(args), Pos: b.Pos, Flags: b.Flags}
	b.Append(s)
	return s
}

// Typed adds a statement with one result of type t.
func (b *Builder) Typed(op Op, t Type, args ...*Value) *Value {
	if b.built == nil || !op.IsScalar() || op == Lib {
		return b.Stmt(op, args...).AddResult(&Value{Type: t})
	}
	e := expression{op: op, result: t, flags: b.Flags}
	copy(e.args[:], args)
	if b.built[e] == nil {
		b.built[e] = b.Stmt(op, args...).AddResult(&Value{Type: t})
	}
	return b.built[e]
}

// Op adds a statement with one result, whose type follows from the operands.
func (b *Builder) Op(op Op, args ...*Value) *Value {
	t := args[0].Type
	switch {
	case op.IsComparison(), op == Disjoint, op == Distinct:
		t = Bool
	case op == Select, op == Check:
		t = args[1].Type
	case op == Span, op == Rows:
		t = Extent
	case op == Load:
		t = args[0].Array.Elem
	case op == Store:
		return b.Stmt(op, args...).AddResult(args[0])
	}
	return b.Typed(op, t, args...)
}

// Convert returns x as type t.
func (b *Builder) Convert(t Type, x *Value) *Value {
	if x.Type == t {
		return x
	}
	return b.Typed(Convert, t, x)
}

// Trips returns the number of indices in a counted loop's range. One of 2⁶³ or more is right only as a U64.
func (b *Builder) Trips(loop *Stmt) *Value {
	return b.Op(Sub, b.Op(Max, loop.Lo(), loop.Hi()), loop.Lo())
}

// Pieces builds the number of pieces of a given size that cover n things, where both are positive.
func (b *Builder) Pieces(n, size *Value) *Value {
	return b.Op(Add, b.Op(Div, b.Op(Sub, n, Int64(1)), size), Int64(1))
}

// FloorDiv returns the I64 x divided by a positive number, rounded down. x must be far from the least integer.
func (b *Builder) FloorDiv(x *Value, divisor int64) *Value {
	switch {
	case divisor == 1:
		return x
	case divisor&(divisor-1) == 0:
		return b.Op(Shr, x, Int(U64, int64(bits.TrailingZeros64(uint64(divisor)))))
	}
	lowered := b.Op(Select, b.Op(Lt, x, Zero(I64)), b.Op(Sub, x, Int(I64, divisor-1)), x)
	return b.Op(Div, lowered, Int(I64, divisor))
}

// Temporary adds a block of count elements of size bytes, which is not cleared, and lasts to the end of b's block.
func (b *Builder) Temporary(name string, count *Value, size int64) *Value {
	p := b.Typed(Alloc, Ptr, count)
	p.Name, p.Def.Size, p.Def.Flags = name, size, Uninit|Pooled
	return p
}

// Window adds the Window of count elements of size bytes at p, under the name of p.
func (b *Builder) Window(p, count *Value, size int64) *Value {
	w := b.Op(Window, p, count)
	w.Name, w.Def.Size = p.Name, size
	return w
}

// Scratch adds an array of count elements that is not cleared, and lasts to the end of the block. It returns a version
// of the array, for [Rethread] to put right, and its base pointer.
func (b *Builder) Scratch(name string, elem Type, count *Value) (version, base *Value) {
	base = b.Temporary(name, count, int64(elem.Size()))
	array := &Array{Name: name, Elem: elem, Memory: &Memory{Name: name, Fresh: true, Alone: true}}
	return &Value{Type: Version, Name: name, Array: array}, base
}

// Check returns x, once ok has been checked. The cause is worded as Go's run time words it.
func (b *Builder) Check(ok, x *Value, cause string) *Value {
	v := b.Op(Check, ok, x)
	v.Def.Text = cause
	return v
}

// Assume adds a condition to a region's guard.
func (b *Builder) Assume(ok *Value, need Need) { b.Stmt(Assume, ok).Need = &need }

// Call adds a call of f and returns its results.
func (b *Builder) Call(f *Func, args ...*Value) []*Value {
	s := b.Stmt(Call, args...)
	s.Callee = f
	for _, v := range f.Body.Yield {
		s.AddResult(v)
	}
	return s.Results
}

// If adds a branch. Each function fills one arm and returns what it yields.
func (b *Builder) If(c *Value, then, otherwise func(*Builder) []*Value) []*Value {
	s := b.Stmt(If, c)
	for _, fill := range []func(*Builder) []*Value{then, otherwise} {
		arm := &Block{}
		arm.Yield = slices.Clone(fill(b.In(arm)))
		s.Blocks = append(s.Blocks, arm)
	}
	for _, v := range s.Blocks[0].Yield {
		s.AddResult(v)
	}
	return s.Results
}

// When adds a branch with one arm and no results.
func (b *Builder) When(c *Value, then func(*Builder)) {
	b.If(c, func(b *Builder) []*Value { then(b); return nil }, func(*Builder) []*Value { return nil })
}

// Loop adds a Loop with an empty body that carries nothing.
func (b *Builder) Loop(lo, hi *Value) *Stmt {
	s := b.Stmt(Loop, lo, hi)
	s.Blocks = []*Block{{Params: []*Value{{Type: I64}}, Yield: []*Value{True}}}
	return s
}

// Inline adds a copy of the statements of block, with args for its parameters, and returns what the copy yields.
func (b *Builder) Inline(block *Block, args ...*Value) []*Value {
	m := Subst{}
	m.Bind(block.Params, args)
	for _, s := range block.Stmts {
		b.Append(m.CloneStmt(s))
	}
	return m.Each(block.Yield)
}

// Copy adds a copy of s, and returns its only result.
func (b *Builder) Copy(s *Stmt) *Value {
	clone := Subst{}.CloneStmt(s)
	b.Append(clone)
	return clone.Result()
}
