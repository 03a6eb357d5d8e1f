package lower

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
)

// isResumable reports whether a copy of the region's loop could run its last iterations, given only their number and
// the region's outputs. So the loop must count by ones in an int, up to an end that can be evaluated again.
func (o *outside) isResumable(site Site) bool {
	l := o.l
	if site.Loop == nil || site.Label != nil || o.dropsState || l.allocates || len(l.user.TypeArgs) > 0 || holdsNode(site.Loop, isLabelled) {
		return false
	}
	for _, name := range []string{"int", "len"} { // the copy needs them
		if _, meaning := l.Info.Scopes[site.Loop].LookupParent(name, site.Loop.Pos()); meaning != types.Universe.Lookup(name) {
			return false
		}
	}
	isInt := func(e ast.Expr) bool { return types.Default(l.Info.TypeOf(e)) == types.Typ[types.Int] }
	if s, ok := site.Loop.(*ast.RangeStmt); ok {
		return s.Tok != token.ASSIGN && (is[*types.Slice](l.Info.TypeOf(s.X)) || isInt(s.X)) && (site.Hoisted || o.isSteady(s.X))
	}
	s := site.Loop.(*ast.ForStmt)
	start, starts := s.Init.(*ast.AssignStmt)
	test, tests := s.Cond.(*ast.BinaryExpr)
	step, steps := s.Post.(*ast.IncDecStmt)
	if !starts || !tests || !steps || start.Tok != token.DEFINE || len(start.Lhs) != 1 || step.Tok != token.INC || test.Op != token.LSS {
		return false
	}
	counter := l.Info.Defs[start.Lhs[0].(*ast.Ident)].(*types.Var)
	isCounter := func(n ast.Node) bool { id, _ := n.(*ast.Ident); return l.Info.Uses[id] == counter }
	return isInt(test.X) && isCounter(test.X) && isCounter(step.X) && !o.isShared(counter) && !l.mayAssign(s.Body, counter) &&
		!holdsNode(test.Y, isCounter) && o.isSteady(test.Y) // even a constant may name it, as len(grid[i]) does
}

func holdsNode(root ast.Node, match func(ast.Node) bool) bool {
	return slices.ContainsFunc(slices.Collect(ast.Preorder(root)), match)
}

func isLabelled(n ast.Node) bool { _, ok := n.(*ast.LabeledStmt); return ok }

// isSteady reports whether the region cannot change the value of e, an integer or a slice in the header of its loop.
func (o *outside) isSteady(e ast.Expr) bool {
	l := o.l
	if e == nil || l.Info.Types[e].Value != nil {
		return true
	}
	switch e := e.(type) {
	case *ast.ParenExpr:
		return o.isSteady(e.X)
	case *ast.BinaryExpr:
		return (e.Op == token.ADD || e.Op == token.SUB || e.Op == token.MUL) && o.isSteady(e.X) && o.isSteady(e.Y)
	case *ast.SliceExpr:
		return is[*types.Slice](l.Info.TypeOf(e.X)) && !slices.ContainsFunc([]ast.Expr{e.X, e.Low, e.High, e.Max}, func(e ast.Expr) bool { return !o.isSteady(e) })
	case *ast.CallExpr:
		return l.calleeOf(e) == types.Universe.Lookup("len") && o.isSteady(e.Args[0])
	case *ast.SelectorExpr: // a region stores no slice or pointer in the caller's memory
		return referent(l.Info.TypeOf(e)) != nil && l.Info.Selections[e] != nil && o.isSteady(e.X)
	case *ast.Ident:
		v, ok := l.Info.Uses[e].(*types.Var)
		isOutput := func(s outsideScalar) bool { return s.Var == v && l.scope.read(s.cell) != s.param }
		return ok && (!isPlain(v.Type()) || v.Kind() != types.PackageVar && !o.isShared(v) && !slices.ContainsFunc(o.scalars, isOutput))
	}
	return false
}
