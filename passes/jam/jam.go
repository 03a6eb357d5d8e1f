// Package jam runs the inner reductions of a few neighbouring iterations as one loop.
//
//	screma i { s = screma j { a[i][j] * x[j] }; y[i] = s }
//
// becomes
//
//	screma group { s0, s1 = screma j { a[i0][j] * x[j], a[i1][j] * x[j] }; y[i0] = s0; if i0+1 < n { y[i1] = s1 } }
//
// The copies share their common loads and do not wait for each other, and memory serves several streams faster than
// one. Where the last group is short, it repeats its last iteration up to the end of the reduction. So there is no second
// copy of the loop, and a sum is grouped alike in every iteration.
package jam

import (
	"slices"

	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/ir/guard"
	"github.com/futgen/futgen/ir/lanes"
)

const (
	groupSize    = 4  // iterations
	maxReduction = 14 // statements
	maxRest      = 40 // likewise, around the reduction
	leastTrips   = 2 * groupSize
)

// Run runs the pass.
func Run(p *ir.Program) error {
	g, err := guard.Open(p.Region())
	if err != nil || g.Loop.Op == ir.While { // in a search, an iteration must not run before its turn
		return err
	}
	var jobs []*job
	for loop, path := range g.Walk() {
		if j := match(g, loop); j != nil && gains(loop, j.original, path) {
			j.count, jobs = groups(g.Before, loop), append(jobs, j)
		}
	}
	if len(jobs) == 0 {
		return nil
	}
	g.Close()
	for _, j := range jobs {
		j.jam()
	}
	ir.Rethread(g.Func)
	return nil
}

// A job is a loop to jam.
type job struct {
	loop, original *ir.Stmt // the second is its reduction

	// The reduction runs when an invariant condition holds. These are copies of the loop's body for when it does and
	// when it does not.
	when          *ir.Value
	with, without *ir.Block
	at            int // where the reduction stands in the first

	count *ir.Value // of groups
}

// match returns nil unless a loop's only inner loop is a short reduction over a range that stays the same, and any
// iteration may run up to the end of that early, or twice.
func match(g *guard.Guard, loop *ir.Stmt) *job {
	reorderable := loop.Op == ir.Screma || loop.Op == ir.Loop && loop.Again() == ir.True && len(loop.Writes()) == 0
	if !reorderable || loop.Flags&(ir.Lanes|ir.Prefix|ir.Scatter|ir.Cursor|ir.Independent|ir.Sequential) != 0 ||
		lanes.Trips(loop) < leastTrips || !g.Invariant(loop.Lo(), loop.Hi()) {
		return nil
	}
	all := slices.Collect(loop.Body().All())
	inner := slices.DeleteFunc(slices.Clone(all), func(s *ir.Stmt) bool { return !s.Op.IsLoop() })
	if len(inner) != 1 || !isShortReduction(g, inner[0]) || len(all)-inner[0].Body().Size() > maxRest ||
		slices.ContainsFunc(all, func(s *ir.Stmt) bool { return s.Fold != 0 }) {
		return nil
	}
	j := &job{loop: loop, original: inner[0], when: ir.True, with: loop.Body()}
	for _, s := range loop.Body().Stmts {
		if s.Op == ir.If && g.Invariant(s.Args[0]) && slices.Contains(s.Blocks[0].Stmts, j.original) {
			j.when, j.with, j.without = s.Args[0], withArm(loop.Body(), s, 0), withArm(loop.Body(), s, 1)
		}
	}
	if j.at = slices.IndexFunc(j.with.Stmts, func(s *ir.Stmt) bool { return s.Op.IsLoop() }); j.at < 0 {
		return nil
	}
	if slices.ContainsFunc(j.with.Stmts[:j.at], func(s *ir.Stmt) bool { return !isPlain(s) && s.Op != ir.Check }) {
		return nil
	}
	for use := range (&ir.Block{Stmts: j.with.Stmts[:j.at+1]}).Uses() {
		if slices.Contains(ir.Scalars(j.with.Params[1:]), *use) {
			return nil
		}
	}
	return j
}

func isShortReduction(g *guard.Guard, s *ir.Stmt) bool {
	return s.Op == ir.Screma && s.Flags&ir.Prefix == 0 && len(s.Results) == 1 && g.Invariant(s.Lo(), s.Hi()) &&
		s.Body().Size() <= maxReduction && !slices.ContainsFunc(s.Body().Stmts, func(s *ir.Stmt) bool { return !isPlain(s) })
}

// isPlain reports whether s is cheap, and has no effect.
func isPlain(s *ir.Stmt) bool {
	return s.Op.IsScalar() && s.Op != ir.Lib || s.Op == ir.Load || s.Op == ir.Window
}

// withArm returns a copy of a block in which one arm of a branch stands for it.
func withArm(block *ir.Block, branch *ir.Stmt, arm int) *ir.Block {
	m, b := ir.Subst{}, &ir.Builder{Block: &ir.Block{Params: ir.Likes(block.Params)}}
	m.Bind(block.Params, b.Block.Params)
	for _, s := range block.Stmts {
		if s == branch {
			m.Bind(s.Results, b.Inline(m.CloneBlock(s.Blocks[arm])))
		} else {
			b.Append(m.CloneStmt(s))
		}
	}
	b.Block.Yield = m.Each(block.Yield)
	return b.Block
}

// gains reports whether iterations of loop gain from running its reduction together.
func gains(loop, reduction *ir.Stmt, path guard.Path) bool {
	if reduction.Flags&ir.Lanes != 0 {
		return true
	}
	kernel := slices.IndexFunc(path, func(step guard.Step) bool { return step.Stmt.Flags&ir.Lanes != 0 })
	if kernel < 0 {
		return false
	}
	// The copies must share a load of whole vectors.
	inKernel, acrossLoop := lanes.Analyze(path[kernel].Stmt), lanes.Analyze(loop)
	for _, s := range reduction.Body().Stmts {
		if s.Op == ir.Load && inKernel.Address(s).Kind != lanes.Uniform && acrossLoop.Address(s).Kind == lanes.Uniform {
			return true
		}
	}
	return false
}

// groups builds the number of groups in a loop.
func groups(b *ir.Builder, loop *ir.Stmt) *ir.Value {
	trips := b.Convert(ir.U64, b.Trips(loop))
	whole, left := b.Op(ir.Div, trips, ir.Int(ir.U64, groupSize)), b.Op(ir.Rem, trips, ir.Int(ir.U64, groupSize))
	count := b.Convert(ir.I64, b.Op(ir.Add, whole, b.Op(ir.Min, left, ir.Int(ir.U64, 1))))
	count.Name = "groups"
	return count
}
