package vir

import (
	"encoding/binary"

	"github.com/futgen/futgen/ir"
)

// A Builder appends instructions to a function.
type Builder struct {
	*Func
	Pos    ir.Pos  // given to each new instruction
	Weight float64 // likewise
}

// Emit adds an instruction as it is.
func (b *Builder) Emit(in Instr) *Instr {
	in.Pos, in.Weight = b.Pos, b.Weight
	b.Code = append(b.Code, &in)
	return &in
}

// Define adds an instruction that writes a new register of class c.
func (b *Builder) Define(c Class, in Instr) Reg {
	in.Dst = b.Variable(c)
	b.regs[in.Dst].def = b.Emit(in)
	return in.Dst
}

// Op adds an operation whose result has the class of its operands. It absorbs a Not where that is free.
func (b *Builder) Op(op Op, t ir.Type, args ...Reg) Reg {
	inverted := func(i int) bool { return b.Class(args[i]) == Vector && b.DefinedBy(args[i], Not) }
	inverse := func(i int) Reg { return b.Def(args[i]).Args[0] }
	switch {
	case op == Not && inverted(0):
		return inverse(0)
	case op == Select && inverted(0):
		return b.Op(Select, t, inverse(0), args[2], args[1])
	case op == Or && inverted(0) && inverted(1):
		return b.Op(Not, t, b.Op(And, t, inverse(0), inverse(1)))
	case op == And && inverted(1):
		return b.Op(AndNot, t, args[0], inverse(1))
	case op == And && inverted(0):
		return b.Op(AndNot, t, args[1], inverse(0))
	}
	return b.Define(b.Class(args[0]), Instr{Op: op, Type: t, Args: args})
}

// OpConst adds an operation on x and a constant.
func (b *Builder) OpConst(op Op, t ir.Type, x Reg, bits uint64) Reg {
	return b.Op(op, t, x, b.Like(x, t, bits))
}

// Like returns a constant of the class of x.
func (b *Builder) Like(x Reg, t ir.Type, bits uint64) Reg {
	if b.Class(x) == Scalar {
		return b.Int(int64(bits))
	}
	return b.Fill(t, bits)
}

// Int returns a scalar constant.
func (b *Builder) Int(n int64) Reg { return b.Define(Scalar, Instr{Op: Const, Imm: n}) }

// Fill returns the vector constant that has the given bits in every lane of type t.
func (b *Builder) Fill(t ir.Type, bits uint64) Reg {
	return b.Table(t, func(int) uint64 { return bits })
}

// Table returns the vector constant that has the given bits in each lane of type t.
func (b *Builder) Table(t ir.Type, bits func(lane int) uint64) Reg {
	var data []byte
	for lane := range b.VectorBytes / t.Size() {
		data = binary.LittleEndian.AppendUint64(data, bits(lane))[:len(data)+t.Size()]
	}
	return b.Define(Vector, Instr{Op: Const, Data: string(data)})
}

// Other is the source of a lane that a permutation takes from its second operand.
const Other = -1

// Permute returns the vector whose lane k, of type t, is lane from(k) of x, or else lane k of other.
func (b *Builder) Permute(t ir.Type, x, other Reg, from func(lane int) int) Reg {
	sources := make([]byte, b.Lanes(t))
	for lane := range sources {
		sources[lane] = byte(from(lane))
	}
	return b.Define(Vector, Instr{Op: Permute, Type: t, Args: []Reg{x, other}, Data: string(sources)})
}

// Read returns the value that a variable has now.
func (b *Builder) Read(variable Reg) Reg {
	return b.Define(b.Class(variable), Instr{Op: Move, Args: []Reg{variable}})
}

// Write sets a variable.
func (b *Builder) Write(variable, x Reg) {
	if b.DefinedBy(x, Const) {
		constant := *b.Def(x)
		constant.Dst = variable
		b.Emit(constant)
		return
	}
	b.Emit(Instr{Op: Move, Dst: variable, Args: []Reg{x}})
}

// Block adds a scope whose code runs, each time the code around it does, with the given likelihood.
// A jump to the label that fill receives leaves the scope.
func (b *Builder) Block(purpose string, likelihood float64, fill func(exit Label)) {
	exit := b.NewLabel(purpose)
	b.scope(Instr{Op: Open}, likelihood, func() { fill(exit) })
	b.Mark(exit)
}

// Loop adds a scope that runs about trips times. A jump to the label that fill receives repeats it.
func (b *Builder) Loop(purpose string, trips float64, fill func(head Label)) {
	head := b.NewLabel(purpose)
	b.scope(Instr{Op: Open, Imm: 1}, trips, func() {
		b.Emit(Instr{Op: Mark, Label: head, Imm: 1})
		fill(head)
	})
}

func (b *Builder) scope(open Instr, frequency float64, fill func()) {
	outer := b.Emit(open).Weight
	b.Weight *= frequency
	fill()
	b.Weight = outer
	b.Emit(Instr{Op: Close})
}

// Mark makes l lead to the next instruction.
func (b *Builder) Mark(l Label) { b.Emit(Instr{Op: Mark, Label: l}) }

// Goto adds a jump that is always taken.
func (b *Builder) Goto(l Label) { b.Emit(Instr{Op: Jump, Label: l}) }

// JumpIf adds a jump that is taken when cond holds of args.
func (b *Builder) JumpIf(l Label, cond Op, t ir.Type, args ...Reg) {
	b.Emit(Instr{Op: Jump, Label: l, Cond: cond, Type: t, Args: args})
}

// JumpUnless adds a jump that is taken when the scalar c is zero.
func (b *Builder) JumpUnless(l Label, c Reg) {
	switch def := b.Def(c); def.Op {
	case Eq:
		b.JumpIf(l, Ne, def.Type, def.Args[0], def.Args[1])
	case Ne:
		b.JumpIf(l, Eq, def.Type, def.Args[0], def.Args[1])
	case Lt:
		b.JumpIf(l, Le, def.Type, def.Args[1], def.Args[0])
	case Le:
		b.JumpIf(l, Lt, def.Type, def.Args[1], def.Args[0])
	default:
		b.JumpIf(l, Eq, ir.I64, c, b.Int(0))
	}
}
