package vector

import (
	"math"
	"math/bits"
	"slices"

	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/ir/lanes"
)

// Budget is the work that a kernel may do in one call, as nanoseconds of plain Go. Assembly cannot be preempted, so
// a longer call would hold up the garbage collector.
const Budget = 100_000

const (
	briefWork  = 500  // a loop that is sure to do no more work than this needs no pause of its own
	missWork   = 4    // the allowance for an access that may miss the cache in every lane
	entryCost  = 2.5  // the nanoseconds that it takes to enter and leave assembly
	surelyLong = 64   // a range on which vectors are used, however little they gain
	hugeBody   = 3000 // the statements beyond which allocating registers takes too long
	maxTotals  = 256  // likewise the accumulators, which are all live at once
	cacheLine  = 64
	smallBody  = 24 // the statements in a body that is worth a third copy
)

// A Plan is what is decided about a kernel before any code is made.
type Plan struct {
	Source *ir.Func

	// Pauses says that the kernel keeps to the budget by pausing. Otherwise its caller must keep to Chunk.
	Pauses bool
	// Quick, if a kernel that pauses has it, says which calls never need to.
	Quick *Quick
	// Chunk is the number of iterations that fit in the budget.
	Chunk int64
	// Feeds says, for each result, which parameter is its init, and so receives it for the next chunk.
	Feeds []int
	// LoosePointers says that the kernel holds pointers that it cannot trace to a parameter.
	LoosePointers bool
	// Tile is set if the kernel is one.
	Tile *Tile

	screma     *ir.Stmt
	shapes     *lanes.Shapes
	weighted   map[*ir.Stmt][]group // the sums to factor
	bundles    map[*ir.Stmt]*lanes.Bundle
	streamed   []*ir.Stmt // the stores that may bypass the caches
	streamFrom int64      // the index from which they do
	laneBytes  int        // the size of the narrowest lanes
	maskSize   int        // the bytes in a lane of a mask that no comparison has given a size
}

// NewPlan analyses a kernel. Its error is an [ir.Declined].
func NewPlan(f *ir.Func) (*Plan, error) {
	stmts := f.Body.Stmts
	if len(stmts) == 0 || stmts[len(stmts)-1].Op != ir.Screma {
		return nil, ir.Decline("it does not end in a loop with independent iterations")
	}
	if size := f.Body.Size(); size > hugeBody {
		return nil, ir.Decline("it has %d operations, and the limit is %d", size, hugeBody)
	}
	p := &Plan{Source: f, screma: stmts[len(stmts)-1]}
	if len(ir.Scalars(p.screma.Results)) > maxTotals {
		return nil, ir.Exceeds(maxTotals, "accumulators")
	}
	for s := range f.Body.All() {
		switch {
		case s == p.screma:
		case s.Op == ir.Lib:
			return nil, ir.Decline("%s has no vector form", s.Text)
		case s.Op == ir.Store && s.Args[3].Type == ir.Ptr:
			return nil, ir.Decline("it stores a pointer, which the garbage collector must see")
		case s.Op > ir.Check && s.Op != ir.If && s.Op != ir.Loop && s.Op != ir.While:
			return nil, ir.Decline("%s has no vector form", s.Op)
		}
		if s.Op != ir.Check && s.Op != ir.Window && slices.ContainsFunc(s.Results, isPointer) {
			p.LoosePointers = true
		}
	}
	if slices.ContainsFunc(f.Body.Yield, isPointer) {
		return nil, ir.Decline("it yields a pointer, which the garbage collector must see")
	}
	p.shapes = lanes.Analyze(p.screma)
	if !p.shapes.Scannable() {
		return nil, ir.Decline("it reads a running total that has no vector form")
	}
	if p.laneBytes = p.shapes.LaneBytes(); slices.ContainsFunc(stmts[:len(stmts)-1], needsVectors) {
		p.laneBytes = lanes.WordBytes
	}
	p.maskSize, p.Tile = p.commonestComparison(), p.findTile()
	p.bundles = p.shapes.Bundles(p.screma.Body())
	p.findWeightedSums()
	if work, bounded := p.work(p.screma.Body()); bounded && p.findFeeds() {
		p.Chunk = max(64, int64(1)<<bits.Len(uint(Budget/(1+work)))>>1)
	} else {
		p.Pauses, p.Quick = true, p.findQuick()
	}
	p.findStreamed()
	return p, nil
}

func isPointer(v *ir.Value) bool { return v.Type == ir.Ptr }

// needsVectors reports whether s may use vectors even if it is uniform.
func needsVectors(s *ir.Stmt) bool {
	return s.Blocks != nil || s.Op == ir.Store || lanes.HasFloats(s)
}

// narrow reports whether lanes are narrower than usual.
func (p *Plan) narrow() bool { return p.laneBytes < lanes.WordBytes }

// Gang is the number of lanes in the least gang, for vectors of the given size.
func (p *Plan) Gang(vectorBytes int) int { return vectorBytes / p.laneBytes }

// Least is the length of the shortest range that the kernel can run.
func (p *Plan) Least(vectorBytes int) int64 {
	if p.narrow() {
		return int64(p.Gang(vectorBytes))
	}
	return 1
}

// Shortest is the length of the shortest range that repays entering the kernel, and its tail.
func (p *Plan) Shortest(vectorBytes int) int64 {
	if p.Source.Approximate {
		return 1 // or the last elements of a range would get Go's math, and the others ours
	}
	scalar, vector := lanes.Cost(p.screma)
	if scalar <= vector {
		return surelyLong
	}
	repaid := math.Ceil((entryCost + float64(float64(p.Gang(vectorBytes))*vector)) / (scalar - vector))
	if p.Tile == nil && p.screma.Body().Size() > smallBody && p.screma.Body().Contains(ir.Load) || p.storesInLoop() {
		repaid = max(repaid, float64(p.Gang(vectorBytes))) // under a mask, loads cost far more than the model says
	}
	return max(p.Least(vectorBytes), int64(min(surelyLong, repaid)))
}

// Serial reports whether a gang takes as long with one vector as with several, because it waits for an inner loop's
// chains of operations. A tile has enough chains.
func (p *Plan) Serial() bool { return p.Tile == nil && p.screma.Body().HasLoop() }

// Scans reports whether the body reads a running total.
func (p *Plan) Scans() bool { return len(p.shapes.Scans()) > 0 }

// ComputeBound reports whether wider vectors would make the kernel faster.
func (p *Plan) ComputeBound() bool { return p.shapes.ComputeBound(p.screma) }

// Divergent reports whether lanes may leave some inner loop at different times.
func (p *Plan) Divergent() bool {
	for s := range p.screma.Body().All() {
		if s.Op.IsLoop() && p.shapes.Divergent(s) {
			return true
		}
	}
	return false
}

// small reports whether the body is so short that masks would be much of its cost.
func (p *Plan) small() bool {
	body := p.screma.Body()
	return body.Size() <= smallBody && !body.HasLoop()
}

// storesInLoop reports whether the body is little but a loop that stores, which masks would make far slower.
func (p *Plan) storesInLoop() bool {
	body := p.screma.Body()
	return body.Size() <= smallBody && slices.ContainsFunc(body.Stmts, func(s *ir.Stmt) bool { return s.Op.IsLoop() && s.Body().Contains(ir.Store) })
}

// commonestComparison returns the size of the lanes that most comparisons have.
func (p *Plan) commonestComparison() int {
	wide := 0
	for s := range p.screma.All() {
		if s.Op.IsComparison() && !p.shapes.Uniform(s.Result()) {
			if s.Args[0].Type.Size() == 8 {
				wide++
			} else {
				wide--
			}
		}
	}
	if wide > 0 {
		return 8
	}
	return p.laneBytes
}

// findFeeds reports whether the kernel can be called on one chunk after another: the range and the inits must be
// parameters that serve no other purpose.
func (p *Plan) findFeeds() bool {
	params, results := ir.Scalars(p.Source.Body.Params), ir.Scalars(p.Source.Body.Yield)
	uses := p.Source.Body.CountUses()
	if p.screma.Lo() != params[0] || p.screma.Hi() != params[1] || uses[params[0]] != 1 || uses[params[1]] != 1 {
		return false
	}
	for _, result := range results {
		k := slices.Index(p.screma.Results, result)
		if k < 0 || uses[result] != 1 {
			return false
		}
		init := p.screma.Inits()[k]
		p.Feeds = append(p.Feeds, slices.Index(params, init))
		if uses[init] != 1 || !slices.Contains(params, init) {
			return false
		}
	}
	return len(results) == len(ir.Scalars(p.screma.Results))
}

// work bounds what one lane does in b, in nanoseconds, apart from loops that pause. It is bounded if there are none.
func (p *Plan) work(b *ir.Block) (work float64, bounded bool) {
	bounded = true
	for _, s := range b.Stmts {
		work += p.ownWork(s)
		switch {
		case s.Op.IsLoop() && !p.brief(s):
			bounded = false
		case s.Op.IsLoop():
			body, _ := p.work(s.Body())
			work += float64(lanes.Trips(s) * body)
		case s.Op == ir.If:
			for _, arm := range s.Blocks {
				armWork, armBounded := p.work(arm)
				work, bounded = work+armWork, bounded && armBounded
			}
		}
	}
	return work, bounded
}

// ownWork bounds what one lane does in s, without its blocks.
func (p *Plan) ownWork(s *ir.Stmt) float64 {
	if s.IsAccess() && p.shapes.Compaction(s) == nil {
		address := p.shapes.Address(s)
		if step := max(address.Stride, -address.Stride); address.Kind != lanes.Uniform && (step == 0 || step >= cacheLine) {
			return lanes.StmtCost(s) + missWork
		}
	}
	return lanes.StmtCost(s) / p.sureGain()
}

// sureGain is how many times faster than plain Go the kernel is sure to be.
func (p *Plan) sureGain() float64 {
	if p.Tile != nil {
		return 16 // it has at least four lanes, and loads far less than a plain product
	}
	return 1
}

func (p *Plan) brief(loop *ir.Stmt) bool {
	if loop.Op != ir.Loop || !hasFixedTrips(loop) {
		return false
	}
	work, bounded := p.work(loop.Body())
	return bounded && lanes.Trips(loop)*(1+work) <= briefWork
}

// fuel is what the gang spends on one iteration of a loop, or zero if the loop never pauses.
func (v *vectoriser) fuel(loop *ir.Stmt) int64 {
	if !v.Pauses || v.brief(loop) {
		return 0
	}
	work, _ := v.work(loop.Body())
	if loop.Op == ir.While {
		test, _ := v.work(loop.Test())
		work += test
	}
	return int64(1 + float64(work*float64(v.gang)))
}
