package rewrite

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/dave/dst"
)

// methodCall turns x.m(a) into f(x, a) if m is copied or hidden.
func (c *copier) methodCall(n *dst.CallExpr, origin *ast.CallExpr) {
	selector, ok := origin.Fun.(*ast.SelectorExpr)
	if !ok || !c.usage.called[selector] {
		return
	}
	s := c.info.Selections[selector]
	if s == nil || s.Kind() != types.MethodVal {
		return
	}
	method, fun := s.Obj().(*types.Func), c.copyNamedBy(selector.Sel)
	if fun == "" && !c.hidden(method) {
		return
	}
	recv := c.receiver(n.Fun.(*dst.SelectorExpr).X, selector)
	if fun == "" {
		fun = c.hiddenMethod(recv.typ, method)
	}
	n.Fun, n.Args = verbatim(fun), slices.Insert(n.Args, 0, recv.expr)
}

// hiddenMethod returns a function that takes a receiver of type recv and the method's arguments.
func (c *copier) hiddenMethod(recv types.Type, method *types.Func) string {
	what := "method " + method.Name()
	if generic := method.Origin(); generic.Signature().RecvTypeParams().Len() > 0 && !types.IsInterface(recv) {
		return c.bridged(what, genericWrapper(generic))
	}
	return c.bridged(what, methodExpression(recv, method)) + "()"
}

// methodValue edits x.m where it is not called.
func (c *copier) methodValue(n *dst.SelectorExpr, origin *ast.SelectorExpr) dst.Expr {
	method := c.info.Selections[origin].Obj().(*types.Func)
	copyName := c.copyNamedBy(origin.Sel)
	if copyName == "" && !c.hidden(method) {
		return n
	}
	recv := c.receiver(n.X, origin)
	if copyName != "" {
		return call(c.binder(copyName, method), recv.expr)
	}
	if !types.IsInterface(recv.typ) {
		method = method.Origin()
		recv.typ = receiverType(method)
	}
	return call(c.bridged("method "+method.Name(), methodValue(recv.typ, method)), recv.expr)
}

// binder returns the name of a function that binds the copy of a method to a receiver.
func (c *copier) binder(copyName string, method *types.Func) string {
	return c.supporting("bind "+copyName, camel("bind", copyName), func(name string) string {
		s, sig, x := c.spellerAt(token.NoPos), method.Signature(), c.names.local("x")
		names, args := forwarding(c.names, sig)
		return fmt.Sprintf("func %s(%s %s) %s {\nreturn func%s { %s }\n}",
			name, x, s.typ(receiverType(method)), s.typ(sig), s.signature(sig, names), returning(sig, copyName, slices.Insert(args, 0, x)))
	})
}

// methodExpression returns what stands for T.m, or "" if n is something else or can stay as it is.
func (c *copier) methodExpression(n *ast.SelectorExpr) string {
	s := c.info.Selections[n]
	if s == nil || s.Kind() != types.MethodExpr {
		return ""
	}
	method := s.Obj().(*types.Func)
	if name := c.copyNamedBy(n.Sel); name != "" && types.Identical(s.Recv(), receiverType(method)) {
		return name
	}
	if !c.hidden(method) {
		return ""
	}
	return c.bridged("method "+method.Name(), methodExpression(s.Recv(), method)) + "()"
}

// receiver spells out what Go does to the x of x.m: it selects embedded fields, then takes an address or follows one.
func (c *copier) receiver(x dst.Expr, origin *ast.SelectorExpr) operand {
	s := c.info.Selections[origin]
	recv := c.follow(x, origin, s.Index()[:len(s.Index())-1])
	if types.IsInterface(recv.typ) {
		if named, ok := types.Unalias(recv.typ).(*types.Named); ok && !isPackageLevel(named.Obj()) {
			recv.typ = named.Underlying()
		}
		return recv
	}
	want := receiverType(s.Obj().(*types.Func))
	switch {
	case isPointer(want) && !isPointer(recv.typ):
		recv.expr = c.addressOf(recv.expr)
	case !isPointer(want) && isPointer(recv.typ):
		recv.expr = &dst.StarExpr{X: recv.expr}
	}
	recv.typ = want
	return recv
}
