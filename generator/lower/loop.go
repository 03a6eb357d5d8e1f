package lower

import (
	"go/ast"
	"go/token"
	"go/types"
	"math"

	"github.com/futgen/futgen/ir"
)

// iteration lowers one pass through a loop's body, and returns whether the loop goes on.
func (l *lowerer) iteration(body *ast.BlockStmt, label *types.Label) *ir.Value {
	return l.fallsThrough(func() {
		l.withTarget(continueJump, label, func() { l.statements(body.List) })
	})
}

func (l *lowerer) markLoop(loop *ir.Stmt, s ast.Stmt) {
	if l.outside != nil && !l.outside.isTail && s == l.outside.stmts[0] && len(l.active) == 0 {
		loop.Flags |= ir.Nest
	}
	if l.Directives(s).Independent {
		loop.Flags |= ir.Independent
	}
}

// forStmt lowers a for statement as a While. A later pass finds those that count.
func (l *lowerer) forStmt(s *ast.ForStmt, label *types.Label) {
	l.optional(s.Init)
	loop := l.b.Stmt(ir.While)
	loop.Blocks = []*ir.Block{{Yield: []*ir.Value{ir.True}}, {Yield: []*ir.Value{ir.True}}}
	l.markLoop(loop, s)
	test := func() *ir.Value {
		if s.Cond == nil {
			return ir.True
		}
		return l.condition(s.Cond)
	}
	l.fillLoop(loop, test, func() *ir.Value {
		again := l.iteration(s.Body, label)
		if again == ir.True || l.postIsPrivate(s) {
			l.optional(s.Post)
		} else {
			l.when(again, func() { l.optional(s.Post) })
		}
		return again
	})
}

// postIsPrivate reports whether the post statement of s only steps the loop's own variables. Then it can also run
// after a break, which leaves them plain induction variables.
func (l *lowerer) postIsPrivate(s *ast.ForStmt) bool {
	var targets, operands []ast.Expr
	switch post := s.Post.(type) {
	case *ast.ExprStmt, *ast.SendStmt:
		return false
	case *ast.IncDecStmt:
		targets = []ast.Expr{post.X}
	case *ast.AssignStmt:
		if post.Tok != token.ASSIGN && post.Tok != token.ADD_ASSIGN && post.Tok != token.SUB_ASSIGN {
			return false
		}
		targets, operands = post.Lhs, post.Rhs
	}
	for _, e := range targets {
		if id, ok := e.(*ast.Ident); !ok || l.Info.Uses[id] == nil || l.Info.Uses[id].Parent() != l.Info.Scopes[s] {
			return false
		}
	}
	for _, e := range operands {
		if !l.isSum(e) {
			return false
		}
	}
	return true
}

// isSum reports whether e only adds and subtracts variables and constants.
func (l *lowerer) isSum(e ast.Expr) bool {
	if sum, ok := e.(*ast.BinaryExpr); ok && (sum.Op == token.ADD || sum.Op == token.SUB) {
		return l.isSum(sum.X) && l.isSum(sum.Y)
	}
	_, isName := e.(*ast.Ident)
	return isName || l.Info.Types[e].Value != nil
}

// A sequence is what a range clause walks.
type sequence struct {
	length  *ir.Value
	keyType ir.Type
	element func(index *ir.Value) place
	frozen  *memory // memory that is read in place of a copy, and so must not change
}

func (l *lowerer) rangeStmt(s *ast.RangeStmt, label *types.Label) {
	if is[*types.Signature](l.typeOf(s.X)) {
		l.rangeFunc(s, label)
		return
	}
	if isString(l.typeOf(s.X)) {
		l.rangeString(s, label)
		return
	}
	id, _ := s.Value.(*ast.Ident)
	wantsElements := s.Value != nil && (id == nil || id.Name != "_")
	seq := l.sequence(s, wantsElements)
	loop := l.b.Loop(ir.Int64(0), seq.length)
	l.markLoop(loop, s)
	l.fillLoop(loop, nil, func() *ir.Value {
		left, values := []ast.Expr{s.Key}, []value{scalar{l.b.Convert(seq.keyType, loop.Index())}}
		if wantsElements {
			p := seq.element(loop.Index())
			if m, ok := p.(memoryPlace); ok {
				p = m.named(types.ExprString(s.X) + "[" + keyName(s) + "]")
			}
			left, values = append(left, s.Value), append(values, p.load(l))
		}
		l.evaluateCalls(left...)
		l.assign(left, values)
		return l.iteration(s.Body, label)
	})
	if seq.frozen != nil && ir.MayMeet(loop.Writes(), seq.frozen.loaded(l)) {
		l.decline("the loop", "may change the large array whose copy it ranges over")
	}
}

func keyName(s *ast.RangeStmt) string {
	if name := types.ExprString(s.Key); name != "_" {
		return name
	}
	return "…"
}

func (l *lowerer) sequence(s *ast.RangeStmt, wantsElements bool) sequence {
	t, operand := l.typeOf(s.X), l.outside.hoistedOperand(s)
	if operand == nil {
		if l.evaluateCalls(s.X); is[*types.Array](t) || is[*types.Pointer](t) {
			return l.arraySequence(s.X, wantsElements)
		}
		operand = l.expr(l.withoutCopy(s.X))
	}
	if n, ok := operand.(scalar); ok {
		length := n.Value
		if n.Type == ir.U64 {
			length = l.b.Op(ir.Min, length, ir.Const(n.Type, math.MaxInt64)) // no loop gets further
		}
		return sequence{length: l.b.Convert(ir.I64, length), keyType: n.Type}
	}
	r, ok := operand.(reference)
	if !ok || !is[*types.Slice](t) {
		l.decline("the range over "+types.ExprString(s.X), "is over a map or a channel")
	}
	return sequence{length: r.len(), keyType: ir.I64, element: func(i *ir.Value) place { return l.element(r, referent(t), i) }}
}

func (l *lowerer) arraySequence(e ast.Expr, wantsElements bool) sequence {
	t := l.typeOf(e)
	array, byValue := t.Underlying().(*types.Array)
	if !byValue {
		array = referent(t).Underlying().(*types.Array)
	}
	seq := sequence{length: ir.Int64(array.Len()), keyType: ir.I64}
	if !wantsElements {
		if l.holdsCall(e) { // or else the length is a constant, and Go does not evaluate e
			l.expr(e)
		}
		return seq
	}
	p, _ := l.throughPointer(l.place(e), t)
	if m, inMemory := p.(memoryPlace); byValue && inMemory && leaves(array) > maxLeaves {
		seq.frozen = m.memory
	} else if byValue {
		p = l.newPlace("", array, p.load(l))
	}
	seq.element = func(i *ir.Value) place { return l.arrayElement(p, array, i) }
	return seq
}

func (l *lowerer) holdsCall(e ast.Expr) bool {
	for node := range ast.Preorder(e) {
		if call, ok := node.(*ast.CallExpr); ok && l.isOrdered(call) && l.Info.Types[call].Value == nil {
			return true
		}
	}
	return false
}
