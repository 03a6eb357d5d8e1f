package vir

import (
	"slices"

	"github.com/futgen/futgen/ir"
)

// Tidy computes each pure value once, outside every loop that does not change it, and deletes what is not needed.
// Those who build code may therefore ask for a constant, a splat or an address wherever they want one.
func (f *Func) Tidy() {
	f.Sweep()
	f.share()
}

// A computation is what makes two pure instructions the same.
type computation struct {
	op         Op
	class      Class
	typ, from  ir.Type
	args       [3]Reg
	imm        int64
	data, text string
}

type scope struct {
	code  []*Instr // starts with its Open, unless it is the whole function
	known map[computation]Reg
}

func (f *Func) share() {
	scopes := []*scope{{known: map[computation]Reg{}}}
	depth := make([]int, len(f.regs)) // of the scope that defines each register
	same := make([]Reg, len(f.regs))
	for _, in := range f.Code {
		needs := 0
		for use := range in.Uses() {
			if same[*use] != 0 {
				*use = same[*use]
			}
			needs = max(needs, depth[*use])
		}
		at := len(scopes) - 1
		switch {
		case in.Op == Open:
			scopes = append(scopes, &scope{known: map[computation]Reg{}})
			at++
		case in.Op == Close:
			scopes[at-1].code = append(scopes[at-1].code, scopes[at].code...)
			scopes = scopes[:at]
			at--
		case in.Op.IsPure() && f.Def(in.Dst) != nil:
			key := computation{op: in.Op, class: f.Class(in.Dst), typ: in.Type, from: in.From, imm: in.Imm, data: in.Data, text: in.Text}
			copy(key.args[:], in.Args)
			if i := slices.IndexFunc(scopes, func(s *scope) bool { return s.known[key] != 0 }); i >= 0 {
				same[in.Dst] = scopes[i].known[key]
				continue
			}
			if i := slices.IndexFunc(scopes[needs+1:], func(s *scope) bool { return s.code[0].Imm == 1 }); i >= 0 {
				at = needs + i
				loop := scopes[at+1].code[0]
				in.Pos, in.Weight = loop.Pos, loop.Weight
			}
			scopes[at].known[key] = in.Dst
		}
		depth[in.Dst] = at
		scopes[at].code = append(scopes[at].code, in)
	}
	f.Code = scopes[0].code
}

// Sweep deletes the instructions that no effect depends on, variables that feed only themselves included.
func (f *Func) Sweep() {
	needed := make([]bool, len(f.regs))
	dead := func(in *Instr) bool { return !in.Op.HasEffect() && !needed[in.Dst] }
	for changed := true; changed; {
		changed = false
		for _, in := range slices.Backward(f.Code) {
			if dead(in) {
				continue
			}
			for use := range in.Uses() {
				changed = changed || !needed[*use]
				needed[*use] = true
			}
		}
	}
	f.Code = slices.DeleteFunc(f.Code, dead)
}

// Rebuild replaces the code by what rewrite adds for each instruction. The operands that rewrite sees are already
// those of the new code. It returns the register that now holds the result, or false to keep the instruction.
func (f *Func) Rebuild(rewrite func(b *Builder, in *Instr) (Reg, bool)) {
	old, b := f.Code, &Builder{Func: f}
	renamed := make([]Reg, len(f.regs))
	f.Code = nil
	for _, in := range old {
		for use := range in.Uses() {
			if renamed[*use] != 0 {
				*use = renamed[*use]
			}
		}
		b.Pos, b.Weight = in.Pos, in.Weight
		if r, ok := rewrite(b, in); ok {
			renamed[in.Dst] = r
		} else {
			f.Code = append(f.Code, in)
		}
	}
}

// Compact renumbers the registers that the code mentions, so that sets of them are small.
func (f *Func) Compact() {
	number := make([]Reg, len(f.regs))
	regs := make([]register, 1)
	renumber := func(r *Reg) {
		if *r != 0 && number[*r] == 0 {
			number[*r] = Reg(len(regs))
			regs = append(regs, f.regs[*r])
		}
		*r = number[*r]
	}
	for _, in := range f.Code {
		for use := range in.Uses() {
			renumber(use)
		}
		renumber(&in.Dst)
		renumber(&in.Temp)
	}
	f.regs = regs
}
