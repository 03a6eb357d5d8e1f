package split

import (
	"slices"

	"github.com/futgen/futgen/ir"
)

// laneMultiple is what a block of a vectorised loop is rounded up to, so that only the last has a tail.
const laneMultiple = 16

// A job is a loop and its part: the function that runs any range of it.
type job struct {
	loop       *ir.Stmt
	name       string
	part       *ir.Func
	args       []*ir.Value // with which part is the whole loop: its range, what it captures, and its inits
	captured   []*ir.Value // as the loop's blocks know them
	histograms []histogram
	extra      []*ir.Value // what the blocks function takes after the work and args
}

func newJob(loop *ir.Stmt, name string, histograms []histogram) *job {
	j := &job{loop: loop, name: name, histograms: histograms}
	real := standInForBins(loop, histograms)
	j.part, j.args = ir.Outline(loop, name+"Part")
	j.captured = slices.Clone(j.args[2 : len(j.args)-len(loop.Results)])
	j.args = real.Each(j.args)
	if loop.Flags&ir.Lanes == 0 {
		j.part.Body.Stmts[0].MakeSequential()
	}
	return j
}

// A blocker builds the function that runs a job in blocks.
type blocker struct {
	*job
	b               *ir.Builder
	work, lo, hi    *ir.Value
	captures, inits []*ir.Value
	outer           ir.Subst // from captured to captures
}

// blocksFunc makes the function that calls part on each block, or returns nil if that would gain nothing.
func (j *job) blocksFunc(p *ir.Program) *ir.Func {
	work, params := &ir.Value{Type: ir.F64, Name: "work"}, ir.Likes(j.part.Body.Params)
	for k, arg := range j.args {
		params[k].Local = arg.Local
	}
	f := &ir.Func{Name: j.name + "Blocks", Pos: j.loop.Pos, Body: &ir.Block{Params: append([]*ir.Value{work}, params...)}}
	firstInit := 2 + len(j.captured)
	bl := &blocker{j, &ir.Builder{Block: f.Body, Pos: j.loop.Pos}, work, params[0], params[1], params[2:firstInit], params[firstInit:], ir.Subst{}}
	bl.outer.Bind(j.captured, bl.captures)
	switch {
	case j.loop.Flags&ir.Prefix != 0:
		f.Body.Yield = bl.scan(p)
	case len(j.histograms) > 0:
		f.Body.Yield = bl.histogram()
	default:
		grain := bl.grain(bl.b.Op(ir.Sub, bl.hi, bl.lo))
		f.Body.Yield = bl.reduce(grain, func(*ir.Builder, *ir.Stmt) []*ir.Value { return bl.captures })
	}
	if f.Body.Yield == nil && len(j.loop.Results) > 0 {
		return nil
	}
	return f
}

// take gives the blocks function another parameter, for a value of the region.
func (bl *blocker) take(v *ir.Value) *ir.Value {
	param := v.Like()
	bl.b.Block.Params, bl.extra = append(bl.b.Block.Params, param), append(bl.extra, v)
	return param
}

// grain builds the size of a block, when n iterations are shared.
func (bl *blocker) grain(n *ir.Value) *ir.Value {
	b := bl.b
	grain := b.Op(ir.Grain, n, bl.work)
	for s := range bl.loop.All() {
		grain.Def.Flags |= s.Flags & ir.Scatter
	}
	if bl.loop.Flags&ir.Lanes != 0 {
		grain = b.Op(ir.And, b.Op(ir.Add, grain, ir.Int64(laneMultiple-1)), ir.Int64(-laneMultiple))
	}
	grain.Name = "grain"
	return grain
}

// count builds the number of blocks in a range that is not empty.
func count(b *ir.Builder, lo, hi, grain *ir.Value) *ir.Value {
	n := b.Pieces(b.Op(ir.Sub, hi, lo), grain)
	n.Name = "blocks"
	return n
}

// A blockLoop is a loop over the blocks of a range.
type blockLoop struct {
	*ir.Stmt
	b           *ir.Builder // for its body
	first, last *ir.Value
}

func eachBlock(b *ir.Builder, lo, hi, grain *ir.Value, inits ...*ir.Value) blockLoop {
	each := b.Loop(ir.Int64(0), count(b, lo, hi, grain))
	each.Index().Name = "block"
	for _, init := range inits {
		each.Carry(init)
	}
	b = b.In(each.Body())
	first := b.Op(ir.Add, lo, b.Op(ir.Mul, each.Index(), grain))
	last := b.Op(ir.Add, first, b.Op(ir.Min, grain, b.Op(ir.Sub, hi, first)))
	first.Name, last.Name = "first", "last"
	return blockLoop{each, b, first, last}
}

// reduce builds a Screma over the blocks, with the loop's own operator. prepare may do something first in each
// block, and returns what the part captures there.
func (bl *blocker) reduce(grain *ir.Value, prepare func(b *ir.Builder, each *ir.Stmt) []*ir.Value) []*ir.Value {
	each := eachBlock(bl.b, bl.lo, bl.hi, grain, bl.inits...)
	each.Op, each.Blocks = ir.Screma, append(each.Blocks, bl.outer.CloneBlock(bl.loop.Neutral()), bl.outer.CloneBlock(bl.loop.Combine()))
	each.Flags = bl.loop.Flags & ir.Ordered
	b := each.b
	captures := prepare(b, each.Stmt)
	outcome := b.Call(bl.part, slices.Concat([]*ir.Value{each.first, each.last}, captures, ir.WithScalars(each.Nexts(), b.Inline(each.Neutral())))...)
	combined := b.Inline(each.Combine(), append(ir.Scalars(each.Carried()), ir.Scalars(outcome)...)...)
	copy(each.Nexts(), ir.WithScalars(outcome, combined))
	return slices.Clone(each.Results)
}
