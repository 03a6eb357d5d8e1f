package derive

import (
	"slices"

	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/ir/poly"
)

const (
	maxCounterStep = 1 << 20
	maxCounter     = 1<<62 - 2*maxCounterStep
)

// Count makes a Loop of each While that moves an int towards a limit by a constant. Package induction leaves those
// that might wrap around to the guard of a nest, but reversal must know their length before there is one. Here a check
// takes the guard's place, and fails only for bounds of about 2⁶² and more.
func Count(p *ir.Program) error {
	t, polys := newTree(p.Region().Body), poly.NewTable()
	for _, s := range slices.Collect(t.body.All()) {
		if s.Op == ir.While && s.Again() == ir.True && len(s.Test().Stmts) == 1 {
			count(t, polys, s)
		}
	}
	return nil
}

func count(t *tree, polys *poly.Table, loop *ir.Stmt) {
	test := loop.Test().Stmts[0]
	if test.Op != ir.Lt && test.Op != ir.Le || test.Args[0].Type != ir.I64 || loop.Test().Yield[0] != test.Result() {
		return
	}
	for side, counter := range test.Args {
		k, limit := slices.Index(loop.Test().Params, counter), test.Args[1-side]
		if k < 0 || slices.Contains(loop.Test().Params, limit) {
			continue
		}
		speed, ok := polys.Of(loop.Nexts()[k]).Minus(polys.Of(loop.Carried()[k])).Constant()
		from, to := loop.Inits()[k], limit
		if side == 1 {
			speed, from, to = -speed, to, from
		}
		if !ok || speed <= 0 || speed > maxCounterStep {
			return
		}
		t.insertBefore(loop, func(b *ir.Builder) {
			for _, v := range []*ir.Value{from, to} {
				shifted := b.Convert(ir.U64, b.Op(ir.Add, v, ir.Int64(maxCounter)))
				b.Check(b.Op(ir.Lt, shifted, ir.Int(ir.U64, 2*maxCounter)), v, "loop bound out of range for a derivative")
			}
			if test.Op == ir.Lt {
				to = b.Op(ir.Sub, to, ir.Int64(1))
			}
			trips := b.Op(ir.Div, b.Op(ir.Add, b.Op(ir.Sub, to, from), ir.Int64(speed)), ir.Int64(speed))
			loop.Op, loop.Args, loop.Blocks = ir.Loop, append([]*ir.Value{ir.Int64(0), trips}, loop.Args...), loop.Blocks[:1]
			loop.Body().Params = append([]*ir.Value{{Type: ir.I64}}, loop.Body().Params...)
		})
		return
	}
}
