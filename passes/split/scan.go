package split

import (
	"slices"

	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/ir/lanes"
	"github.com/futgen/futgen/passes/chooselanes"
	"github.com/futgen/futgen/passes/internal/slice"
	"github.com/futgen/futgen/passes/simplify"
)

// A scan is shared in three steps: the cores total their blocks, the caller turns the totals into where each block
// starts, and the cores run their blocks from there. It goes a round at a time, so that the third step finds its input
// still in the cache.

// maxExtra is the most that the totals may cost, as a share of the scan, for two cores to gain.
const maxExtra = 0.75

// scan builds the body of a scan's blocks function, or returns nil.
func (bl *blocker) scan(p *ir.Program) []*ir.Value {
	totals, totalsArgs := bl.totalsFunc(p)
	if totals == nil {
		return nil
	}
	p.Funcs = append(p.Funcs, totals)
	b, accumulators := bl.b, ir.Scalars(bl.inits)
	grain := bl.grain(b.Op(ir.Min, b.Op(ir.Sub, bl.hi, bl.lo), ir.Int64(lanes.ScanRound)))

	// One word for each accumulator of each block.
	width := int64(len(accumulators))
	words := b.Temporary("starts", b.Op(ir.Mul, count(b, ir.Int64(0), ir.Int64(lanes.ScanRound), grain), ir.Int64(width)), 8)
	var starts []*ir.Value
	region, memory := p.Region().Body, &ir.Memory{Name: "starts", Fresh: true, Alone: true}
	for _, v := range accumulators {
		array := &ir.Array{Name: "starts", Elem: v.Type, Memory: memory}
		region.Params = append(region.Params, &ir.Value{Type: ir.Version, Name: array.Name, Array: array})
		starts = append(starts, bl.take(region.Params[len(region.Params)-1]))
	}
	at := func(b *ir.Builder, block *ir.Value, k int) *ir.Value {
		return b.Op(ir.Add, b.Op(ir.Mul, block, ir.Int64(8*width)), ir.Int64(8*int64(k)))
	}
	load := func(b *ir.Builder, arrays []*ir.Value, block *ir.Value) (values []*ir.Value) {
		for k, array := range arrays {
			values = append(values, b.Op(ir.Load, array, words, at(b, block, k)))
		}
		return values
	}
	store := func(b *ir.Builder, arrays []*ir.Value, block *ir.Value, values []*ir.Value) (versions []*ir.Value) {
		for k, array := range arrays {
			versions = append(versions, b.Op(ir.Store, array, words, at(b, block, k), values[k]))
		}
		return versions
	}

	round := eachBlock(b, bl.lo, bl.hi, ir.Int64(lanes.ScanRound), slices.Concat(bl.inits, starts)...)
	round.Index().Name = "round"
	state, starts := round.Carried()[:len(bl.inits)], round.Carried()[len(bl.inits):]
	current := ir.Subst{}
	current.Bind(bl.captured, bl.captures)
	current.Bind(bl.loop.Inits(), state)

	each := eachBlock(round.b, round.first, round.last, grain, starts...)
	neutral := each.b.Inline(bl.outer.CloneBlock(bl.loop.Neutral()))
	outcome := each.b.Call(totals, slices.Concat([]*ir.Value{each.first, each.last}, current.Each(totalsArgs), neutral)...)
	copy(each.Nexts(), store(each.b, each.Carried(), each.Index(), outcome))
	each.MakeMap()

	sum := eachBlock(round.b, round.first, round.last, grain, slices.Concat(ir.Scalars(state), each.Results)...)
	before, arrays := sum.Carried()[:width], sum.Carried()[width:]
	after := sum.b.Inline(bl.outer.CloneBlock(bl.loop.Combine()), slices.Concat(before, load(sum.b, arrays, sum.Index()))...)
	copy(sum.Nexts(), append(after, store(sum.b, arrays, sum.Index(), before)...))
	after, starts = sum.Results[:width], sum.Results[width:]

	isScalar := func(v *ir.Value) bool { return v.Type != ir.Version }
	each = eachBlock(round.b, round.first, round.last, grain, slices.DeleteFunc(slices.Clone(state), isScalar)...)
	inits := ir.WithScalars(withVersions(state, each.Carried()), load(each.b, starts, each.Index()))
	outcome = each.b.Call(bl.part, slices.Concat([]*ir.Value{each.first, each.last}, bl.captures, inits)...)
	copy(each.Nexts(), slices.DeleteFunc(slices.Clone(outcome), isScalar))
	each.MakeMap()

	copy(round.Nexts(), append(ir.WithScalars(withVersions(state, each.Results), after), starts...))
	return slices.Clone(round.Results[:len(bl.inits)])
}

// withVersions returns values with its arrays replaced, and its scalars kept.
func withVersions(values, versions []*ir.Value) []*ir.Value {
	values = slices.Clone(values)
	for k, v := range values {
		if v.Type == ir.Version {
			values[k], versions = versions[0], versions[1:]
		}
	}
	return values
}

// totalsFunc makes the function that only accumulates over a range, unless that costs too much. It also returns
// what the function captures.
func (j *job) totalsFunc(p *ir.Program) (*ir.Func, []*ir.Value) {
	reducer := slice.Accumulators(j.loop)
	reducer.Flags &^= ir.Prefix | ir.Lanes | ir.Nest
	simplify.RemoveDead(&ir.Func{Body: &ir.Block{Stmts: []*ir.Stmt{reducer}, Yield: reducer.Results}})
	for s := range reducer.Body().All() {
		s.Flags &^= ir.Lanes
	}
	chooselanes.Choose(p, reducer)
	if cost(reducer) > maxExtra*cost(j.loop) {
		return nil, nil
	}
	f, args := ir.Outline(reducer, j.name+"Totals")
	for s := range f.Body.All() {
		if s.Op == ir.Screma && s.Flags&ir.Lanes == 0 {
			s.MakeSequential()
		}
	}
	return f, args[2 : len(args)-len(reducer.Results)]
}

func cost(loop *ir.Stmt) float64 {
	scalar, vector := lanes.Cost(loop)
	if loop.Flags&ir.Lanes != 0 {
		return vector
	}
	return scalar
}
