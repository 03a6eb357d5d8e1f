package derive

import (
	"slices"

	"github.com/futgen/futgen/ir"
)

// In general the adjoint of a value that a loop carries passes from each iteration to the one before. Sums and
// selections need not, which leaves the iterations of their reversed loops independent. Products need no rule of their
// own: the general one makes two scans of them, and so never divides by a factor that may be zero.

// isSum reports whether a loop only adds terms to its kth carried value. Every term then has the result's adjoint.
func (a *analysis) isSum(loop *ir.Stmt, k int) bool {
	c := chain{a, loop, loop.Carried()[k], map[*ir.Value][]*ir.Value{}}
	if c.passedOn(loop.Nexts()[k]) == nil {
		return false
	}
	links := map[*ir.Value]int{c.param: 1} // to the result
	var link func(v *ir.Value)
	link = func(v *ir.Value) {
		if links[v]++; links[v] == 1 {
			for _, from := range c.passedOn(v) {
				link(from)
			}
		}
	}
	link(loop.Nexts()[k])
	for v, n := range links {
		if v == c.param && !a.active[loop.Results[k]] {
			n--
		}
		if a.users[v] != n {
			return false
		}
	}
	return true
}

// A chain is the values that equal a carried one plus some terms.
type chain struct {
	*analysis
	loop  *ir.Stmt
	param *ir.Value
	known map[*ir.Value][]*ir.Value
}

// passedOn returns the members of the chain that v is made from, or nil if v is not a member.
func (c chain) passedOn(v *ir.Value) []*ir.Value {
	if from, ok := c.known[v]; ok {
		return from
	}
	isMember := func(v *ir.Value) bool { return c.passedOn(v) != nil }
	var from []*ir.Value
	switch s, k := c.slot(v); {
	case v == c.param:
		from = []*ir.Value{}
	case v.Def == nil || !c.variesIn(c.loop)(v):
	case v.Op() == ir.Sub, v.Op() == ir.Add && isMember(v.Arg(0)):
		from = v.Def.Args[:1]
	case v.Op() == ir.Add, v.Op() == ir.Select:
		from = v.Def.Args[1:]
	case v.Op() == ir.FMA:
		from = v.Def.Args[2:]
	case v.Op() == ir.If:
		arms := sources(s, k)
		from = arms[:]
	case v.Op().IsLoop() && c.isSum(s, k):
		from = s.Inits()[k : k+1]
	}
	if slices.ContainsFunc(from, func(v *ir.Value) bool { return !isMember(v) }) {
		from = nil
	}
	c.known[v] = from
	return from
}

// productStep returns the multiplication of a carried value that the loop does nothing else with, or nil.
func productStep(loop *ir.Stmt, k int) *ir.Stmt {
	param, next, uses := loop.Carried()[k], loop.Nexts()[k], 0
	for use := range loop.Body().Uses() {
		if *use == param || *use == next {
			uses++
		}
	}
	if uses != 2 || next.Op() != ir.Mul || next.Def.Flags&ir.Exact != 0 || !slices.Contains(next.Def.Args, param) {
		return nil
	}
	return next.Def
}

// A selection is a carried value that an iteration either leaves alone or replaces, as a maximum is.
type selection struct {
	step      *ir.Stmt
	replaces  *ir.Value // whether this iteration does
	candidate *ir.Value
}

// selectionOf recognises a selection, and adds what it lacks to the loop. For a Min or Max that is a second copy made
// of comparisons, in which form package raise lets other values go along with it.
func (a *analysis) selectionOf(loop *ir.Stmt, k int) (sel selection, ok bool) {
	param, next := loop.Carried()[k], loop.Nexts()[k]
	step := next.Def
	if a.blockOf[step] != loop.Body() || !a.active[loop.Results[k]] || a.users[param] != 2 || a.users[next] != 1 {
		return sel, false
	}
	at, op := slices.Index(step.Args, param), extremeOf(step)
	if at < 0 || op == 0 && step.Op != ir.Select {
		return sel, false
	}
	sel.step = step
	a.insertBefore(step, func(b *ir.Builder) {
		if op == 0 {
			if sel.replaces, sel.candidate = step.Args[0], step.Args[3-at]; at == 1 {
				sel.replaces = b.Op(ir.Not, sel.replaces)
			}
			return
		}
		best := a.carry(loop, loop.Inits()[k], param.Name)
		sel.candidate = step.Args[1-at]
		sel.replaces = secondWins(b, op, best, sel.candidate)
		setLastNext(loop, b.Op(ir.Select, sel.replaces, sel.candidate, best))
	})
	return sel, true
}

// carry adds a carried value to a loop, and returns its parameter.
func (t *tree) carry(loop *ir.Stmt, init *ir.Value, name string) *ir.Value {
	param, result := loop.Carry(init)
	param.Name, result.Name, t.takenBy[param] = name, name, loop.Body()
	return param
}

func setLastNext(loop *ir.Stmt, next *ir.Value) { loop.Nexts()[len(loop.Results)-1] = next }

func lastResult(loop *ir.Stmt) *ir.Value { return loop.Results[len(loop.Results)-1] }

// updatedBy returns the Load of the element to which a Store adds terms, or nil if it does anything else. The adjoint
// of such an element stays as it is.
func (a *analysis) updatedBy(store *ir.Stmt) *ir.Stmt {
	var find func(v *ir.Value) *ir.Stmt
	find = func(v *ir.Value) *ir.Stmt {
		switch {
		case a.users[v] != 1 || a.blockOf[v.Def] != a.blockOf[store]:
		case v.Op() == ir.Load && arrayOf(v.Def) == arrayOf(store) && v.Arg(1) == store.Args[1] && a.gap(v.Def, store) == 0:
			return v.Def
		case v.Op() == ir.Sub:
			return find(v.Arg(0))
		case v.Op() == ir.Add:
			if old := find(v.Arg(0)); old != nil {
				return old
			}
			return find(v.Arg(1))
		}
		return nil
	}
	old := find(store.Args[3])
	if old == nil {
		return nil
	}
	stmts := a.blockOf[store].Stmts
	for _, s := range accessesIn(&ir.Block{Stmts: stmts[slices.Index(stmts, old):slices.Index(stmts, store)]}) {
		if s.Op == ir.Store && a.mayAlias(s, store) {
			return nil
		}
	}
	return old
}

// detachSums starts each sum of an outermost loop from zero, and adds its start afterwards. A loop that goes on with
// the total of another then need not wait for it.
func detachSums(a *analysis) {
	for _, loop := range slices.Clone(a.body.Stmts) {
		if !isRegular(loop) {
			continue
		}
		for k, result := range loop.Results {
			init, isExact := loop.Inits()[k], func(s *ir.Stmt) bool { return s.Flags&ir.Exact != 0 }
			if !a.active[init] || !a.isSum(loop, k) || isRead(loop, k) || loop.Any(isExact) {
				continue
			}
			terms := result.Like()
			terms.Def, loop.Results[k], loop.Inits()[k] = loop, terms, ir.Identity(ir.Add, init.Type)
			a.insertAfter(loop, func(b *ir.Builder) {
				result.Def = b.Stmt(ir.Add, init, terms)
				result.Def.Results = []*ir.Value{result}
			})
			a.active[terms], a.users[terms] = a.active[result], 1
		}
	}
}

// isRead reports whether a loop looks at the running value of a sum, even without passing on a derivative.
func isRead(loop *ir.Stmt, k int) bool {
	running, read := map[*ir.Value]bool{loop.Carried()[k]: true}, false
	isRunning := func(v *ir.Value) bool { return running[v] }
	for known := 0; known < len(running); {
		known = len(running)
		for s := range loop.Body().All() {
			switch {
			case len(s.Blocks) > 0:
				eachFlow(s, func(from, to *ir.Value) {
					if running[from] {
						running[to] = true
					}
				})
			case !slices.ContainsFunc(s.Args, isRunning):
			case s.Op == ir.Add, s.Op == ir.Sub, s.Op == ir.Select:
				running[s.Result()] = true
			default:
				read = true
			}
		}
	}
	for j, next := range loop.Nexts() {
		read = read || j != k && running[next]
	}
	return read
}
