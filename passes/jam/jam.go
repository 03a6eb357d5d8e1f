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
	// The iterations in a group. Within a kernel, each sum already takes several registers.
	aroundKernel = 4
	withinKernel = 2

	maxReduction = 14 // statements
	maxRest      = 40 // likewise, around the reduction
	leastTrips   = 2 * aroundKernel
)

// Run runs the pass.
func Run(p *ir.Program) error {
	g, err := guard.Open(p.Region())
	if err != nil || g.Loop.Op == ir.While { // in a search, an iteration must not run before its turn
		return err
	}
	var jobs []func()
	for loop, path := range g.Walk() {
		at := findReduction(loop)
		if at < 0 || !g.Invariant(loop.Lo(), loop.Hi()) {
			continue
		}
		if size := groupSize(loop, loop.Body().Stmts[at], path); size > 1 {
			count := groups(g.Before, loop, size)
			jobs = append(jobs, func() { jam(loop, at, size, count) })
		}
	}
	if len(jobs) == 0 {
		return nil
	}
	g.Close()
	for _, job := range jobs {
		job()
	}
	ir.Rethread(g.Func)
	return nil
}

// findReduction returns the place in a loop's body of its only inner loop, if that is a short reduction over a range
// that stays the same, and any iteration may run up to its end early, or twice. Otherwise it returns -1.
func findReduction(loop *ir.Stmt) int {
	reorderable := loop.Op == ir.Screma || loop.Op == ir.Loop && loop.Again() == ir.True && len(loop.Writes()) == 0
	if !reorderable || loop.Flags&(ir.Lanes|ir.Prefix|ir.Scatter|ir.Cursor|ir.Independent|ir.Sequential) != 0 || lanes.Trips(loop) < leastTrips {
		return -1
	}
	stmts := loop.Body().Stmts
	at := slices.IndexFunc(stmts, func(s *ir.Stmt) bool { return s.Op.IsLoop() })
	if at < 0 {
		return -1
	}
	inner, own, rest := stmts[at], loop.Inside(), &ir.Block{Stmts: stmts[at+1:]}
	if inner.Op != ir.Screma || inner.Flags&ir.Prefix != 0 || len(inner.Results) != 1 || own[inner.Lo()] || own[inner.Hi()] ||
		inner.Body().Size() > maxReduction || at+rest.Size() > maxRest || rest.HasLoop() ||
		slices.ContainsFunc(slices.Collect(rest.All()), func(s *ir.Stmt) bool { return s.Fold != 0 }) {
		return -1
	}
	for _, s := range slices.Concat(stmts[:at], inner.Body().Stmts) {
		if !s.Op.IsScalar() && s.Op != ir.Load && s.Op != ir.Window || s.Op == ir.Lib {
			return -1
		}
	}
	for use := range (&ir.Block{Stmts: stmts[:at+1]}).Uses() {
		if slices.Contains(ir.Scalars(loop.Carried()), *use) {
			return -1
		}
	}
	return at
}

// groupSize returns how many iterations of loop gain from running its reduction together.
func groupSize(loop, reduction *ir.Stmt, path guard.Path) int64 {
	if reduction.Flags&ir.Lanes != 0 {
		return aroundKernel
	}
	kernel := slices.IndexFunc(path, func(step guard.Step) bool { return step.Stmt.Flags&ir.Lanes != 0 })
	if kernel < 0 {
		return 1
	}
	// The copies must share a load of whole vectors.
	inKernel, acrossLoop := lanes.Analyze(path[kernel].Stmt), lanes.Analyze(loop)
	for _, s := range reduction.Body().Stmts {
		if s.Op == ir.Load && inKernel.Address(s).Kind != lanes.Uniform && acrossLoop.Address(s).Kind == lanes.Uniform {
			return withinKernel
		}
	}
	return 1
}

// groups builds the number of groups in a loop.
func groups(b *ir.Builder, loop *ir.Stmt, size int64) *ir.Value {
	trips := b.Convert(ir.U64, b.Op(ir.Sub, b.Op(ir.Max, loop.Lo(), loop.Hi()), loop.Lo()))
	whole, left := b.Op(ir.Div, trips, ir.Int(ir.U64, size)), b.Op(ir.Rem, trips, ir.Int(ir.U64, size))
	count := b.Convert(ir.I64, b.Op(ir.Add, whole, b.Op(ir.Min, left, ir.Int(ir.U64, 1))))
	count.Name = "groups"
	return count
}

// jam makes loop run over count groups of its iterations. Its reduction is the statement at the given place.
func jam(loop *ir.Stmt, at int, size int64, count *ir.Value) {
	body, index, carried := loop.Body(), loop.Index(), loop.Carried()
	head, reduction := body.Stmts[:at], body.Stmts[at]
	rest := &ir.Block{Params: carried, Stmts: body.Stmts[at+1:], Yield: slices.Clone(loop.Nexts())}
	group := &ir.Value{Type: ir.I64, Name: "group"}
	body.Params, body.Stmts = append([]*ir.Value{group}, ir.Likes(carried)...), nil

	b := &ir.Builder{Block: body, Pos: loop.Pos}
	first := b.Op(ir.Add, loop.Lo(), b.Op(ir.Mul, group, ir.Int(ir.I64, size)))
	last := b.Op(ir.Min, b.Op(ir.Sub, b.Op(ir.Sub, loop.Hi(), first), ir.Int(ir.I64, 1)), ir.Int(ir.I64, size-1))
	copies := make([]ir.Subst, size)
	var jammed *ir.Stmt
	for k := range copies {
		m := ir.Subst{index: first}
		if k > 0 {
			m[index] = b.Op(ir.Add, first, b.Op(ir.Min, ir.Int(ir.I64, int64(k)), last))
		}
		m[index].Name = index.Name
		for _, s := range head {
			b.Append(m.CloneStmt(s))
		}
		if clone := m.CloneStmt(reduction); k == 0 {
			jammed = clone
		} else {
			m[reduction.Result()] = absorb(jammed, clone)
		}
		copies[k] = m
	}
	b.Append(jammed)

	state := loop.Carried()
	for k, m := range copies {
		finish := func(b *ir.Builder) []*ir.Value { return b.Inline(m.CloneBlock(rest), state...) }
		if k == 0 {
			state = finish(b)
		} else {
			state = b.If(b.Op(ir.Le, ir.Int(ir.I64, int64(k)), last), finish, func(*ir.Builder) []*ir.Value { return state })
		}
	}
	copy(loop.Nexts(), state)
	loop.Args[0], loop.Args[1] = ir.Zero(ir.I64), count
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
