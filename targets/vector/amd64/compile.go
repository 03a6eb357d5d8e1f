// Package amd64 compiles kernels to Go assembly for AVX2, FMA and BMI2, and writes the Go functions that call it.
// A kernel that arithmetic limits gets a second form, for AVX-512.
package amd64

import (
	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/targets/vector"
	"github.com/futgen/futgen/targets/vector/regalloc"
	"github.com/futgen/futgen/targets/vector/vir"
)

// A Kernel is a compiled kernel.
type Kernel struct {
	plan  *vector.Plan
	forms []*form // that for AVX2, then any for AVX-512
}

// A form is a kernel's code for one instruction set.
type form struct {
	isa
	code       *vector.Kernel
	shortest   int64 // the shortest range that is worth it
	stateBytes int64 // the size of the buffer that it pauses into, if it does
	places     [vir.Classes]regalloc.Allocation
}

// Compile compiles a function of kind [ir.Kernel]. Its error is an [ir.Declined].
func Compile(f *ir.Func) (*Kernel, error) {
	plan, err := vector.NewPlan(f)
	if err != nil {
		return nil, err
	}
	first := avx2.best(plan)
	first.shortest = plan.Shortest(avx2.vectorBytes)
	k := &Kernel{plan, []*form{first}}
	if plan.Scans() || !plan.ComputeBound() {
		return k, nil
	}
	wide := avx512.best(plan)
	if gang := int64(first.code.Lanes); plan.Serial() && gang > wide.shortest {
		wide.shortest = gang + 1 // one gang of AVX2 beats a tail of several
	}
	k.forms = append(k.forms, wide)
	return k, nil
}

// Lanes is the most iterations that a kernel runs at once with each instruction set, or zero if it does not use it.
type Lanes struct{ AVX2, AVX512 int }

// Lanes returns the widths of the kernel's forms.
func (k *Kernel) Lanes() Lanes {
	lanes := Lanes{AVX2: k.forms[0].code.Lanes}
	if len(k.forms) > 1 {
		lanes.AVX512 = k.forms[1].code.Lanes
	}
	return lanes
}

// best returns the form that interleaves as many vectors as the registers allow.
func (set isa) best(plan *vector.Plan) *form {
	if tile := plan.Tile; tile != nil {
		interleave := 4
		for interleave > 1 && interleave*(tile.Sums+tile.Loads) >= set.vectorRegisters { // one more holds a factor
			interleave /= 2
		}
		return set.compile(plan, interleave, vector.Budget)
	}
	for interleave := mostInterleave(plan); ; interleave-- {
		if f := set.compile(plan, interleave, vector.Budget); interleave == 1 || f.spillShare() <= tolerableSpills(interleave) {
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

func (set isa) compile(plan *vector.Plan, interleave int, budget int64) *form {
	code := plan.Vectorise(set.vectorBytes, interleave)
	k := &form{isa: set, code: code, shortest: int64(plan.Gang(set.vectorBytes))}
	f := code.Func
	selectAll(f)
	f.Tidy()
	f.Compact()
	f.Schedule(set.vectorRegisters-spareVectors, predicateRegisters-1)
	if plan.Pauses {
		k.stateBytes = f.AddPauses(len(ir.Scalars(plan.Source.Body.Params)), budget)
		selectAll(f)
		f.Sweep()
	}
	f.Compact()
	k.places[vir.Vector] = regalloc.Allocate(f, regalloc.Machine{Class: vir.Vector, Registers: set.vectorRegisters, InMemory: inMemory})
	k.places[vir.Predicate] = regalloc.Allocate(f, regalloc.Machine{Class: vir.Predicate, Registers: predicateRegisters, InMemory: inMemory})
	scalars := len(scalarRegisters)
	if k.places[vir.Vector].Slots > 0 {
		scalars-- // the last one points to the slots
	}
	k.places[vir.Scalar] = regalloc.Allocate(f, regalloc.Machine{Class: vir.Scalar, Registers: scalars, InMemory: inMemory})
	return k
}

func (k *form) place(r vir.Reg) regalloc.Place { return k.places[k.code.Class(r)].Places[r] }

// spillShare is the share of the instructions run that read or write a spilled vector or predicate.
func (k *form) spillShare() float64 {
	var spills, all float64
	for _, in := range k.code.Code {
		all += in.Weight
		for _, r := range append([]vir.Reg{in.Dst}, in.Args...) {
			if k.code.Class(r) != vir.Scalar && k.place(r).Kind == regalloc.Slot {
				spills += in.Weight
			}
		}
	}
	return spills / all
}
