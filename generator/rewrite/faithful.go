package rewrite

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/types"
	"maps"
	"slices"

	"github.com/futgen/futgen/generator/compile"
	"github.com/futgen/futgen/generator/load"
)

// trialFile returns a scratch file for a copy of fn alone, with a bridge of its own.
func (r *Rewriter) trialFile(fn *function, pkgName string, inPlace bool) *entryFile {
	entry := &load.Entry{Func: fn.obj, Decl: fn.decl, Name: "Trial", Package: pkgName, InPlace: inPlace}
	return newEntryFile(&Plan{pkg: r.pkg, entry: entry, copies: []*function{fn}}, newBridge(r.pkg))
}

// tryCopy copies decl without regions, and says why the copy would not do what decl does, if it would not.
func (r *Rewriter) tryCopy(decl *ast.FuncDecl, inPlace bool) string {
	f := r.trialFile(&function{obj: r.pkg.Info.Defs[decl.Name].(*types.Func), decl: decl}, "trial", inPlace)
	if refused := attempt(func() { checkMeaning(r.pkg, decl); f.copyFunctions() }); refused != nil {
		return fmt.Sprintf("%s (%s)", refused.reason, r.pkg.Position(refused.pos))
	}
	if inPlace { // the copy is then the text itself
		return ""
	}
	if err := r.typeCheck(f); err != nil {
		return "a copy of it would not compile: " + err.Error()
	}
	return ""
}

// tryCall says why the entry's package could not pass a region its operands, if it could not.
func (r *Rewriter) tryCall(entry *load.Entry, fn *function, loop ast.Stmt, region *compile.Region) string {
	c := newCopier(r.trialFile(fn, entry.Package, entry.InPlace), fn)
	c.instance = fn.current.instance
	if refused := attempt(func() { c.instanceTest(loop.Pos()); c.tryRegion(region, loop.Pos()) }); refused != nil {
		return refused.reason
	}
	return ""
}

func (r *Rewriter) typeCheck(f *entryFile) error {
	client, err := f.render("")
	if err != nil {
		return err
	}
	bridge, err := f.bridge.render("")
	if err != nil {
		return err
	}
	var files []*ast.File
	for _, text := range slices.AppendSeq([][]byte{client}, maps.Values(bridge)) {
		file, err := parser.ParseFile(r.pkg.Fset, "", text, parser.SkipObjectResolution)
		if err != nil {
			return err
		}
		files = append(files, file)
	}
	return r.pkg.CheckClient(files[0], files[1:])
}

// checkMeaning refuses a function whose copy would compile, and yet could be told from it.
func checkMeaning(pkg *load.Package, decl *ast.FuncDecl) {
	info := pkg.Info
	local := func(t types.Type) bool {
		return mentions(t, func(t types.Type) bool { return declaredIn(decl.Body, t) })
	}
	ast.PreorderStack(decl, nil, func(n ast.Node, stack []ast.Node) bool {
		why := ""
		switch n := n.(type) {
		case *ast.Ident:
			obj := info.Uses[n]
			if packagePath(obj) == "runtime" && (obj.Name() == "Caller" || obj.Name() == "Callers") {
				why = "it looks at its own stack frame"
			} else if !blindToNames(obj) && slices.ContainsFunc(slices.Collect(info.Instances[n].TypeArgs.Types()), local) {
				why = "it instantiates " + n.Name + " with a type that it declares"
			}
		case *ast.DeferStmt:
			fn, ok := callee(info, n.Call).(*types.Func)
			if ok && !fn.Exported() && pkg.Syntax(fn) != nil && isGeneric(fn) {
				why = "it defers generic " + fn.Name() + ", which could not recover behind a wrapper"
			}
		}
		if from, to := flows(info, n, stack); slices.ContainsFunc(from, local) && slices.ContainsFunc(to, types.IsInterface) {
			why = "a type that it declares meets an interface, which would show the type's package"
		}
		if why != "" {
			panic(&refusal{n.Pos(), why})
		}
		return true
	})
}

// blindToNames reports whether obj is known not to care what the types that it is given are called.
func blindToNames(obj types.Object) bool {
	return slices.Contains([]string{"cmp", "iter", "maps", "slices", "sort"}, packagePath(obj))
}

// declaredIn reports whether t becomes another type when body moves to another package.
func declaredIn(body *ast.BlockStmt, t types.Type) bool {
	switch t := t.(type) {
	case *types.Named:
		return within(body, t.Obj())
	case *types.Struct:
		return slices.ContainsFunc(slices.Collect(t.Fields()), func(f *types.Var) bool { return !f.Exported() && within(body, f) })
	}
	return false
}

// flows returns the types of the values that n hands on, and of the places that receive them.
// It does not pair them up, which errs on the safe side.
func flows(info *types.Info, n ast.Node, stack []ast.Node) (from, to []types.Type) {
	typesOf := func(exprs ...ast.Expr) (list []types.Type) {
		for _, e := range exprs {
			if pair, ok := e.(*ast.KeyValueExpr); ok {
				list = append(list, info.TypeOf(pair.Key))
				e = pair.Value
			}
			list = append(list, info.TypeOf(e))
		}
		return slices.DeleteFunc(list, func(t types.Type) bool { return t == nil })
	}
	switch n := n.(type) {
	case *ast.AssignStmt:
		return typesOf(n.Rhs...), typesOf(n.Lhs...)
	case *ast.ValueSpec:
		return typesOf(n.Values...), typesOf(n.Type)
	case *ast.RangeStmt:
		return typesOf(n.X), typesOf(n.Key, n.Value)
	case *ast.SendStmt:
		return typesOf(n.Value), components(info.TypeOf(n.Chan).Underlying())
	case *ast.CompositeLit:
		return typesOf(n.Elts...), components(pointee(info.TypeOf(n)).Underlying())
	case *ast.IndexExpr:
		if m, ok := info.TypeOf(n.X).Underlying().(*types.Map); ok {
			return typesOf(n.Index), []types.Type{m.Key()}
		}
	case *ast.TypeAssertExpr:
		return typesOf(n.Type), typesOf(n.X)
	case *ast.CaseClause:
		if is[*ast.TypeSwitchStmt](stack[len(stack)-2]) {
			return typesOf(n.List...), []types.Type{types.Universe.Lookup("any").Type()}
		}
	case *ast.ReturnStmt:
		return typesOf(n.Results...), components(enclosingSignature(info, stack).Results())
	case *ast.CallExpr:
		fun := info.Types[n.Fun]
		if fun.IsType() {
			return typesOf(n.Args...), typesOf(n.Fun)
		}
		if sig, ok := fun.Type.Underlying().(*types.Signature); ok && !blindToNames(callee(info, n)) {
			if to = components(sig.Params()); sig.Variadic() {
				to = append(to, components(to[len(to)-1].Underlying())...)
			}
			return typesOf(n.Args...), to
		}
	}
	return nil, nil
}

func enclosingSignature(info *types.Info, stack []ast.Node) *types.Signature {
	for _, n := range slices.Backward(stack) {
		if literal, ok := n.(*ast.FuncLit); ok {
			return info.TypeOf(literal).(*types.Signature)
		}
	}
	return info.TypeOf(stack[0].(*ast.FuncDecl).Name).(*types.Signature)
}

// callsRecover reports whether decl calls recover itself, which works only if it is the very function deferred.
func callsRecover(info *types.Info, decl *ast.FuncDecl) (found bool) {
	ast.Inspect(decl.Body, func(n ast.Node) bool {
		if id, ok := n.(*ast.Ident); ok && info.Uses[id] == types.Universe.Lookup("recover") {
			found = true
		}
		return !is[*ast.FuncLit](n)
	})
	return found
}
