package vector

import (
	"slices"

	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/targets/vector/vir"
)

func (v *vectoriser) combine(xs, ys []*value) []*value {
	return v.inline(v.screma.Combine(), slices.Concat(xs, ys)...)
}

// foldGangs combines the narrow gangs numbered from lo up to hi, within the accumulators of a wide one.
func (v *vectoriser) foldGangs(wide []*value, lo, hi int) []*value {
	if mid := (lo + hi + 1) / 2; mid < hi {
		return v.combine(v.foldGangs(wide, lo, mid), v.foldGangs(wide, mid, hi))
	}
	return each(wide, func(x *value) *value {
		n := v.vectors(x.laneSize)
		return v.varying(x.typ, x.laneSize, x.parts[lo*n:hi*n])
	})
}

// foldLanes combines the inits with every lane of a narrow gang's accumulators, and returns uniform values.
func (v *vectoriser) foldLanes(totals []*value) []*value {
	if v.worthHalving(totals) {
		v.gang /= 2
		defer func() { v.gang *= 2 }()
		half := func(h int) []*value { return each(totals, func(x *value) *value { return v.half(x, h) }) }
		totals = v.combine(half(0), half(1))
	}
	for distance := v.gang / 2; distance > 0; distance /= 2 {
		totals = v.combine(totals, each(totals, func(x *value) *value { return v.swap(x, distance) }))
	}
	return each(v.combine(v.scalars(v.screma.Inits()), totals), v.firstLane)
}

// halved reports whether the gang is half a narrow one. Each of its values is then one vector, in which a 32-bit lane
// appears twice. So a mask serves both sizes of lane as it is, which halves the time that an argmin takes to fold.
func (v *vectoriser) halved() bool { return v.gang < v.narrowGang() }

// worthHalving reports whether the accumulators have lanes of both sizes, and no number is converted to combine them.
func (v *vectoriser) worthHalving(totals []*value) bool {
	plain := []ir.Op{ir.Select, ir.And, ir.Or, ir.Xor, ir.Not, ir.Add, ir.Min, ir.Max}
	for _, s := range v.screma.Combine().Stmts {
		if !s.Op.IsComparison() && !slices.Contains(plain, s.Op) {
			return false
		}
	}
	return slices.ContainsFunc(totals, func(x *value) bool { return x.laneSize != totals[0].laneSize })
}

// half returns the lower or upper lanes of a narrow gang, as a halved one.
func (v *vectoriser) half(x *value, h int) *value {
	if x.laneSize == 8 {
		return v.varying(x.typ, 8, x.parts[h:h+1])
	}
	doubled := v.Permute(ir.I32, x.parts[0], x.parts[0], func(lane int) int { return h*v.gang + lane/2 })
	return v.varying(x.typ, 4, []vir.Reg{doubled})
}

// swap exchanges the lanes of a narrow or halved gang whose numbers differ by distance, a power of two.
func (v *vectoriser) swap(x *value, distance int) *value {
	size := v.laneSize(x)
	parts := v.parts(x, size)
	bytes := distance * len(parts) * v.VectorBytes / v.gang
	if bytes == v.VectorBytes {
		return v.varying(x.typ, size, []vir.Reg{parts[1], parts[0]})
	}
	return v.varying(x.typ, size, each(parts, func(r vir.Reg) vir.Reg {
		return v.Define(vir.Vector, vir.Instr{Op: vir.Swap, Imm: int64(bytes), Args: []vir.Reg{r}})
	}))
}
