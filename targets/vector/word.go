package vector

import (
	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/ir/lanes"
	"github.com/futgen/futgen/targets/vector/vir"
)

// loadWord defines all the loads of a word, when the first of them runs.
func (v *vectoriser) loadWord(w *lanes.Word) {
	first := w.Loads[0]
	words := each(v.accessesAs(ir.U32, first, vir.LoadStrided, vir.LoadSpaced, vir.Gather), func(in vir.Instr) vir.Reg {
		in.Mem = in.Mem.Plus(-w.Place(first))
		return v.Define(vir.Vector, in)
	})
	for _, s := range w.Loads {
		t, below := s.Result().Type, uint64(8*w.Place(s))
		spare := uint64(32 - t.Bits())
		v.values[s.Result()] = v.numbers(t, each(words, func(r vir.Reg) vir.Reg {
			switch {
			case t.IsSigned() && below < spare:
				return v.OpConst(vir.Shr, ir.I32, v.OpConst(vir.Shl, ir.I32, r, spare-below), spare)
			case t.IsSigned():
				return v.OpConst(vir.Shr, ir.I32, r, spare)
			case below == spare:
				return v.OpConst(vir.Shr, ir.U32, r, spare)
			case below > 0:
				r = v.OpConst(vir.Shr, ir.U32, r, below)
			}
			return v.wrap(t, r)
		}))
	}
}
