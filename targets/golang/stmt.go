package golang

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/futgen/futgen/ir"
)

// block writes the statements of b, and leaves what it yields to the caller.
func (w *writer) block(b *ir.Block) {
	w.chooseInlined(b)
	for _, s := range b.Stmts {
		w.withScratch(s)
	}
}

func (w *writer) stmt(s *ir.Stmt) {
	if s.Speculable() && w.uses[s.Result()] == 0 || w.gpu != nil && w.deviceStmt(s) {
		return
	}
	switch s.Op {
	case ir.Select:
		name := w.name(s.Result())
		w.line("%s := %s", name, w.typed(s.Args[2]).text)
		w.line("if %s {\n%s = %s\n}", w.operand(s.Args[0]).text, name, w.operand(s.Args[1]).text)
	case ir.Store:
		w.line("%s = %s", w.element(s).text, w.operand(s.Args[3]).text)
	case ir.Check:
		w.check(s)
	case ir.Assume:
		w.leaveUnless(s, *s.Need)
	case ir.If:
		w.branch(s)
	case ir.Loop, ir.Screma, ir.While:
		w.loop(s)
	case ir.SegOp:
		w.segOp(s)
	case ir.Call:
		w.call(s)
	case ir.Try:
		w.try(s)
	default:
		if v := s.Result(); w.uses[v] > 0 && !w.inlined[v] {
			w.line("%[2]s := %[1]s", w.operation(s).text, w.name(v))
		}
	}
}

// leaveUnless leaves the region unless the condition of s holds, and tells the trace what was needed.
func (w *writer) leaveUnless(s *ir.Stmt, need ir.Need) {
	report, args := "Unmet", strconv.Quote(cmp.Or(s.Pos, w.pos).String())
	if need.Kind == ir.EnoughWork {
		report = "TooSmall"
	}
	switch {
	case need.Kind == ir.NotEmpty:
		report = "Empty"
	case w.gpu != nil:
		args += ", " + strconv.Quote(Comment(need.Text)+", to run on the GPU")
	default:
		args += ", " + strconv.Quote(Comment(need.Text))
	}
	w.line("if %s {\n%s(%s)\nreturn\n}", w.negation(s.Args[0]).text, w.qualified("rt", report), args)
}

func (w *writer) check(s *ir.Stmt) {
	if w.gpu != nil { // the CPU's version will panic
		w.leaveUnless(s, ir.NeedsNo(s.Text, ir.Pos{}))
	} else {
		w.line("if %s {\npanic(%s(%q, %q))\n}", w.negation(s.Args[0]).text, w.qualified("rt", "Fault"), s.Text, s.Pos.String())
	}
	if v, checked := s.Result(), s.Args[1]; !checked.IsConst() {
		w.text[v] = w.text[checked]
	} else if w.uses[v] > 0 {
		w.line("%s := %s", w.name(v), w.typed(checked).text) // a variable, since Go refuses to divide by a constant zero
	}
}

// assign writes a parallel assignment to the scalars among variables, without those that would not change.
func (w *writer) assign(variables, values []*ir.Value) {
	var left, right []string
	for k, v := range variables {
		if v.Type == ir.Version {
			continue
		}
		if value := w.operand(values[k]).text; value != w.text[v] {
			left, right = append(left, w.text[v]), append(right, value)
		}
	}
	if len(left) > 0 {
		w.line("%s = %s", strings.Join(left, ", "), strings.Join(right, ", "))
	}
}

func (w *writer) branch(s *ir.Stmt) {
	for _, v := range ir.Scalars(s.Results) {
		w.line("var %s %s", w.name(v), w.typeName(v.Type))
		w.keep(v)
	}
	condition, arms := w.operand, s.Blocks
	if len(arms[0].Stmts) == 0 {
		condition, arms = w.negation, []*ir.Block{arms[1], arms[0]}
	}
	w.line("if %s {", condition(s.Args[0]).text)
	for k, arm := range arms {
		if k > 0 && len(arm.Stmts)+len(ir.Scalars(arm.Yield)) > 0 {
			w.line("} else {")
		}
		w.block(arm)
		w.assign(s.Results, arm.Yield)
	}
	w.line("}")
}

// keep satisfies Go's rule that a variable be used, when none of the values that it holds is.
func (w *writer) keep(values ...*ir.Value) {
	for _, v := range values {
		if w.uses[v] > 0 {
			return
		}
	}
	w.line("_ = %s", w.text[values[0]])
}

// declareCarried gives each scalar that a loop carries one variable, inside the loop and after it.
func (w *writer) declareCarried(loop *ir.Stmt) {
	for k, v := range loop.Results {
		if v.Type == ir.Version {
			continue
		}
		holders := []*ir.Value{v, loop.Carried()[k]}
		if loop.Op == ir.While {
			holders = append(holders, loop.Test().Params[k])
		}
		w.line("%[2]s := %[1]s", w.typed(loop.Inits()[k]).text, w.name(v))
		for _, holder := range holders {
			w.text[holder] = w.text[v]
		}
		w.keep(holders...)
	}
}

func (w *writer) loop(s *ir.Stmt) {
	w.declareCarried(s)
	if s.Op == ir.While {
		w.while(s.Test())
	} else {
		i := w.names.fresh(cmp.Or(s.Index().Name, "i"))
		w.text[s.Index()] = i
		w.line("for %[1]s := %[2]s; %[1]s < %[3]s; %[1]s++ {", i, w.typed(s.Lo()).text, w.operand(s.Hi()).text)
	}
	if w.onDevice() && s.Body().Contains(ir.Launch) {
		w.leaveIfFailed()
	}
	w.block(s.Body())
	if s.Again() == ir.True {
		w.assign(s.Results, s.Nexts())
	} else {
		again := w.names.fresh("again")
		w.line("%s := %s", again, w.operand(s.Again()).text)
		w.assign(s.Results, s.Nexts())
		w.line("if !%s {\nbreak\n}", again)
	}
	w.line("}")
}

// while starts a loop, with its test in the head if that is one expression.
func (w *writer) while(test *ir.Block) {
	w.chooseInlined(test)
	if c := test.Yield[0]; c != ir.True && !slices.ContainsFunc(test.Stmts, func(s *ir.Stmt) bool { return !isExpression(s) || !w.inlined[s.Result()] }) {
		w.line("for %s {", w.operand(c).text)
		return
	}
	w.line("for {")
	w.block(test)
	w.breakUnless(test.Yield[0])
}

func (w *writer) breakUnless(c *ir.Value) {
	if c != ir.True {
		w.line("if %s {\nbreak\n}", w.negation(c).text)
	}
}

// try calls a nest, and runs the loop itself if the nest's guard fails.
func (w *writer) try(s *ir.Stmt) {
	args := w.operands(s.Args)
	if s.Callee.Body.Contains(ir.Begin) {
		args = append([]string{"nil"}, args...)
	}
	call, results := s.Callee.Name+"("+strings.Join(args, ", ")+")", ir.Scalars(s.Results)
	w.comment("%s", s.Pos)
	if len(results) == 0 {
		w.line("if !%s {", call)
	} else {
		var left []string
		for _, v := range results {
			left = append(left, w.name(v))
		}
		ok := w.names.fresh("ok")
		w.line("%s, %s := %s\nif !%[2]s {", strings.Join(left, ", "), ok, call)
		for _, v := range results {
			w.keep(v)
		}
	}
	w.block(s.Blocks[0])
	w.assign(s.Results, s.Blocks[0].Yield)
	w.line("}")
}

func (w *writer) call(s *ir.Stmt) {
	call := s.Callee.Name + "(" + strings.Join(w.operands(s.Args), ", ") + ")"
	var left []string
	used := false
	for _, v := range ir.Scalars(s.Results) {
		if w.uses[v] == 0 {
			left = append(left, "_")
		} else {
			left, used = append(left, w.name(v)), true
		}
	}
	if used {
		call = strings.Join(left, ", ") + " := " + call
	}
	w.line("%s", call)
}
