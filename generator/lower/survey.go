package lower

import (
	"go/ast"
	"go/token"
	"go/types"
	"iter"
	"slices"
)

// A survey is what a region needs to know of the whole function that holds it.
type survey struct {
	addressed map[*types.Var]bool
	assigned  map[*types.Var]bool           // after their declarations
	initial   map[*types.Var]ast.Expr       // what each is declared with
	captors   map[*types.Var][]*ast.FuncLit // the literals that use each, and do not declare it
	lastUse   map[*types.Var]token.Pos
	parents   map[ast.Node]ast.Node // for each loop and function literal, the innermost one around it
	hasGoto   bool
}

// Surveys remembers what has been found out about functions, so that one with many regions is read only once.
type Surveys map[*ast.FuncDecl]*survey

func (s *Source) survey(decl *ast.FuncDecl) *survey {
	found := s.Surveys[decl]
	if found == nil {
		if found = newSurvey(s.Info, decl); s.Surveys != nil {
			s.Surveys[decl] = found
		}
	}
	return found
}

func newSurvey(info *types.Info, decl *ast.FuncDecl) *survey {
	s := &survey{
		addressed: map[*types.Var]bool{}, assigned: map[*types.Var]bool{}, initial: map[*types.Var]ast.Expr{},
		captors: map[*types.Var][]*ast.FuncLit{}, lastUse: map[*types.Var]token.Pos{}, parents: map[ast.Node]ast.Node{},
	}
	mark := func(set map[*types.Var]bool, exprs ...ast.Expr) {
		for _, e := range exprs {
			set[holder(info, e)] = true
		}
	}
	declare := func(name, value ast.Expr) {
		id, _ := name.(*ast.Ident)
		if v, ok := info.Defs[id].(*types.Var); ok {
			s.initial[v] = ast.Unparen(value)
		}
	}
	ast.PreorderStack(decl, nil, func(node ast.Node, stack []ast.Node) bool {
		if repeats(node) {
			s.noteParent(node, stack)
		}
		switch n := node.(type) {
		case *ast.UnaryExpr:
			if n.Op == token.AND {
				mark(s.addressed, n.X)
			}
		case *ast.SliceExpr:
			if is[*types.Array](info.TypeOf(n.X)) {
				mark(s.addressed, n.X)
			}
		case *ast.SelectorExpr:
			if m := info.Selections[n]; m != nil && m.Kind() == types.MethodVal && !is[*types.Pointer](m.Recv()) &&
				is[*types.Pointer](m.Obj().(*types.Func).Signature().Recv().Type()) {
				mark(s.addressed, n.X)
			}
		case *ast.AssignStmt:
			mark(s.assigned, n.Lhs...)
			for k := 0; len(n.Lhs) == len(n.Rhs) && k < len(n.Lhs); k++ {
				declare(n.Lhs[k], n.Rhs[k])
			}
		case *ast.ValueSpec:
			for k := 0; len(n.Names) == len(n.Values) && k < len(n.Names); k++ {
				declare(n.Names[k], n.Values[k])
			}
		case *ast.IncDecStmt:
			mark(s.assigned, n.X)
		case *ast.RangeStmt:
			mark(s.assigned, n.Key, n.Value)
		case *ast.BranchStmt:
			s.hasGoto = s.hasGoto || n.Tok == token.GOTO
		case *ast.Ident:
			if v, ok := info.Uses[n].(*types.Var); ok {
				s.noteUse(v, n, stack)
			}
		}
		return true
	})
	return s
}

// repeats reports whether n is a loop or a function literal, whose statements may run many times.
func repeats(n ast.Node) bool {
	switch n.(type) {
	case *ast.ForStmt, *ast.RangeStmt, *ast.FuncLit:
		return true
	}
	return false
}

func (s *survey) noteParent(n ast.Node, stack []ast.Node) {
	for _, outer := range slices.Backward(stack) {
		if repeats(outer) {
			s.parents[n] = outer
			return
		}
	}
}

func (s *survey) noteUse(v *types.Var, use *ast.Ident, stack []ast.Node) {
	s.lastUse[v] = max(s.lastUse[v], use.Pos())
	for _, outer := range stack {
		if literal, ok := outer.(*ast.FuncLit); ok && v.Pos() < literal.Pos() {
			s.captors[v] = append(s.captors[v], literal)
		}
	}
}

// around yields the loops and function literals that hold a region's first statement, innermost first.
func (s *survey) around(first ast.Stmt) iter.Seq[ast.Node] {
	return func(yield func(ast.Node) bool) {
		for n := s.parents[first]; n != nil && yield(n); n = s.parents[n] {
		}
	}
}

// holder returns the already declared variable whose own storage holds e, or nil.
func holder(info *types.Info, e ast.Expr) *types.Var {
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		v, _ := info.Uses[e].(*types.Var)
		return v
	case *ast.SelectorExpr:
		if s := info.Selections[e]; s != nil && !is[*types.Pointer](s.Recv()) {
			return holder(info, e.X)
		}
	case *ast.IndexExpr:
		if is[*types.Array](info.TypeOf(e.X)) {
			return holder(info, e.X)
		}
	}
	return nil
}
