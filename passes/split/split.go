// Package split cuts the range of a region's outermost loop into blocks, once it is long enough to share.
//
//	screma i in lo..hi { f(i) }
//
// becomes
//
//	if small { part(lo, hi) } else { screma b in 0..blocks { part(first of b, last of b) } }
//
// The blocks depend on sizes alone, and both CPU pipelines start from them. So a float sum is grouped alike on any
// number of cores and under futgen_seq. A small range with no kernel in it is left to the source text.
package split

import (
	"math"
	"slices"

	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/ir/guard"
	"github.com/futgen/futgen/ir/lanes"
)

// shareFrom is the nanoseconds of work from which a loop is worth the hand-off to other cores.
const shareFrom = 8000

// laneMultiple is what a block of a vectorised loop is rounded up to, so that only the last has a tail.
const laneMultiple = 16

// Run runs the pass.
func Run(p *ir.Program) error {
	region := p.Region()
	g, err := guard.Open(region)
	if err != nil {
		return err
	}
	loop, b := g.Loop, g.Before
	vectorised := slices.ContainsFunc(slices.Collect(loop.All()), func(s *ir.Stmt) bool { return s.Flags&ir.Lanes != 0 })
	work := iterationWork(g, loop, 1)
	n := b.Op(ir.Sub, loop.Hi(), loop.Lo())
	large := b.Op(ir.Lt, ir.Float(ir.F64, shareFrom), b.Op(ir.Mul, b.Convert(ir.F64, n), work))
	if work.IsConst() {
		large = b.Op(ir.Lt, ir.Int(ir.I64, int64(shareFrom/work.Float())), n)
	}
	if !vectorised {
		b.Assume(large, "the loop is long enough to share")
	}

	part, args := ir.Outline(loop, region.Name+"Part")
	if loop.Flags&ir.Lanes == 0 {
		part.Body.Stmts[0].MakeSequential()
	}
	blocks := blocksFunc(region.Name+"Blocks", part, loop, args)
	p.Funcs = append(p.Funcs, blocks, part)
	shared := func(b *ir.Builder) []*ir.Value { return b.Call(blocks, append([]*ir.Value{work}, args...)...) }
	var results []*ir.Value
	if vectorised {
		results = b.If(large, shared, func(b *ir.Builder) []*ir.Value { return b.Call(part, args...) })
	} else {
		results = shared(b)
	}
	g.Close()
	region.Body.Stmts = slices.DeleteFunc(region.Body.Stmts, func(s *ir.Stmt) bool { return s == loop })
	replaced := ir.Subst{}
	replaced.Bind(loop.Results, results)
	replaced.Apply(region.Body)
	return nil
}

// blocksFunc makes the function that calls part on each block. It takes the work of an iteration, then what part
// takes.
func blocksFunc(name string, part *ir.Func, loop *ir.Stmt, args []*ir.Value) *ir.Func {
	work, params := &ir.Value{Type: ir.F64, Name: "work"}, ir.Likes(part.Body.Params)
	f := &ir.Func{Name: name, Pos: loop.Pos, Body: &ir.Block{Params: append([]*ir.Value{work}, params...)}}
	firstInit := len(params) - len(loop.Results)
	lo, hi, captured, one := params[0], params[1], params[2:firstInit], ir.Int(ir.I64, 1)

	b := &ir.Builder{Block: f.Body, Pos: loop.Pos}
	n := b.Op(ir.Sub, hi, lo)
	grain := b.Op(ir.Grain, n, work)
	if loop.Flags&ir.Lanes != 0 {
		grain = b.Op(ir.And, b.Op(ir.Add, grain, ir.Int(ir.I64, laneMultiple-1)), ir.Int(ir.I64, -laneMultiple))
	}
	grain.Name = "grain"
	each := b.Loop(ir.Zero(ir.I64), b.Op(ir.Add, b.Op(ir.Div, b.Op(ir.Sub, n, one), grain), one))
	each.Index().Name = "block"
	for _, init := range params[firstInit:] {
		each.Carry(init)
	}
	outer := ir.Subst{}
	outer.Bind(args[2:firstInit], captured)
	each.Op, each.Blocks = ir.Screma, append(each.Blocks, outer.CloneBlock(loop.Neutral()), outer.CloneBlock(loop.Combine()))
	f.Body.Yield = slices.Clone(each.Results)

	b = b.In(each.Body())
	first := b.Op(ir.Add, lo, b.Op(ir.Mul, each.Index(), grain))
	first.Name = "first"
	last := b.Op(ir.Add, first, b.Op(ir.Min, grain, b.Op(ir.Sub, hi, first)))
	outcome := b.Call(part, slices.Concat([]*ir.Value{first, last}, captured, withScalars(each.Carried(), b.Inline(each.Neutral())))...)
	combined := b.Inline(each.Combine(), append(ir.Scalars(each.Carried()), ir.Scalars(outcome)...)...)
	copy(each.Nexts(), withScalars(outcome, combined))
	return f
}

// withScalars returns values with its scalars replaced, and its arrays kept.
func withScalars(values, scalars []*ir.Value) []*ir.Value {
	m := ir.Subst{}
	m.Bind(ir.Scalars(values), scalars)
	return m.Each(values)
}

// iterationWork builds an estimate of the nanoseconds that one iteration of loop takes, when scalar costs are to be
// multiplied by scale.
func iterationWork(g *guard.Guard, loop *ir.Stmt, scale float64) *ir.Value {
	if loop.Flags&ir.Lanes != 0 {
		scalar, vector := lanes.Cost(loop)
		if !loop.Body().HasLoop() {
			return estimate(vector)
		}
		scale = vector / scalar
	}
	return blockWork(g, loop.Body(), scale)
}

func blockWork(g *guard.Guard, block *ir.Block, scale float64) *ir.Value {
	b, straight := g.Before, 0.0
	var nested []*ir.Value
	for _, s := range block.Stmts {
		straight += scale * lanes.StmtCost(s)
		if s.Op.IsLoop() {
			nested = append(nested, b.Op(ir.Mul, trips(g, s), iterationWork(g, s, scale)))
		} else if s.Op == ir.If {
			nested = append(nested, b.Op(ir.Max, blockWork(g, s.Blocks[0], scale), blockWork(g, s.Blocks[1], scale)))
		}
	}
	total := estimate(straight)
	for _, work := range nested {
		total = b.Op(ir.Add, total, work)
	}
	return total
}

// estimate rounds a cost up to a sixteenth of a nanosecond, so that the last bits of the model, which differ between
// hosts that fuse multiply-adds and those that do not, stay out of the output.
func estimate(cost float64) *ir.Value { return ir.Float(ir.F64, math.Floor(cost*16+1.001)/16) }

// trips builds an estimate of a loop's trip count. Being only that, it needs none of the claim's conditions.
func trips(g *guard.Guard, loop *ir.Stmt) *ir.Value {
	if loop.Op.IsCounted() && loop.Again() == ir.True {
		if _, most, ok := g.Claim().Extent(g.Polys.Of(loop.Hi()).Minus(g.Polys.Of(loop.Lo()))); ok {
			return g.Before.Convert(ir.F64, most.Emit(g.Before))
		}
	}
	return ir.Float(ir.F64, lanes.Trips(loop))
}
