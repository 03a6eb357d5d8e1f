package lanes

import (
	"slices"

	"github.com/futgen/futgen/ir"
)

// WordBytes is the size of the lanes that hold narrow integers, when anything wider varies too.
const WordBytes = 4

// LaneBytes is the size of the narrowest lanes. It is 1 or 2 when all that varies fits such lanes, apart from
// addresses, and needs only what every machine can do in them:
//
//   - accesses are contiguous, or are uniform loads, and no load is under a mask;
//   - divisors and the counts of shifts are constants, and bytes are not multiplied, divided or shifted in 8 bits;
//   - checks are uniform, and there are no floats and no running totals.
func (sh *Shapes) LaneBytes() int { return sh.laneBytes }

func (sh *Shapes) findLaneBytes(screma *ir.Stmt) int {
	if len(sh.scans) > 0 {
		return WordBytes
	}
	size := 1
	for _, v := range ir.Scalars(screma.Carried()) {
		size = max(size, v.Type.Size())
	}
	for _, b := range screma.Blocks {
		for s := range b.All() {
			size = max(size, sh.bytesNeeded(s))
		}
	}
	return min(size, WordBytes)
}

// bytesNeeded is the least size of lane that s allows.
func (sh *Shapes) bytesNeeded(s *ir.Stmt) (size int) {
	switch {
	case HasFloats(s), sh.Divergent(s) && loads(s), s.Op.IsCounted() && !sh.Uniform(s.Lo(), s.Hi()):
		return WordBytes
	case s.Op == ir.Load && sh.Address(s).Kind == Uniform:
		return 1
	case s.IsAccess() && sh.Address(s).Stride == elementSize(s):
		return int(elementSize(s))
	case s.IsAccess(), s.Op == ir.Check && !sh.Uniform(s.Args[0]):
		return WordBytes
	case !slices.ContainsFunc(s.Results, func(v *ir.Value) bool { return sh.Of(v).Kind == Varying }) && s.Blocks == nil:
		return 1
	}
	values := slices.Concat(s.Results, s.Args)
	switch s.Op {
	case ir.Shl, ir.Shr, ir.Div, ir.Rem:
		if !s.Args[1].IsConst() {
			return WordBytes
		}
		size, values = 2, s.Results
	case ir.Mul:
		size = 2
	case ir.Loop, ir.While, ir.If:
		values = slices.DeleteFunc(slices.Clone(s.Results), func(v *ir.Value) bool { return sh.Of(v).Kind != Varying })
	}
	for _, v := range values {
		size = max(size, v.Type.Size())
	}
	return size
}

func loads(s *ir.Stmt) bool {
	return slices.ContainsFunc(s.Blocks, func(b *ir.Block) bool { return b.Contains(ir.Load) })
}

// HasFloats reports whether s takes or gives a float.
func HasFloats(s *ir.Stmt) bool {
	isFloat := func(v *ir.Value) bool { return v.Type.IsFloat() }
	return slices.ContainsFunc(s.Args, isFloat) || slices.ContainsFunc(s.Results, isFloat)
}
