// Package promote takes memory traffic out of counted loops: loads and checks that do not change, range checks that
// the first and last iterations decide, and elements that the loop keeps updating.
//
//	loop k { check k < len(row); c[j] += row[k] }
//
// becomes
//
//	if the loop runs { check first and last k; x = c[j]; loop k { x += row[k] }; c[j] = x }
//
// The last is what lets an accumulator in memory be seen as a reduction. A load that only a branch makes moves too, if
// it is sure to be in range.
package promote

import (
	"slices"

	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/ir/guard"
	"github.com/futgen/futgen/ir/poly"
)

// Run runs the pass.
func Run(p *ir.Program) error {
	g, err := guard.Open(p.Region())
	if err != nil {
		return err
	}
	if g.Loop.Again() != ir.True {
		return nil
	}
	replaced := ir.Subst{}
	innerLoops(g.Loop.Body(), g.Polys, provedSafe(g), replaced)
	replaced.Apply(g.Func.Body)

	// The guard has shown that the outermost loop runs, and can vouch for an address.
	m := newMover(g.Loop, g.Polys, g.Before)
	m.promote(func(s *ir.Stmt) bool { return g.AssumeSafe(ir.True, s) })
	g.Close()
	body := g.Func.Body
	after := slices.Index(body.Stmts, g.Loop) + 1
	m.finals.Apply(&ir.Block{Stmts: body.Stmts[after:], Yield: body.Yield})
	body.Stmts = slices.Insert(body.Stmts, after, m.after.Block.Stmts...)
	return nil
}

// provedSafe finds the accesses that a branch in an inner loop may skip, though they would always be in range.
func provedSafe(g *guard.Guard) map[*ir.Stmt]bool {
	safe := map[*ir.Stmt]bool{}
	for s, path := range g.Walk() {
		if s.IsAccess() && len(path) > 2 && path[0].Stmt == g.Loop && path[len(path)-1].Stmt.Op == ir.If {
			claim := g.Claim()
			safe[s] = claim.InWindow(s) && claim.Proved()
		}
	}
	return safe
}

func innerLoops(b *ir.Block, polys *poly.Table, safe map[*ir.Stmt]bool, replaced ir.Subst) {
	stmts := b.Stmts
	b.Stmts = nil
	for _, s := range stmts {
		for _, inner := range s.Blocks {
			innerLoops(inner, polys, safe, replaced)
		}
		out := &ir.Builder{Block: b, Pos: s.Pos}
		if s.Op != ir.Loop || s.Again() != ir.True {
			out.Append(s)
			continue
		}
		replaced.Apply(&ir.Block{Stmts: []*ir.Stmt{s}})
		inits, results := slices.Clone(s.Inits()), slices.Clone(s.Results)
		m := newMover(s, polys, out.In(&ir.Block{}))
		m.hoist()
		m.hoistSkipped(safe)
		m.promote(func(s *ir.Stmt) bool { return safe[s] })
		if len(m.before.Block.Stmts)+len(m.after.Block.Stmts) == 0 {
			out.Append(s)
			continue
		}
		// The branch takes over the loop's results, so that their uses need not change.
		inner := ir.Subst{}
		for k, v := range results {
			s.Results[k] = v.Like()
			s.Results[k].Def, inner[v] = s, s.Results[k]
		}
		runs := &ir.Block{Stmts: slices.Concat(m.before.Block.Stmts, []*ir.Stmt{s}, m.after.Block.Stmts), Yield: m.finals.Each(results)}
		inner.Apply(runs)
		branch := out.Stmt(ir.If, out.Op(ir.Lt, s.Lo(), s.Hi()))
		branch.Blocks, branch.Results = []*ir.Block{runs, {Yield: inits}}, results
		for _, v := range results {
			v.Def = branch
		}
	}
}

// A mover moves work out of one loop, which is known to run.
type mover struct {
	loop          *ir.Stmt
	polys         *poly.Table
	inside        map[*ir.Value]bool
	before, after *ir.Builder
	finals        ir.Subst // the arrays that the loop yields, once the stores after it are made
}

func newMover(loop *ir.Stmt, polys *poly.Table, before *ir.Builder) *mover {
	return &mover{loop, polys, loop.Inside(), before, before.In(&ir.Block{}), ir.Subst{}}
}

func (m *mover) varies(v *ir.Value) bool { return m.inside[v] }

// hoist moves what every iteration does alike.
func (m *mover) hoist() {
	checked := ir.Subst{}
	body := m.loop.Body()
	body.Stmts = slices.DeleteFunc(body.Stmts, func(s *ir.Stmt) bool {
		s.Args = checked.Each(s.Args)
		if s.Op == ir.Check && m.varies(s.Args[1]) && m.checkOnce(s) {
			checked[s.Result()] = s.Args[1]
			return true
		}
		if !s.Repeatable() || slices.ContainsFunc(s.Args, m.varies) {
			return false
		}
		if s.Op == ir.Load {
			ir.KeepApart(s.Args[0].Array, m.loop)
		}
		m.before.Append(s)
		delete(m.inside, s.Result())
		return true
	})
	checked.Apply(body)
}

// hoistSkipped moves the safe loads that only some iterations make, but those alike.
func (m *mover) hoistSkipped(safe map[*ir.Stmt]bool) {
	for _, s := range slices.Collect(m.loop.All()) {
		if s.Op == ir.Load && safe[s] && !slices.ContainsFunc(s.Args, m.varies) {
			ir.KeepApart(s.Args[0].Array, m.loop)
			home := m.loop.BlockOf(s)
			home.Stmts = slices.DeleteFunc(home.Stmts, func(other *ir.Stmt) bool { return other == s })
			m.before.Append(s)
			delete(m.inside, s.Result())
		}
	}
}

// checkOnce makes a check before the loop, if its condition is invariant, or says that the index plus an invariant
// is below an invariant. That holds throughout if it holds at the end and the sum has not wrapped around on the way.
func (m *mover) checkOnce(s *ir.Stmt) bool {
	b, c := m.before.In(m.before.Block), s.Args[0]
	b.Pos = s.Pos
	if !m.varies(c) {
		b.Check(c, c, s.Text)
		return true
	}
	if c.Op() != ir.Lt || c.Arg(0).Type != ir.U64 || m.varies(c.Arg(1)) {
		return false
	}
	shift := m.polys.Of(c.Arg(0)).Minus(m.polys.Of(m.loop.Index()))
	if shift.TooBig || shift.Any(m.varies) {
		return false
	}
	by := shift.Emit(b)
	first := b.Convert(ir.U64, b.Op(ir.Add, m.loop.Lo(), by))
	last := b.Convert(ir.U64, b.Op(ir.Add, b.Op(ir.Sub, m.loop.Hi(), ir.Int64(1)), by))
	b.Check(b.Op(ir.And, b.Op(ir.Le, first, last), b.Op(ir.Lt, last, c.Arg(1))), last, s.Text)
	return true
}
