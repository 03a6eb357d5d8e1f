// Package sizes tells the memory passes which integers are sizes: sums of a few lengths of memory that the source has
// by then. A size is not negative, is far from overflowing, and is safe to allocate.
package sizes

import (
	"slices"

	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/ir/poly"
)

const (
	maxConstant = 1 << 24 // the greatest constant that counts as a size
	maxLengths  = 6       // the most lengths that a size adds up
	maxSteps    = 200     // bounds the search for them
)

// Known is the lengths that are known at some point of a function. It is immutable.
type Known struct {
	*poly.Table
	lengths []poly.Poly
}

// AtStart returns what is known when f starts: the lengths of the slices that it is given.
func AtStart(f *ir.Func) Known {
	k := Known{Table: poly.NewTable()}
	for s := range f.Body.All() {
		if s.Op == ir.Window && slices.Contains(f.Body.Params, s.Args[0]) && slices.Contains(f.Body.Params, s.Args[1]) {
			k = k.After(s)
		}
	}
	return k
}

// After returns what is known once s has run.
func (k Known) After(s *ir.Stmt) Known {
	var length poly.Poly
	switch {
	case s.Op == ir.Alloc:
		length = k.Of(s.Args[0])
	case s.Op == ir.Window || IsCheck(s):
		length = k.Of(s.Args[1])
	}
	if len(length.Terms) > 0 && !slices.ContainsFunc(k.lengths, func(p poly.Poly) bool { return p.Equal(length) }) {
		k.lengths = append(slices.Clip(k.lengths), length)
	}
	return k
}

// Bound returns the polynomial of a loop's bound. It sees through the min of two lengths that copy takes, if it is
// known which is less.
func (k Known) Bound(v *ir.Value) poly.Poly {
	if v.Op() == ir.Min {
		for side, arg := range v.Def.Args {
			if less := k.Of(arg); k.IsSize(less) && k.IsSize(k.Of(v.Arg(1-side)).Minus(less)) {
				return less
			}
		}
	}
	return k.Of(v)
}

// IsSize reports whether p is known to be a size.
func (k Known) IsSize(p poly.Poly) bool {
	steps := 0
	var sums func(p poly.Poly, lengths int) bool
	sums = func(p poly.Poly, lengths int) bool {
		if c, ok := p.Constant(); ok && c <= maxConstant {
			return c >= 0
		}
		steps++
		return !p.TooBig && lengths > 0 && steps < maxSteps && slices.ContainsFunc(k.lengths, func(length poly.Poly) bool {
			return length.Terms[0].Compare(p.Terms[0].Monomial) == 0 && sums(p.Minus(length), lengths-1)
		})
	}
	return sums(p, maxLengths)
}

// IsCheck reports whether s is the Check that make applies to a count.
func IsCheck(s *ir.Stmt) bool { return s.Op == ir.Check && s.Text == ir.SizeFault }
