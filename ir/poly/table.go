package poly

import "github.com/futgen/futgen/ir"

// A Table remembers the polynomials of values. Polynomials of different tables do not mix.
type Table struct{ known map[*ir.Value]Poly }

// NewTable returns an empty table.
func NewTable() *Table { return &Table{map[*ir.Value]Poly{}} }

// Of returns the polynomial of an I64 or U64. It sees through checks, and is never too big: a value whose
// polynomial would be is an atom, even if it is a constant.
func (t *Table) Of(v *ir.Value) Poly {
	p, ok := t.known[v]
	if !ok {
		if p = t.expand(v); p.TooBig {
			p = Sum(Term{1, Monomial{{v, len(t.known)}}})
		}
		t.known[v] = p
	}
	return p
}

// Index returns the index of a counted loop, by which to [Poly.Divide] an offset.
func (t *Table) Index(loop *ir.Stmt) Monomial { return t.Of(loop.Index()).Terms[0].Monomial }

func (t *Table) expand(v *ir.Value) Poly {
	if v.IsConst() {
		return Const(v.Int())
	}
	switch v.Op() {
	case ir.Add:
		return t.Of(v.Arg(0)).Plus(t.Of(v.Arg(1)))
	case ir.Sub:
		return t.Of(v.Arg(0)).Minus(t.Of(v.Arg(1)))
	case ir.Mul:
		return t.Of(v.Arg(0)).Times(t.Of(v.Arg(1)))
	case ir.Neg:
		return t.Of(v.Arg(0)).Neg()
	case ir.Shl:
		if count := v.Arg(1); count.IsConst() && count.Bits() < 62 {
			return t.Of(v.Arg(0)).Times(Const(1 << count.Bits()))
		}
	case ir.Check:
		return t.Of(v.Arg(1))
	case ir.Convert:
		if from := v.Arg(0).Type; from == ir.I64 || from == ir.U64 {
			return t.Of(v.Arg(0))
		}
	}
	return Poly{TooBig: true}
}

// Emit builds p as an I64.
func (p Poly) Emit(b *ir.Builder) *ir.Value {
	var sum *ir.Value
	for _, t := range p.Terms {
		product := ir.Int64(t.Coef)
		for k, a := range t.Monomial {
			if factor := b.Convert(ir.I64, a.Value); k == 0 {
				product = factor
			} else {
				product = b.Op(ir.Mul, product, factor)
			}
		}
		if len(t.Monomial) > 0 && t.Coef != 1 {
			product = b.Op(ir.Mul, product, ir.Int64(t.Coef))
		}
		if sum == nil {
			sum = product
		} else {
			sum = b.Op(ir.Add, sum, product)
		}
	}
	if sum == nil {
		return ir.Zero(ir.I64)
	}
	return sum
}
