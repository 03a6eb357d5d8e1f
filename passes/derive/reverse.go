package derive

import (
	"cmp"
	"maps"
	"slices"

	"github.com/futgen/futgen/ir"
)

// A reverser writes a function anew, followed by its transpose.
type reverser struct {
	*analysis
	shadows *shadows
	values  ir.Subst // for each value of the function, its copy in the run under way

	loops    map[*ir.Stmt]*loopPlan
	updates  map[*ir.Stmt]bool // the loads and stores that only add to an element
	firsts   map[*ir.Stmt]bool // the stores that are the first to theirs, after which nothing reads its adjoint
	tapes    map[*ir.Value]*tape
	combines map[*ir.Value][]*ir.Stmt // see combinedBy
	isTape   map[*ir.Array]bool
	muted    map[*ir.Stmt]bool // the accesses whose adjoints another sweep changes; see sweeps
}

// A loopPlan says how to reverse a loop.
type loopPlan struct {
	carried   []carried // the active ones
	end       *ir.Value // the index at which it has stopped
	unordered bool
	merged    bool // it runs for the first time as it is reversed

	factors []*ir.Stmt // see factorsOf
	fold    *ir.Stmt
}

// A carried is a value that a loop carries.
type carried struct {
	k    int
	kind carriedKind

	selection
	winner *ir.Value // for a selection, the last iteration that replaced it, or the loop's limit
}

type carriedKind uint8

const (
	recurrence carriedKind = iota
	summed
	selected
)

// adjoints are those of the values that one block defines or uses, so far.
type adjoints map[*ir.Value]change

// reverse replaces the body of the function. With needs, it merges loops with their reversals where it can.
func reverse(a *analysis, needs *needs) *reverser {
	r := &reverser{
		analysis: a, values: ir.Subst{}, loops: map[*ir.Stmt]*loopPlan{}, updates: map[*ir.Stmt]bool{}, firsts: map[*ir.Stmt]bool{},
		tapes: map[*ir.Value]*tape{}, isTape: map[*ir.Array]bool{}, muted: map[*ir.Stmt]bool{}, combines: map[*ir.Value][]*ir.Stmt{},
	}
	r.plan()
	r.shadows = mirror(a, "d")
	r.chooseTapes()
	now, later := r.merge(needs)

	out, real := &ir.Builder{Block: &ir.Block{}}, run{r, a.body, false}
	objective := a.body.Yield[0]
	real.stmts(out, now)
	r.block(out, a.body, adjoints{objective: {Value: ir.Float(objective.Type, 1)}})
	real.stmts(out, later)
	a.body.Stmts, a.body.Yield = out.Block.Stmts, a.body.Yield[1:]
	return r
}

func (r *reverser) plan() {
	for _, s := range accessesIn(r.body) {
		if s.Op != ir.Store || !r.isActive(arrayOf(s)) {
			continue
		}
		if old := r.updatedBy(s); old != nil {
			r.updates[s], r.updates[old] = true, true
		}
		r.firsts[s] = r.isFirst(s)
	}
	for _, s := range slices.Collect(r.body.All()) {
		if s.Op.IsLoop() && r.involves(s) {
			r.planLoop(s)
		}
	}
}

func (r *reverser) planLoop(loop *ir.Stmt) {
	plan := &loopPlan{end: loop.Hi()}
	plan.factors, plan.fold = r.factorsOf(loop)
	atEnd := func(fill func(*ir.Builder)) { r.insert(loop.Body(), len(loop.Body().Stmts), loop.Pos, fill) }
	for k, param := range loop.Carried() {
		c, isSelection := carried{k: k}, false
		if !r.active[param] {
			continue
		} else if r.isSum(loop, k) {
			c.kind = summed
		} else if c.selection, isSelection = r.selectionOf(loop, k); isSelection {
			winner := r.carry(loop, loop.Hi(), "the place of "+param.Name)
			atEnd(func(b *ir.Builder) { setLastNext(loop, b.Op(ir.Select, c.replaces, loop.Index(), winner)) })
			c.kind, c.winner = selected, lastResult(loop)
		} else if step := productStep(loop, k); step != nil {
			step.Flags |= ir.Associative // so that it stays parallel with its partial products saved
		}
		plan.carried = append(plan.carried, c)
	}
	if !isRegular(loop) {
		r.carry(loop, loop.Lo(), "end")
		atEnd(func(b *ir.Builder) { setLastNext(loop, b.Op(ir.Add, loop.Index(), ir.Int64(1))) })
		plan.end = lastResult(loop)
	}
	r.loops[loop] = plan
	plan.unordered = r.isUnordered(loop)
}

func (r *reverser) add(b *ir.Builder, adj adjoints, v *ir.Value, d change) {
	if r.active[v] {
		if v.Def != nil { // the adjoint of a scan is a scan
			b = &ir.Builder{Block: b.Block, Pos: b.Pos, Flags: b.Flags | v.Def.Flags&ir.Associative}
		}
		adj[v] = adj[v].plus(b, d)
	}
}

// block builds the reversal of a block that has just been run, given the adjoints of what it yields.
func (r *reverser) block(out *ir.Builder, block *ir.Block, adj adjoints) {
	for _, s := range slices.Backward(block.Stmts) {
		b := &ir.Builder{Block: out.Block, Pos: s.Pos, Flags: s.Flags & (ir.Exact | ir.Associative)}
		switch {
		case !r.involves(s):
		case s.IsAccess():
			r.access(b, s, adj)
		case s.Op == ir.If:
			r.branch(b, s, adj)
		case s.Op.IsLoop():
			r.loop(b, s, adj)
		case adj[s.Result()].Value != nil:
			r.scalar(b, s, adj)
		}
	}
}

func (r *reverser) scalar(b *ir.Builder, s *ir.Stmt, adj adjoints) {
	for k, x := range s.Args {
		if r.active[x] {
			d := partial{b, r.values.Each(s.Args), r.values.Of(s.Result()), k, adj[s.Result()]}.through(s)
			r.add(b, adj, x, change{b.Convert(x.Type, d.Value), d.masked})
		}
	}
}

func (r *reverser) access(b *ir.Builder, s *ir.Stmt, adj adjoints) {
	array, text := r.shadows.arrays[arrayOf(s)], prefixed(r.shadows.prefix, s.Text)
	base, offset := r.values.Of(r.shadows.of(s.Args[1])), r.values.Of(s.Args[2])
	replayed := &ir.Builder{Block: b.Block, Pos: b.Pos, Flags: ir.Replayed}
	changes := !r.updates[s] && !r.muted[s]
	if s.Op == ir.Store {
		r.add(b, adj, s.Args[3], change{Value: load(replayed, array, base, offset, text)})
		if changes && !r.firsts[s] {
			store(replayed, array, base, offset, ir.Zero(array.Elem), text)
		}
	} else if d := adj[s.Result()]; changes && d.Value != nil {
		store(replayed, array, base, offset, b.Op(ir.Add, load(replayed, array, base, offset, text), d.Value), text)
	}
}

func (r *reverser) branch(b *ir.Builder, s *ir.Stmt, adj adjoints) {
	free := r.actives(freeIn(s))
	arm := func(block *ir.Block) func(*ir.Builder) []*ir.Value {
		return func(b *ir.Builder) (yield []*ir.Value) {
			run{r, block, true}.stmts(b, block.Stmts)
			inner := adjoints{}
			for k, v := range s.Results {
				r.add(b, inner, block.Yield[k], adj[v])
			}
			r.block(b, block, inner)
			for _, v := range free {
				yield = append(yield, inner[v].orZero(v.Type))
			}
			return yield
		}
	}
	for k, d := range b.If(r.values.Of(s.Args[0]), arm(s.Blocks[0]), arm(s.Blocks[1])) {
		r.add(b, adj, free[k], change{d, true})
	}
}

func (r *reverser) loop(b *ir.Builder, loop *ir.Stmt, adj adjoints) {
	outer, main := r.muted, maps.Clone(r.muted)
	sweeps := r.sweeps(loop)
	for _, s := range slices.Concat(sweeps...) {
		main[s] = true
	}
	aside := func() {
		for _, sweep := range sweeps {
			r.muted = maps.Clone(outer)
			for _, s := range r.shared(loop) {
				r.muted[s] = !slices.Contains(sweep, s)
			}
			r.sweep(b, loop, maps.Clone(adj), false)
		}
	}
	// The main sweep clears adjoints, and so comes last. In a merged loop it clears none, and makes the checks.
	if before := maps.Clone(adj); r.loops[loop].merged {
		r.muted = main
		r.sweep(b, loop, adj, true)
		adj = before
		aside()
	} else {
		aside()
		r.muted = main
		r.sweep(b, loop, adj, false)
	}
	r.muted = outer
}

// sweep builds a loop that reverses the iterations of another. If real, it also stands in for that loop.
func (r *reverser) sweep(b *ir.Builder, loop *ir.Stmt, adj adjoints, real bool) {
	plan, body := r.loops[loop], loop.Body()
	back := b.Loop(r.values.Of(loop.Lo()), r.values.Of(plan.end))
	back.Flags, back.Index().Name = loop.Flags&(ir.Exact|ir.Sequential), loop.Index().Name
	if slices.ContainsFunc(loop.Carried(), r.shadows.needsShadow) {
		back.Flags |= ir.Sequential // saved pointers look like the rows of a table, but the guard would find that they repeat
	}
	in, index := b.In(back.Body()), back.Index()
	if !plan.unordered {
		index = in.Op(ir.Sub, in.Op(ir.Sub, in.Op(ir.Add, back.Lo(), back.Hi()), ir.Int64(1)), index)
	}
	r.values[loop.Index()] = index
	iteration := run{r, body, !real}
	for k, param := range loop.Carried() {
		if real {
			r.values[param], r.values[loop.Results[k]] = back.Carry(r.values.Of(loop.Inits()[k]))
			r.values[param].Name, lastResult(back).Name = param.Name, loop.Results[k].Name
		} else if r.tapes[param] != nil {
			r.values[param] = iteration.recall(in, param)
		}
	}
	iteration.stmts(in, body.Stmts)
	if real {
		copy(back.Nexts(), r.values.Each(loop.Nexts()))
	}

	inner, first := adjoints{}, len(back.Results)
	carry := func(v, init *ir.Value) *ir.Value {
		param, result := back.Carry(init)
		param.Name = prefixed(r.shadows.prefix, cmp.Or(v.Name, "term"))
		result.Name = param.Name
		return param
	}
	var recurrences []int
	for _, c := range plan.carried {
		d, init, next := adj[loop.Results[c.k]], loop.Inits()[c.k], loop.Nexts()[c.k]
		switch {
		case c.kind == recurrence:
			recurrences = append(recurrences, c.k)
			r.add(in, inner, next, change{carry(loop.Carried()[c.k], d.orZero(next.Type)), d.masked})
		case d.Value == nil:
		case c.kind == summed:
			r.add(in, inner, next, d)
		default:
			winner := r.values.Of(c.winner)
			r.add(in, inner, c.candidate, partial{b: in, d: d}.when(in.Op(ir.Eq, index, winner), true))
			r.add(b, adj, init, partial{b: b, d: d}.when(b.Op(ir.Eq, r.values.Of(loop.Hi()), winner), true))
		}
	}
	r.block(in, body, inner)

	for j, k := range recurrences {
		param := loop.Carried()[k]
		back.Nexts()[first+j] = inner[param].orZero(param.Type)
		r.add(b, adj, loop.Inits()[k], change{back.Results[first+j], true})
	}
	for _, c := range plan.carried {
		if c.kind == summed {
			r.add(b, adj, loop.Inits()[c.k], adj[loop.Results[c.k]])
		}
	}
	for _, v := range r.actives(freeIn(loop)) {
		if d := inner[v]; d.Value != nil {
			setLastNext(back, in.Op(ir.Add, carry(v, ir.Identity(ir.Add, v.Type)), d.Value))
			r.add(b, adj, v, change{lastResult(back), true})
		}
	}
}
