package lanes

import (
	"slices"

	"github.com/futgen/futgen/ir"
)

// longArithmetic is the least cost of arithmetic on one register that memory does not hide: that of a division.
const longArithmetic = divideFloat

// ComputeBound reports whether wider vectors would make screma faster, even with its data beyond the nearest caches.
// It must spend its time on whole registers, and in inner loops, long arithmetic or a sum of products, whose two loads
// for each operation ask more of the second cache than narrower vectors can draw.
func (sh *Shapes) ComputeBound(screma *ir.Stmt) bool {
	var p profile
	sh.measure(&p, screma.Body(), 1)
	if 2*p.laneByLane > p.arithmetic+p.memory {
		return false
	}
	return screma.Body().HasLoop() || isInnerProduct(screma.Body()) || p.arithmetic >= max(p.memory, longArithmetic/sh.gang())
}

func isInnerProduct(body *ir.Block) bool {
	isLoad := func(v *ir.Value) bool { return v.Op() == ir.Load && v.Type.IsFloat() }
	return !body.Contains(ir.Store) && slices.ContainsFunc(body.Stmts, func(s *ir.Stmt) bool {
		return s.Op == ir.Mul && isLoad(s.Args[0]) && isLoad(s.Args[1])
	})
}

// A profile divides one lane's share of the cost of what varies.
type profile struct {
	arithmetic, memory float64 // on whole registers
	laneByLane         float64
}

func (sh *Shapes) measure(p *profile, b *ir.Block, times float64) {
	for _, s := range b.Stmts {
		switch {
		case s.Op.IsLoop():
			sh.measure(p, s.Body(), times*Trips(s))
		case s.Op == ir.If:
			sh.measure(p, s.Blocks[0], times)
			sh.measure(p, s.Blocks[1], times)
		case s.IsAccess():
			if address := sh.Address(s); sh.Run(s) != nil || max(address.Stride, -address.Stride) == elementSize(s) {
				p.memory += float64(times * sh.accessCost(s))
			} else if address.Kind != Uniform {
				p.laneByLane += float64(times * sh.accessCost(s))
			}
		case s.Op.IsScalar() && sh.Of(s.Result()).Kind == Varying:
			cost := times * sh.registerCost(s) / sh.perRegister(s.Args[0].Type, s.Result().Type)
			if t := s.Result().Type; (s.Op == ir.Div || s.Op == ir.Rem) && t.IsInteger() && t.Size() == 8 && !s.Args[1].IsConst() {
				p.laneByLane += cost
			} else {
				p.arithmetic += cost
			}
		}
	}
}
