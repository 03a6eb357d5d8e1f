// Package machine takes a kernel from its plan to files of Go assembly, and writes the Go functions that call it.
// It does all that is the same on every processor. An [Arch] supplies the rest: which instructions to use, and their text.
package machine

import (
	avo "github.com/mmcloughlin/avo/ir"

	"github.com/futgen/futgen/targets/vector"
	"github.com/futgen/futgen/targets/vector/regalloc"
	"github.com/futgen/futgen/targets/vector/vir"
)

// An Arch is a family of processors.
type Arch struct {
	Name string // as in GOARCH
	Base *ISA   // which every kernel has a form for
	Wide *ISA   // which a kernel that arithmetic limits also has a form for, if there is one

	// Write fills in the listings of one file, and returns any data that they refer to.
	Write func([]*Listing) []*avo.Global
}

// An ISA is an instruction set that kernels are compiled for.
type ISA struct {
	Name       string // of the variable in the runtime that says whether the processor has it
	Extensions []string
	vector.Target
	Registers   [vir.Classes]int // that may be allocated
	SlotPointer bool             // the last scalar register is needed to reach spilled vectors
	Operands    regalloc.Operands

	// Select rewrites the instructions of a function that are not selected yet. It may add more of them, if
	// a second call selects those.
	Select func(*vir.Func)
}

// A Kernel is a kernel that is compiled for one [Arch].
type Kernel struct {
	Plan  *vector.Plan
	Forms []*Form // that for the base instruction set, then any for the wide one

	whole int // if the assembly is to get only whole gangs, their size
}

// Compile compiles a planned kernel.
func (a *Arch) Compile(plan *vector.Plan) *Kernel {
	first := a.Base.Best(plan)
	first.Shortest = plan.Shortest(first.VectorBytes)
	k := &Kernel{Plan: plan, Forms: []*Form{first}}
	if plan.HasDearTail() {
		k.whole = plan.Gang(first.VectorBytes)
		first.Shortest = max(first.Shortest, int64(k.whole))
	}
	if a.Wide == nil || plan.Scans() || !plan.ComputeBound() {
		return k
	}
	wide := a.Wide.Best(plan)
	if gang := int64(first.Code.Lanes); plan.Serial() && gang > wide.Shortest {
		wide.Shortest = gang + 1 // one gang of the base set beats a tail of several
	}
	k.Forms = append(k.Forms, wide)
	return k
}
