package vector

import (
	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/ir/lanes"
	"github.com/futgen/futgen/targets/vector/vir"
)

// weave writes a gang's share of a run of computed values, which it first puts in memory's order.
func (v *vectoriser) weave(r *lanes.Run) {
	first := r.Stores[0]
	start := v.scalarAddress(v.value(first.Args[1]), v.split(first.Args[2]))
	fields := each(r.Stores, func(s *ir.Stmt) []vir.Reg { return v.lanes(v.value(s.Args[3])) })
	for part := range fields[0] {
		registers := each(fields, func(parts []vir.Reg) vir.Reg { return parts[part] })
		t, woven := v.weaveFields(r, registers)
		for k, x := range woven {
			at := int64((part*len(woven) + k) * v.Lanes(t) * t.Size())
			v.Emit(vir.Instr{Op: vir.StoreStrided, Type: t, Mem: start.Plus(at), Imm: int64(t.Size()), Args: []vir.Reg{x}})
		}
	}
}

// weaveFields returns the registers that hold whole elements, given one for each field, and the type to store them as.
func (v *vectoriser) weaveFields(r *lanes.Run, fields []vir.Reg) (ir.Type, []vir.Reg) {
	if r.Stride <= lanes.WordBytes {
		return vir.Integer(int(r.Stride)), []vir.Reg{v.packWord(r, fields)}
	}
	t, n := vir.Integer(int(r.Stride)/len(fields)), len(fields)
	woven := make([]vir.Reg, n)
	for k := range woven {
		woven[k] = fields[0]
		for f, field := range fields {
			woven[k] = v.Permute(t, field, woven[k], func(lane int) int {
				if place := k*v.Lanes(t) + lane; f == 0 || place%n == f {
					return place / n
				}
				return vir.Other
			})
		}
	}
	return t, woven
}

// packWord shifts narrow fields into one word in each lane.
func (v *vectoriser) packWord(r *lanes.Run, fields []vir.Reg) (word vir.Reg) {
	shift := uint64(0)
	for k, field := range fields {
		t := r.Stores[k].Args[3].Type
		if t.IsSigned() {
			field = v.OpConst(vir.And, ir.U32, field, 1<<t.Bits()-1)
		}
		if k > 0 {
			field = v.Op(vir.Or, ir.U32, word, v.OpConst(vir.Shl, ir.U32, field, shift))
		}
		word, shift = field, shift+uint64(t.Bits())
	}
	return word
}
