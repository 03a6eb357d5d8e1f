package induction

import (
	"slices"

	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/ir/guard"
	"github.com/futgen/futgen/ir/poly"
)

// A chase is a test "x < y" or "x <= y" whose sides close in on each other.
type chase struct {
	op           ir.Op
	t            ir.Type
	x, y         *ir.Value // at the first test, as I64
	xStep, yStep *ir.Value // likewise; x never falls and y never rises
}

// hoistTest moves the invariant loads and checks of a loop's test, which runs at least once, before the loop.
// That frees a bound such as starts[i+1].
func hoistTest(g *guard.Guard, loop *ir.Stmt, path guard.Path) bool {
	if loop == g.Loop && !g.ProofsOnly {
		return false // a check would come before the guard
	}
	inside, test := loop.Inside(), loop.Test()
	var hoisted []*ir.Stmt
	test.Stmts = slices.DeleteFunc(slices.Clone(test.Stmts), func(s *ir.Stmt) bool {
		if !s.Repeatable() || slices.ContainsFunc(s.Args, func(v *ir.Value) bool { return inside[v] }) {
			return false
		}
		if s.Op == ir.Load {
			if g.ProofsOnly && ir.MayMeet(s.Reads(), loop.Writes()) {
				return false
			}
			ir.KeepApart(s.Args[0].Array, loop)
		}
		hoisted, inside[s.Result()] = append(hoisted, s), false
		return true
	})
	insertBefore(g, loop, path, hoisted)
	return len(hoisted) > 0
}

// count turns a While into a Loop if its test is a conjunction of chases.
func count(g *guard.Guard, loop *ir.Stmt, path guard.Path) bool {
	test := loop.Test()
	if slices.ContainsFunc(test.Stmts, func(s *ir.Stmt) bool { return !s.Speculable() }) {
		return false
	}
	b := &ir.Builder{Block: &ir.Block{}, Pos: loop.Pos}
	st := stepper{b, loop.Inside()}
	steps := map[*ir.Value]*ir.Value{}
	for k, step := range st.steps(loop) {
		steps[test.Params[k]] = step
	}
	atStart := ir.Subst{}
	atStart.Bind(test.Params, loop.Inits())
	for _, s := range test.Stmts {
		b.Append(atStart.CloneStmt(s))
	}

	var chases []chase
	for _, c := range conjuncts(test.Yield[0]) {
		if !c.Op().IsComparison() || c.Op() == ir.Eq || !c.Arg(0).Type.IsInteger() {
			return false
		}
		xStep, yStep := st.growth(c.Arg(0), steps), st.growth(c.Arg(1), steps)
		if xStep == nil || yStep == nil {
			return false
		}
		wide := func(v *ir.Value) *ir.Value { return widen(b, atStart.Of(v)) }
		chases = append(chases, chase{c.Op(), c.Arg(0).Type, wide(c.Arg(0)), wide(c.Arg(1)), signed(xStep), signed(yStep)})
	}

	// From here on, statements may be hoisted. They are harmless if the loop turns out not to count.
	stmts := g.Adopt(b.Block.Stmts)
	b.Block = &ir.Block{}
	claim := g.Claim()
	lo, hi, ok := bounds(g, claim, b, chases)
	if !ok || g.ProofsOnly && !claim.Proved() {
		return false
	}
	when, _ := g.Conditions(path)
	claim.Assume(when, ir.Needs(ir.NoOverflow, "the loop at "+loop.Pos.String()+" ends without overflow"))
	insertBefore(g, loop, path, append(stmts, b.Block.Stmts...))
	dropTested(loop)
	loop.Op, loop.Args, loop.Blocks = ir.Loop, append([]*ir.Value{lo, hi}, loop.Args...), loop.Blocks[:1]
	loop.Body().Params = append([]*ir.Value{{Type: ir.I64}}, loop.Body().Params...)
	return true
}

// dropTested removes the checks that a While's test implies, as len(a) >= 4 does those of a[3] and a[4:].
func dropTested(loop *ir.Stmt) {
	least := map[*ir.Value]int64{} // of each carried length
	for _, c := range conjuncts(loop.Test().Yield[0]) {
		if k := slices.Index(loop.Test().Params, c.Arg(1)); k >= 0 && c.Arg(0).IsConst() && c.Arg(0).Type == ir.I64 && c.Op() != ir.Ne {
			least[loop.Carried()[k]] = atLeast(c)
		}
	}
	for s := range loop.Body().All() {
		if s.Op != ir.Check {
			continue
		}
		c := s.Args[0]
		if (c.Op() == ir.Lt || c.Op() == ir.Le) && c.Arg(0).IsConst() && c.Arg(0).Type == ir.U64 && c.Arg(1).Op() == ir.Convert {
			if need := atLeast(c); need > 0 && need <= least[c.Arg(1).Arg(0)] {
				s.Args[0] = ir.True
			}
		}
	}
}

// atLeast returns the least y of which "constant < y" or "constant <= y" holds.
func atLeast(c *ir.Value) int64 {
	if c.Op() == ir.Lt {
		return c.Arg(0).Int() + 1
	}
	return c.Arg(0).Int()
}

func conjuncts(c *ir.Value) []*ir.Value {
	if c.Op() == ir.And {
		return append(conjuncts(c.Arg(0)), conjuncts(c.Arg(1))...)
	}
	return []*ir.Value{c}
}

// growth returns the step of a value of the test, given those of its parameters, or nil if it has none.
func (st stepper) growth(v *ir.Value, steps map[*ir.Value]*ir.Value) *ir.Value {
	if !st.inside[v] {
		return ir.Zero(v.Type)
	}
	if step, known := steps[v]; known {
		return step
	}
	var step *ir.Value
	switch op := v.Op(); {
	case op == ir.Add || op == ir.Sub:
		step = st.combine(op, st.growth(v.Arg(0), steps), st.growth(v.Arg(1), steps))
	case op == ir.Mul && v.Arg(1).IsConst():
		step = st.combine(op, st.growth(v.Arg(0), steps), v.Arg(1))
	}
	steps[v] = step
	return step
}

func widen(b *ir.Builder, v *ir.Value) *ir.Value {
	if v.IsConst() {
		return ir.Int64(v.Int())
	}
	return b.Convert(ir.I64, v)
}

// signed reads a constant step as a signed I64, so that adding 255 to a byte counts down.
func signed(step *ir.Value) *ir.Value {
	if !step.IsConst() {
		return step
	}
	spare := 64 - step.Type.Bits()
	return ir.Int64(step.Int() << spare >> spare)
}

// bounds builds the range of the loop.
func bounds(g *guard.Guard, claim *guard.Claim, b *ir.Builder, chases []chase) (lo, hi *ir.Value, ok bool) {
	zero, one := ir.Int64(0), ir.Int64(1)
	for k := range chases {
		c := &chases[k]
		if c.xStep.Type != ir.I64 || c.yStep.Type != ir.I64 || !c.orient(g, claim) {
			return nil, nil, false
		}
		byOne := len(chases) == 1 && c.xStep == one && c.yStep == zero
		if byOne && c.op == ir.Lt && c.t != ir.U64 {
			return c.x, c.y, true // the counter stops at y, so it cannot wrap
		}
		if !c.staysInRange(g, claim) {
			return nil, nil, false
		}
		end := c.y
		if c.op == ir.Le {
			end = b.Op(ir.Add, end, one)
		}
		if byOne {
			return c.x, end, true
		}
		speed := b.Op(ir.Max, b.Op(ir.Sub, c.xStep, c.yStep), one)
		trips := b.Op(ir.Div, b.Op(ir.Add, b.Op(ir.Sub, end, c.x), b.Op(ir.Sub, speed, one)), speed)
		if hi == nil {
			hi = trips
		} else {
			hi = b.Op(ir.Min, hi, trips)
		}
	}
	return zero, hi, true
}

// orient makes "x != y" into "x < y", if the sides approach by one and so cannot miss each other.
func (c *chase) orient(g *guard.Guard, claim *guard.Claim) bool {
	if c.op != ir.Ne {
		return true
	}
	speed, _ := g.Polys.Of(c.xStep).Minus(g.Polys.Of(c.yStep)).Constant()
	if speed == -1 {
		c.x, c.y, c.xStep, c.yStep = c.y, c.x, c.yStep, c.xStep
	}
	c.op = ir.Lt
	x, xExact := claim.Exact(c.x)
	y, yExact := claim.Exact(c.y)
	return (speed == 1 || speed == -1) && xExact && yExact && claim.NonNegative(y.Minus(x))
}

// staysInRange claims that the sides approach, and that neither has wrapped around when the test first fails.
func (c *chase) staysInRange(g *guard.Guard, claim *guard.Claim) bool {
	x, y, xStep, yStep := g.Polys.Of(c.x), g.Polys.Of(c.y), g.Polys.Of(c.xStep), g.Polys.Of(c.yStep)
	for _, p := range []poly.Poly{x, y, xStep, yStep} {
		if !claim.Fits(p) {
			return false
		}
	}
	if !claim.NonNegative(xStep) || !claim.NonNegative(yStep.Neg()) || !claim.NonNegative(xStep.Minus(yStep).Add(-1)) {
		return false
	}
	gap := int64(0)
	if c.op == ir.Lt {
		gap = 1
	}
	highest, lowest := y.Add(-gap).Plus(xStep), x.Add(gap).Plus(yStep)
	least, greatest := c.t.Limits()
	switch c.t {
	case ir.I64:
		return true
	case ir.U64:
		return claim.NonNegative(x) && claim.NonNegative(y) && claim.NonNegative(lowest)
	}
	return claim.NonNegative(poly.Const(int64(greatest)).Minus(highest)) && claim.NonNegative(lowest.Add(-least))
}
