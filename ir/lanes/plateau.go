package lanes

import "github.com/futgen/futgen/ir"

// The shifts that make a plateau. The least gives runs as long as the words in a vector of AVX2.
const leastPlateauShift, mostPlateauShift = 3, 30

// A Plateau is the offset of a load that stays the same for runs of iterations, as that of bitmap[i>>3] does. A vector
// whose lanes are no more than a run then holds at most two elements: those of its first lane and its last.
type Plateau struct {
	Fixed   Sum       // the part that is the same in every lane
	Counter *ir.Value // an I64 that grows by one from lane to lane
	Shift   uint64
	Times   int64 // the rest of the offset is (Counter >> Shift) * Times
}

// Plateau returns the plateau of a load of an integer, or nil.
func (sh *Shapes) Plateau(load *ir.Stmt) *Plateau {
	if load.Op != ir.Load || !load.Result().Type.IsInteger() || !sh.Uniform(load.Args[1]) {
		return nil
	}
	fixed, others := sh.Separate(Split(load.Args[2]))
	if len(others) != 1 || others[0].Of.Op() != ir.Shr || others[0].Of.Type != ir.I64 {
		return nil
	}
	counter, shift := others[0].Of.Arg(0), others[0].Of.Arg(1)
	if sh.Of(counter) != (Shape{Linear, 1}) || !shift.IsConst() || shift.Bits() < leastPlateauShift || shift.Bits() > mostPlateauShift {
		return nil
	}
	return &Plateau{fixed, counter, shift.Bits(), others[0].Times}
}
