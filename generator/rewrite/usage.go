package rewrite

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
)

// A usage records how a function uses its expressions and variables, which decides the accessors it gets.
type usage struct {
	info *types.Info
	// locals holds the names that the function declares.
	locals map[string]bool
	// shared holds the local variables that a call could change: their address is taken, or a literal captures them.
	shared map[types.Object]bool
	// assigned holds the expressions that are assigned to, in whole or in part.
	assigned map[ast.Expr]bool
	// soleTarget holds those that are all that their statement assigns to.
	soleTarget map[ast.Expr]bool
	// called holds the selectors that are called on the spot, in a call that can take the receiver as an argument.
	called map[*ast.SelectorExpr]bool
	// addressed holds the composite literals whose address is taken.
	addressed map[*ast.CompositeLit]bool
	// onlyLength holds the arrays that are not evaluated, because only their length is wanted.
	onlyLength map[ast.Expr]bool
	// beforeCall holds the selectors that gc evaluates after a call which is written after them.
	beforeCall map[*ast.SelectorExpr]bool
	// lastCall remembers, of the nodes that have been searched, where the last call in each starts.
	lastCall map[ast.Node]token.Pos
}

func findUsage(info *types.Info, decl *ast.FuncDecl) *usage {
	u := &usage{
		info:       info,
		locals:     map[string]bool{},
		shared:     map[types.Object]bool{},
		assigned:   map[ast.Expr]bool{},
		soleTarget: map[ast.Expr]bool{},
		called:     map[*ast.SelectorExpr]bool{},
		addressed:  map[*ast.CompositeLit]bool{},
		onlyLength: map[ast.Expr]bool{},
		beforeCall: map[*ast.SelectorExpr]bool{},
		lastCall:   map[ast.Node]token.Pos{},
	}
	ast.PreorderStack(decl, nil, func(n ast.Node, stack []ast.Node) bool {
		switch n := n.(type) {
		case *ast.Ident:
			// The variable of a type switch is defined as nil.
			if obj, defined := info.Defs[n]; defined && n != decl.Name && (obj == nil || obj.Parent() != nil) {
				u.locals[n.Name] = true
			}
			if obj := info.Uses[n]; obj != nil && slices.ContainsFunc(stack, func(n ast.Node) bool { return is[*ast.FuncLit](n) && !within(n, obj) }) {
				u.shared[obj] = true
			}
		case *ast.UnaryExpr:
			if literal, ok := ast.Unparen(n.X).(*ast.CompositeLit); ok && n.Op == token.AND {
				u.addressed[literal] = true
			} else if n.Op == token.AND {
				u.share(n.X)
			}
		case *ast.SliceExpr:
			if u.isArray(n.X) {
				u.share(n.X)
			}
		case *ast.SelectorExpr:
			if s := info.Selections[n]; s != nil {
				if s.Kind() == types.MethodVal && isPointer(receiverType(s.Obj().(*types.Func))) && !isPointer(s.Recv()) {
					u.share(n.X)
				}
				u.beforeCall[n] = u.precedesCall(n, stack)
			}
		case *ast.AssignStmt:
			u.assign(n.Lhs...)
			u.soleTarget[n.Lhs[0]] = soleTarget(n) != nil && !is[*ast.CommClause](stack[len(stack)-1])
		case *ast.IncDecStmt:
			u.assign(n.X)
			u.soleTarget[n.X] = true
		case *ast.RangeStmt:
			u.assign(n.Key, n.Value)
			u.onlyLength[n.X] = n.Value == nil && !u.hasCall(n.X, token.NoPos)
		case *ast.CallExpr:
			if s, ok := n.Fun.(*ast.SelectorExpr); ok {
				u.called[s] = u.takesReceiver(n, s, stack[len(stack)-1])
			}
			if name := u.builtin(n); name == "len" || name == "cap" {
				u.onlyLength[n.Args[0]] = info.Types[n].Value != nil
			}
		}
		return true
	})
	return u
}

// takesReceiver reports whether the call of x.m could become a call of a function with x as its first argument.
func (u *usage) takesReceiver(call *ast.CallExpr, method *ast.SelectorExpr, parent ast.Node) bool {
	if len(call.Args) == 1 && is[*types.Tuple](u.info.TypeOf(call.Args[0])) {
		return false
	}
	// A nil interface panics at the go or defer statement, not when the call is made.
	postponed := is[*ast.GoStmt](parent) || is[*ast.DeferStmt](parent)
	return !postponed || u.info.Selections[method] == nil || !types.IsInterface(u.info.TypeOf(method.X))
}

// soleTarget returns the one expression that s assigns to, or nil.
func soleTarget(s ast.Stmt) ast.Expr {
	switch s := s.(type) {
	case *ast.IncDecStmt:
		return s.X
	case *ast.AssignStmt:
		if len(s.Lhs) == 1 {
			return s.Lhs[0]
		}
	}
	return nil
}

func (u *usage) isArray(e ast.Expr) bool { return is[*types.Array](u.info.TypeOf(e).Underlying()) }

func (u *usage) builtin(call *ast.CallExpr) string {
	if b, ok := callee(u.info, call).(*types.Builtin); ok {
		return b.Name()
	}
	return ""
}

// whole returns the expression whose memory e is a part of, or nil if there is a pointer between them.
func (u *usage) whole(e ast.Expr) ast.Expr {
	switch e := e.(type) {
	case *ast.ParenExpr:
		return e.X
	case *ast.SelectorExpr:
		if u.info.Selections[e] != nil && !isPointer(u.info.TypeOf(e.X)) {
			return e.X
		}
	case *ast.IndexExpr:
		if u.isArray(e.X) {
			return e.X
		}
	}
	return nil
}

// variable returns the variable that e is, or is a part of, or nil.
func (u *usage) variable(e ast.Expr) *types.Var {
	for ; e != nil; e = u.whole(e) {
		if id, ok := e.(*ast.Ident); ok {
			v, _ := u.info.Uses[id].(*types.Var)
			return v
		}
	}
	return nil
}

func (u *usage) share(e ast.Expr) {
	if v := u.variable(e); v != nil {
		u.shared[v] = true
	}
}

func (u *usage) assign(targets ...ast.Expr) {
	for _, e := range targets {
		for ; e != nil; e = u.whole(e) {
			u.assigned[e] = true
		}
	}
}

// private reports whether v is a variable that only the statements of its own function can change.
func (u *usage) private(v *types.Var) bool { return v != nil && !isPackageLevel(v) && !u.shared[v] }

// precedesCall reports whether a call follows e in its statement, and no call around e forces it to be evaluated first.
func (u *usage) precedesCall(e ast.Expr, stack []ast.Node) bool {
	for _, n := range slices.Backward(stack) {
		switch n.(type) {
		case *ast.AssignStmt, *ast.ReturnStmt, *ast.SendStmt, *ast.ValueSpec, ast.Expr:
			if u.hasCall(n, e.End()) {
				return true
			}
			if !u.isCall(n) {
				continue
			}
		}
		break
	}
	return false
}

// hasCall reports whether n holds a call that starts after the given position.
func (u *usage) hasCall(n ast.Node, after token.Pos) bool {
	if _, searched := u.lastCall[n]; !searched {
		last := token.NoPos
		ast.Inspect(n, func(inner ast.Node) bool {
			known, searched := u.lastCall[inner]
			if last = max(last, known); u.isCall(inner) {
				last = max(last, inner.Pos())
			}
			return !searched && !is[*ast.FuncLit](inner)
		})
		u.lastCall[n] = last
	}
	return u.lastCall[n] > after
}

// isCall reports whether n is a call or a receive, and so may change memory.
func (u *usage) isCall(n ast.Node) bool {
	switch n := n.(type) {
	case *ast.UnaryExpr:
		return n.Op == token.ARROW
	case *ast.CallExpr:
		return !u.info.Types[n.Fun].IsType() && u.info.Types[n].Value == nil &&
			!slices.Contains([]string{"len", "cap", "min", "max"}, u.builtin(n)) && packagePath(callee(u.info, n)) != "math"
	}
	return false
}

// stableValue reports whether no call can change the value of e.
func (u *usage) stableValue(e ast.Expr) bool {
	switch e := ast.Unparen(e).(type) {
	case *ast.BinaryExpr:
		return u.stableValue(e.X) && u.stableValue(e.Y)
	case *ast.Ident:
		if u.private(u.variable(e)) {
			return true
		}
	}
	return u.info.Types[e].Value != nil || u.isCall(e)
}

// stableBase reports whether no call can change which memory a field or element of e lies in.
func (u *usage) stableBase(e ast.Expr) bool {
	if t := u.info.TypeOf(e).Underlying(); !is[*types.Struct](t) && !is[*types.Array](t) {
		return u.stableValue(e)
	}
	switch e := ast.Unparen(e).(type) {
	case *ast.SelectorExpr:
		s := u.info.Selections[e]
		return s == nil || len(s.Index()) == 1 && u.stableBase(e.X)
	case *ast.IndexExpr:
		return u.stableBase(e.X) && u.stableValue(e.Index)
	case *ast.StarExpr:
		return u.stableValue(e.X)
	}
	return true
}
