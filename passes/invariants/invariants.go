// Package invariants moves what does not change out of a region's nest, loads and checks included.
//
//	for i := range m.Rows { y[i] *= m.Gain }    becomes    assume m != nil; gain := m.Gain; for i ... { y[i] *= gain }
//
// An invariant check becomes part of the guard even if the source might never reach it: running the source text is
// always right. A load moves if the nest never stores to its array. The guard later shows that no other store
// reaches it.
package invariants

import (
	"slices"

	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/ir/guard"
)

// Run runs the pass.
func Run(p *ir.Program) error {
	region := p.Region()
	assumeLeadingChecks(region)
	g, err := guard.Open(region)
	if err != nil {
		return err
	}
	defer g.Close()
	moved := ir.Subst{}
	for s, path := range g.Walk() {
		if !path.Holds(g.Loop) {
			continue
		}
		s.Args = moved.Each(s.Args)
		if (g.Invariant(s.Args...) || s.Op == ir.Check && g.Invariant(s.Args[0])) && move(g, s, path, moved) {
			path.Replace(s)
		}
	}
	moved.Apply(region.Body)
	return nil
}

// assumeLeadingChecks turns the checks of the loop's own header into assumptions.
func assumeLeadingChecks(region *ir.Func) {
	checked := ir.Subst{}
	for _, s := range region.Body.Stmts {
		if s.Op.IsLoop() || s.Op == ir.Store || slices.ContainsFunc(s.Blocks, func(b *ir.Block) bool { return b.Contains(ir.Store) }) {
			break
		}
		if s.Op == ir.Check {
			checked[s.Result()] = s.Args[1]
			s.Op, s.Args, s.Results, s.Text, s.Need = ir.Assume, s.Args[:1], nil, "", new(ir.NeedsNo(s.Text, s.Pos))
		}
	}
	checked.Apply(region.Body)
}

// move does the work of s before the nest if it can. Its operands are invariant, or for a Check its condition.
func move(g *guard.Guard, s *ir.Stmt, path guard.Path, moved ir.Subst) bool {
	b := g.Before
	switch {
	case s.Speculable():
		g.Hoist(s)
	case s.Op == ir.Div || s.Op == ir.Rem:
		divisor := s.Args[1]
		s.Args[1] = b.Op(ir.Select, b.Op(ir.Eq, divisor, ir.Zero(divisor.Type)), ir.Int(divisor.Type, 1), divisor)
		g.Hoist(s)
	case s.Op == ir.Check && s.Args[0] != ir.False:
		when, _ := g.Conditions(path)
		g.Assume(when, s.Args[0], ir.NeedsNo(s.Text, s.Pos))
		moved[s.Result()] = s.Args[1]
	case s.Op == ir.Load:
		return moveLoad(g, s, path, moved)
	default:
		return false
	}
	return true
}

func moveLoad(g *guard.Guard, s *ir.Stmt, path guard.Path, moved ir.Subst) bool {
	when, varying := g.Conditions(path)
	// The load's check may have been folded away because of a branch or a loop that it is about to leave.
	inInnerLoop := slices.ContainsFunc(path[1:], func(step guard.Step) bool { return step.Stmt.Op.IsLoop() })
	if (len(varying) > 0 || inInnerLoop) && !g.AssumeSafe(when, s) {
		return false
	}
	ir.KeepApart(s.Args[0].Array, g.Loop)
	if when == ir.True {
		g.Hoist(s)
		return true
	}
	moved[s.Result()] = g.Before.If(when,
		func(b *ir.Builder) []*ir.Value { return []*ir.Value{b.Copy(s)} },
		func(*ir.Builder) []*ir.Value { return []*ir.Value{ir.Zero(s.Result().Type)} })[0]
	return true
}
