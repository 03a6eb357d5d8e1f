package narrow

import (
	"math"
	"slices"

	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/ir/guard"
)

// Winners is the pass that keeps in 32 bits the index that a loop within a kernel selects, as in a search for the
// nearest of some points. It then fills no more registers than the float32 that decides.
func Winners(p *ir.Program) error {
	g, err := guard.Open(p.Region())
	if err != nil {
		return err
	}
	var jobs []func()
	for loop, path := range g.Walk() {
		inKernel := slices.ContainsFunc(path, func(step guard.Step) bool { return step.Stmt.Flags&ir.Lanes != 0 })
		if !inKernel || !loop.Op.IsCounted() || !g.Invariant(loop.Hi()) || !isSmallConstant(loop.Lo()) {
			continue
		}
		for k := range loop.Results {
			if selectsIndex(loop, k) {
				g.Before.Assume(g.Before.Op(ir.Le, loop.Hi(), ir.Int64(math.MaxInt32)), ir.Needs(ir.NoOverflow, "the index of the loop at "+loop.Pos.String()+" does not overflow"))
				home := path.Block()
				jobs = append(jobs, func() { shrinkWinner(home, loop, k) })
			}
		}
	}
	if len(jobs) > 0 {
		g.Close()
	}
	for _, job := range jobs {
		job()
	}
	return nil
}

func isSmallConstant(v *ir.Value) bool {
	return v.IsConst() && v.Type == ir.I64 && v.Int() == int64(int32(v.Int()))
}

// selectsIndex reports whether the kth carried value of a loop is a constant, or else some iteration's index.
func selectsIndex(loop *ir.Stmt, k int) bool {
	old, next := loop.Carried()[k], loop.Nexts()[k]
	return isSmallConstant(loop.Inits()[k]) && next.Op() == ir.Select && slices.Contains(loop.Body().Stmts, next.Def) &&
		slices.Contains(next.Def.Args, old) && slices.Contains(next.Def.Args, loop.Index()) &&
		next.Arg(0).Op().IsComparison() && next.Arg(0).Arg(0).Type.Size() < 8
}

// shrinkWinner carries the kth value of a loop, which stands in home, as an I32 too. The I64 is then seldom needed.
func shrinkWinner(home *ir.Block, loop *ir.Stmt, k int) {
	if loop.Op == ir.Screma {
		loop.MakeSequential()
	}
	old, result := loop.Carry(ir.Int(ir.I32, loop.Inits()[k].Int()))
	old.Name, result.Name = loop.Results[k].Name, loop.Results[k].Name
	b := &ir.Builder{Block: loop.Body(), Pos: loop.Pos}
	narrowed := ir.Subst{loop.Carried()[k]: old, loop.Index(): b.Convert(ir.I32, loop.Index())}
	loop.Nexts()[len(loop.Results)-1] = b.Op(ir.Select, narrowed.Each(loop.Nexts()[k].Def.Args)...)

	after := builderFor(loop)
	ir.Subst{loop.Results[k]: after.Convert(ir.I64, result)}.Apply(home)
	home.Stmts = slices.Insert(home.Stmts, slices.Index(home.Stmts, loop)+1, after.Block.Stmts...)
}
