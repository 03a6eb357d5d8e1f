package scop

import (
	"math"
	"slices"

	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/ir/affine"
	"github.com/futgen/futgen/ir/poly"
	"github.com/futgen/futgen/ir/schedule"
)

// The model's integers do not wrap around. These limits leave room for any skew and tile size.
const (
	maxParameter = 1 << 32
	maxValue     = 1 << 44
)

// A variable is an index or a parameter, with a bound on its magnitude.
type variable struct {
	affine.Var
	magnitude float64
}

// A parameter is a product of invariants.
type parameter struct {
	poly.Monomial
	value *ir.Value
}

// parameter returns the variable for a product of invariants, and requires that it is small.
func (n *Nest) parameter(m poly.Monomial) (variable, bool) {
	at := slices.IndexFunc(n.params, func(p parameter) bool { return p.Compare(m) == 0 })
	if at < 0 {
		product, b := poly.Sum(poly.Term{Coef: 1, Monomial: m}), n.g.Before
		if m.Any((*ir.Value).IsConst) {
			return variable{}, false
		}
		value, ok := n.claim.Value(product)
		if !ok {
			return variable{}, false
		}
		n.claim.Require(b.Op(ir.And, b.Op(ir.Le, ir.Int64(-maxParameter), value), b.Op(ir.Le, value, ir.Int64(maxParameter))))
		at, n.params, n.Params = len(n.params), append(n.params, parameter{m, value}), append(n.Params, product.String())
	}
	return variable{schedule.Param(at), maxParameter}, true
}

func (n *Nest) variable(m poly.Monomial) (variable, bool) {
	if !m.Any(n.g.Varies) {
		return n.parameter(m)
	}
	if len(m) > 1 {
		return variable{}, false
	}
	if s := n.surveyOf(m[0].Value); s != nil {
		s.equal = true
		return n.variable(n.g.Polys.Of(s.shortest).Terms[0].Monomial)
	}
	v, ok := n.indices[m[0].Value]
	return v, ok
}

// sized returns p as an affine expression, and a bound on its magnitude.
func (n *Nest) sized(p poly.Poly) (e affine.Expr, magnitude float64, ok bool) {
	for _, t := range p.Terms {
		term, size := affine.Constant(t.Coef), 1.0
		if len(t.Monomial) > 0 {
			v, ok := n.variable(t.Monomial)
			if !ok {
				return e, 0, false
			}
			term, size = affine.Term(t.Coef, v.Var), v.magnitude
		}
		e, magnitude = e.Plus(term), magnitude+float64(size*math.Abs(float64(t.Coef)))
	}
	return e, magnitude, magnitude <= maxValue && !p.TooBig
}

// expr returns the affine expression that a 64-bit integer equals.
func (n *Nest) expr(v *ir.Value) (affine.Expr, bool) {
	e, _, ok := n.sized(n.g.Polys.Of(v))
	return e, ok
}

// bounds makes the index of loop the variable at a depth, and returns its range.
func (n *Nest) bounds(loop *ir.Stmt, depth int) (bounds affine.Set, ok bool) {
	index := variable{Var: schedule.Index(depth)}
	var add func(limit poly.Poly, clamp ir.Op) bool
	add = func(limit poly.Poly, clamp ir.Op) bool {
		if x, y, s := n.g.Unclamp(limit, clamp); s != nil {
			_, xOK := n.expr(s.Args[0])
			_, yOK := n.expr(s.Args[1])
			return xOK && yOK && add(x, clamp) && add(y, clamp)
		}
		e, magnitude, ok := n.sized(limit)
		index.magnitude = max(index.magnitude, magnitude)
		if clamp == ir.Max {
			bounds = append(bounds, affine.LessEq(e, affine.Term(1, index.Var)))
		} else {
			bounds = append(bounds, affine.Less(affine.Term(1, index.Var), e))
		}
		return ok
	}
	if !add(n.g.Polys.Of(loop.Lo()), ir.Max) || !add(n.g.Polys.Of(loop.Hi()), ir.Min) {
		return nil, false
	}
	n.indices[loop.Index()] = index
	return bounds, true
}

// conditions returns the points at which the Bool c has the given truth, if they are one affine set.
func (n *Nest) conditions(c *ir.Value, truth bool) (affine.Set, bool) {
	switch op := c.Op(); {
	case op == ir.Not:
		return n.conditions(c.Arg(0), !truth)
	case op == ir.And && truth, op == ir.Or && !truth:
		x, xOK := n.conditions(c.Arg(0), truth)
		y, yOK := n.conditions(c.Arg(1), truth)
		return slices.Concat(x, y), xOK && yOK
	case op.IsComparison() && c.Arg(0).Type == ir.I64 && (op == ir.Lt || op == ir.Le || truth == (op == ir.Eq)):
		x, xOK := n.expr(c.Arg(0))
		y, yOK := n.expr(c.Arg(1))
		return affine.Set{compare(op, x, y, truth)}, xOK && yOK
	case !n.g.Varies(c):
		flag := n.g.Before.Op(ir.Select, c, ir.Int64(1), ir.Int64(0))
		flag.Name = c.Name
		e, ok := n.expr(flag)
		return affine.Set{compare(ir.Lt, affine.Expr{}, e, truth)}, ok
	}
	return nil, false
}

func compare(op ir.Op, x, y affine.Expr, truth bool) affine.Constraint {
	switch {
	case op == ir.Eq || op == ir.Ne:
		return affine.Equal(x, y)
	case !truth:
		return compare(ir.Lt+ir.Le-op, y, x, true)
	case op == ir.Lt:
		return affine.Less(x, y)
	}
	return affine.LessEq(x, y)
}

func isParameter(v affine.Var) bool { return v < 0 }

// value builds an expression, given the values of its indices.
func (n *Nest) value(b *ir.Builder, e affine.Expr, indices map[affine.Var]*ir.Value) *ir.Value {
	sum := ir.Int64(0)
	for v, coef := range e.Terms() {
		x := indices[v]
		if isParameter(v) {
			x = n.params[schedule.Param(0)-v].value
		}
		sum = b.Op(ir.Add, sum, b.Op(ir.Mul, x, ir.Int64(coef)))
	}
	return b.Op(ir.Add, sum, ir.Int64(e.Const()))
}

// holds builds the test that all constraints hold.
func (n *Nest) holds(b *ir.Builder, constraints affine.Set, indices map[affine.Var]*ir.Value) *ir.Value {
	all := ir.True
	for _, c := range constraints {
		op := ir.Le
		if c.Equality {
			op = ir.Eq
		}
		all = b.Op(ir.And, all, b.Op(op, ir.Int64(0), n.value(b, c.Expr, indices)))
	}
	return all
}
