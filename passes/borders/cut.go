package borders

import (
	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/ir/guard"
	"github.com/futgen/futgen/ir/poly"
)

// near is the most iterations that a border of known width may have.
const near = 16

// A cut is the condition step*index + rest ≥ 0, where rest does not change in the loop. With a positive step it
// excludes a leading border, and with a negative one a trailing border. With none it excludes all or nothing.
type cut struct {
	step int64
	rest poly.Poly
}

// A reach says how much of a loop's range a cut excludes.
type reach uint8

const (
	little  reach = iota // at most near iterations
	unknown              // it depends on the inputs
	most
)

// cutFor returns a cut that makes p non-negative in all iterations of the loops inside. What that rests on goes into
// claim.
func (in *interior) cutFor(claim *guard.Claim, p poly.Poly) (c cut, ok bool) {
	isData := func(v *ir.Value) bool { return in.inside(v) && in.g.LoopOf(v) == nil }
	for !p.TooBig && !p.Any(isData) && claim.Fits(p) {
		inner := in.innerLoopOf(p)
		if inner == nil {
			factor, rest := p.Divide(in.index)
			step, fixed := factor.Constant()
			return cut{step, rest}, fixed && max(step, -step) <= near && claim.Fits(rest)
		}
		// The bounds of a Min or the like may be loose, or may not be had before the loop.
		if in.g.Polys.Of(inner.Lo()).Any(isData) || in.g.Polys.Of(inner.Hi()).Any(isData) {
			break
		}
		if p, ok = claim.Min(p, inner); !ok {
			break
		}
	}
	return cut{}, false
}

// innerLoopOf returns the last of the loops inside whose index p uses, or nil.
func (in *interior) innerLoopOf(p poly.Poly) (last *ir.Stmt) {
	for _, t := range p.Terms {
		for _, a := range t.Monomial {
			if loop := in.g.LoopOf(a.Value); loop != nil && loop != in.loop && in.inside(a.Value) &&
				(last == nil || in.g.CompareOrder(a.Value, last.Index()) > 0) {
				last = loop
			}
		}
	}
	return last
}

// reachOf judges a cut by its value at the two ends of the range.
func (in *interior) reachOf(c cut) reach {
	at := func(index poly.Poly) (int64, bool) { return index.Times(poly.Const(c.step)).Plus(c.rest).Constant() }
	worst, best := in.g.Polys.Of(in.loop.Lo()), in.g.Polys.Of(in.loop.Hi()).Add(-1)
	if c.step < 0 {
		worst, best = best, worst
	}
	if room, fixed := at(worst); fixed {
		if room >= -near*max(c.step, -c.step) {
			return little
		}
		return most
	}
	if _, fixed := at(best); fixed {
		return most
	}
	return unknown
}

// add narrows the interior by c, keeping only the tighter of two cuts that differ by a constant.
func (in *interior) add(c cut) {
	for k, old := range in.cuts {
		if gap, fixed := c.rest.Minus(old.rest).Constant(); fixed && c.step == old.step {
			if gap < 0 {
				in.cuts[k] = c
			}
			return
		}
	}
	in.cuts = append(in.cuts, c)
}

// ends builds the range of the interior. It lies within the loop's, and is empty at the end of that if need be.
func (in *interior) ends(b *ir.Builder) (first, end *ir.Value) {
	first, end = in.loop.Lo(), in.loop.Hi()
	for _, c := range in.cuts {
		switch rest := c.rest.Emit(b); {
		case c.step > 0:
			first = b.Op(ir.Max, first, b.Op(ir.Neg, b.FloorDiv(rest, c.step)))
		case c.step < 0:
			end = b.Op(ir.Min, end, b.Op(ir.Add, b.FloorDiv(rest, -c.step), ir.Int64(1)))
		default:
			end = b.Op(ir.Select, b.Op(ir.Lt, rest, ir.Int64(0)), in.loop.Lo(), end)
		}
	}
	for _, c := range in.usual {
		arms := [2]*ir.Value{end, in.loop.Lo()}
		if in.folded[c] != ir.True {
			arms[0], arms[1] = arms[1], arms[0]
		}
		end = b.Op(ir.Select, c, arms[0], arms[1])
	}
	first = b.Op(ir.Min, first, in.loop.Hi())
	end = b.Op(ir.Min, b.Op(ir.Max, end, first), in.loop.Hi())
	first.Name, end.Name = "first", "end"
	return first, end
}
