package vector

import (
	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/ir/lanes"
	"github.com/futgen/futgen/targets/vector/vir"
)

// An innerLoop is a Loop or While that is being translated.
type innerLoop struct {
	*vectoriser
	stmt    *ir.Stmt
	carried []variable
	index   variable // of a Loop

	// In a divergent loop the carried values run on unmasked, and are good only in the lanes that remain. So no blend
	// lengthens their chains, and what a lane leaves with is kept apart, where it is deleted if nothing needs it.
	remain variable
	kept   []variable
}

func (v *vectoriser) innerLoop(s *ir.Stmt) (results []*value) {
	l := &innerLoop{vectoriser: v, stmt: s, carried: v.variables(s.Carried())}
	v.write(l.carried, v.scalars(s.Inits()))
	if s.Op == ir.Loop {
		l.index = v.variable(ir.I64, v.shape(s.Index()))
		l.index.stride = v.value(s.Lo()).stride
		v.set(l.index, v.value(s.Lo()))
	}
	if !v.shapes.Divergent(s) {
		l.run(l.uniformIteration)
		return v.read(l.carried)
	}
	l.remain, l.kept = v.variable(ir.Bool, lanes.Shape{Kind: lanes.Varying}), v.variables(s.Results)
	v.set(l.remain, v.active)
	v.write(l.kept, v.scalars(s.Inits()))
	switch {
	case s.Op == ir.While:
		l.run(l.divergentWhile)
	case l.uniformBounds():
		return l.withEarlyExit()
	default:
		l.run(l.varyingBounds)
	}
	return v.read(l.kept)
}

// innerTrips is how often an inner loop is taken to run, when weighing its code.
func innerTrips(s *ir.Stmt) float64 { return min(max(lanes.Trips(s), 1), 16) }

func (l *innerLoop) uniformBounds() bool { return l.shapes.Uniform(l.stmt.Lo(), l.stmt.Hi()) }

// run emits the loop around iteration, and the test of whether a Loop runs at all.
func (l *innerLoop) run(iteration func(head, exit vir.Label)) {
	s, active := l.stmt, l.active
	l.block("break", 1, func(exit vir.Label) {
		if s.Op == ir.Loop {
			if lo, hi := l.value(s.Lo()), l.value(s.Hi()); l.uniformBounds() {
				l.JumpIf(exit, vir.Le, ir.I64, l.register(hi), l.register(lo))
			} else {
				l.jumpOn(exit, vir.None, l.restrict(l.compare(ir.Lt, lo, hi)))
			}
		}
		l.loop("loop", innerTrips(s), l.fuel(s), func(head vir.Label) { iteration(head, exit) })
	})
	l.active = active
}

// body translates the body of the loop, and returns whether to go on and the next carried values.
func (l *innerLoop) body(carried []*value) (again *value, nexts []*value) {
	if l.stmt.Op == ir.Loop {
		carried = append([]*value{l.get(l.index)}, carried...)
	}
	yield := l.inline(l.stmt.Body(), carried...)
	return yield[0], yield[1:]
}

// current reads the carried values. A flag that ends the loop once it changes still has its first value.
func (l *innerLoop) current() []*value {
	s, carried := l.stmt, l.read(l.carried)
	inits, again := ir.Scalars(s.Inits()), s.Again()
	for k, next := range ir.Scalars(s.Nexts()) {
		if inits[k] == ir.True && again == next || inits[k] == ir.False && again.Op() == ir.Not && again.Arg(0) == next {
			carried[k] = l.constant(inits[k])
		}
	}
	return carried
}

// repeat goes round again, if the uniform bounds of a Loop allow.
func (l *innerLoop) repeat(head vir.Label) {
	if l.stmt.Op == ir.While {
		l.Goto(head)
		return
	}
	l.JumpIf(head, vir.Lt, ir.I64, l.advance().scalar, l.register(l.value(l.stmt.Hi())))
}

// advance adds one to the index, and returns it.
func (l *innerLoop) advance() *value {
	next := *l.value(l.stmt.Index())
	if next.parts != nil {
		next = *l.direct(vir.Add, ir.I64, &next, l.constant(ir.Int64(1)))
	} else {
		next.scalar = l.OpConst(vir.Add, ir.I64, next.scalar, 1)
	}
	l.set(l.index, &next)
	return &next
}

func (l *innerLoop) uniformIteration(head, exit vir.Label) {
	carried := l.read(l.carried)
	if l.stmt.Op == ir.While {
		l.JumpUnless(exit, l.register(l.inline(l.stmt.Test(), carried...)[0]))
	}
	again, nexts := l.body(carried)
	l.write(l.carried, nexts)
	if again.known != ir.True {
		l.JumpUnless(exit, l.register(again))
	}
	l.repeat(head)
}

// restrict lets only those active lanes remain where stay holds, and returns them.
func (l *innerLoop) restrict(stay *value) *value {
	l.active = l.logic(ir.And, l.active, stay)
	l.set(l.remain, l.active)
	return l.active
}

// keep records what the active lanes leave with, should they leave now. Those that stay will record it again.
func (l *innerLoop) keep(xs []*value) {
	l.write(l.kept, l.chooseEach(l.active, xs, l.read(l.kept)))
}

// leaveUnless ends an iteration: lanes go on with nexts where again holds, and leave with them where it does not.
// It returns what they leave with.
func (l *innerLoop) leaveUnless(again *value, nexts []*value) (left []*value) {
	left = l.given(again, false, nexts)
	l.keep(left)
	l.write(l.carried, l.given(again, true, nexts))
	l.restrict(again)
	return left
}

func (l *innerLoop) divergentWhile(head, exit vir.Label) {
	l.active = l.get(l.remain)
	carried := l.current()
	test := l.inline(l.stmt.Test(), carried...)[0]
	l.keep(carried)
	l.jumpOn(exit, vir.None, l.restrict(test))
	again, nexts := l.body(carried)
	if again.known == ir.True {
		l.write(l.carried, nexts)
		l.Goto(head)
		return
	}
	l.leaveUnless(again, nexts)
	l.jumpOn(head, vir.Any, l.active)
}

func (l *innerLoop) varyingBounds(head, _ vir.Label) {
	l.active = l.get(l.remain)
	again, nexts := l.body(l.current())
	l.leaveUnless(l.logic(ir.And, again, l.compare(ir.Lt, l.advance(), l.value(l.stmt.Hi()))), nexts)
	l.jumpOn(head, vir.Any, l.active)
}

// withEarlyExit translates a Loop with uniform bounds. The lanes that remain at its end have the carried values.
// The others have what they left with, which need not be kept if the loop does not change it.
func (l *innerLoop) withEarlyExit() []*value {
	var left []*value
	l.run(func(head, exit vir.Label) {
		l.active = l.get(l.remain)
		left = l.leaveUnless(l.body(l.current()))
		l.jumpOn(exit, vir.None, l.active)
		l.repeat(head)
	})
	for k, x := range left {
		if x.depth > l.depth {
			left[k] = l.get(l.kept[k])
		}
	}
	return l.chooseEach(l.get(l.remain), l.read(l.carried), left)
}
