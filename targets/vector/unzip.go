package vector

import (
	"slices"

	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/ir/lanes"
	"github.com/futgen/futgen/targets/vector/vir"
)

// unzip defines all the loads of a bundle, when the first of them runs.
func (v *vectoriser) unzip(b *lanes.Bundle) {
	first := b.Loads[0]
	t := vir.Integer(first.Result().Type.Size())
	start := v.scalarAddress(v.value(first.Args[1]), v.split(first.Args[2])).Plus(int64(-b.Field(first) * t.Size()))
	whole := make([]vir.Reg, b.Fields*v.vectors(t.Size()))
	for i := range whole {
		whole[i] = v.Define(vir.Vector, vir.Instr{Op: vir.LoadStrided, Type: t, Mem: start.Plus(int64(i * v.VectorBytes)), Imm: int64(t.Size())})
	}
	for _, s := range b.Loads {
		parts := whole
		for bit := 0; 1<<bit < b.Fields; bit++ {
			parts = each(slices.Collect(slices.Chunk(parts, 2)), func(pair []vir.Reg) vir.Reg {
				return v.Define(vir.Vector, vir.Instr{Op: vir.Unzip, Type: t, Imm: int64(b.Field(s) >> bit & 1), Args: slices.Clone(pair)})
			})
		}
		v.values[s.Result()] = v.numbers(s.Result().Type, parts)
	}
}

// unzips returns the bundle of a load, if the current gang can load that whole.
func (v *vectoriser) unzips(load *ir.Stmt) *lanes.Bundle {
	if !v.target.Unzips || v.active.known != ir.True {
		return nil
	}
	return v.bundles[load]
}

// HasDearTail reports whether the last few iterations are better left to Go, because under a mask some load would
// have to be a gather.
func (p *Plan) HasDearTail() bool {
	return p.Chunk > 0 && !p.Source.Approximate && !p.narrow() && !p.screma.Body().HasLoop() &&
		slices.ContainsFunc(p.screma.Body().Stmts, func(s *ir.Stmt) bool {
			address := p.shapes.Address
			return s.Op == ir.Load && address(s).Kind != lanes.Uniform && max(address(s).Stride, -address(s).Stride) != int64(s.Result().Type.Size())
		})
}
