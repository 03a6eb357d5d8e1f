// Package lift moves allocations across branches, to where the other memory passes can see all that happens to them.
//
// An allocation that only one arm uses sinks into it. Two that are alike, and that a branch chooses between, become one:
//
//	p = if c { a = alloc n; f a; yield a }    becomes    p = alloc n
//	    else { b = alloc n; g b; yield b }               if c { f p } else { g p }
//
// An allocation never rises past a store, or past anything that could keep the source from reaching it.
package lift

import (
	"slices"

	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/ir/origin"
	"github.com/futgen/futgen/ir/poly"
	"github.com/futgen/futgen/passes/internal/sizes"
)

// Run runs the pass.
func Run(p *ir.Program) error {
	f := p.Region()
	sink(f.Body)
	lift(origin.Trace(f), f.Body)
	return nil
}

// lift works outward, so that an allocation can rise through a chain of branches.
func lift(t *origin.Tracer, b *ir.Block) {
	var stmts []*ir.Stmt
	for _, s := range b.Stmts {
		for _, inner := range s.Blocks {
			lift(t, inner)
		}
		for k, v := range s.Results {
			if s.Op == ir.If && v.Type == ir.Ptr {
				stmts = append(stmts, merge(t, s, k)...)
			}
		}
		stmts = append(stmts, s)
	}
	b.Stmts = stmts
}

// merge makes one allocation of the two behind the kth result of a branch, and returns the statements to put before it.
func merge(t *origin.Tracer, branch *ir.Stmt, k int) []*ir.Stmt {
	then, otherwise := branch.Blocks[0], branch.Blocks[1]
	rising, other := yielded(t, then, k), yielded(t, otherwise, k)
	if rising == nil || other == nil {
		return nil
	}
	x, y, polys := rising[len(rising)-1], other[len(other)-1], poly.NewTable()
	if x.Size != y.Size || x.Text != y.Text || !polys.Of(x.Args[0]).Equal(polys.Of(y.Args[0])) {
		return nil
	}
	x.Flags &= y.Flags | ^ir.Uninit
	then.Stmts = slices.DeleteFunc(then.Stmts, func(s *ir.Stmt) bool { return slices.Contains(rising, s) })
	otherwise.Stmts = slices.DeleteFunc(otherwise.Stmts, func(s *ir.Stmt) bool { return s == y })
	ir.Subst{y.Result(): x.Result()}.Apply(otherwise)
	return rising
}

// yielded returns the Alloc behind the kth value that an arm yields, last, and before it the statements of the arm
// that it depends on. It returns nil if they cannot all run before the arm.
func yielded(t *origin.Tracer, arm *ir.Block, k int) (rising []*ir.Stmt) {
	roots := t.Of(arm.Yield[k])
	if len(roots) != 1 || roots[0].Op() != ir.Alloc || !slices.Contains(arm.Stmts, roots[0].Def) {
		return nil
	}
	alloc := roots[0].Def
	rising = []*ir.Stmt{alloc}
	for _, s := range slices.Backward(arm.Stmts[:slices.Index(arm.Stmts, alloc)]) {
		needed := slices.ContainsFunc(rising, func(user *ir.Stmt) bool {
			return slices.ContainsFunc(user.Args, func(v *ir.Value) bool { return v.Def == s })
		})
		switch {
		case needed && (s.Speculable() || sizes.IsCheck(s) && s.Result() == alloc.Args[0]):
			rising = append(rising, s)
		case needed, blocks(s):
			return nil
		}
	}
	slices.Reverse(rising)
	return rising
}

// blocks reports whether s may store, fail or never end.
func blocks(s *ir.Stmt) bool {
	b := &ir.Block{Stmts: []*ir.Stmt{s}}
	return b.Contains(ir.Store) || b.Contains(ir.Check) || b.Contains(ir.While)
}
