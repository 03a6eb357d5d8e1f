// Package amd64 compiles kernels to Go assembly for AVX2, FMA and BMI2, and writes the Go functions that call it.
package amd64

import (
	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/targets/vector"
	"github.com/futgen/futgen/targets/vector/regalloc"
	"github.com/futgen/futgen/targets/vector/vir"
)

const (
	vectorBytes     = 32
	vectorRegisters = 16
	crowded         = 12 // live vectors; the other registers are left for constants and for reloading
)

// A Kernel is a compiled kernel.
type Kernel struct {
	Lanes int // the iterations that its main loop runs at once

	plan       *vector.Plan
	code       *vector.Kernel
	shortest   int64                  // the shortest range that is worth the assembly
	stateBytes int64                  // the size of the buffer that it pauses into, if it does
	places     [2]regalloc.Allocation // by class
}

// Compile compiles a function of kind [ir.Kernel]. Its error is an [ir.Declined].
func Compile(f *ir.Func) (*Kernel, error) {
	plan, err := vector.NewPlan(f)
	if err != nil {
		return nil, err
	}
	for interleave := mostInterleave(plan); ; interleave-- {
		if k := compile(plan, interleave, vector.Budget); interleave == 1 || k.spillShare() <= tolerableSpills(interleave) {
			return k, nil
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

func compile(plan *vector.Plan, interleave int, budget int64) *Kernel {
	code := plan.Vectorise(vectorBytes, interleave)
	k := &Kernel{Lanes: code.Lanes, plan: plan, code: code, shortest: plan.Shortest(vectorBytes / 4)}
	f := code.Func
	f.Rebuild(selectInstr)
	f.Tidy()
	f.Compact()
	f.Schedule(crowded)
	if plan.Pauses {
		k.stateBytes = f.AddPauses(len(ir.Scalars(plan.Source.Body.Params)), budget)
		f.Rebuild(selectInstr)
		f.Sweep()
	}
	f.Compact()
	k.places[vir.Vector] = regalloc.Allocate(f, regalloc.Machine{Class: vir.Vector, Registers: vectorRegisters, InMemory: inMemory})
	scalars := len(scalarRegisters)
	if k.places[vir.Vector].Slots > 0 {
		scalars-- // the last one points to the slots
	}
	k.places[vir.Scalar] = regalloc.Allocate(f, regalloc.Machine{Class: vir.Scalar, Registers: scalars, InMemory: inMemory})
	return k
}

func (k *Kernel) place(r vir.Reg) regalloc.Place { return k.places[k.code.Class(r)].Places[r] }

// spillShare is the share of the instructions run that read or write a spilled vector.
func (k *Kernel) spillShare() float64 {
	var spills, all float64
	for _, in := range k.code.Code {
		all += in.Weight
		for _, r := range append([]vir.Reg{in.Dst}, in.Args...) {
			if k.code.Class(r) == vir.Vector && k.place(r).Kind == regalloc.Slot {
				spills += in.Weight
			}
		}
	}
	return spills / all
}
