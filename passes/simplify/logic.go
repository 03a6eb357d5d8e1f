package simplify

import "github.com/futgen/futgen/ir"

// complement rewrites c && !c to false, and c || !c to true.
func complement(r *rewriter, v *ir.Value) *ir.Value {
	if v.Type != ir.Bool || !opposite(v.Arg(0), v.Arg(1)) {
		return nil
	}
	return r.without(boolean(v.Op() == ir.Or), v.Def.Args...)
}

// absorb simplifies an And or Or of c and another such operation on c or its negation. With && outside:
//
//	c && (c || d) is c          c && (!c || d) is c && d
//	c && (c && d) is c && d     c && (!c && d) is false
func absorb(r *rewriter, v *ir.Value) *ir.Value {
	if v.Type != ir.Bool {
		return nil
	}
	for i := range 4 {
		c, inner := v.Arg(i/2), v.Arg(1-i/2)
		if inner.Op() != ir.And && inner.Op() != ir.Or {
			continue
		}
		x, d := inner.Arg(i%2), inner.Arg(1-i%2)
		switch alike := inner.Op() == v.Op(); {
		case same(c, x) && alike:
			return inner
		case same(c, x):
			return r.without(c, d)
		case opposite(c, x) && alike:
			return r.without(boolean(v.Op() == ir.Or), c, d)
		case opposite(c, x):
			return r.as(v, v.Op(), c, d)
		}
	}
	return nil
}

// notComparison rewrites !(x == y) to x != y, and !(x < y) to y <= x. A NaN refutes the second for floats.
func notComparison(r *rewriter, v *ir.Value) *ir.Value {
	c := v.Arg(0)
	switch op := c.Op(); {
	case op == ir.Eq:
		return r.as(v, ir.Ne, c.Def.Args...)
	case op == ir.Ne:
		return r.as(v, ir.Eq, c.Def.Args...)
	case op == ir.Lt && c.Arg(0).Type.IsInteger():
		return r.as(v, ir.Le, c.Arg(1), c.Arg(0))
	case op == ir.Le && c.Arg(0).Type.IsInteger():
		return r.as(v, ir.Lt, c.Arg(1), c.Arg(0))
	}
	return nil
}

// compareSelf decides a comparison of x with itself. Of a float, which may be NaN, only x < x is known.
func compareSelf(r *rewriter, v *ir.Value) *ir.Value {
	x := v.Arg(0)
	if x != v.Arg(1) || x.Type.IsFloat() && v.Op() != ir.Lt {
		return nil
	}
	return r.without(boolean(v.Op() == ir.Eq || v.Op() == ir.Le), x)
}

// compareBool rewrites c == true to c, and c == false to !c.
func compareBool(r *rewriter, v *ir.Value) *ir.Value {
	switch v.Arg(1) {
	case boolean(v.Op() == ir.Eq):
		return v.Arg(0)
	case boolean(v.Op() != ir.Eq):
		return r.as(v, ir.Not, v.Arg(0))
	}
	return nil
}

// selectConstant picks the arm that a constant condition names.
func selectConstant(_ *rewriter, v *ir.Value) *ir.Value {
	if v.Arg(0) == ir.True {
		return v.Arg(1)
	}
	return when(v.Arg(0) == ir.False, v.Arg(2))
}

// selectAlike rewrites select(c, x, x) to x.
func selectAlike(r *rewriter, v *ir.Value) *ir.Value {
	return r.without(when(v.Arg(1) == v.Arg(2), v.Arg(1)), v.Arg(0))
}

// selectNot rewrites select(!c, x, y) to select(c, y, x).
func selectNot(r *rewriter, v *ir.Value) *ir.Value {
	if v.Arg(0).Op() != ir.Not {
		return nil
	}
	return r.as(v, ir.Select, v.Arg(0).Arg(0), v.Arg(2), v.Arg(1))
}

// selectNested lets each arm know the condition: select(c, select(c, x, y), z) is select(c, x, z).
func selectNested(r *rewriter, v *ir.Value) *ir.Value {
	c := v.Arg(0)
	given := func(holds bool, arm *ir.Value) *ir.Value {
		defer r.facts.forget(r.facts.mark())
		r.facts.learn(c, holds)
		return r.facts.refine(arm)
	}
	x, y := given(true, v.Arg(1)), given(false, v.Arg(2))
	if x == v.Arg(1) && y == v.Arg(2) {
		return nil
	}
	return r.as(v, ir.Select, c, x, y)
}

// selectTwice rewrites select(c, select(d, x, y), y) to select(c && d, x, y).
func selectTwice(r *rewriter, v *ir.Value) *ir.Value {
	inner, y := v.Arg(1), v.Arg(2)
	if inner.Op() != ir.Select || inner.Arg(2) != y {
		return nil
	}
	return r.as(v, ir.Select, r.emit(v.Def, ir.And, ir.Bool, v.Arg(0), inner.Arg(0)), inner.Arg(1), y)
}

// selectBool rewrites a Select with a constant Bool arm to And, Or and Not.
func selectBool(r *rewriter, v *ir.Value) *ir.Value {
	switch c, x, y := v.Arg(0), v.Arg(1), v.Arg(2); {
	case x == ir.True:
		return r.as(v, ir.Or, c, y)
	case y == ir.False:
		return r.as(v, ir.And, c, x)
	case x == ir.False:
		return r.as(v, ir.And, r.as(v, ir.Not, c), y)
	case y == ir.True:
		return r.as(v, ir.Or, r.as(v, ir.Not, c), x)
	}
	return nil
}

// selectMinMax rewrites select(x < y, x, y) to min(x, y), for integers only: floats differ at NaN and at zeros.
func selectMinMax(r *rewriter, v *ir.Value) *ir.Value {
	c, x, y := v.Arg(0), v.Arg(1), v.Arg(2)
	switch {
	case !v.Type.IsInteger() || c.Op() != ir.Lt && c.Op() != ir.Le:
	case c.Arg(0) == x && c.Arg(1) == y:
		return r.as(v, ir.Min, y, x)
	case c.Arg(0) == y && c.Arg(1) == x:
		return r.as(v, ir.Max, y, x)
	}
	return nil
}
