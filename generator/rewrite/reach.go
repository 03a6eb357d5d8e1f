package rewrite

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/futgen/futgen/generator/load"
	"github.com/futgen/futgen/generator/lower"
)

// A context is what the statements and calls around a place imply for it.
type context struct {
	exact       bool
	recoverable bool // a panic may be recovered before it leaves the entry
	sequential  bool
	indirect    bool // it may run wherever a function value is called
}

func (c context) or(d context) context {
	return context{c.exact || d.exact, c.recoverable || d.recoverable, c.sequential || d.sequential, c.indirect || d.indirect}
}

// A function is the entry, or a function of its package that the entry may call.
type function struct {
	obj      *types.Func
	decl     *ast.FuncDecl
	context  context     // joined over all the ways to reach it
	loops    []ast.Stmt  // each before those inside it
	combines bool        // it uses a combinator
	callees  []*function // every function that it names

	instances     []instance // the likeliest first
	moreInstances bool       // there are more than maxInstances
	current       *version   // the one that is being planned

	usage *usage // nil until it is first needed
}

func (fn *function) usageIn(pkg *load.Package) *usage {
	if fn.usage == nil {
		fn.usage = findUsage(pkg.Info, fn.decl)
	}
	return fn.usage
}

// A reach is the functions that an entry reaches.
type reach struct {
	pkg       *load.Package
	functions []*function // the entry first, then in the order they were met
	byDecl    map[*ast.FuncDecl]*function
	// exactCallsValue is set if exact code uses a function value, which could be any indirect function.
	exactCallsValue bool
}

func newReach(pkg *load.Package, entry *load.Entry) *reach {
	r := &reach{pkg: pkg, byDecl: map[*ast.FuncDecl]*function{}}
	r.function(entry.Func).context.exact = entry.Exact
	for changed := true; changed; {
		changed = false
		for i := 0; i < len(r.functions); i++ { // the list grows
			changed = r.propagate(r.functions[i], entry.Isolated != "") || changed
		}
	}
	for _, in := range listedInstances(entry.Func) {
		r.instantiate(r.functions[0], in)
	}
	return r
}

// function returns the record for obj, or nil if it has no body in this package.
func (r *reach) function(obj *types.Func) *function {
	decl := r.pkg.Syntax(obj)
	if decl == nil || r.byDecl[decl] != nil {
		return r.byDecl[decl]
	}
	fn := &function{obj: obj.Origin(), decl: decl, context: context{recoverable: r.defers(decl)}}
	for n := range ast.Preorder(decl.Body) {
		if load.IsLoop(n) {
			fn.loops = append(fn.loops, n.(ast.Stmt))
		}
		if id, ok := n.(*ast.Ident); ok && packagePath(r.pkg.Info.Uses[id]) == lower.SoacPath {
			fn.combines = true
		}
	}
	r.byDecl[decl] = fn
	r.functions = append(r.functions, fn)
	return fn
}

// named returns the function that n names, or nil.
func (r *reach) named(n ast.Node) *function {
	if id, ok := n.(*ast.Ident); ok {
		if obj, ok := r.pkg.Info.Uses[id].(*types.Func); ok {
			return r.function(obj)
		}
	}
	return nil
}

// propagate passes the context of fn on to the functions it names, and reports whether any changed.
// A sequential call goes to the original, so it leaves the copy alone unless there is no original to call.
func (r *reach) propagate(fn *function, isolated bool) (changed bool) {
	ast.PreorderStack(fn.decl.Body, nil, func(n ast.Node, stack []ast.Node) bool {
		if r.isFuncValue(n) && !r.exactCallsValue && r.contextAt(fn, stack).exact {
			r.exactCallsValue, changed = true, true
		}
		callee := r.named(n)
		if callee == nil {
			return true
		}
		if !slices.Contains(fn.callees, callee) {
			fn.callees = append(fn.callees, callee)
		}
		at := r.contextAt(fn, stack)
		at.sequential = isolated && r.callsSequentially(fn, stack)
		if !isCalled(n, stack) {
			at.recoverable, at.indirect = true, true
		}
		if joined := callee.context.or(at); joined != callee.context {
			callee.context, changed = joined, true
		}
		return true
	})
	return changed
}

// contextAt returns the context inside the nodes of stack, which lead down from the body of fn.
func (r *reach) contextAt(fn *function, stack []ast.Node) context {
	at := fn.context
	for k, n := range stack {
		switch n := n.(type) {
		case *ast.FuncLit:
			at.recoverable, at.indirect = true, true
		case *ast.GoStmt:
			at.recoverable = true
		case *ast.RangeStmt: // the body of a range over a function is a function literal in disguise
			at.recoverable = at.recoverable || k < len(stack)-1 && is[*types.Signature](r.pkg.Info.TypeOf(n.X).Underlying())
		}
		if s, ok := n.(ast.Stmt); ok {
			d := r.pkg.Directives(s)
			at = at.or(context{exact: d.Exact, sequential: d.Sequential})
		}
	}
	at.exact = at.exact || at.indirect && r.exactCallsValue
	return at
}

// callsSequentially reports whether the outermost loops of a function called here must stay sequential.
func (r *reach) callsSequentially(fn *function, stack []ast.Node) bool {
	for _, n := range slices.Backward(stack) {
		if load.IsLoop(n) {
			break
		}
		if s, ok := n.(ast.Stmt); ok && r.pkg.Directives(s).SequentialOuter {
			return true
		}
	}
	return r.contextAt(fn, stack).sequential
}

// isFuncValue reports whether n computes a function, as opposed to naming or writing one.
func (r *reach) isFuncValue(n ast.Node) bool {
	switch n := n.(type) {
	case *ast.Ident:
		v, ok := r.pkg.Info.Uses[n].(*types.Var)
		return ok && is[*types.Signature](v.Type().Underlying())
	case *ast.CallExpr, *ast.IndexExpr, *ast.StarExpr, *ast.TypeAssertExpr, *ast.UnaryExpr:
		tv := r.pkg.Info.Types[n.(ast.Expr)]
		return tv.IsValue() && is[*types.Signature](tv.Type.Underlying())
	}
	return false
}

// isCalled reports whether the function that name names is called on the spot.
func isCalled(name ast.Node, stack []ast.Node) bool {
	for _, parent := range slices.Backward(stack) {
		switch parent := parent.(type) {
		case *ast.CallExpr:
			return parent.Fun == name
		case *ast.SelectorExpr, *ast.ParenExpr, *ast.IndexExpr, *ast.IndexListExpr:
			name = parent
		default:
			return false
		}
	}
	return false
}

// defers reports whether decl defers anything that could recover or look at half-written memory.
func (r *reach) defers(decl *ast.FuncDecl) bool {
	for n := range ast.Preorder(decl.Body) {
		if d, ok := n.(*ast.DeferStmt); ok {
			fn, ok := callee(r.pkg.Info, d.Call).(*types.Func)
			if !ok || fn.Signature().Recv() == nil || packagePath(fn) != "sync" {
				return true
			}
		}
	}
	return false
}

// leadsTo reports whether found holds for fn or for any function that next leads to from it.
func leadsTo(fn *function, next func(*function) []*function, found func(*function) bool) bool {
	queue, queued := []*function{fn}, map[*function]bool{fn: true}
	for i := 0; i < len(queue); i++ {
		if found(queue[i]) {
			return true
		}
		for _, callee := range next(queue[i]) {
			if !queued[callee] {
				queue, queued[callee] = append(queue, callee), true
			}
		}
	}
	return false
}
