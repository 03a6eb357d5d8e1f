package contract

import (
	"slices"

	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/ir/guard"
)

const (
	maxOperands = 3  // on each side
	maxSteps    = 12 // statements, each of which the kernel repeats for every row of a strip
)

// A contraction is what has been recognised in a nest.
type contraction struct {
	g    *guard.Guard
	path guard.Path // to the body of the innermost loop

	loops             []*ir.Stmt // those on the path; the last three are the contraction's, and any others batch it
	top               *ir.Stmt   // the outermost of the three
	row, column, fold *ir.Stmt   // the loop over rows is outside that over columns

	update    *ir.Stmt  // the Store of an accumulator in memory
	old, next *ir.Value // the accumulator before and after a step

	steps       []*ir.Stmt
	left, right []*ir.Value

	start   *ir.Value // what a total starts as
	combine ir.Op     // how it joins the accumulator; zero if it replaces it

	indices map[*ir.Value]loopSet
	ahead   *slicer // computes values before top
}

// match recognises a contraction whose innermost loop ends the path, or returns nil.
func match(g *guard.Guard, path guard.Path) *contraction {
	c := &contraction{g: g, path: path}
	for _, step := range path {
		switch s := step.Stmt; {
		case s.Op == ir.If && g.Invariant(s.Args[0]):
		case s.Op.IsCounted() && s.Again() == ir.True:
			c.loops = append(c.loops, s)
		default:
			return nil
		}
	}
	if len(c.loops) < 3 || len(c.loops) > maxLoops {
		return nil
	}
	c.top = c.three()[0]
	c.traceIndices()
	if !c.findAccumulator() {
		return nil
	}
	if slices.ContainsFunc(c.loops, func(s *ir.Stmt) bool { return s.Flags&ir.Sequential != 0 && s != c.fold }) {
		return nil
	}
	c.ahead = c.newSlicer(c.top)
	if !c.foldsOnly() || !c.separate(c.next) || !c.isProduct() || c.approximatesTwice() || !c.isMeasurable() {
		return nil
	}
	return c
}

func (c *contraction) three() []*ir.Stmt { return c.loops[len(c.loops)-3:] }

// encloses reports whether one loop of the path is outside another.
func (c *contraction) encloses(outer, inner *ir.Stmt) bool { return c.set(outer) < c.set(inner) }

// findAccumulator finds the scalar that the innermost loop carries, or else the element that it updates, and with
// that the part that each loop plays.
func (c *contraction) findAccumulator() bool {
	inner := c.three()[2]
	if carried := ir.Scalars(inner.Carried()); len(carried) == 1 {
		c.fold, c.old, c.next = inner, carried[0], ir.Scalars(inner.Nexts())[0]
	} else if !c.findElement(inner.Body()) {
		return false
	}
	others := slices.DeleteFunc(slices.Clone(c.three()), func(s *ir.Stmt) bool { return s == c.fold })
	c.row, c.column = others[0], others[1]
	return c.old.Type.IsNumber()
}

func (c *contraction) findElement(body *ir.Block) bool {
	at := slices.IndexFunc(body.Stmts, func(s *ir.Stmt) bool { return s.Op == ir.Store })
	if at < 0 {
		return false
	}
	c.update = body.Stmts[at]
	at = slices.IndexFunc(body.Stmts[:at], func(s *ir.Stmt) bool { return s.Op == ir.Load && c.sameElement(s, c.update) })
	address := c.indicesOf(c.update.Args[1:3]...)
	unused := slices.DeleteFunc(slices.Clone(c.three()), func(s *ir.Stmt) bool { return address.has(c.set(s)) })
	if at < 0 || len(unused) != 1 {
		return false
	}
	c.fold, c.old, c.next = unused[0], body.Stmts[at].Result(), c.update.Args[3]
	return true
}

func (c *contraction) sameElement(a, b *ir.Stmt) bool {
	return a.Args[0].Array == b.Args[0].Array && a.Args[1] == b.Args[1] && c.g.Polys.Of(a.Args[2]).Equal(c.g.Polys.Of(b.Args[2]))
}

// foldsOnly reports whether the loop over k does nothing but fold, and make checks that packing can make instead.
func (c *contraction) foldsOnly() bool {
	for s := range c.fold.All() {
		switch {
		case s.IsCursorCheck(): // packing takes the values of k in any order
			return false
		case slices.Contains(c.loops, s):
			if c.update != nil && len(ir.Scalars(s.Results)) > 0 {
				return false
			}
		case s == c.update, s == c.old.Def, s.Op == ir.If:
		case !isPure(s), s.Op == ir.Load && slices.Contains(c.fold.Writes(), s.Args[0].Array):
			return false
		}
	}
	all := c.set(c.three()...)
	return c.ahead.canCheck(c.three()[2].Body()) && !slices.ContainsFunc(c.ahead.checks(c.three()[2].Body()), func(s *ir.Stmt) bool {
		return c.indicesOf(s.Free()...).has(all)
	})
}

// separate sorts what v is computed from into steps and operands, and reports whether it could.
func (c *contraction) separate(v *ir.Value) bool {
	if v == c.old || !c.ahead.inside[v] || slices.Contains(c.steps, v.Def) || slices.Contains(c.left, v) || slices.Contains(c.right, v) {
		return true
	}
	indices := c.indicesOf(v)
	switch {
	case !indices.has(c.set(c.column)) && c.ahead.canCompute(v):
		c.left = append(c.left, v)
		return v.Type.IsNumber()
	case !indices.has(c.set(c.row)) && c.ahead.canCompute(v):
		c.right = append(c.right, v)
		return v.Type.IsNumber()
	case !v.Op().IsScalar() || v.Op() == ir.Lib || !v.Def.Speculable(): // a step also runs on padding
		return false
	}
	for _, arg := range v.Def.Args {
		if !c.separate(arg) {
			return false
		}
	}
	c.steps = append(c.steps, v.Def)
	return true
}

// isProduct reports whether both sides are matrices, and the kernel would be small.
func (c *contraction) isProduct() bool {
	return len(c.left) <= maxOperands && len(c.right) <= maxOperands && len(c.steps) <= maxSteps &&
		c.indicesOf(c.left...).has(c.set(c.row, c.fold)) && c.indicesOf(c.right...).has(c.set(c.fold, c.column))
}

// approximatesTwice reports whether packing would compute one approximation on both sides, where it might differ.
func (c *contraction) approximatesTwice() bool {
	right := c.ahead.needs(c.path.Block(), c.right...)
	return slices.ContainsFunc(c.ahead.needs(c.path.Block(), c.left...), func(s *ir.Stmt) bool {
		return !isReproducible(s) && slices.Contains(right, s)
	})
}

// isIndependent reports whether the iterations of a loop may run in any order, as they are.
func (c *contraction) isIndependent(loop *ir.Stmt) bool {
	isHistogram := loop == c.g.Loop && loop.Any(func(s *ir.Stmt) bool { return s.Fold != 0 })
	return loop.Op == ir.Screma && loop.Flags&ir.Prefix == 0 && !isHistogram
}

// primitive returns the associative operation with which a step combines a term into the accumulator, or zero if
// it has none that may be regrouped.
func (c *contraction) primitive() ir.Op {
	last, uses := c.next.Def, 0
	for _, s := range c.steps {
		for _, arg := range s.Args {
			if arg == c.old {
				uses++
			}
		}
	}
	if uses != 1 || !slices.Contains(last.Args, c.old) {
		return 0
	}
	regroups := c.old.Type.IsInteger() || last.Flags&ir.Exact == 0
	switch op := last.Op; {
	case op == ir.Min, op == ir.Max, op == ir.And, op == ir.Or, op == ir.Xor, regroups && (op == ir.Add || op == ir.Mul):
		return op
	case regroups && op == ir.Sub && last.Args[0] == c.old:
		return ir.Add
	}
	return 0
}

// chooseStart decides what the totals start as.
func (c *contraction) chooseStart() error {
	c.start = c.firstValue()
	if !c.ahead.inside[c.start] {
		return nil
	}
	if c.combine = c.primitive(); c.combine != 0 {
		c.start = ir.Identity(c.combine, c.old.Type)
		return nil
	}
	// No other row or column writes what this one reads, so only stores that stand before a load can matter to it.
	early := c.newSlicer(c.top)
	early.isStable = func(load *ir.Stmt) bool {
		return !slices.ContainsFunc(c.before(load), func(s *ir.Stmt) bool { return s.Op == ir.Store && s.Args[0].Array == load.Args[0].Array })
	}
	if !c.isIndependent(c.column) || !early.canCompute(c.start) {
		return ir.Decline("its fold must keep its order, and starts from a value that cannot be computed ahead")
	}
	return nil
}

// firstValue is the accumulator as it enters the loop over k.
func (c *contraction) firstValue() *ir.Value {
	if c.update == nil {
		return ir.Scalars(c.fold.Inits())[0]
	}
	for _, s := range slices.Backward(c.before(c.fold)) {
		if s.Op != ir.Store || s.Args[0].Array != c.update.Args[0].Array {
			continue
		}
		if c.sameElement(s, c.update) && slices.Contains(c.ahead.stmts, s) {
			return s.Args[3]
		}
		break
	}
	return c.old
}

// before lists the statements of top that stand before s, at any depth.
func (c *contraction) before(s *ir.Stmt) []*ir.Stmt {
	all := slices.Collect(c.top.All())
	return all[:slices.Index(all, s)]
}
