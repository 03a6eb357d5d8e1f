package scop

import (
	"slices"

	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/ir/affine"
	"github.com/futgen/futgen/ir/depend"
	"github.com/futgen/futgen/ir/poly"
)

// settleChecks requires that no check within s can fail, and reports whether it could say that of them all.
func (n *Nest) settleChecks(s *ir.Stmt, at place) bool {
	if s.Op == ir.Check {
		return n.require(s.Args[0], at.domain)
	}
	for k, b := range s.Blocks {
		inside := at
		if !b.Contains(ir.Check) {
			continue
		}
		if s.Op.IsCounted() {
			inside, _ = n.enter(s, at)
		} else if s.Op == ir.If {
			if conditions, ok := n.conditions(s.Args[0], k == 0); ok {
				inside = at.given(conditions)
			}
		}
		if slices.ContainsFunc(b.Stmts, func(s *ir.Stmt) bool { return !n.settleChecks(s, inside) }) {
			return false
		}
	}
	return true
}

// require requires that c holds throughout a domain.
func (n *Nest) require(c *ir.Value, domain affine.Set) bool {
	op := c.Op()
	if op == ir.And {
		return n.require(c.Arg(0), domain) && n.require(c.Arg(1), domain)
	}
	if op != ir.Lt && op != ir.Le || c.Arg(0).Type != ir.U64 && c.Arg(0).Type != ir.I64 {
		return false
	}
	limit := n.g.Polys.Of(c.Arg(1))
	if limit.IsAtom() {
		if s := n.surveyOf(limit.Terms[0].Monomial[0].Value); s != nil {
			limit = n.g.Polys.Of(s.shortest)
		}
	}
	x, xOK := n.expr(c.Arg(0))
	y, _, yOK := n.sized(limit)
	if !xOK || !yOK {
		return n.claim.Holds(c)
	}
	return n.exclude(domain, affine.Less(x, affine.Expr{})) && n.exclude(domain, compare(op, x, y, false))
}

// exclude requires parameters for which no point of a domain satisfies a constraint.
func (n *Nest) exclude(domain affine.Set, fault affine.Constraint) bool {
	shadow, ok := append(slices.Clip(domain), fault).Shadow(isParameter)
	if !ok || len(shadow) == 0 {
		return false
	}
	n.claim.Require(n.g.Before.Op(ir.Not, n.holds(n.g.Before, shadow, nil)))
	return true
}

// A survey is a loop before the nest that measures the rows of a [][]T. The length of the shortest is a parameter.
// It can stand for any row's in a check, and everywhere if they are all equally long.
type survey struct {
	*ir.Stmt
	array             *ir.Array
	window            *ir.Value
	field             int64     // where a length lies in an element of the window
	first, last       *ir.Value // the offsets that the nest loads from, or nil before the first
	shortest, longest *ir.Value
	equal             bool
}

// surveyOf returns the survey that includes v, if v is the length of a row.
func (n *Nest) surveyOf(v *ir.Value) *survey {
	g := n.g
	if v.Op() != ir.Load || !g.IsLength(v) || !g.Invariant(v.Arg(0), v.Arg(1)) || v.Arg(1).Op() != ir.Window {
		return nil
	}
	window, offset := v.Arg(1), g.Polys.Of(v.Arg(2))
	_, field, regular := depend.Slot(g, v.Def)
	first, last, bounded := n.claim.Extent(offset)
	if !regular || !bounded {
		return nil
	}
	at := slices.IndexFunc(n.surveys, func(s *survey) bool {
		return s.array == v.Arg(0).Array && s.window == window && s.field == field
	})
	if at < 0 {
		at, n.surveys = len(n.surveys), append(n.surveys, n.newSurvey(v.Def, field))
	}
	s := n.surveys[at]
	s.first, s.last = extend(g.Before, ir.Min, s.first, first), extend(g.Before, ir.Max, s.last, last)
	return s
}

func extend(b *ir.Builder, op ir.Op, end *ir.Value, by poly.Poly) *ir.Value {
	if end == nil {
		return by.Emit(b)
	}
	return b.Op(op, end, by.Emit(b))
}

// newSurvey makes a survey without a range, which is known only once the whole nest has been seen.
func (n *Nest) newSurvey(load *ir.Stmt, field int64) *survey {
	window := load.Args[1]
	s := &survey{Stmt: n.g.Before.Loop(ir.Int64(0), ir.Int64(0)), array: load.Args[0].Array, window: window, field: field}
	b := n.g.Before.In(s.Body())
	length := b.Op(ir.Load, load.Args[0], window, b.Op(ir.Add, b.Op(ir.Mul, s.Index(), ir.Int64(window.Def.Size)), ir.Int64(field)))
	fold := func(op ir.Op, name string) *ir.Value {
		sofar, result := s.Carry(ir.Identity(op, ir.I64))
		s.Nexts()[len(s.Results)-1], result.Name = b.Op(op, sofar, length), name+" of "+s.array.Name
		return result
	}
	s.shortest, s.longest = fold(ir.Min, "shortest"), fold(ir.Max, "longest")
	return s
}

// finishSurveys gives each survey its range, and puts the computation of that before it.
func (n *Nest) finishSurveys() {
	b := n.g.Before
	isSurvey := map[*ir.Stmt]bool{}
	for _, s := range n.surveys {
		stride := ir.Int64(s.window.Def.Size)
		s.Args[0] = b.Op(ir.Max, b.Op(ir.Div, s.first, stride), ir.Int64(0))
		s.Args[1] = b.Op(ir.Min, b.Op(ir.Add, b.Op(ir.Div, s.last, stride), ir.Int64(1)), s.window.Arg(1))
		if isSurvey[s.Stmt] = true; s.equal {
			n.claim.Require(b.Op(ir.Eq, s.shortest, s.longest))
		}
	}
	early, late := ir.Postpone(b.Block.Stmts, func(s *ir.Stmt) bool { return isSurvey[s] })
	b.Block.Stmts = append(early, late...)
}
