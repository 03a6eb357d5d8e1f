package lower

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"

	"github.com/futgen/futgen/generator/load"
	"github.com/futgen/futgen/ir"
)

func (l *lowerer) call(e *ast.CallExpr) []value {
	if l.Info.Types[e.Fun].IsType() {
		return []value{l.conversion(e)}
	}
	if v, ok := l.unaidedBuiltin(e); ok {
		return []value{v}
	}
	if l.whole != nil && l.Info.TypeOf(e) == errorType && l.makesError(e) {
		l.declineError()
	}
	l.evaluateCalls(e.Fun)
	l.evaluateCalls(e.Args...)
	if l.Info.Types[e.Fun].IsBuiltin() {
		return []value{l.builtin(e)}
	}
	f, args := l.callee(ast.Unparen(e.Fun))
	for _, arg := range e.Args {
		args = append(args, l.values(arg)...)
	}
	if f.object != nil && f.object.Pkg() != nil && f.object.Pkg().Path() == "slices" && (f.name == "Clone" || f.name == "Concat") {
		return []value{l.concatenate(e, args, f.name == "Clone")}
	}
	return l.apply(f, args, e)
}

// apply lowers a call of f. e is its source, or nil for an operator's.
func (l *lowerer) apply(f function, args []value, e *ast.CallExpr) []value {
	if f.builtin != nil {
		return f.builtin(args)
	}
	f = inSoac(f)
	l.combines = l.combines || f.source == soacLibrary().source
	if results, ok := l.soacIntrinsic(f, args); ok {
		return results
	}
	if results, ok := l.unaidedCall(f, args); ok {
		return results
	}
	if f.object != nil {
		if results, ok := l.intrinsic(f.object, args); ok {
			return results
		}
		if results, ok := l.concurrency(f.object, args); ok {
			return results
		}
		f = l.declared(f)
	}
	if f.signature().Variadic() && (e == nil || !e.Ellipsis.IsValid()) {
		args = l.gather(f, args)
	}
	defer func(outer *Source) { l.Source = outer }(l.Source)
	switch l.Source = f.source; {
	case l.imported:
		return l.enterImported(f, args)
	case f.object != nil && l.onScalarsAlone(f.object):
		return l.callFunc(f, args)
	}
	return l.enter(f, args)
}

// callee evaluates the function of a call, and its receiver if it has one.
func (l *lowerer) callee(e ast.Expr) (function, []value) {
	if selector, ok := e.(*ast.SelectorExpr); ok {
		if s := l.Info.Selections[selector]; s != nil && s.Kind() == types.MethodVal {
			return l.method(selector, s.Obj())
		}
	}
	f, ok := l.expr(e).(function)
	if !ok {
		l.decline("the call of "+types.ExprString(e), "is of a function that is not known until run time")
	}
	l.noteCallee(e)
	return f, nil
}

func (l *lowerer) method(e *ast.SelectorExpr, declared types.Object) (function, []value) {
	t := l.typeOf(e.X)
	object, path, _ := types.LookupFieldOrMethod(t, true, declared.Pkg(), declared.Name())
	method, ok := object.(*types.Func)
	if !ok || types.IsInterface(method.Signature().Recv().Type()) {
		l.decline("the call of "+types.ExprString(e), "goes through an interface")
	}
	p, t := l.selectFields(l.place(e.X), t, path[:len(path)-1])
	var receiver value
	switch wantsPointer := is[*types.Pointer](method.Signature().Recv().Type()); {
	case wantsPointer && is[*types.Pointer](t):
		receiver, t = p.load(l), referent(t)
	case wantsPointer:
		receiver = addressOf(p)
	default:
		p, t = l.throughPointer(p, t)
		receiver = p.load(l)
	}
	typeArgs := slices.Collect(types.Unalias(t).(*types.Named).TypeArgs().Types())
	return function{name: method.Name(), object: method.Origin(), typeArgs: typeArgs, source: l.Source}, []value{receiver}
}

// namedFunction recognises the name of a declared function, with or without type arguments.
func (l *lowerer) namedFunction(e ast.Expr) (function, bool) {
	switch e := ast.Unparen(e).(type) {
	case *ast.IndexExpr:
		return l.namedFunction(e.X)
	case *ast.IndexListExpr:
		return l.namedFunction(e.X)
	case *ast.SelectorExpr:
		if l.Info.Selections[e] == nil {
			return l.namedFunction(e.Sel)
		}
	case *ast.Ident:
		if object, ok := l.Info.Uses[e].(*types.Func); ok {
			return function{name: e.Name, object: object, typeArgs: l.resolveAll(l.Info.Instances[e].TypeArgs), source: l.Source}, true
		}
	}
	return function{}, false
}

func (f function) signature() *types.Signature {
	if f.object != nil {
		return f.object.Signature()
	}
	return f.source.Info.TypeOf(f.literal).(*types.Signature)
}

// frameFor makes the frame of a call of f.
func frameFor(f function) *frame {
	callee := newFrame()
	if f.object == nil {
		callee.enclosing, callee.typeArgs = f.enclosing, f.enclosing.typeArgs
		return callee
	}
	callee.typeArgs = map[*types.TypeParam]types.Type{}
	for _, list := range []*types.TypeParamList{f.object.Signature().TypeParams(), f.object.Signature().RecvTypeParams()} {
		for k := range list.Len() {
			callee.typeArgs[list.At(k)] = f.typeArgs[k]
		}
	}
	return callee
}

// enter lowers the body of f in place.
func (l *lowerer) enter(f function, args []value) []value {
	var body *ast.BlockStmt
	if f.object != nil {
		body = l.Decl(f.object).Body
	} else {
		body = f.literal.Body
	}
	caller, callee, signature := l.frame, frameFor(f), f.signature()
	if callee.body, callee.caller = body, caller; !l.embedded && callee.recurs() { // a combinator may well be used within itself
		l.decline("the call of "+f.name, "is recursive")
	}
	callee.callPath, callee.signature = fmt.Sprint(caller.callPath, " ", l.node), signature
	l.frame, l.active = callee, append(l.active, body)
	for k, param := range load.Parameters(signature) {
		l.declare(param, assignable(l.resolve(param.Type()), args[k]))
	}
	for result := range signature.Results().Variables() {
		callee.results = append(callee.results, l.declare(result, zeroOf(l.resolve(result.Type()))))
	}
	l.withTarget(returnJump, nil, func() { l.statements(body.List) })
	var results []value
	for _, p := range callee.results {
		results = append(results, p.load(l))
	}
	l.frame, l.active = caller, l.active[:len(l.active)-1]
	return results
}

// recurs reports whether a function has led to this call of itself. It has not by calling a literal that was written
// outside it, as when one iterator or helper is used within another.
func (f *frame) recurs() bool {
	for outer := f.caller; outer != nil; {
		switch {
		case outer.body == f.body && outer.enclosing == f.enclosing:
			return true
		case outer.enclosing != nil && f.enclosing == nil:
			outer = outer.enclosing
		default:
			outer = outer.caller
		}
	}
	return false
}

// onScalarsAlone reports whether fn is sure to reach no memory, and so can be a function of the IR.
func (u *unit) onScalarsAlone(fn *types.Func) bool {
	if known, ok := u.onScalars[fn]; ok {
		return known
	}
	u.onScalars[fn] = false // for recursion
	signature := fn.Signature()
	for _, v := range slices.AppendSeq(load.Parameters(signature), signature.Results().Variables()) {
		if !isPlain(v.Type()) {
			return false
		}
	}
	for node := range ast.Preorder(u.Decl(fn).Body) {
		id, _ := node.(*ast.Ident)
		switch object := u.Info.Uses[id].(type) {
		case *types.Var:
			if object.Kind() == types.PackageVar {
				return false
			}
		case *types.Func:
			if u.Decl(object) != nil && !u.onScalarsAlone(object.Origin()) || u.Decl(object) == nil && !isArithmetic(object) {
				return false
			}
		}
		if e, ok := node.(ast.Expr); ok && u.Info.Types[e].IsValue() && is[*types.Slice](u.Info.TypeOf(e)) {
			return false
		}
		if e, ok := node.(*ast.IndexExpr); ok && u.Info.Types[e.X].Value != nil { // a constant string
			return false
		}
	}
	u.onScalars[fn] = signature.TypeParams().Len()+signature.RecvTypeParams().Len() == 0
	return u.onScalars[fn]
}

// isArithmetic reports whether fn belongs to a package whose functions reach no memory.
func isArithmetic(fn *types.Func) bool {
	return fn.Pkg() != nil && (fn.Pkg().Path() == "math" || fn.Pkg().Path() == "math/bits")
}

// callFunc calls a function of scalars.
func (l *lowerer) callFunc(f function, args []value) (results []value) {
	scalars := l.b.Call(l.funcOf(f.object), flatten(nil, aggregate(args))...)
	for result := range f.object.Signature().Results().Variables() {
		results = append(results, assembleFrom(result.Type(), &scalars))
	}
	return results
}

// funcOf lowers a function of scalars, once.
func (u *unit) funcOf(object *types.Func) *ir.Func {
	if fn, ok := u.funcs[object]; ok {
		return fn
	}
	l := u.newFunc(fmt.Sprint(object.Name(), len(u.program.Funcs)), ir.Plain, object.Pos())
	var args []value
	for _, param := range load.Parameters(object.Signature()) {
		args = append(args, assemble(param.Type(), func(t ir.Type) *ir.Value { return l.param(&ir.Value{Type: t}) }))
	}
	l.fn.Body.Yield = flatten(nil, aggregate(l.enter(function{name: object.Name(), object: object, source: u.Source}, args)))
	u.funcs[object] = l.fn
	return l.fn
}
