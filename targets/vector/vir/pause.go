package vir

import (
	"math"
	"slices"

	"github.com/futgen/futgen/ir"
)

// Rarely is the weight of code that almost never runs.
const Rarely = 1.0 / 1024

// AddPauses implements each Pause. A call starts with fuel for budget nanoseconds of work. When that runs out, it
// saves its live registers in the buffer that parameter number state points to, and returns [Paused]. A call with
// the same arguments then goes on from there. The buffer starts as zeros, and AddPauses returns its size in bytes.
// A call that is given no buffer never pauses.
//
// The stack may move between calls, so a pointer derived from a parameter is saved as its distance from it.
// Any other pointer must not refer to the stack. The code is no longer fit for [Func.Tidy].
func (f *Func) AddPauses(state int, budget int64) (size int64) {
	live := map[*Instr][]Reg{}
	f.Live(func(in *Instr, after Set) {
		if in.Op == Pause {
			live[in] = slices.Collect(after.All())
		}
	})
	body := f.Code
	f.Code = nil
	p := &pauser{Builder: Builder{Func: f, Weight: 1}, state: int64(state)}
	fuel, dispatch := f.Variable(Scalar), f.NewLabel("dispatch")
	start := f.NewLabel("start")
	p.Write(fuel, p.Int(math.MaxInt64))
	p.JumpIf(start, Eq, ir.I64, p.param(p.state), p.Int(0))
	p.Write(fuel, p.Int(budget))
	p.JumpIf(dispatch, Ne, ir.I64, p.load(Scalar, 0), p.Int(0))
	p.Mark(start)

	var sites []site
	for _, in := range body {
		if in.Op != Pause {
			f.Code = append(f.Code, in)
			continue
		}
		s := site{f.NewLabel("pause"), f.NewLabel("resume"), live[in]}
		sites = append(sites, s)
		p.Pos, p.Weight = in.Pos, in.Weight
		p.Emit(Instr{Op: Spend, Dst: fuel, Args: append([]Reg{fuel}, in.Args...), Imm: min(in.Imm, budget), Label: s.pause})
		p.Mark(s.resume)
	}

	p.Pos, p.Weight = ir.Pos{}, Rarely
	for i, s := range sites {
		size = max(size, p.save(s, int64(i+1)))
	}
	p.Mark(dispatch)
	for i, s := range sites[1:] {
		other := f.NewLabel("dispatch")
		p.JumpIf(other, Ne, ir.I64, p.load(Scalar, 0), p.Int(int64(i+2)))
		p.restore(s)
		p.Mark(other)
	}
	p.restore(sites[0])
	return size
}

// A site is one place where a call may pause.
type site struct {
	pause, resume Label
	live          []Reg
}

// A pauser writes the code that uses the buffer, whose first word is the number of the site to resume at.
type pauser struct {
	Builder
	state int64
}

func (p *pauser) param(number int64) Reg {
	return p.Define(Scalar, Instr{Op: Param, Type: ir.Ptr, Imm: number})
}

// load and store name a whole register's worth of the buffer.
func (p *pauser) load(c Class, offset int64) Reg {
	return p.Define(c, Instr{Op: Restore, Mem: Address{Base: p.param(p.state), Disp: offset}})
}

func (p *pauser) store(x Reg, offset int64) {
	p.Emit(Instr{Op: Save, Args: []Reg{x}, Mem: Address{Base: p.param(p.state), Disp: offset}})
}

func (p *pauser) size(r Reg) int64 {
	if p.Class(r) == Vector {
		return int64(p.VectorBytes)
	}
	return 8
}

// origin returns the number of the pointer parameter that r is derived from, if there is one.
func (p *pauser) origin(r Reg) (number int64, ok bool) {
	for p.DefinedBy(r, Add) && p.Def(r).Type == ir.Ptr {
		r = p.Def(r).Args[0]
	}
	if !p.DefinedBy(r, Param) {
		return 0, false
	}
	return p.Def(r).Imm, true
}

func (p *pauser) save(s site, number int64) (size int64) {
	p.Mark(s.pause)
	size = 8
	for _, r := range s.live {
		if p.Recomputable(r) {
			continue
		}
		if origin, ok := p.origin(r); ok {
			r = p.Op(Sub, ir.I64, r, p.param(origin))
		}
		p.store(r, size)
		size += p.size(r)
	}
	p.store(p.Int(number), 0)
	p.Emit(Instr{Op: Return, Imm: Paused})
	return size
}

func (p *pauser) restore(s site) {
	offset := int64(8)
	for _, r := range s.live {
		if p.Recomputable(r) {
			p.Emit(*p.Def(r))
			continue
		}
		saved := p.load(p.Class(r), offset)
		if origin, ok := p.origin(r); ok {
			saved = p.Op(Add, ir.I64, saved, p.param(origin))
		}
		p.Write(r, saved)
		offset += p.size(r)
	}
	p.Goto(s.resume)
}
