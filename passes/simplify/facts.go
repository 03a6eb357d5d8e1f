package simplify

import (
	"slices"

	"github.com/futgen/futgen/ir"
)

// maxDepth bounds how far any analysis here looks through the definition of a value, which keeps a walk linear.
const maxDepth = 6

// An atom is a condition up to negation: a comparison of x and y, or else the Bool x.
type atom struct {
	op   ir.Op
	x, y *ir.Value
}

// atomOf returns the atom that c asserts, or that it denies.
func atomOf(c *ir.Value) (a atom, asserted bool) {
	switch op := c.Op(); {
	case op == ir.Not:
		a, asserted = atomOf(c.Arg(0))
		return a, !asserted
	case op == ir.Ne:
		return atom{ir.Eq, c.Arg(0), c.Arg(1)}, false
	case op == ir.Le && c.Arg(0).Type.IsInteger():
		return atom{ir.Lt, c.Arg(1), c.Arg(0)}, false
	case op.IsComparison():
		return atom{op, c.Arg(0), c.Arg(1)}, true
	}
	return atom{x: c}, true
}

// same reports whether two conditions are plainly equal.
func same(c, d *ir.Value) bool {
	a, cAsserts := atomOf(c)
	b, dAsserts := atomOf(d)
	return a == b && cAsserts == dAsserts
}

// opposite reports whether each of two conditions is plainly the negation of the other.
func opposite(c, d *ir.Value) bool {
	a, cAsserts := atomOf(c)
	b, dAsserts := atomOf(d)
	return a == b && cAsserts != dAsserts
}

// facts are the conditions known at some place.
type facts struct {
	truth  map[atom]bool
	learnt []atom
}

func (f *facts) mark() int { return len(f.learnt) }

// forget drops what was learnt since the mark.
func (f *facts) forget(mark int) {
	for _, a := range f.learnt[mark:] {
		delete(f.truth, a)
	}
	f.learnt = f.learnt[:mark]
}

func (f *facts) lookup(c *ir.Value) (holds, known bool) {
	if c.IsConst() {
		return c == ir.True, true
	}
	a, asserted := atomOf(c)
	truth, known := f.truth[a]
	return truth == asserted, known
}

// learn records whether c holds, and what follows. It reports false if it finds that to be impossible.
func (f *facts) learn(c *ir.Value, holds bool) (possible bool) {
	return f.learnWithin(maxDepth, c, holds)
}

func (f *facts) learnWithin(depth int, c *ir.Value, holds bool) (possible bool) {
	if was, known := f.lookup(c); known {
		return was == holds
	}
	if c.Op() == ir.Not {
		return f.learnWithin(depth, c.Arg(0), !holds)
	}
	if f.truth == nil {
		f.truth = map[atom]bool{}
	}
	a, asserted := atomOf(c)
	f.truth[a], f.learnt = holds == asserted, append(f.learnt, a)
	switch op := c.Op(); {
	case depth == 0:
	case op == ir.And && holds, op == ir.Or && !holds:
		return f.learnWithin(depth-1, c.Arg(0), holds) && f.learnWithin(depth-1, c.Arg(1), holds)
	case op == ir.If:
		// This is how && and || look when their second operand cannot be speculated.
		k := slices.Index(c.Def.Results, c)
		for _, taken := range []bool{true, false} {
			if armFor(c.Def, !taken).Yield[k] == boolean(!holds) {
				return f.learnWithin(depth-1, c.Arg(0), taken) &&
					f.learnWithin(depth-1, armFor(c.Def, taken).Yield[k], holds)
			}
		}
	}
	return true
}

// refine returns the simplest value that the facts show v to equal. It is in scope wherever v is.
func (f *facts) refine(v *ir.Value) *ir.Value {
	if len(f.learnt) == 0 {
		return v
	}
	for {
		if v.Type == ir.Bool {
			if holds, known := f.lookup(v); known {
				return boolean(holds)
			}
		}
		if v.Op() != ir.Select {
			return v
		}
		switch holds, known := f.lookup(v.Arg(0)); {
		case !known:
			return v
		case holds:
			v = v.Arg(1)
		default:
			v = v.Arg(2)
		}
	}
}

// implyEither reports whether the facts show that v always equals x or y. Unlike refine it looks into branches.
func (f *facts) implyEither(depth int, v, x, y *ir.Value) bool {
	v = f.refine(v)
	switch {
	case v == x || v == y:
		return true
	case depth == 0:
		return false
	case v.Op() == ir.Select:
		return f.implyEither(depth-1, v.Arg(1), x, y) && f.implyEither(depth-1, v.Arg(2), x, y)
	case v.Op() == ir.And || v.Op() == ir.Or:
		return f.implyEitherOfLogic(depth-1, v, x, y)
	case v.Op() != ir.If:
		return false
	}
	k := slices.Index(v.Def.Results, v)
	for _, taken := range []bool{true, false} {
		mark := f.mark()
		ok := !f.enter(v.Def, taken) || f.implyEither(depth-1, armFor(v.Def, taken).Yield[k], x, y)
		f.forget(mark)
		if !ok {
			return false
		}
	}
	return true
}

// implyEitherOfLogic is implyEither for an And or Or, which is what a Select of flags has become.
func (f *facts) implyEitherOfLogic(depth int, v, x, y *ir.Value) bool {
	identity := boolean(v.Op() == ir.And)
	for i := range 2 {
		if f.refine(v.Arg(i)) == identity {
			return f.implyEither(depth, v.Arg(1-i), x, y)
		}
	}
	return false
}

// enter learns what holds if the given arm of s ran. It reports false if that arm cannot have run.
func (f *facts) enter(s *ir.Stmt, taken bool) (possible bool) {
	for k, v := range s.Results {
		if v.Type != ir.Bool {
			continue
		}
		if holds, known := f.lookup(v); known && !f.learn(armFor(s, taken).Yield[k], holds) {
			return false
		}
	}
	return f.learn(s.Args[0], taken)
}

func boolean(b bool) *ir.Value {
	if b {
		return ir.True
	}
	return ir.False
}
