package rewrite

import (
	"go/ast"
	"go/token"
	"go/types"

	"github.com/dave/dst"
)

// A region may stop short of an iteration that panics or returns an error. A second copy of the loop runs what is left:
//
//	if left, ok := kernel.Loop9(rt.SliceOf(x)); ok {
//		first := len(x) - int(left)
//		for i, v := range x[first:] { i += first; ... }
//	} else {
//		for i, v := range x { ... }
//	}

// resumption returns the statements that run the last iterations of loop, which [lower.Region.Resumable] has admitted.
// n is its copy.
func (c *copier) resumption(n dst.Stmt, loop ast.Stmt) []dst.Stmt {
	rest, left := dst.Clone(n).(dst.Stmt), call("int", verbatim(c.leftName()))
	*rest.Decorations() = dst.NodeDecs{Before: dst.NewLine, After: dst.NewLine}
	from := func(end dst.Expr) dst.Expr {
		return &dst.BinaryExpr{X: dst.Clone(end).(dst.Expr), Op: token.SUB, Y: left}
	}
	stmts := []dst.Stmt{rest}
	switch s := rest.(type) {
	case *dst.ForStmt:
		s.Init.(*dst.AssignStmt).Rhs[0] = from(s.Cond.(*dst.BinaryExpr).Y)
	case *dst.RangeStmt:
		first, end := c.names.local("first"), s.X
		if is[*types.Slice](c.info.TypeOf(loop.(*ast.RangeStmt).X).Underlying()) {
			end, s.X = call("len", end), &dst.SliceExpr{X: s.X, Low: verbatim(first)}
		} else {
			s.X = dst.Clone(left).(dst.Expr)
		}
		key, named := s.Key.(*dst.Ident)
		if named = named && key.Name != "_"; named {
			shift := &dst.AssignStmt{Lhs: []dst.Expr{verbatim(key.Name)}, Tok: token.ADD_ASSIGN, Rhs: []dst.Expr{verbatim(first)}}
			s.Body.List = append([]dst.Stmt{onItsOwnLine(shift)}, s.Body.List...)
		}
		if named || is[*dst.SliceExpr](s.X) {
			stmts = []dst.Stmt{onItsOwnLine(&dst.AssignStmt{Lhs: []dst.Expr{verbatim(first)}, Tok: token.DEFINE, Rhs: []dst.Expr{from(end)}}), rest}
		}
	}
	stmts[0].Decorations().Start.Append("// Any iterations that are left lead up to a panic or an error.")
	return stmts
}

func (c *copier) leftName() string { return c.names.local("left") }
