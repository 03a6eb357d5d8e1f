package rewrite

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"strings"

	"github.com/dave/dst"
)

// The copy of a generic function stays generic. Each of its loops chooses among the regions of the instances:
//
//	asWritten := false
//	switch {
//	case rt.Is[T, float32]():
//		if !kernel.Loop9(rt.SliceOf(x), rt.Cast[float32](a)) {
//			asWritten = true
//		}
//	default:
//		asWritten = true
//	}
//	if asWritten {
//		for i := range x { ... }
//	}

// needsWrapper reports whether the name at the end of stack is of a generic method that is not called on the spot.
// Its copy, being a function, could then not take its place.
func (p *planner) needsWrapper(caller, helper *function, stack []ast.Node) bool {
	if helper.decl.Recv == nil || !isGeneric(helper.obj) {
		return false
	}
	selector := stack[len(stack)-1].(*ast.SelectorExpr)
	return p.pkg.Info.Selections[selector].Kind() != types.MethodVal || !caller.usageIn(p.pkg).called[selector]
}

// dispatch makes n the fallback of whichever version of loop is for the type arguments.
func (c *copier) dispatch(versions []*version, n dst.Stmt, loop ast.Stmt) dst.Stmt {
	if c.instance = versions[0].instance; c.instanceTest(loop.Pos()) == "" { // it is the only one, since it comes last
		return c.guardWith(versions[0].loops[loop], n, loop)
	}
	flag := c.names.local("asWritten")
	giveWay := func() dst.Stmt { return onItsOwnLine(assign(verbatim(flag), verbatim("true"))) }
	cases, otherwise := &dst.BlockStmt{}, giveWay()
	for _, v := range versions {
		c.instance = v.instance
		try := onItsOwnLine(c.guardWith(v.loops[loop], giveWay(), loop))
		if test := c.instanceTest(loop.Pos()); test != "" {
			cases.List = append(cases.List, &dst.CaseClause{List: []dst.Expr{verbatim(test)}, Body: []dst.Stmt{try}})
		} else {
			otherwise = try
		}
	}
	cases.List = append(cases.List, &dst.CaseClause{Body: []dst.Stmt{otherwise}})
	whole := &dst.BlockStmt{List: []dst.Stmt{
		onItsOwnLine(&dst.AssignStmt{Lhs: []dst.Expr{verbatim(flag)}, Tok: token.DEFINE, Rhs: []dst.Expr{verbatim("false")}}),
		&dst.SwitchStmt{Body: cases},
		&dst.IfStmt{Cond: verbatim(flag), Body: &dst.BlockStmt{List: []dst.Stmt{n}}},
	}}
	c.synchroniseCases(whole, cases.List)
	return whole
}

// instanceTest returns the condition under which the type arguments are like those of the copier's instance.
// It is empty if all are.
func (c *copier) instanceTest(pos token.Pos) string {
	var tests []string
	spell := c.spellerAt(pos).typ
	for k, param := range ownTypeParams(c.fn.obj) {
		if kind := c.instance[k]; kind != types.Invalid {
			c.requirePredeclared(pos, "true", "false")
			tests = append(tests, fmt.Sprintf("%s[%s, %s]()", c.rt("Is"), spell(param), spell(types.Typ[kind])))
		}
	}
	return strings.Join(tests, " && ")
}

// cast converts e between a type parameter and the number that it is like.
func (c *copier) cast(e dst.Expr, to types.Type, pos token.Pos) dst.Expr {
	return call(c.rt("Cast")+"["+c.spellerAt(pos).typ(to)+"]", e)
}

func onItsOwnLine(s dst.Stmt) dst.Stmt {
	s.Decorations().Before, s.Decorations().After = dst.NewLine, dst.NewLine
	return s
}
