package cuda

import (
	"cmp"
	"slices"
	"strings"

	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/ir/grid"
)

// block writes the statements of b, and leaves what it yields to the caller.
func (w *writer) block(b *ir.Block) { w.stmts(b.Stmts) }

func (w *writer) stmts(stmts []*ir.Stmt) {
	for _, s := range stmts {
		w.stmt(s)
	}
}

func (w *writer) stmt(s *ir.Stmt) {
	switch {
	case s == w.fold:
		w.define(s.Result(), expr{binary(w.operand(s.Lo()), "<", w.operand(s.Hi())).text + " ? " + w.total + " : " + w.operand(s.Inits()[0]).enclosed(), true})
	case s.Flags&ir.Grid != 0:
		w.point(s)
	case s.Flags&ir.Team != 0 && w.together:
		w.shared(s)
	case s.Op.IsLoop():
		w.loop(s)
	case s.Op == ir.If:
		w.branch(s)
	case s.Op == ir.Load:
		w.load(s)
	case s.Op == ir.Store:
		w.store(s)
	case s.Op == ir.Check:
		w.line("if (%s) return gpu::fail(failure);  // %s", unary("!", w.operand(s.Args[0])), comment(s.Text+" at "+s.Pos.String()))
		w.alias(s.Result(), s.Args[1])
	case s.Op == ir.Window:
		w.alias(s.Result(), s.Args[0])
	case s.Op == ir.Worker:
		w.define(s.Result(), primary("team.number()"))
	case s.Op == ir.Alloc && s.Flags&ir.Uninit != 0:
		w.sync()
		w.alias(s.Result(), s.Args[1])
	case s.Op == ir.Alloc:
		w.define(s.Result(), call("team.zeroed", w.operand(s.Args[1]), w.bytes(s.Args[0], s.Size)))
	default:
		w.compute(s)
	}
}

// alias makes v another name for a value.
func (w *writer) alias(v, same *ir.Value) {
	if same.IsConst() || w.carried[same] || w.weight[same] > 0 { // a variable, lest a constant divisor be refused
		if w.uses[v] > 0 {
			w.define(v, w.operand(same))
		}
		return
	}
	w.text[v], w.weight[v] = w.operand(same), 0
}

func (w *writer) load(s *ir.Stmt) {
	v := s.Result()
	if h, ok := w.bins[s.Args[0].Array]; ok { // so that what is stored is the term alone
		w.text[v] = constant(h.neutral())
	} else if pack, ok := w.packs[s]; ok {
		w.text[v] = primary(pack + "[lane]")
	} else {
		w.line("const %[2]s %[3]s = %[1]s;", w.element(s), typeName(v.Type), w.nameLoad(s))
	}
}

// nameLoad gives a loaded value a variable, named after the source's expression if it has no name of its own.
func (w *writer) nameLoad(s *ir.Stmt) string {
	named := &ir.Value{Name: cmp.Or(s.Result().Name, s.Text)}
	name := w.name(named)
	w.text[s.Result()], w.weight[s.Result()] = w.text[named], 0
	return name
}

func (w *writer) store(s *ir.Stmt) {
	x, leader := w.operand(s.Args[3]), ""
	if w.together {
		leader = "if (team.leads()) "
	}
	if h, ok := w.bins[s.Args[0].Array]; ok && h.name == "" {
		w.line("%sgpu::update(gpu::%s(), %s, %s);", leader, operators[s.Fold], w.element(s), x)
	} else if ok {
		w.line("%s%s.fold(%s, %s);", leader, h.name, w.operand(s.Args[2]), x)
	} else if pack, ok := w.packs[s]; ok {
		w.line("%s[lane] = %s;", pack, x)
	} else if held, ok := w.held[s]; ok {
		w.line("%s = {&%s, %s};", held, w.element(s), x)
	} else {
		w.ordered(s, func() { w.line("%s%s = %s;", leader, w.element(s), x) })
	}
}

// ordered writes a statement that some threads of a team run, between barriers if it stores what others may access.
func (w *writer) ordered(s *ir.Stmt, write func()) {
	if !w.together {
		write()
		return
	}
	own := slices.Collect(s.All())
	written := slices.DeleteFunc(s.Writes(), func(a *ir.Array) bool { _, folded := w.bins[a]; return folded })
	meets := false
	for other := range w.source.All() {
		if other.IsAccess() && !slices.Contains(own, other) {
			meets = meets || ir.MayMeet(written, []*ir.Array{other.Args[0].Array})
		}
		// A loop around s runs it again, perhaps on other threads.
		meets = meets || len(written) > 0 && other != s && other.Op.IsLoop() && other.Flags&ir.Grid == 0 && slices.Contains(slices.Collect(other.All()), s)
	}
	if meets {
		w.sync()
		defer w.sync()
	}
	write()
}

// sync writes a barrier for the team, unless one has just been written.
func (w *writer) sync() {
	if w.together && w.synced != w.out.Len() {
		w.line("team.sync();")
		w.synced = w.out.Len()
	}
}

// assign writes a parallel assignment to the scalars among variables.
func (w *writer) assign(variables, values []*ir.Value) {
	variables, values = ir.Scalars(variables), ir.Scalars(values)
	texts := w.operands(values)
	for k, v := range values {
		if w.carried[v] && slices.ContainsFunc(variables[:k], func(x *ir.Value) bool { return w.text[x] == texts[k] }) {
			old := w.fresh("old " + v.Name)
			w.line("const %s %s = %s;", typeName(v.Type), old, texts[k])
			texts[k] = primary(old)
		}
	}
	for k, v := range variables {
		if w.text[v] != texts[k] {
			w.line("%s = %s;", w.text[v], texts[k])
		}
	}
}

func (w *writer) branch(s *ir.Stmt) {
	for _, param := range w.declare(s.Results) {
		w.line("%s;", param)
	}
	w.open("if (%s) {", w.operand(s.Args[0]))
	for k, arm := range s.Blocks {
		if k > 0 && len(arm.Stmts)+len(ir.Scalars(arm.Yield)) > 0 {
			w.close("} else {")
			w.depth++
		}
		w.block(arm)
		w.assign(s.Results, arm.Yield)
	}
	w.close("}")
}

// hold makes values stand for a variable that is assigned again.
func (w *writer) hold(variable expr, values ...*ir.Value) {
	for _, v := range values {
		w.text[v], w.weight[v], w.carried[v] = variable, 0, true
	}
}

// loop writes a loop that runs in order.
func (w *writer) loop(s *ir.Stmt) {
	for k, v := range s.Results {
		if v.Type == ir.Version {
			continue
		}
		w.line("%[2]s %[3]s = %[1]s;", w.operand(s.Inits()[k]), typeName(v.Type), w.name(v))
		if w.hold(w.text[v], s.Carried()[k]); s.Op == ir.While {
			w.hold(w.text[v], s.Test().Params[k])
		}
	}
	if s.Op == ir.While {
		w.open("for (;;) {")
		w.block(s.Test())
		w.line("if (%s) break;", unary("!", w.operand(s.Test().Yield[0])))
	} else {
		w.open("for (i64 %[3]s = %[1]s; %[3]s < %[2]s; %[3]s++) {", w.operand(s.Lo()), w.operand(s.Hi()).enclosed(), w.index(s.Index()))
	}
	w.block(s.Body())
	if s.Again() == ir.True {
		w.assign(s.Results, s.Nexts())
	} else {
		again := w.fresh("again")
		w.line("const bool %s = %s;", again, w.operand(s.Again()))
		w.assign(s.Results, s.Nexts())
		w.line("if (!%s) break;", again)
	}
	w.close("}")
}

// index gives the index of a loop a variable.
func (w *writer) index(v *ir.Value) string {
	name := w.fresh(cmp.Or(strings.Trim(v.Name, "_"), "i"))
	w.text[v] = primary(name)
	return name
}

// point writes the one iteration that a thread takes of an inner loop of the grid.
func (w *writer) point(loop *ir.Stmt) {
	w.open("if (%s < %s) {", w.digits[loop], w.trips(loop))
	w.setIndex(loop, loop.Index(), w.digits[loop])
	w.block(loop.Body())
	w.close("}")
}

func (w *writer) trips(loop *ir.Stmt) expr {
	return call("gpu::trips", w.operand(loop.Lo()), w.operand(loop.Hi()))
}

// setIndex makes index that of a loop's nth iteration.
func (w *writer) setIndex(loop *ir.Stmt, index *ir.Value, n string) {
	if loop.Lo() == ir.Zero(ir.I64) {
		w.text[index] = primary(n)
	} else {
		w.line("const i64 %[3]s = %[1]s + %[2]s;", w.operand(loop.Lo()).enclosed(), n, w.index(index))
	}
}

// counter names the number of a loop's iteration, counting from zero.
func (w *writer) counter(loop *ir.Stmt) string {
	if loop.Lo() == ir.Zero(ir.I64) {
		return w.index(loop.Index())
	}
	return w.fresh("nth " + loop.Index().Name)
}

// shared writes a loop that the threads of a team share.
func (w *writer) shared(loop *ir.Stmt) {
	w.line("// %s: %s.", comment(loop.Pos.String()), Describe(loop))
	w.together = false
	function, acc := "each", w.accumulators(loop)
	args := append([]expr{w.items(loop)}, acc.args()...)
	switch {
	case loop.Flags&ir.Prefix != 0:
		function, args = "scan", append(args, w.item("terms", loop, loop.Terms(), acc))
	case !grid.IsMap(loop) && loop.Flags&ir.Ordered != 0:
		function = "fold_in_order"
	case !grid.IsMap(loop):
		function = "fold"
	}
	run := call("team."+function, append(args, w.item("body", loop, loop.Body(), acc))...)
	w.together = true
	w.ordered(loop, func() {
		if loop.Body().Contains(ir.Check) {
			w.line("if (!team.all(%s)) return false;", run)
		} else {
			w.line("%s;", run)
		}
	})
	acc.bind(w, ir.Scalars(loop.Results), acc.total)
}
