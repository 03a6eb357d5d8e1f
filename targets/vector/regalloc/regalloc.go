// Package regalloc assigns machine registers to the virtual registers of a function, by colouring the graph of
// those that are live together, as Chaitin and Briggs do.
//
// When there are too few, it spills the registers that are used least often for the room they take. A spilled
// register lives in memory throughout: an instruction reads it there if the machine allows, and through a brief
// temporary otherwise. A constant or parameter needs no slot, and is fetched again where it is used.
package regalloc

import (
	"math"
	"slices"

	"github.com/futgen/futgen/targets/vector/vir"
)

// A Machine describes one class of registers.
type Machine struct {
	Class     vir.Class
	Registers int
	Operands
}

// Operands describes how instructions treat their operands. A nil function holds of none.
type Operands struct {
	// InMemory reports whether in can read Args[i] from memory, provided that its other operands are in registers.
	// A Move always can, and may write to memory instead.
	InMemory func(in *vir.Instr, i int) bool
	// Accumulates reports whether in first copies Args[0] to Dst, and only then reads its other operands.
	Accumulates func(in *vir.Instr) bool
}

func (o Operands) inMemory(in *vir.Instr, i int) bool { return o.InMemory != nil && o.InMemory(in, i) }

// A Place is where a virtual register lives.
type Place struct {
	Kind   Kind
	Number int // of the machine register or the slot
}

// A Kind is a kind of place.
type Kind uint8

// The kinds of place.
const (
	Register Kind = iota
	Slot          // in the frame
	Pool          // among the constants; only a vector is read there
)

// An Allocation holds the places of the registers of one class.
type Allocation struct {
	Places []Place // by virtual register
	Slots  int
}

// Allocate places the registers of one class, and adds to f the moves that spilling needs.
func Allocate(f *vir.Func, m Machine) Allocation {
	a := &allocator{f: f, Machine: m, spilled: map[vir.Reg]Place{}}
	a.coalesce()
	a.firstTemp = vir.Reg(f.NumRegs())
	for {
		colours, failed := a.interference().colour(m.Registers, a.spillCosts(), a.preferences())
		if len(failed) > 0 {
			a.spill(failed)
			continue
		}
		places := make([]Place, f.NumRegs())
		for r := range places {
			var ok bool
			if places[r], ok = a.spilled[vir.Reg(r)]; !ok {
				places[r] = Place{Register, colours[r]}
			}
		}
		return Allocation{places, a.slots}
	}
}

type allocator struct {
	Machine
	f         *vir.Func
	spilled   map[vir.Reg]Place
	slots     int
	firstTemp vir.Reg // those from here on were made by spilling, and must not be spilled in turn
}

// wants reports whether r is in need of a machine register.
func (a *allocator) wants(r vir.Reg) bool {
	_, spilled := a.spilled[r]
	return r != 0 && a.f.Class(r) == a.Class && !spilled
}

// spillCosts weighs the loads and stores that spilling each register would add.
func (a *allocator) spillCosts() []float64 {
	const operand, load, store = 0.5, 1, 2
	costs := make([]float64, a.f.NumRegs())
	for _, in := range a.f.Code {
		for use := range in.Uses() {
			costs[*use] += float64(load * in.Weight)
		}
		for i, r := range in.Args {
			if a.inMemory(in, i) {
				costs[r] -= float64((load - operand) * in.Weight)
			}
		}
		if !a.f.Recomputable(in.Dst) {
			costs[in.Dst] += store * in.Weight
		}
		costs[in.Temp] = math.Inf(1)
	}
	for r := a.firstTemp; int(r) < len(costs); r++ {
		costs[r] = math.Inf(1)
	}
	return costs
}

// preferences lists, for each register, those whose machine register it would rather share. Many instructions
// overwrite an operand, so a result that takes the place of one saves a move.
func (a *allocator) preferences() [][]vir.Reg {
	likes := make([][]vir.Reg, a.f.NumRegs())
	for _, in := range a.f.Code {
		for _, r := range in.Args {
			if a.wants(in.Dst) && a.wants(r) {
				likes[in.Dst] = append(likes[in.Dst], r)
				likes[r] = append(likes[r], in.Dst)
			}
		}
	}
	return likes
}

// spill moves registers to memory, and rewrites the instructions that cannot reach them there.
func (a *allocator) spill(regs []vir.Reg) {
	for _, r := range regs {
		if a.f.Recomputable(r) {
			a.spilled[r] = Place{Kind: Pool}
		} else {
			a.spilled[r] = Place{Slot, a.slots}
			a.slots++
		}
	}
	old := a.f.Code
	a.f.Code = nil
	b := &vir.Builder{Func: a.f}
	for _, in := range old {
		place, dstSpilled := a.spilled[in.Dst]
		if place.Kind == Pool {
			continue
		}
		b.Pos, b.Weight = in.Pos, in.Weight
		a.reload(b, in, in.Op == vir.Move && dstSpilled)
		a.f.Code = append(a.f.Code, in)
		if dstSpilled && in.Op != vir.Move {
			home := in.Dst
			in.Dst = a.f.Variable(a.Class)
			b.Write(home, in.Dst)
		}
	}
}

// reload fetches the spilled operands of in, except for one that it can read from memory.
func (a *allocator) reload(b *vir.Builder, in *vir.Instr, writesMemory bool) {
	var direct *vir.Reg
	for i, r := range slices.Backward(in.Args) {
		place, spilled := a.spilled[r]
		addressable := place.Kind == Slot || a.Class == vir.Vector && a.f.DefinedBy(r, vir.Const)
		if spilled && addressable && !writesMemory && (in.Op == vir.Move || a.inMemory(in, i)) {
			direct = &in.Args[i]
			break
		}
	}
	fetched := map[vir.Reg]vir.Reg{}
	for use := range in.Uses() {
		place, spilled := a.spilled[*use]
		if !spilled || use == direct {
			continue
		}
		if fetched[*use] == 0 {
			fetch := vir.Instr{Op: vir.Move, Args: []vir.Reg{*use}}
			if place.Kind == Pool {
				fetch = *a.f.Def(*use)
			}
			fetch.Dst = a.f.Variable(a.Class)
			fetched[*use] = b.Emit(fetch).Dst
		}
		*use = fetched[*use]
	}
}
