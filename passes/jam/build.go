package jam

import (
	"slices"

	"github.com/futgen/futgen/ir"
)

// jam makes the loop run over groups of its iterations.
func (j *job) jam() {
	loop := j.loop
	group := &ir.Value{Type: ir.I64, Name: "group"}
	loop.Blocks[0] = &ir.Block{Params: append([]*ir.Value{group}, ir.Likes(loop.Carried())...)}

	b := &ir.Builder{Block: loop.Body(), Pos: loop.Pos}
	first := b.Op(ir.Add, loop.Lo(), b.Op(ir.Mul, group, ir.Int64(groupSize)))
	last := b.Op(ir.Sub, b.Op(ir.Sub, loop.Hi(), first), ir.Int64(1)) // counted from first
	indices := []*ir.Value{first}
	for k := int64(1); k < groupSize; k++ {
		indices = append(indices, b.Op(ir.Add, first, b.Op(ir.Min, ir.Int64(k), last)))
	}
	for _, index := range indices {
		index.Name = j.with.Params[0].Name
	}
	// inTurn runs a block for each iteration that the group really has.
	inTurn := func(b *ir.Builder, blocks []*ir.Block) []*ir.Value {
		state := loop.Carried()
		for k, block := range blocks {
			run := func(b *ir.Builder) []*ir.Value {
				return b.Inline(block, append([]*ir.Value{indices[k]}, state...)...)[1:]
			}
			if k == 0 {
				state = run(b)
			} else {
				state = b.If(b.Op(ir.Le, ir.Int64(int64(k)), last), run, func(*ir.Builder) []*ir.Value { return state })
			}
		}
		return state
	}
	together := func(b *ir.Builder) []*ir.Value { return inTurn(b, j.reduce(b, indices)) }
	var nexts []*ir.Value
	if j.without == nil {
		nexts = together(b)
	} else {
		nexts = b.If(j.when, together, func(b *ir.Builder) []*ir.Value { return inTurn(b, slices.Repeat([]*ir.Block{j.without}, len(indices))) })
	}
	loop.Body().Yield = append([]*ir.Value{ir.True}, nexts...)
	loop.Args[0], loop.Args[1] = ir.Zero(ir.I64), j.count
}

// reduce builds some iterations up to the end of their reductions, and returns what is left of each.
func (j *job) reduce(b *ir.Builder, indices []*ir.Value) (rests []*ir.Block) {
	head, reduction := j.with.Stmts[:j.at], j.with.Stmts[j.at]
	rest := &ir.Block{Params: j.with.Params, Stmts: j.with.Stmts[j.at+1:], Yield: j.with.Yield}
	var jammed *ir.Stmt
	for _, index := range indices {
		m := ir.Subst{j.with.Params[0]: index}
		m.Bind(j.with.Params[1:], j.loop.Carried())
		for _, s := range head {
			b.Append(m.CloneStmt(s))
		}
		if clone := m.CloneStmt(reduction); jammed == nil {
			jammed = clone
		} else {
			m[reduction.Result()] = absorb(jammed, clone)
		}
		rests = append(rests, m.CloneBlock(rest))
	}
	b.Append(jammed)
	return rests
}

// absorb has a reduction also do the work of another, of one accumulator over the same range, and returns its result.
func absorb(into, other *ir.Stmt) *ir.Value {
	extend := func(block, with *ir.Block, args ...*ir.Value) []*ir.Value {
		return (&ir.Builder{Block: block}).Inline(with, args...)
	}
	n, neutral, combine := len(into.Results), into.Neutral(), into.Combine()
	sum, result := into.Carry(other.Inits()[0])
	into.Nexts()[n] = extend(into.Body(), other.Body(), into.Index(), sum)[1]
	neutral.Yield = append(neutral.Yield, extend(neutral, other.Neutral())...)
	x, y := sum.Like(), sum.Like()
	combine.Params = append(slices.Insert(combine.Params, n, x), y)
	combine.Yield = append(combine.Yield, extend(combine, other.Combine(), x, y)...)
	return result
}
