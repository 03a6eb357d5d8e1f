package rewrite

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/dave/dst"
	"github.com/dave/dst/decorator"

	"github.com/futgen/futgen/generator/compile"
	"github.com/futgen/futgen/generator/load"
)

// isFlat reports whether t is a slice of elements without pointers.
func isFlat(t types.Type) bool {
	s, ok := t.Underlying().(*types.Slice)
	return ok && isPointerFree(s.Elem())
}

func isPointerFree(t types.Type) bool {
	if isTypeParam(t) {
		listed, limited := underlyingTypes(t)
		return limited && !slices.ContainsFunc(listed, func(t types.Type) bool { return !isPointerFree(t) })
	}
	switch t := t.Underlying().(type) {
	case *types.Basic:
		return t.Info()&(types.IsBoolean|types.IsNumeric) != 0
	case *types.Array:
		return isPointerFree(t.Elem())
	case *types.Struct:
		return !slices.ContainsFunc(slices.Collect(t.Fields()), func(f *types.Var) bool { return !isPointerFree(f.Type()) })
	}
	return false
}

// isOverFlatSlices reports whether a function takes or returns flat slices, and nothing else that holds a pointer.
func isOverFlatSlices(fn *types.Func) bool {
	some := false
	for _, v := range slices.AppendSeq(load.Parameters(fn.Signature()), fn.Signature().Results().Variables()) {
		if some = some || isFlat(v.Type()); !isFlat(v.Type()) && !isPointerFree(v.Type()) {
			return false
		}
	}
	return some
}

// onDevice returns the text of the entry's OnDevice function. If the whole entry is one region for a GPU, that is
// called. If it does not run, or the entry has no such region at all, the slices go to the host and the entry is called.
func (c *copier) onDevice() string {
	name, sig := c.entry.Name+"OnDevice", c.fn.obj.Signature()
	runtime := c.names.imported(types.NewPackage(c.pkg.OutPath+"/"+CUDAFolder, "cuda"), "cuda", "futgencuda")
	device := c.names.imported(types.NewPackage(c.pkg.OutPath+"/"+DeviceFolder, "device"), "device", "futgendevice")
	scope, err, spell := c.names.local("scope"), c.names.local("err", "failure"), c.spellerAt(c.fn.decl.Body.Lbrace+1).typ
	typeParams, typeArgs := c.typeParams()
	sliceOf := func(pkg string, t types.Type) string {
		return pkg + ".Slice[" + spell(t.Underlying().(*types.Slice).Elem()) + "]"
	}
	outward := func(t types.Type) string {
		if isFlat(t) {
			return sliceOf(device, t)
		}
		return spell(t)
	}

	var params, args, results, variables, failures, successes []string
	var declarations, views, announcements strings.Builder
	for k, v := range load.Parameters(c.fn.obj.Signature()) {
		param := v.Name()
		if param == "" || param == "_" {
			param = c.names.local(fmt.Sprint("p", k))
		}
		params, args = append(params, param+" "+outward(v.Type())), append(args, param)
		if isFlat(v.Type()) {
			fmt.Fprintf(&views, "%s := %s.View(&%s, %s(%[1]s))\n", param, runtime, scope, sliceOf(runtime, v.Type()))
		}
		if param == c.entry.Name || param == "error" || param == "nil" {
			refuse("a parameter hides %s", param)
		}
	}
	if sig.Variadic() {
		args[len(args)-1] += "..."
	}
	for k, v := range slices.Collect(sig.Results().Variables()) {
		result := c.resultName(k + 1)
		fmt.Fprintf(&declarations, "var %s %s\n", result, spell(v.Type()))
		results, variables = append(results, outward(v.Type())), append(variables, result)
		failure, success := result, result
		if isFlat(v.Type()) {
			fmt.Fprintf(&announcements, "%s.Announce(&%s, %s)\n", runtime, scope, result)
			failure, success = outward(v.Type())+"{}", fmt.Sprintf("%s(%s.Adopt(&%s, %s))", outward(v.Type()), runtime, scope, result)
		}
		failures, successes = append(failures, failure), append(successes, success)
	}

	list := func(words []string, last string) string { return strings.Join(append(words, last), ", ") }
	assigned := ""
	if len(variables) > 0 {
		assigned = strings.Join(variables, ", ") + " = "
	}
	orFail := func(step string) string {
		return fmt.Sprintf("if %s := %s; %[1]s != nil {\nreturn %[3]s\n}", err, step, list(failures, err))
	}
	run := fmt.Sprintf("%s\n%s%s(%s)", orFail(scope+".ToHost()"), assigned, c.entry.Name+typeArgs, strings.Join(args, ", "))
	c.scoped, c.scope = c.scopedRegions(), "&"+scope
	if len(c.scoped) > 0 && typeArgs == "" && c.scoped[0].Start == c.fn.decl.Body.List[0] {
		run = fmt.Sprintf("if %s {\n%s\n}", c.declinesOnDevice(c.scoped[0]), run)
	} else if len(c.scoped) > 0 {
		run = orFail(fmt.Sprintf("%s.Run(func() { %s%s(&%[1]s, %[4]s) })", scope, assigned, c.copyWithinScope(runtime)+typeArgs, strings.Join(args, ", ")))
	}
	return fmt.Sprintf("// %s is like [%s], for slices that stay on the GPU between calls.\nfunc %[1]s%[3]s(%s) (%s) {\nvar %s %s.Scope\n%s{\n%s%s\n}\n%sreturn %s\n}",
		name, c.entry.Name, typeParams, strings.Join(params, ", "), list(results, "error"), scope, runtime, &declarations, &views, run, &announcements, list(successes, "nil"))
}

// typeParams returns those of the entry or of its receiver, as declared and as passed on.
func (c *copier) typeParams() (declared, passed string) {
	sig := c.fn.obj.Signature()
	for _, param := range ownTypeParams(c.fn.obj) {
		if name := param.Obj().Name(); name == "_" || name == c.entry.Name || name == "error" || name == "nil" {
			refuse("a type parameter is called %s", name)
		}
	}
	return c.spellerAt(token.NoPos).typeParams(cmp.Or(sig.TypeParams(), sig.RecvTypeParams()))
}

// declinesOnDevice returns the condition that runs the entry as one region for a GPU, and holds if that did nothing.
func (c *copier) declinesOnDevice(region *compile.Region) string {
	try, _ := c.tryKernel(region, region.Start.Pos())
	var text strings.Builder
	spec := &dst.ValueSpec{Names: []*dst.Ident{dst.NewIdent("_")}, Values: []dst.Expr{try.Cond}}
	if err := decorator.Fprint(&text, &dst.File{Name: dst.NewIdent("p"), Decls: []dst.Decl{&dst.GenDecl{Tok: token.VAR, Specs: []dst.Spec{spec}}}}); err != nil {
		refuse("its call cannot be printed: %v", err)
	}
	_, run, _ := strings.Cut(text.String(), "=")
	return strings.TrimSpace(run)
}

// scopedRegions returns the regions for a GPU that stand directly in the entry's body, unless code that may touch its
// slices could run after one without a statement of that body to show it.
func (c *copier) scopedRegions() (regions []*compile.Region) {
	for n := range ast.Preorder(c.fn.decl.Body) {
		if is[*ast.DeferStmt](n) || is[*ast.GoStmt](n) || is[*ast.LabeledStmt](n) {
			return nil
		}
	}
	for _, v := range c.versions[c.fn.decl] {
		for _, s := range c.fn.decl.Body.List {
			regions = append(regions, v.loops[s])
		}
		regions = append(regions, v.deviceTail)
	}
	return slices.DeleteFunc(regions, func(r *compile.Region) bool {
		return r == nil || !r.Device || r.Start != c.fn.decl.Body.List[0] && slices.ContainsFunc(r.Inputs, mayPointIntoSlice)
	})
}

// mayPointIntoSlice reports whether earlier statements may have left in o a pointer to an element. A region takes what
// a pointer leads to for a variable, and reads it on the host.
func mayPointIntoSlice(o compile.Operand) bool {
	t := o.Var.Type()
	if len(o.Path) > 0 {
		t = o.Path[len(o.Path)-1].Type()
	}
	return !isFlat(t) && !isPointerFree(t)
}

// copyWithinScope returns the name of another copy of the entry, which first takes a scope. Its regions for a GPU work on
// the device's memory, and the slices go to the host only before a statement that may touch them.
func (c *copier) copyWithinScope(runtime string) string {
	return c.supporting("within scope", lowerFirst(c.entry.Name)+"WithinScope", func(name string) string {
		within := newCopier(c.entryFile, c.fn)
		within.scoped, within.scope = c.scoped, c.names.local("scope")
		return within.copyFunction(func(decl *dst.FuncDecl) {
			decl.Body.List = within.synchronised(decl.Body.List)
			decl.Name.Name, decl.Decs.Start = name, dst.Decorations{fmt.Sprintf("// %s is %s, for slices that may lie on the GPU.", name, c.entry.Name)}
			nameAll(decl.Type.Params, func(int) string { return "_" })
			scope := &dst.Field{Names: []*dst.Ident{dst.NewIdent(within.scope)}, Type: verbatim("*" + runtime + ".Scope")}
			decl.Type.Params.List = slices.Insert(decl.Type.Params.List, 0, scope)
		})
	})
}

func (c *copier) sync() dst.Stmt {
	s := &dst.ExprStmt{X: call(c.scope + ".Sync")}
	s.Decs.Before, s.Decs.After = dst.NewLine, dst.NewLine
	return s
}

// synchroniseCases has a statement that chooses among instances bring the slices to the host only in the cases that
// need them there, if some case does not.
func (c *copier) synchroniseCases(whole dst.Stmt, cases []dst.Stmt) {
	if c.tries[whole] = slices.ContainsFunc(cases, func(s dst.Stmt) bool { return c.tries[s.(*dst.CaseClause).Body[0]] }); c.tries[whole] {
		for _, s := range cases {
			clause := s.(*dst.CaseClause)
			clause.Body = c.synchronised(clause.Body)
		}
	}
}

// synchronised returns copied statements, with the slices brought to the host before each that may touch them.
func (c *copier) synchronised(list []dst.Stmt) (edited []dst.Stmt) {
	for _, s := range list {
		source, _ := c.origin[s].(ast.Stmt)
		branch, isBranch := source.(*ast.IfStmt)
		switch {
		case c.tries[s]:
		case isBranch && branch.Init == nil && branch.Else == nil && !c.mayTouchSlices(branch.Cond):
			body := s.(*dst.IfStmt).Body
			body.List = c.synchronised(body.List)
		case source == nil || c.mayTouchSlices(source):
			edited = append(edited, c.sync())
		}
		edited = append(edited, s)
	}
	return edited
}

// mayTouchSlices reports whether n names anything through which memory can be reached, but to take its length or to
// return it.
func (c *copier) mayTouchSlices(n ast.Node) (touches bool) {
	ast.PreorderStack(n, nil, func(n ast.Node, stack []ast.Node) bool {
		id, ok := n.(*ast.Ident)
		if !ok {
			return true
		}
		switch obj := c.info.Uses[id].(type) {
		case *types.Func:
			touches = touches || obj.Pkg() == nil || obj.Pkg().Path() != "math"
		case *types.Var:
			harmless := isPointerFree(obj.Type())
			if len(stack) > 0 && isFlat(obj.Type()) {
				call, isCall := stack[len(stack)-1].(*ast.CallExpr)
				harmless = is[*ast.ReturnStmt](stack[len(stack)-1]) || isCall && c.isLen(call.Fun)
			}
			touches = touches || !harmless
		}
		return true
	})
	return touches
}

func (c *copier) isLen(e ast.Expr) bool {
	id, ok := e.(*ast.Ident)
	return ok && c.info.Uses[id] == types.Universe.Lookup("len")
}
