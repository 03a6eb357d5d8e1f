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
// still in the cache. A block takes the third step of one round and the first of the next together, so that the cores
// meet only once in a round.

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
	n := b.Op(ir.Sub, bl.hi, bl.lo)
	inRound := b.Op(ir.Min, n, ir.Int64(lanes.ScanRound))
	grain := bl.grain(inRound)

	// One word for each accumulator of each block.
	width := int64(len(accumulators))
	words := b.Temporary("starts", b.Op(ir.Mul, count(b, ir.Int64(0), inRound, grain), ir.Int64(width)), 8)
	words.Def.Flags &^= ir.Uninit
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

	round := b.Loop(ir.Int64(0), b.Op(ir.Add, count(b, bl.lo, bl.hi, ir.Int64(lanes.ScanRound)), ir.Int64(1)))
	round.Index().Name = "round"
	for _, init := range slices.Concat(bl.inits, starts) {
		round.Carry(init)
	}
	b = b.In(round.Body())
	state, starts := round.Carried()[:len(bl.inits)], round.Carried()[len(bl.inits):]
	isScalar := func(v *ir.Value) bool { return v.Type != ir.Version }
	written := slices.DeleteFunc(slices.Clone(state), isScalar)

	each := eachBlock(b, ir.Int64(0), inRound, grain, slices.Concat(written, starts)...)
	// within builds the range that the block has in some round. It is empty before the first round and past the end.
	within := func(number *ir.Value) (bounds []*ir.Value) {
		for _, end := range []*ir.Value{each.first, each.last} {
			offset := each.b.Op(ir.Add, each.b.Op(ir.Mul, number, ir.Int64(lanes.ScanRound)), end)
			bounds = append(bounds, each.b.Op(ir.Add, bl.lo, each.b.Op(ir.Min, each.b.Op(ir.Max, offset, ir.Int64(0)), n)))
		}
		return bounds
	}
	own := each.Carried()[len(written):]
	inits := ir.WithScalars(withVersions(state, each.Carried()), load(each.b, own, each.Index()))
	outcome := each.b.Call(bl.part, slices.Concat(within(each.b.Op(ir.Sub, round.Index(), ir.Int64(1))), bl.captures, inits)...)
	current := ir.Subst{}
	current.Bind(bl.captured, bl.captures)
	for k, init := range bl.loop.Inits() {
		if !isScalar(init) { // a scalar that the body also uses keeps its value there
			current[init] = outcome[k]
		}
	}
	neutral := each.b.Inline(bl.outer.CloneBlock(bl.loop.Neutral()))
	total := each.b.Call(totals, slices.Concat(within(round.Index()), current.Each(totalsArgs), neutral)...)
	copy(each.Nexts(), append(slices.DeleteFunc(slices.Clone(outcome), isScalar), store(each.b, own, each.Index(), total)...))
	each.MakeMap()

	sum := eachBlock(b, ir.Int64(0), inRound, grain, slices.Concat(ir.Scalars(state), each.Results[len(written):])...)
	before, arrays := sum.Carried()[:width], sum.Carried()[width:]
	after := sum.b.Inline(bl.outer.CloneBlock(bl.loop.Combine()), slices.Concat(before, load(sum.b, arrays, sum.Index()))...)
	copy(sum.Nexts(), append(after, store(sum.b, arrays, sum.Index(), before)...))

	copy(round.Nexts(), append(ir.WithScalars(withVersions(state, each.Results), sum.Results[:width]), sum.Results[width:]...))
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
