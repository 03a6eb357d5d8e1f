package schedule

import (
	"slices"

	"github.com/futgen/futgen/ir/affine"
)

// The budget for the size of code, in loops.
const (
	maxSplits = 8   // of one innermost loop, to free it of conditions
	maxLoops  = 400 // in all
)

// A scanner turns an outline into Code, from the outside in. Projections may hold too many points, and so loops may
// run too far: whatever they have not enforced is tested around the instance.
type scanner struct {
	*Scop
	loops  int
	failed bool
}

// node returns the code of o for those of the parts that belong to it, where the context is known to hold.
func (s *scanner) node(o *outline, parts []part, context affine.Set) Code {
	parts = filter(parts, func(p part) bool {
		return slices.Contains(o.statements, p.Statement) && context.And(p.set...).IsEmpty() != affine.Yes
	})
	if len(parts) == 0 || s.failed {
		return nil
	}
	var code Code
	switch {
	case o.loop != nil:
		code = s.loop(o, parts, context)
	case len(o.children) > 0:
		code = s.children(o, parts, context)
	default:
		s.failed = slices.ContainsFunc(parts[0].Indices, affine.Expr.Overflowed)
		code = s.guarded(parts[0].set.Given(context), Code{&parts[0].Instance})
	}
	for _, p := range o.scopes {
		code = s.scope(p, parts, context, Index(o.depth), code)
	}
	return code
}

func (s *scanner) children(o *outline, parts []part, context affine.Set) (code Code) {
	for _, child := range o.children {
		code = append(code, s.node(child, parts, context)...)
	}
	return code
}

func (s *scanner) guarded(conditions affine.Set, body Code) Code {
	if len(conditions) == 0 || len(body) == 0 {
		return body
	}
	s.failed = s.failed || slices.ContainsFunc(conditions, func(c affine.Constraint) bool { return c.Expr.Overflowed() })
	return Code{&If{conditions, body}}
}

// A shadow is a part with inequalities that hold, on the loops down to the present one, wherever it has an instance.
type shadow struct {
	part
	bounds affine.Set
}

func (s *scanner) loop(o *outline, parts []part, context affine.Set) Code {
	var shadows []shadow
	for _, p := range parts {
		bounds, ok := p.set.Shadow(func(v affine.Var) bool { return v <= o.loop.Var })
		s.failed = s.failed || !ok
		shadows = append(shadows, shadow{p, bounds.Inequalities()})
	}
	r := separator{scanner: s, outline: o, context: context}
	if o.isInnermost() {
		r.splits = maxSplits
	}
	return r.separate(nil, shadows)
}

// A separator divides the range of one loop into pieces, in each of which the same statements run throughout. It cuts
// along one bound at a time, so the two sides are in order by construction.
type separator struct {
	*scanner
	outline *outline
	context affine.Set
	splits  int // that it may still make by choice
}

// separate returns the code for the iterations in piece.
func (r *separator) separate(piece affine.Set, shadows []shadow) Code {
	known := r.context.And(piece...)
	shadows = filter(shadows, func(s shadow) bool { return known.And(s.bounds...).IsEmpty() != affine.Yes })
	if len(shadows) == 0 || r.failed {
		return nil
	}
	common, disputed := hull(known, shadows)
	piece = piece.And(common...)

	v := r.outline.loop.Var
	hasBound := func(sign int64) bool {
		return slices.ContainsFunc(piece, func(c affine.Constraint) bool { return c.Expr.Coef(v)*sign > 0 })
	}
	if r.splits <= 0 {
		// The statements will test their own bounds. Only a loop that has no end must still be cut.
		piece = piece.And(loosened(known, shadows, disputed)...)
		disputed = filter(disputed, func(c affine.Constraint) bool { return c.Expr.Coef(v) != 0 && !hasBound(c.Expr.Coef(v)) })
	}
	if len(disputed) == 0 {
		return r.emit(piece, shadows)
	}
	r.splits--
	before, after := disputed[0], disputed[0].Not()
	if before.Expr.Coef(v) > 0 {
		before, after = after, before
	}
	return append(r.separate(piece.And(before), shadows), r.separate(piece.And(after), shadows)...)
}

// hull sorts the bounds that are not known into those that hold for all shadows, and the others.
func hull(known affine.Set, shadows []shadow) (common, disputed affine.Set) {
	for _, s := range shadows {
		for _, c := range s.bounds {
			switch {
			case known.And(common...).Implies(c):
			case len(shadows) == 1 || holdsForAll(known, shadows, c):
				common = append(common, c)
			default:
				disputed = append(disputed, c)
			}
		}
	}
	return common, disputed
}

func holdsForAll(known affine.Set, shadows []shadow, c affine.Constraint) bool {
	return every(shadows, func(s shadow) bool { return known.And(s.bounds...).Implies(c) })
}

// loosened returns those of the bounds that hold for all shadows once they are moved out a little, as shifts require.
func loosened(known affine.Set, shadows []shadow, bounds affine.Set) (common affine.Set) {
	for _, c := range bounds {
		for _, slack := range []int64{1, 2, 8} {
			if loose := (affine.Constraint{Expr: c.Expr.Plus(affine.Constant(slack))}); holdsForAll(known, shadows, loose) {
				common = append(common, loose)
				break
			}
		}
	}
	return common
}

// emit returns one loop over piece, or just its body if the variable has one value.
func (r *separator) emit(piece affine.Set, shadows []shadow) Code {
	r.loops++
	r.failed = r.failed || r.loops > maxLoops
	loop := *r.outline.loop
	var parts []part
	for _, s := range shadows {
		parts = append(parts, s.part)
	}

	if value, ok := onlyValue(loop.Var, piece, r.context); ok {
		for i, p := range parts {
			parts[i] = p.replace(loop.Var, value)
		}
		conditions := piece.Map(func(e affine.Expr) affine.Expr { return e.Replace(loop.Var, value) }).Given(r.context)
		return r.guarded(conditions, r.children(r.outline, parts, r.context.And(conditions...)))
	}

	// Conditions come first, to be dropped where they only say that the loop is not empty.
	isCondition := func(c affine.Constraint) bool { return c.Expr.Coef(loop.Var) == 0 }
	isBound := func(c affine.Constraint) bool { return !isCondition(c) }
	piece = slices.Concat(filter(piece, isCondition), filter(piece, isBound))
	piece = piece.Given(r.context)
	for _, c := range piece {
		switch coef, rest := c.Expr.Coef(loop.Var), c.Expr.Replace(loop.Var, affine.Expr{}); {
		case coef > 0:
			loop.Lower = append(loop.Lower, Bound{rest.Times(-1), coef})
		case coef < 0:
			loop.Upper = append(loop.Upper, Bound{rest, -coef})
		}
	}
	if loop.Body = r.children(r.outline, parts, r.context.And(piece...)); len(loop.Body) == 0 {
		return nil
	}
	r.failed = r.failed || len(loop.Lower) == 0 || len(loop.Upper) == 0
	return r.guarded(filter(piece, isCondition), Code{&loop})
}

// onlyValue returns the value of v, if piece has a bound on it that is met throughout.
func onlyValue(v affine.Var, piece, context affine.Set) (affine.Expr, bool) {
	known := context.And(piece...)
	for _, c := range piece {
		if coef := c.Expr.Coef(v); (coef == 1 || coef == -1) && known.Implies(affine.LessEq(c.Expr, affine.Expr{})) {
			return affine.Term(1, v).Minus(c.Expr.Times(coef)), true
		}
	}
	return affine.Expr{}, false
}
