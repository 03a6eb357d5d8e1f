package lower

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/futgen/futgen/ir"
)

// A loop that takes too long to rehearse runs once, and sets aside what it would append, in a place for each
// iteration. That is a map. A cheap filter then does the appending.

// A collection is what a loop has set aside.
type collection struct {
	values, taken reference
	position      func() *ir.Value // of the current iteration
}

// collect lowers a loop with one append, and reports false if its iterations have no places.
func (l *lowerer) collect(loop ast.Stmt, a *appended, lower func()) bool {
	if len(a.calls) != 1 || !a.single || !isPlain(a.place.elem) {
		return false
	}
	size, position := l.positions(loop)
	if size == nil {
		return false
	}
	elem, boolean := a.place.elem, types.Typ[types.Bool]
	c := &collection{l.allocate(l.newMemory("values"), elem, size, size), l.allocate(l.newMemory("taken"), boolean, size, size), position}
	l.frame.collections[a.calls[0]] = c
	lower()
	delete(l.frame.collections, a.calls[0])

	eachTaken := func(do func(i *ir.Value)) {
		l.repeat(size, func(i *ir.Value) {
			l.when(l.element(c.taken, boolean, i).load(l).(scalar).Value, func() { do(i) })
		})
	}
	count := l.scope.declare("count", ir.Int64(0))
	eachTaken(func(*ir.Value) { l.scope.write(count, l.b.Op(ir.Add, l.scope.read(count), ir.Int64(1))) })
	old := a.place.load(l).(reference)
	now := l.reserve(old, elem, l.scope.read(count))
	length := l.scope.declare("len("+a.place.name+")", now.len())
	eachTaken(func(i *ir.Value) {
		l.element(now, elem, l.scope.read(length)).store(l, l.element(c.values, elem, i).load(l))
		l.scope.write(length, l.b.Op(ir.Add, l.scope.read(length), ir.Int64(1)))
	})
	now.view[lenField] = l.scope.read(length)
	a.place.store(l, now)
	l.fillSpareRoom(old, now, elem)
	return true
}

func (c *collection) add(l *lowerer, elem types.Type, v value) {
	at := l.checkIndex(c.position(), c.values.len())
	l.element(c.values, elem, at).store(l, v)
	l.element(c.taken, types.Typ[types.Bool], at).store(l, scalar{ir.True})
}

// positions gives each iteration of a loop a number of its own, below a size that is about some slice's length.
// The size is nil if the loop is not of such a form.
func (l *lowerer) positions(loop ast.Stmt) (size *ir.Value, position func() *ir.Value) {
	if s, ok := loop.(*ast.RangeStmt); ok {
		if !is[*types.Slice](l.typeOf(s.X)) || l.holdsCall(s.X) {
			return nil, nil
		}
		return l.reference(s.X).len(), func() *ir.Value { return l.scope.innermostLoop().Index() }
	}
	s := loop.(*ast.ForStmt)
	start, starts := s.Init.(*ast.AssignStmt)
	test, tests := s.Cond.(*ast.BinaryExpr)
	step, steps := s.Post.(*ast.IncDecStmt)
	if !starts || !tests || !steps || start.Tok != token.DEFINE || len(start.Lhs) != 1 || step.Tok != token.INC {
		return nil, nil
	}
	counter := l.Info.Defs[start.Lhs[0].(*ast.Ident)].(*types.Var)
	limit := test.Y
	if less, ok := limit.(*ast.BinaryExpr); ok && less.Op == token.SUB && l.isCount(less.Y) {
		limit = less.X
	}
	measured := l.measured(limit)
	if measured == nil || !l.isCount(start.Rhs[0]) || test.Op != token.LSS && test.Op != token.LEQ ||
		holder(l.Info, test.X) != counter || holder(l.Info, step.X) != counter || l.mayAssign(s.Body, counter, measured) {
		return nil, nil
	}
	r, ok := l.variable(measured).load(l).(reference)
	if !ok {
		return nil, nil
	}
	return l.b.Op(ir.Add, r.len(), ir.Int64(1)), func() *ir.Value { return l.variable(counter).load(l).(scalar).Value }
}

// measured returns the local variable x of len(x), or nil.
func (l *lowerer) measured(e ast.Expr) *types.Var {
	call, ok := e.(*ast.CallExpr)
	if !ok || l.calleeOf(call) != types.Universe.Lookup("len") {
		return nil
	}
	id, _ := call.Args[0].(*ast.Ident)
	if v, ok := l.Info.Uses[id].(*types.Var); ok && v.Kind() != types.PackageVar && !is[*types.Pointer](l.resolve(v.Type())) {
		return v
	}
	return nil
}

// isCount reports whether e is a length or a constant that is not negative.
func (l *lowerer) isCount(e ast.Expr) bool {
	if c := l.Info.Types[e].Value; c != nil {
		return constantOf(ir.I64, c).Int() >= 0
	}
	return l.measured(e) != nil
}

// mayAssign reports whether body could change one of the variables: it assigns to it, takes its address, or calls a
// function value.
func (l *lowerer) mayAssign(body ast.Stmt, variables ...*types.Var) bool {
	for node := range ast.Preorder(body) {
		var targets []ast.Expr
		switch n := node.(type) {
		case *ast.AssignStmt:
			targets = n.Lhs
		case *ast.IncDecStmt:
			targets = []ast.Expr{n.X}
		case *ast.RangeStmt:
			targets = []ast.Expr{n.Key, n.Value}
		case *ast.UnaryExpr:
			targets = []ast.Expr{n.X}
		case *ast.StarExpr:
			return true
		case *ast.CallExpr:
			if _, isValue := l.calleeOf(n).(*types.Var); isValue {
				return true
			}
		}
		if slices.ContainsFunc(targets, func(e ast.Expr) bool { return e != nil && slices.Contains(variables, holder(l.Info, e)) }) {
			return true
		}
	}
	return false
}
