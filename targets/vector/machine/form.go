package machine

import (
	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/targets/vector"
	"github.com/futgen/futgen/targets/vector/regalloc"
	"github.com/futgen/futgen/targets/vector/vir"
)

// A Form is a kernel's code for one instruction set.
type Form struct {
	*ISA
	Code     *vector.Kernel
	Shortest int64 // the shortest range that is worth it
	Places   [vir.Classes]regalloc.Allocation

	stateBytes int64 // the size of the buffer that it pauses into, if it does
}

// Best returns the form that interleaves as many vectors as the registers allow.
func (set *ISA) Best(plan *vector.Plan) *Form {
	if tile := plan.Tile; tile != nil {
		interleave := 4
		for interleave > 1 && interleave*(tile.Sums+tile.Loads) >= set.Registers[vir.Vector] { // one more holds a factor
			interleave /= 2
		}
		return set.Compile(plan, interleave, vector.Budget)
	}
	for interleave := mostInterleave(plan); ; interleave-- {
		if f := set.Compile(plan, interleave, vector.Budget); interleave == 1 || f.SpillShare() <= tolerableSpills(interleave) {
			return f
		}
	}
}

// tolerableSpills is the share of instructions that may use the frame before one more vector costs more than it
// gains. The second gains most.
func tolerableSpills(interleave int) float64 {
	if interleave == 2 {
		return 0.35
	}
	return 0.15
}

// mostInterleave is the number of vectors worth interleaving if registers allow.
func mostInterleave(plan *vector.Plan) int {
	switch size := plan.Source.Body.Size(); {
	case size > 400:
		return 1 // more would not fit the processor's cache of decoded instructions
	case size > 40:
		return 2
	case plan.Divergent():
		return 3 // every lane waits for the slowest
	}
	return 4
}

// spareVectors is the number of registers that scheduling leaves for constants and for reloading.
const spareVectors = 4

// Compile returns the form that interleaves so many vectors, and pauses after budget nanoseconds of work.
func (set *ISA) Compile(plan *vector.Plan, interleave int, budget int64) *Form {
	code := plan.Vectorise(set.Target, interleave)
	k := &Form{ISA: set, Code: code, Shortest: int64(plan.Gang(set.VectorBytes))}
	f := code.Func
	set.Select(f)
	set.Select(f)
	f.Tidy()
	f.Compact()
	f.Schedule(set.Registers[vir.Vector]-spareVectors, max(1, set.Registers[vir.Predicate]-1))
	if plan.Pauses {
		k.stateBytes = f.AddPauses(len(ir.Scalars(plan.Source.Body.Params)), budget)
		set.Select(f)
		f.Sweep()
	}
	f.Compact()
	for _, class := range []vir.Class{vir.Vector, vir.Predicate, vir.Scalar} {
		m := regalloc.Machine{Class: class, Registers: set.Registers[class], Operands: set.Operands}
		if class == vir.Scalar && set.SlotPointer && k.Places[vir.Vector].Slots > 0 {
			m.Registers--
		}
		if m.Registers > 0 {
			k.Places[class] = regalloc.Allocate(f, m)
		}
	}
	return k
}

// Place returns where r lives.
func (k *Form) Place(r vir.Reg) regalloc.Place { return k.Places[k.Code.Class(r)].Places[r] }

// HasStatus reports whether the assembly may return before it is done.
func (k *Form) HasStatus() bool { return k.stateBytes > 0 || len(k.Code.Checks) > 0 }

// SpillShare is the share of the instructions run that read or write a spilled vector or predicate.
func (k *Form) SpillShare() float64 {
	var spills, all float64
	for _, in := range k.Code.Code {
		all += in.Weight
		for _, r := range append([]vir.Reg{in.Dst}, in.Args...) {
			if k.Code.Class(r) != vir.Scalar && k.Place(r).Kind == regalloc.Slot {
				spills += in.Weight
			}
		}
	}
	return spills / all
}
