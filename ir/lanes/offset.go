package lanes

import "github.com/futgen/futgen/ir"

// A Sum is an offset taken apart: a constant, plus multiples of values.
type Sum struct {
	Constant int64
	Terms    []Term
}

// A Term is a multiple of a value.
type Term struct {
	Of    *ir.Value
	Times int64
}

// splitDepth is how far Split looks into the operations that make an offset.
const splitDepth = 6

// Split takes an offset apart, so that accesses can share their terms and loops compute only the terms they change.
func Split(offset *ir.Value) (total Sum) {
	var add func(x *ir.Value, times int64, depth int)
	add = func(x *ir.Value, times int64, depth int) {
		op := x.Op()
		if depth == splitDepth {
			op = 0
		}
		switch {
		case x.IsConst():
			total.Constant += times * x.Int()
		case op == ir.Add:
			add(x.Arg(0), times, depth+1)
			add(x.Arg(1), times, depth+1)
		case op == ir.Sub:
			add(x.Arg(0), times, depth+1)
			add(x.Arg(1), -times, depth+1)
		case op == ir.Mul && x.Arg(1).IsConst():
			add(x.Arg(0), times*x.Arg(1).Int(), depth+1)
		case op == ir.Mul && x.Arg(0).IsConst():
			add(x.Arg(1), times*x.Arg(0).Int(), depth+1)
		case op == ir.Shl && x.Arg(1).IsConst():
			add(x.Arg(0), times<<x.Arg(1).Bits(), depth+1)
		case op == ir.Check:
			add(x.Arg(1), times, depth)
		default:
			total.Terms = append(total.Terms, Term{x, times})
		}
	}
	add(offset, 1, 0)
	return total
}

// Separate returns the part of a sum that is the same in every lane, and its other terms.
func (sh *Shapes) Separate(sum Sum) (uniform Sum, others []Term) {
	uniform.Constant = sum.Constant
	for _, t := range sum.Terms {
		if sh.Uniform(t.Of) {
			uniform.Terms = append(uniform.Terms, t)
		} else {
			others = append(others, t)
		}
	}
	return uniform, others
}

// IsShort reports whether a stride is so short that the lanes of any gang lie well within 32 bits of the first.
func IsShort(stride int64) bool { return -1<<20 <= stride && stride <= 1<<20 }
