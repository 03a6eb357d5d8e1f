// Package poly views 64-bit integer values as polynomials over other values, their atoms.
//
// Go's arithmetic wraps around, so a value is only congruent to its polynomial modulo 2⁶⁴. The two are equal
// wherever the polynomial, evaluated exactly, fits in an int64. Package guard establishes that.
package poly

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/futgen/futgen/ir"
)

// Limits on a polynomial, under which a product of coefficients cannot overflow unnoticed and a guard stays short.
const (
	maxCoef   = 1 << 52
	maxTerms  = 32
	maxDegree = 5
)

// An Atom is a value that is not taken apart, read as a signed integer.
type Atom struct {
	Value *ir.Value
	id    int // orders atoms without depending on addresses
}

// A Monomial is a product of atoms, in order. The empty one is 1.
type Monomial []Atom

// A Term is a multiple of a monomial.
type Term struct {
	Coef int64
	Monomial
}

// A Poly is a sum of terms with distinct monomials, in order. It is immutable, and its zero value is 0.
type Poly struct {
	Terms  []Term
	TooBig bool // it passed a limit; Terms then means nothing
}

// Const returns the constant c.
func Const(c int64) Poly { return Sum(Term{Coef: c}) }

// Sum returns the sum of terms.
func Sum(terms ...Term) Poly {
	terms = slices.Clone(terms)
	slices.SortStableFunc(terms, func(a, b Term) int { return a.Compare(b.Monomial) })
	var p Poly
	for _, t := range terms {
		if t.Coef > maxCoef || t.Coef < -maxCoef || len(t.Monomial) > maxDegree {
			return Poly{TooBig: true}
		}
		if last := len(p.Terms) - 1; last >= 0 && p.Terms[last].Compare(t.Monomial) == 0 {
			p.Terms[last].Coef += t.Coef
		} else {
			p.Terms = append(p.Terms, t)
		}
	}
	p.Terms = slices.DeleteFunc(p.Terms, func(t Term) bool { return t.Coef == 0 })
	p.TooBig = len(p.Terms) > maxTerms
	return p
}

// Plus returns p + q.
func (p Poly) Plus(q Poly) Poly {
	if p.TooBig || q.TooBig {
		return Poly{TooBig: true}
	}
	return Sum(slices.Concat(p.Terms, q.Terms)...)
}

// Minus returns p - q.
func (p Poly) Minus(q Poly) Poly { return p.Plus(q.Neg()) }

// Neg returns -p.
func (p Poly) Neg() Poly { return p.Times(Const(-1)) }

// Add returns p + c.
func (p Poly) Add(c int64) Poly { return p.Plus(Const(c)) }

// Times returns p * q.
func (p Poly) Times(q Poly) Poly {
	if p.TooBig || q.TooBig {
		return Poly{TooBig: true}
	}
	var terms []Term
	for _, a := range p.Terms {
		for _, b := range q.Terms {
			if size := float64(a.Coef) * float64(b.Coef); size > maxCoef || size < -maxCoef {
				return Poly{TooBig: true}
			}
			product := slices.Concat(a.Monomial, b.Monomial)
			slices.SortFunc(product, compareAtoms)
			terms = append(terms, Term{a.Coef * b.Coef, product})
		}
	}
	return Sum(terms...)
}

// Constant returns the value of p if it has no atoms.
func (p Poly) Constant() (int64, bool) {
	switch {
	case p.TooBig:
	case len(p.Terms) == 0:
		return 0, true
	case len(p.Terms) == 1 && len(p.Terms[0].Monomial) == 0:
		return p.Terms[0].Coef, true
	}
	return 0, false
}

// Equal reports whether p and q are known to be the same polynomial.
func (p Poly) Equal(q Poly) bool {
	gap, fixed := p.Minus(q).Constant()
	return fixed && gap == 0
}

// KeepGreatest adds p to a list of which only the greatest matters, so that no two are a constant apart.
func KeepGreatest(list []Poly, p Poly) []Poly { return keepExtreme(list, p, 1) }

// KeepLeast is like KeepGreatest, for the least.
func KeepLeast(list []Poly, p Poly) []Poly { return keepExtreme(list, p, -1) }

func keepExtreme(list []Poly, p Poly, sign int64) []Poly {
	for k, q := range list {
		if gap, ok := p.Minus(q).Constant(); ok {
			if gap*sign > 0 {
				list[k] = p
			}
			return list
		}
	}
	return append(list, p)
}

// CommonFactor is the greatest common divisor of all coefficients, or 1 if there are none.
func CommonFactor(polys ...Poly) int64 {
	divisor := int64(0)
	for _, q := range polys {
		for _, t := range q.Terms {
			for n := max(t.Coef, -t.Coef); n != 0; {
				divisor, n = n, divisor%n
			}
		}
	}
	return max(divisor, 1)
}

// IsAtom reports whether p is a single atom.
func (p Poly) IsAtom() bool {
	return len(p.Terms) == 1 && p.Terms[0].Coef == 1 && len(p.Terms[0].Monomial) == 1
}

// Divide returns the quotient and remainder for which p = quotient*m + remainder, and m divides no term of the
// remainder.
func (p Poly) Divide(m Monomial) (quotient, remainder Poly) {
	var divisible, rest []Term
	for _, t := range p.Terms {
		if left, ok := t.Without(m); ok {
			divisible = append(divisible, Term{t.Coef, left})
		} else {
			rest = append(rest, t)
		}
	}
	return Sum(divisible...), Sum(rest...)
}

// Partition splits p into the terms that have an atom for which has holds, and the rest.
func (p Poly) Partition(has func(*ir.Value) bool) (with, without Poly) {
	with.TooBig, without.TooBig = p.TooBig, p.TooBig
	for _, t := range p.Terms {
		if t.Any(has) {
			with.Terms = append(with.Terms, t)
		} else {
			without.Terms = append(without.Terms, t)
		}
	}
	return with, without
}

// Any reports whether has holds for some atom of p.
func (p Poly) Any(has func(*ir.Value) bool) bool {
	return slices.ContainsFunc(p.Terms, func(t Term) bool { return t.Any(has) })
}

// Any reports whether has holds for some atom of m.
func (m Monomial) Any(has func(*ir.Value) bool) bool {
	return slices.ContainsFunc(m, func(a Atom) bool { return has(a.Value) })
}

// Without returns m divided by divisor, if that leaves nothing over.
func (m Monomial) Without(divisor Monomial) (Monomial, bool) {
	m = slices.Clone(m)
	for _, a := range divisor {
		at := slices.Index(m, a)
		if at < 0 {
			return nil, false
		}
		m = slices.Delete(m, at, at+1)
	}
	return m, true
}

// Compare orders monomials, those of higher degree first.
func (m Monomial) Compare(other Monomial) int {
	return cmp.Or(cmp.Compare(len(other), len(m)), slices.CompareFunc(m, other, compareAtoms))
}

func compareAtoms(a, b Atom) int { return cmp.Compare(a.id, b.id) }

// String writes p in the source's names.
func (p Poly) String() string {
	var text strings.Builder
	for k, t := range p.Terms {
		switch {
		case t.Coef < 0 && k == 0:
			text.WriteString("-")
		case t.Coef < 0:
			text.WriteString(" - ")
		case k > 0:
			text.WriteString(" + ")
		}
		var factors []string
		if size := max(t.Coef, -t.Coef); size != 1 || len(t.Monomial) == 0 {
			factors = append(factors, fmt.Sprint(size))
		}
		for _, a := range t.Monomial {
			factors = append(factors, cmp.Or(a.Value.Name, "?"))
		}
		text.WriteString(strings.Join(factors, "*"))
	}
	return cmp.Or(text.String(), "0")
}
