package amd64

import (
	"strings"

	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/targets/vector/vir"
)

// AVX-512 compares into mask registers, which are called predicates here. The selector expands each into a vector, as
// the vector IR has it, and whatever can use the predicate looks through the expansion. So any use of a mask is right,
// and most expansions are deleted.

const expansion = "VPMOVM2"

// expand returns the mask, with lanes of type t, that the predicate k stands for.
func (s selector) expand(t ir.Type, k vir.Reg) vir.Reg {
	text := expansion + sizeSuffixes[t.Size()] + " k0, yd"
	return s.Define(vir.Vector, vir.Instr{Op: vir.Native, Type: vir.Integer(t.Size()), Text: text, Args: []vir.Reg{k}})
}

// expanded returns the type of the lanes of x, if it is the expansion of a predicate.
func (s selector) expanded(x vir.Reg) (t ir.Type, ok bool) {
	if def := s.Def(x); def != nil && strings.HasPrefix(def.Text, expansion) {
		return def.Type, true
	}
	return 0, false
}

// predicate returns the predicate for a mask with lanes of type t. Its bits past the last lane are unspecified.
func (s selector) predicate(t ir.Type, mask vir.Reg) vir.Reg {
	if from, ok := s.expanded(mask); ok && from.Size() == t.Size() {
		return s.Def(mask).Args[0]
	}
	switch {
	case s.IsZero(mask):
		return s.definePredicate("KXORQ K0, K0, kd", 0)
	case s.isFull(mask):
		return s.definePredicate("KXNORQ K0, K0, kd", 0)
	}
	return s.definePredicate("VPMOV"+sizeSuffixes[t.Size()]+"2M y0, kd", 0, mask)
}

func (s selector) isFull(r vir.Reg) bool {
	c, ok := s.Constant(r, ir.I64)
	return ok && c == ^uint64(0)
}

func (s selector) definePredicate(text string, imm int64, args ...vir.Reg) vir.Reg {
	return s.Define(vir.Predicate, vir.Instr{Op: vir.Native, Text: text, Imm: imm, Args: args})
}

// predicateSuffix names the size of a predicate for lanes of type t.
func predicateSuffix(t ir.Type) string { return sizeSuffixes[8/t.Size()] }

// maskVariable rewrites a read or write of a mask variable into one of a predicate, where the machine has those.
func (s selector) maskVariable(in *vir.Instr) (vir.Reg, bool) {
	if !s.evex() || in.Op != vir.Move && in.Op != vir.Const {
		return 0, false
	}
	standIn := func(variable vir.Reg) vir.Reg {
		if s.predicates[variable] == 0 {
			s.predicates[variable] = s.Variable(vir.Predicate)
		}
		return s.predicates[variable]
	}
	if t, ok := s.MaskType(in.Dst); ok && in.Op == vir.Const {
		s.Write(standIn(in.Dst), s.predicate(t, s.Define(vir.Vector, *in)))
		return 0, true
	} else if ok {
		s.Write(standIn(in.Dst), s.predicate(t, in.Args[0]))
		return 0, true
	}
	if in.Op == vir.Move {
		if t, ok := s.MaskType(in.Args[0]); ok {
			return s.expand(t, s.Read(standIn(in.Args[0]))), true
		}
	}
	return 0, false
}

const (
	compareOperands = " $, y1*, y0, kd"
	negation        = 4 // the bit of any comparison's immediate that inverts its result
)

// comparison adds a comparison whose immediate names the relation, and returns its mask.
func (s selector) comparison(mnemonic string, t ir.Type, relation int64, x, y vir.Reg) vir.Reg {
	if s.evex() {
		return s.expand(t, s.definePredicate(mnemonic+compareOperands, relation, x, y))
	}
	return s.vectorImm(mnemonic+" $, y1*, y0, yd", relation, x, y)
}

// compareIntegers selects Eq or Lt in AVX-512.
func (s selector) compareIntegers(op vir.Op, t ir.Type, x, y vir.Reg) vir.Reg {
	const equal, less, greater = 0, 1, 6
	mnemonic := "VPCMPU" + sizeSuffixes[t.Size()]
	if t.IsSigned() {
		mnemonic = "VPCMP" + sizeSuffixes[t.Size()]
	}
	switch {
	case op == vir.Eq:
		return s.comparison("~"+mnemonic, t, equal, x, y)
	case s.DefinedBy(x, vir.Const):
		return s.comparison(mnemonic, t, greater, y, x)
	}
	return s.comparison(mnemonic, t, less, x, y)
}

// maskLogic selects logic in predicates, if one operand is an expansion and the other is like it or a constant mask.
// A comparison absorbs a Not, and an And too.
func (s selector) maskLogic(op vir.Op, x, y vir.Reg) (vir.Reg, bool) {
	t, ok := s.expanded(x)
	if !ok {
		t, ok = s.expanded(y)
	}
	alike := func(r vir.Reg) bool {
		other, _ := s.expanded(r)
		return other == t || s.IsZero(r) || s.isFull(r)
	}
	mnemonic, isLogic := predicateMnemonics[op]
	if !ok || !isLogic || !alike(x) || !alike(y) {
		return 0, false
	}
	if op == vir.AndNot && s.isFull(x) {
		return s.maskLogic(vir.Not, y, y)
	}
	a, b := s.predicate(t, x), s.predicate(t, y)
	compared := func(k vir.Reg) bool { return strings.HasSuffix(s.Def(k).Text, compareOperands) }
	if op == vir.And && !compared(b) {
		a, b = b, a
	}
	def, relation := s.Def(b), s.Def(b).Imm
	if op != vir.And {
		relation ^= negation
	}
	switch {
	case op == vir.Not && compared(b):
		return s.expand(t, s.definePredicate(def.Text, relation, def.Args[0], def.Args[1])), true
	case op == vir.Not:
		return s.expand(t, s.definePredicate(mnemonic+predicateSuffix(t)+" k0, kd", 0, a)), true
	case (op == vir.And || op == vir.AndNot) && compared(b):
		text := strings.TrimSuffix(def.Text, "kd") + "k2, kd"
		return s.expand(t, s.definePredicate(text, relation, def.Args[0], def.Args[1], a)), true
	}
	return s.expand(t, s.definePredicate(mnemonic+predicateSuffix(t)+" k0, k1, kd", 0, a, b)), true
}

var predicateMnemonics = map[vir.Op]string{vir.Not: "KNOT", vir.And: "KAND", vir.AndNot: "KANDN", vir.Or: "KOR", vir.Xor: "KXOR"}

// resizeMask selects a conversion between I32 and I64 in predicates, if its operands are expansions.
func (s selector) resizeMask(to, from ir.Type, half int, args []vir.Reg) (vir.Reg, bool) {
	for _, x := range args {
		if t, _ := s.expanded(x); t != from || !to.IsInteger() {
			return 0, false
		}
	}
	if len(args) == 1 {
		return s.expand(to, s.halfPredicate(s.predicate(from, args[0]), half)), true
	}
	return s.expand(to, s.definePredicate("KUNPCKBW k0, k1, kd", 0, s.predicate(from, args[0]), s.predicate(from, args[1]))), true
}

// halfPredicate returns a predicate that starts with half h of one for 32-bit lanes.
func (s selector) halfPredicate(k vir.Reg, h int) vir.Reg {
	if h == 0 {
		return k
	}
	return s.definePredicate("KSHIFTRW $8, k0, kd", 0, k)
}

// testMask returns the instruction for a jump on Any or None.
func (s selector) testMask(in *vir.Instr) vir.Instr {
	t, args, test := in.Type, in.Args, "VTESTPS"
	onZero, onCarry := "; JNE @", "; JCC @"
	if in.Cond == vir.None {
		onZero, onCarry = "; JEQ @", "; JCS @"
	}
	if t.Size() < 4 {
		test = "VPTEST"
	}
	switch {
	case !s.evex() && len(args) == 1:
		return vir.Instr{Text: test + " y0, y0" + onZero, Args: args}
	case !s.evex():
		return vir.Instr{Text: test + " y0*, y1" + onCarry, Args: args}
	case len(args) == 2:
		args = []vir.Reg{s.op(vir.AndNot, t, args[0], args[1])}
	}
	k := s.predicate(t, args[0])
	either := []vir.Reg{k, k}
	if def := s.Def(k); strings.HasPrefix(def.Text, predicateMnemonics[vir.Or]) {
		either = []vir.Reg{def.Args[0], def.Args[1]}
	}
	return vir.Instr{Text: "KORTEST" + predicateSuffix(t) + " k0, k1" + onZero, Args: either}
}

// signs returns a scalar with a bit for each lane of a mask that governs elements of type t. See [selector.signOf].
func (s selector) signs(t ir.Type, mask vir.Reg) vir.Reg {
	switch t = s.LaneType(t); {
	case s.evex():
		return s.scalar("KMOV"+predicateSuffix(t)+" k0, rd", s.predicate(t, mask))
	case t.Size() < 4:
		return s.scalar("VPMOVMSKB y0, rd", mask)
	}
	return s.scalar(pick(t, "VMOVMSKPS", "VMOVMSKPD")+" y0, rd", mask)
}

// signOf returns the bit of lane k among the signs.
func (s selector) signOf(t ir.Type, k int) int64 {
	if s.LaneType(t).Size() == 2 && !s.evex() {
		return 1 << (2 * k)
	}
	return 1 << k
}
