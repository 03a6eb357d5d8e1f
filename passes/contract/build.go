package contract

import (
	"slices"

	"github.com/futgen/futgen/ir"
)

// divideUp builds how many pieces of a size cover n, which is not negative.
func divideUp(b *ir.Builder, n, size *ir.Value) *ir.Value {
	return b.Op(ir.Div, b.Op(ir.Add, n, b.Op(ir.Sub, size, ir.Int64(1))), size)
}

func roundUp(b *ir.Builder, n *ir.Value, multiple int64) *ir.Value {
	return b.Op(ir.Mul, divideUp(b, n, ir.Int64(multiple)), ir.Int64(multiple))
}

// each adds a loop over a span, and returns it and a builder for its body.
func each(b *ir.Builder, name string, over span) (*ir.Stmt, *ir.Builder) {
	loop := b.Loop(over.lo, over.hi)
	loop.Index().Name = name
	return loop, b.In(loop.Body())
}

// eachApart is like each, for independent iterations.
func eachApart(b *ir.Builder, name string, over span) (*ir.Stmt, *ir.Builder) {
	loop, body := each(b, name, over)
	loop.MakeMap()
	return loop, body
}

// eachPiece adds a loop over the pieces of a span, and also returns the span of one.
func eachPiece(b *ir.Builder, name string, whole span, size *ir.Value) (*ir.Stmt, *ir.Builder, span) {
	loop, b := each(b, name, upTo(divideUp(b, whole.length(b), size)))
	first := b.Op(ir.Add, whole.lo, b.Op(ir.Mul, loop.Index(), size))
	return loop, b, span{first, b.Op(ir.Min, b.Op(ir.Add, first, size), whole.hi)}
}

func upTo(n *ir.Value) span { return span{ir.Int64(0), n} }

// share marks a loop over pieces for several cores.
func share(pieces *ir.Stmt) {
	pieces.MakeMap()
	pieces.Flags |= ir.Nest
}

// distribute shares a loop over the pieces of a Screma, which it is to hold, and restricts that to one piece. The
// pieces take over its accumulators. It returns what must replace the Screma's results.
func distribute(pieces *ir.Stmt, piece span, screma *ir.Stmt) ir.Subst {
	results := ir.Subst{}
	screma.Args[0], screma.Args[1] = piece.lo, piece.hi
	for k, v := range screma.Results {
		if v.Type == ir.Version {
			continue
		}
		inner := v.Like()
		screma.Inits()[k], results[v] = pieces.Carry(screma.Inits()[k])
		inner.Def, screma.Results[k], pieces.Nexts()[len(pieces.Results)-1] = screma, inner, inner
	}
	pieces.Op, pieces.Flags = ir.Screma, ir.Nest|screma.Flags&ir.Ordered
	pieces.Blocks = append(pieces.Blocks, ir.Subst{}.CloneBlock(screma.Neutral()), ir.Subst{}.CloneBlock(screma.Combine()))
	return results
}

// replace puts other statements in the place of s, which is at any depth in f.
func replace(f *ir.Func, s *ir.Stmt, with ...*ir.Stmt) {
	home := (&ir.Stmt{Blocks: []*ir.Block{f.Body}}).BlockOf(s)
	at := slices.Index(home.Stmts, s)
	home.Stmts = slices.Concat(home.Stmts[:at], with, home.Stmts[at+1:])
}

// A matrix is scratch memory in rows.
type matrix struct{ array, memory, stride *ir.Value }

func newMatrix(b *ir.Builder, name string, t ir.Type, rows, stride *ir.Value) matrix {
	array, memory := b.Scratch(name, t, b.Op(ir.Mul, rows, stride))
	return matrix{array, memory, stride}
}

// matrices makes one for each value.
func matrices(b *ir.Builder, name string, values []*ir.Value, rows, stride *ir.Value) (all []matrix) {
	for _, v := range values {
		all = append(all, newMatrix(b, name, v.Type, rows, stride))
	}
	return all
}

func (m matrix) elem() ir.Type { return m.array.Array.Elem }

// element builds the position of a row and column.
func (m matrix) element(b *ir.Builder, row, column *ir.Value) *ir.Value {
	return b.Op(ir.Add, b.Op(ir.Mul, row, m.stride), column)
}

func (m matrix) offset(b *ir.Builder, element *ir.Value) *ir.Value {
	return b.Op(ir.Mul, element, ir.Int64(int64(m.elem().Size())))
}

func (m matrix) load(b *ir.Builder, element *ir.Value) *ir.Value {
	return b.Op(ir.Load, m.array, m.memory, m.offset(b, element))
}

func (m matrix) store(b *ir.Builder, element, x *ir.Value) {
	b.Op(ir.Store, m.array, m.memory, m.offset(b, element), x)
}

// fill sets count elements, from the start of a row on.
func (m matrix) fill(b *ir.Builder, row, count, x *ir.Value) {
	loop, b := eachApart(b, "at", upTo(count))
	m.store(b, m.element(b, row, loop.Index()), x)
}
