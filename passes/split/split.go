// Package split cuts the range of a Screma into blocks, once it is long enough to share.
//
//	screma i in lo..hi { f(i) }
//
// becomes
//
//	if small { part(lo, hi) } else { screma b in 0..blocks { part(first of b, last of b) } }
//
// It splits a region's outermost Screma, and those directly inside it. With many rows the outer one keeps the cores
// busy, and the inner ones find no helpers. With a few huge rows the outer one runs in order, and the inner ones
// share. Every other Screma that is not a kernel's becomes a loop.
//
// The blocks depend on sizes alone, and both CPU pipelines start from them. So a float sum is grouped alike on any
// number of cores and under futgen_seq. A small range with no kernel or unrolled loop in it is left to the source text.
package split

import (
	"fmt"
	"slices"

	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/ir/guard"
	"github.com/futgen/futgen/passes/unroll"
)

const (
	shareFrom     = 8000 // the nanoseconds of work from which a loop is worth the hand-off to other cores
	unrolledFrom  = 1000 // and from which one that will be unrolled is worth its guard
	fewIterations = 8    // below this many, a flat loop is left to the source
	fewRows       = 8    // below this many iterations, a loop leaves the cores to the loops inside it
)

// A splitter splits the loops of one region.
type splitter struct {
	p    *ir.Program
	work map[*ir.Stmt]*ir.Value // the nanoseconds of one iteration, computed before the nest
	n    int                    // how many loops have been split
}

// Run runs the pass.
func Run(p *ir.Program) error {
	g, err := guard.Open(p.Region())
	if err != nil {
		return err
	}
	sp := &splitter{p: p, work: map[*ir.Stmt]*ir.Value{}}
	outer, home := g.Loop, g.Func.Body
	if outer.Op == ir.While { // it drives a search
		home = outer.Body()
		outer = home.Stmts[slices.IndexFunc(home.Stmts, func(s *ir.Stmt) bool { return s.Op == ir.Screma })]
	}
	vectorised := outer.Any(func(s *ir.Stmt) bool { return s.Flags&ir.Lanes != 0 })
	histograms := findBins(g, outer)
	inner, onlyThose := sharedInside(outer)
	if len(histograms) > 0 {
		inner, onlyThose = nil, false
	}
	sp.weigh(g, append(inner, outer))
	onlyLarge := !vectorised && !outer.Any(unroll.IsTight)
	switch {
	case vectorised:
	case outer != g.Loop:
		return ir.Decline("it is a search that vectors would not speed up")
	case !onlyLarge:
		g.Before.Assume(exceeds(g.Before, outer, sp.work[outer], unrolledFrom), ir.Needs(ir.EnoughWork, "the loop is long enough to gain"))
	default:
		large := g.Before.Op(ir.And, isLarge(g.Before, outer, sp.work[outer]), outweighs(g.Before, outer, sp.work[outer], histograms))
		g.Before.Assume(large, ir.Needs(ir.EnoughWork, "the loop is long enough to share"))
	}
	var first []*ir.Stmt
	if isFlatKernel(g.Loop) {
		b := g.Before
		b.Assume(b.Op(ir.Le, ir.Int64(fewIterations), b.Op(ir.Sub, outer.Hi(), outer.Lo())), ir.Needs(ir.EnoughWork, "the loop is long enough for vectors"))
		first = b.Block.Stmts[len(b.Block.Stmts)-1:]
	}
	g.Close()
	guard.TestFirst(g.Func, first)
	delayOverlapTests(g.Func)
	ir.RemoveWindows(g.Func)

	sp.splitInner(outer, inner)
	if !sp.split(outer, home, histograms, onlyThose, onlyLarge) && !vectorised {
		return ir.Decline("finding where each block of it starts would take as long as running it")
	}
	return nil
}

// isFlatKernel reports whether loop is a kernel whose iterations are so quick that a few are not worth its guard.
func isFlatKernel(loop *ir.Stmt) bool {
	return loop.Flags&ir.Lanes != 0 && !loop.Body().HasLoop() && !loop.Body().Contains(ir.Lib) && !(loop.Lo().IsConst() && loop.Hi().IsConst())
}

// weigh builds the work of each loop, before the nest.
func (sp *splitter) weigh(g *guard.Guard, loops []*ir.Stmt) {
	for _, loop := range loops {
		if sp.work[loop] = iterationWork(g, loop, 1); !sp.work[loop].IsConst() {
			sp.work[loop].Name = "work"
		}
	}
}

// splitInner splits some loops within outer, and makes loops of the other Scremas there that are not kernels.
func (sp *splitter) splitInner(outer *ir.Stmt, inner []*ir.Stmt) {
	for s := range outer.Body().All() {
		if s.Op == ir.Screma && s.Flags&ir.Lanes == 0 && !slices.Contains(inner, s) && outer.Flags&ir.Lanes == 0 {
			s.MakeSequential()
		}
	}
	for _, loop := range inner {
		sp.split(loop, outer.BlockOf(loop), nil, false, false)
	}
}

// sharedInside returns the loops directly inside outer that are split too, and whether it has no others.
func sharedInside(outer *ir.Stmt) (inner []*ir.Stmt, onlyThose bool) {
	if outer.Flags&(ir.Lanes|ir.Prefix) != 0 {
		return nil, false
	}
	onlyThose = true
	var visit func(b *ir.Block)
	visit = func(b *ir.Block) {
		for _, s := range b.Stmts {
			switch {
			case s.Op == ir.If:
				visit(s.Blocks[0])
				visit(s.Blocks[1])
			case s.Op == ir.Screma && s.Flags&ir.Prefix == 0 && !(s.Lo().IsConst() && s.Hi().IsConst()) && isCalledAnyway(s):
				inner = append(inner, s)
			case s.Op.IsLoop() && s.Flags&ir.Border == 0:
				onlyThose = false
			}
		}
	}
	visit(outer.Body())
	return inner, onlyThose && len(inner) > 0
}

// isCalledAnyway reports whether a call would be small beside a loop. A short plain loop is best left in line.
func isCalledAnyway(loop *ir.Stmt) bool {
	return loop.Flags&ir.Lanes != 0 || loop.Body().HasLoop() || loop.Body().Contains(ir.Lib)
}

// isLarge builds whether a loop has enough work to share.
func isLarge(b *ir.Builder, loop *ir.Stmt, work *ir.Value) *ir.Value {
	return exceeds(b, loop, work, shareFrom)
}

// exceeds builds whether a loop runs, and for more than some nanoseconds.
func exceeds(b *ir.Builder, loop *ir.Stmt, work *ir.Value, time float64) *ir.Value {
	n := b.Op(ir.Sub, loop.Hi(), loop.Lo())
	large := b.Op(ir.Lt, ir.Float(ir.F64, time), b.Op(ir.Mul, b.Convert(ir.F64, n), work))
	if work.IsConst() {
		large = b.Op(ir.Lt, ir.Int64(int64(time/work.Float())), n)
	}
	if loop.Flags&ir.Nest != 0 { // the guard has shown that it runs
		return large
	}
	return b.Op(ir.And, b.Op(ir.Lt, loop.Lo(), loop.Hi()), large)
}

// split replaces a loop, which stands in home, by calls. It reports whether they can use several cores.
// innerShare says that the loops inside it can too, and onlyLarge that the guard has turned small ranges away.
func (sp *splitter) split(loop *ir.Stmt, home *ir.Block, histograms []histogram, innerShare, onlyLarge bool) bool {
	sp.n++
	name, work := sp.p.Region().Name, sp.work[loop]
	if loop.Flags&ir.Nest == 0 {
		name += fmt.Sprint("Inner", sp.n, "Line", loop.Pos.Line)
	}
	j := newJob(loop, name, histograms)
	sp.p.Funcs = append(sp.p.Funcs, j.part)

	b := &ir.Builder{Block: &ir.Block{}, Pos: loop.Pos}
	direct := func(b *ir.Builder) []*ir.Value { return b.Call(j.part, j.args...) }
	blocks := j.blocksFunc(sp.p)
	var results []*ir.Value
	if blocks == nil {
		results = direct(b)
	} else {
		large := isLarge(b, loop, work)
		if innerShare {
			few := b.Op(ir.Lt, b.Op(ir.Sub, loop.Hi(), loop.Lo()), ir.Int64(fewRows))
			large = b.Op(ir.And, large, b.Op(ir.Not, b.Op(ir.And, few, b.Op(ir.Lt, ir.Float(ir.F64, fewRows*shareFrom), work))))
		}
		large = b.Op(ir.And, large, outweighs(b, loop, work, histograms))
		shared := func(b *ir.Builder) []*ir.Value {
			return b.Call(blocks, slices.Concat([]*ir.Value{work}, j.args, j.extra)...)
		}
		if onlyLarge && !innerShare {
			results = shared(b)
		} else {
			results = b.If(large, shared, direct)
		}
		sp.p.Funcs = append(sp.p.Funcs, blocks)
		sp.p.Remark(loop.Pos, ir.Spread, "")
	}
	at := slices.Index(home.Stmts, loop)
	home.Stmts = slices.Replace(home.Stmts, at, at+1, b.Block.Stmts...)
	replaced := ir.Subst{}
	replaced.Bind(loop.Results, results)
	replaced.Apply(home)
	return blocks != nil
}

// delayOverlapTests moves the dearest tests to the end of the guard, so that a short loop fails before them.
func delayOverlapTests(region *ir.Func) {
	guardPart := region.Body.Stmts[:region.GuardEnd()]
	early, late := ir.Postpone(guardPart, func(s *ir.Stmt) bool { return s.Op == ir.Rows })
	copy(guardPart, append(early, late...))
}
