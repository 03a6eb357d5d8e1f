// Package widen has each thread of a flat map or reduction run a few consecutive iterations, so that it moves 16 bytes
// in one access.
//
//	launch n { screma i { y[i] = x[i] } }    becomes    launch n/4 { screma i { y[i] [wide] = x[i] [wide] } }
//
// The thread makes its wide loads before its first iteration, and its wide stores after its last. So the pass leaves
// out an access that is conditional, checked or not consecutive, and one whose order matters to another. It skips a
// long body, which is not bound by memory.
package widen

import (
	"slices"

	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/ir/grid"
	"github.com/futgen/futgen/ir/poly"
	"github.com/futgen/futgen/passes/internal/kernel"
)

// maxUnrolled bounds the statements of a thread's iterations together.
const maxUnrolled = 400

// Run runs the pass.
func Run(p *ir.Program) error {
	kernel.Each(p.Region(), func(b *ir.Builder, launch *ir.Stmt) {
		loop := grid.Of(launch)
		if loop == nil || loop.Flags&(ir.Prefix|ir.Ordered) != 0 || loop.Body().HasLoop() || kernel.Has(loop, kernel.Is(ir.Lib, ir.Alloc)) {
			return
		}
		wide := choose(loop)
		for _, s := range wide {
			s.Flags |= ir.Wide
		}
		if int(grid.Lanes(loop))*loop.Body().Size() > maxUnrolled {
			for _, s := range wide {
				s.Flags &^= ir.Wide
			}
		}
		launch.Args[0] = kernel.Groups(b, launch.Args[0], grid.Lanes(loop))
	})
	return nil
}

func choose(loop *ir.Stmt) (wide []*ir.Stmt) {
	polys, inside := poly.NewTable(), loop.Inside()
	accesses := slices.DeleteFunc(slices.Collect(loop.Body().All()), func(s *ir.Stmt) bool { return !s.IsAccess() })
	folded := func(a *ir.Array) bool {
		return slices.ContainsFunc(accesses, func(s *ir.Stmt) bool { return s.Fold != 0 && s.Args[0].Array == a })
	}
	var isArithmetic func(v *ir.Value) bool
	isArithmetic = func(v *ir.Value) bool {
		return !inside[v] || v == loop.Index() || v.Def != nil && v.Def.Speculable() &&
			!slices.ContainsFunc(v.Def.Args, func(arg *ir.Value) bool { return !isArithmetic(arg) })
	}
	checked := false
	for _, s := range loop.Body().Stmts {
		checked = checked || kernel.Has(s, kernel.Is(ir.Check))
		if !s.IsAccess() || checked && s.Op == ir.Load || inside[s.Args[1]] || folded(s.Args[0].Array) {
			continue
		}
		array := s.Args[0].Array
		moving, _ := polys.Of(s.Args[2]).Partition(func(v *ir.Value) bool { return inside[v] })
		gap := moving.Minus(polys.Of(loop.Index()).Times(poly.Const(int64(array.Elem.Size()))))
		if len(gap.Terms) > 0 || !isArithmetic(s.Args[2]) {
			continue
		}
		// A load overtakes the stores before it, and a store is overtaken by what follows it.
		at := slices.Index(accesses, s)
		passed := accesses[at+1:]
		if s.Op == ir.Load {
			passed = slices.DeleteFunc(slices.Clone(accesses[:at]), kernel.Is(ir.Load))
		}
		if !slices.ContainsFunc(passed, func(other *ir.Stmt) bool { return ir.MayMeet([]*ir.Array{array}, []*ir.Array{other.Args[0].Array}) }) {
			wide = append(wide, s)
		}
	}
	return wide
}
