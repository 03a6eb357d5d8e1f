package lower

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/futgen/futgen/ir"
)

// labelled lowers a statement under its directives. The label may be nil.
func (l *lowerer) labelled(s ast.Stmt, label *types.Label) {
	defer l.at(s)()
	if len(l.active) == 0 && slices.Contains(l.outside.stmts, s) {
		l.outermost = s
	}
	defer func(outer ir.Flags) { l.b.Flags = outer }(l.b.Flags)
	directives := l.Directives(s)
	if directives.Exact {
		l.b.Flags |= ir.Exact
	}
	if directives.Sequential {
		l.b.Flags |= ir.Sequential
	}
	first := len(l.b.Block.Stmts)
	l.statement(s, label)
	if directives.SequentialOuter {
		markOutermostLoops(l.b.Block.Stmts[first:])
	}
}

func markOutermostLoops(stmts []*ir.Stmt) {
	for _, s := range stmts {
		if s.Op.IsLoop() || s.Op == ir.Call {
			s.Flags |= ir.Sequential
			continue
		}
		for _, arm := range s.Blocks {
			markOutermostLoops(arm.Stmts)
		}
	}
}

func (l *lowerer) statement(s ast.Stmt, label *types.Label) {
	switch s := s.(type) {
	case *ast.EmptyStmt:
	case *ast.LabeledStmt:
		label, _ := l.Info.Defs[s.Label].(*types.Label)
		l.labelled(s.Stmt, label)
	case *ast.BlockStmt:
		l.statements(s.List)
	case *ast.ExprStmt:
		l.values(s.X)
	case *ast.DeclStmt:
		l.declaration(s.Decl.(*ast.GenDecl))
	case *ast.AssignStmt:
		l.assignment(s)
	case *ast.IncDecStmt:
		l.increment(s)
	case *ast.IfStmt:
		l.optional(s.Init)
		switch c := l.condition(s.Cond); c {
		case ir.True:
			l.labelled(s.Body, nil)
		case ir.False: // as err != nil is, whose arm could not be lowered
			l.optional(s.Else)
		default:
			l.branch(c, func() { l.labelled(s.Body, nil) }, func() { l.optional(s.Else) })
		}
	case *ast.SwitchStmt:
		l.withTarget(breakJump, label, func() { l.switchStmt(s) })
	case *ast.ForStmt:
		l.withRoom(s, func() { l.withTarget(breakJump, label, func() { l.forStmt(s, label) }) })
	case *ast.RangeStmt:
		l.withRoom(s, func() { l.withTarget(breakJump, label, func() { l.rangeStmt(s, label) }) })
	case *ast.GoStmt:
		l.goStmt(s)
	case *ast.DeferStmt:
		l.deferStmt(s)
	case *ast.BranchStmt:
		l.branchStmt(s)
	case *ast.ReturnStmt:
		l.returnStmt(s)
	default:
		l.decline("the statement", "is of a kind that is not compiled")
	}
}

func (l *lowerer) optional(s ast.Stmt) {
	if s != nil {
		l.labelled(s, nil)
	}
}

func (l *lowerer) rightSides(exprs []ast.Expr) (values []value) {
	l.evaluateCalls(exprs...)
	for _, e := range exprs {
		if _, isCall := ast.Unparen(e).(*ast.CallExpr); !isCall && is[*types.Tuple](l.Info.TypeOf(e)) {
			l.unsupported(e) // the comma-ok forms
		}
		values = append(values, l.values(e)...)
	}
	return values
}

func (l *lowerer) declaration(decl *ast.GenDecl) {
	if decl.Tok != token.VAR {
		return
	}
	for _, spec := range decl.Specs {
		spec := spec.(*ast.ValueSpec)
		values := l.rightSides(spec.Values)
		for k, name := range spec.Names {
			v := l.Info.Defs[name].(*types.Var)
			if t := l.resolve(v.Type()); values == nil && isWaitGroup(t) {
				l.frame.places[v] = groupPlace{l.scope.declare(v.Name(), ir.Int64(0))}
			} else if values == nil {
				l.declare(v, zeroOf(t))
			} else {
				l.declare(v, assignable(t, values[k]))
			}
		}
	}
}

func (l *lowerer) assignment(s *ast.AssignStmt) {
	l.evaluateCalls(s.Lhs...)
	if s.Tok != token.ASSIGN && s.Tok != token.DEFINE {
		op := s.Tok - token.ADD_ASSIGN + token.ADD
		l.evaluateCalls(s.Rhs...)
		if complexPart(l.typeOf(s.Lhs[0])) != nil {
			p := l.place(s.Lhs[0])
			p.store(l, l.complexBinary(s.Lhs[0], op, p.load(l), l.expr(s.Rhs[0])))
			return
		}
		l.update(s.Lhs[0], op, func(ir.Type) *ir.Value { return l.rightOperand(op, s.Rhs[0]) })
		return
	}
	l.assign(s.Lhs, l.rightSides(s.Rhs))
}

// assign finds every place on the left before it stores to any. Identifiers that are being defined are declared.
func (l *lowerer) assign(left []ast.Expr, values []value) {
	places := make([]place, len(left))
	for k, e := range left {
		id, _ := e.(*ast.Ident)
		if v, ok := l.Info.Defs[id].(*types.Var); ok {
			l.declare(v, values[k])
		} else if e != nil {
			places[k] = l.place(e)
		}
	}
	for k, p := range places {
		if p != nil {
			restore := l.at(left[k])
			p.store(l, values[k])
			restore()
		}
	}
}

func (l *lowerer) increment(s *ast.IncDecStmt) {
	l.evaluateCalls(s.X)
	op := token.ADD
	if s.Tok == token.DEC {
		op = token.SUB
	}
	l.update(s.X, op, func(t ir.Type) *ir.Value { return ir.Eval(ir.Convert, t, ir.Int64(1)) })
}

// update is e op= operand.
func (l *lowerer) update(e ast.Expr, op token.Token, operand func(ir.Type) *ir.Value) {
	p := l.place(e)
	old, ok := p.load(l).(scalar)
	if !ok {
		l.unsupported(e)
	}
	p.store(l, scalar{l.binary(op, old.Value, operand(old.Type))})
}

// switchStmt lowers a switch as a chain of branches.
func (l *lowerer) switchStmt(s *ast.SwitchStmt) {
	l.optional(s.Init)
	var tag value = scalar{ir.True}
	var tagType types.Type = types.Typ[types.Bool]
	if s.Tag != nil {
		if tag, tagType = l.full(s.Tag), l.typeOf(s.Tag); !isPlain(tagType) && !isString(tagType) {
			l.unsupported(s.Tag)
		}
	}
	clauses := s.Body.List
	clause := func(k int) *ast.CaseClause { return clauses[k].(*ast.CaseClause) }

	var matches func(cases []ast.Expr) *ir.Value
	matches = func(cases []ast.Expr) *ir.Value {
		var first *ir.Value
		if t := l.typeOf(cases[0]); isPlain(t) {
			first = l.equal(tagType, tag, l.full(cases[0]))
		} else if isString(t) {
			first = l.equalText(tag, l.full(cases[0]))
		}
		if first == nil {
			l.unsupported(cases[0])
		}
		if len(cases) == 1 {
			return first
		}
		return l.shortCircuit(token.LOR, first, func() *ir.Value { return matches(cases[1:]) })
	}
	run := func(k int) {
		body := clause(k).Body
		for ; endsInFallthrough(clause(k).Body); k++ {
			body = slices.Concat(body, clause(k+1).Body)
		}
		l.statements(body)
	}
	var try func(k int)
	try = func(k int) {
		switch {
		case k == len(clauses):
			for k := range clauses {
				if clause(k).List == nil {
					run(k)
				}
			}
		case clause(k).List == nil:
			try(k + 1)
		default:
			l.branch(matches(clause(k).List), func() { run(k) }, func() { try(k + 1) })
		}
	}
	try(0)
}

func endsInFallthrough(body []ast.Stmt) bool {
	for _, s := range slices.Backward(body) {
		switch s := s.(type) {
		case *ast.EmptyStmt:
			continue
		case *ast.LabeledStmt:
			return endsInFallthrough([]ast.Stmt{s.Stmt})
		case *ast.BranchStmt:
			return s.Tok == token.FALLTHROUGH
		}
		break
	}
	return false
}
