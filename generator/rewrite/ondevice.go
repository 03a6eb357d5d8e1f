package rewrite

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/dave/dst"
	"github.com/dave/dst/decorator"
)

// isFlat reports whether t is a slice of elements without pointers.
func isFlat(t types.Type) bool {
	s, ok := t.Underlying().(*types.Slice)
	return ok && isPointerFree(s.Elem())
}

func isPointerFree(t types.Type) bool {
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

// paramsOf lists the parameters of an entry, its receiver first.
func paramsOf(fn *types.Func) []*types.Var {
	params := slices.Collect(fn.Signature().Params().Variables())
	if recv := fn.Signature().Recv(); recv != nil {
		return append([]*types.Var{recv}, params...)
	}
	return params
}

// isOverFlatSlices reports whether a function takes or returns flat slices, and nothing else that holds a pointer.
func isOverFlatSlices(fn *types.Func) bool {
	some := false
	for _, v := range slices.AppendSeq(paramsOf(fn), fn.Signature().Results().Variables()) {
		if some = some || isFlat(v.Type()); !isFlat(v.Type()) && !isPointerFree(v.Type()) {
			return false
		}
	}
	return some && !isGeneric(fn)
}

// onDevice returns the text of the entry's OnDevice function. If the whole entry is one region for a GPU, that works
// on the device's memory. Otherwise, or if it does not run, the slices go to the host and the entry itself is called.
func (c *copier) onDevice() string {
	name, sig := c.entry.Name+"OnDevice", c.fn.obj.Signature()
	runtime := c.names.imported(types.NewPackage(c.pkg.OutPath+"/"+CUDAFolder, "cuda"), "cuda", "futgencuda")
	device := c.names.imported(types.NewPackage(c.pkg.OutPath+"/"+DeviceFolder, "device"), "device", "futgendevice")
	scope, err, spell := c.names.local("scope"), c.names.local("err", "failure"), c.spellerAt(c.fn.decl.Body.Lbrace+1).typ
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
	var declarations, views strings.Builder
	for k, v := range paramsOf(c.fn.obj) {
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
			failure, success = outward(v.Type())+"{}", fmt.Sprintf("%s(%s.Adopt(&%s, %s))", outward(v.Type()), runtime, scope, result)
		}
		failures, successes = append(failures, failure), append(successes, success)
	}

	list := func(words []string, last string) string { return strings.Join(append(words, last), ", ") }
	run := c.entry.Name + "(" + strings.Join(args, ", ") + ")"
	if len(variables) > 0 {
		run = strings.Join(variables, ", ") + " = " + run
	}
	run = fmt.Sprintf("if %s := %s.ToHost(); %[1]s != nil {\nreturn %[3]s\n}\n%s", err, scope, list(failures, err), run)
	if declines := c.declinesOnDevice(scope); declines != "" {
		run = fmt.Sprintf("if %s {\n%s\n}", declines, run)
	}
	return fmt.Sprintf("// %s is like [%s], for slices that stay on the GPU between calls.\nfunc %[1]s(%[3]s) (%s) {\nvar %s %s.Scope\n%s{\n%s%s\n}\nreturn %s\n}",
		name, c.entry.Name, strings.Join(params, ", "), list(results, "error"), scope, runtime, &declarations, &views, run, list(successes, "nil"))
}

// declinesOnDevice returns the condition that runs the entry's region for a GPU and holds if that did nothing, or "".
// Only tests of the arguments, which lead to a panic or the like, may precede the region.
func (c *copier) declinesOnDevice(scope string) string {
	region := c.deviceTails[c.fn.decl]
	if region == nil {
		return ""
	}
	var conditions []string
	body := c.fn.decl.Body.List
	for _, s := range body[:slices.Index(body, region.Start)] {
		test, ok := s.(*ast.IfStmt)
		if !ok || test.Init != nil || test.Else != nil || !c.readsOnlyParams(test.Cond) {
			return ""
		}
		conditions = append(conditions, types.ExprString(test.Cond))
	}
	for _, input := range region.Inputs {
		if input.Result == 0 && !isPackageLevel(input.Var) && !slices.Contains(paramsOf(c.fn.obj), input.Var) {
			return "" // a named result
		}
	}
	try, _ := c.tryKernel(region, region.Start.Pos())
	try.Cond.(*dst.UnaryExpr).X.(*dst.CallExpr).Args[0] = verbatim("&" + scope)
	var text strings.Builder
	spec := &dst.ValueSpec{Names: []*dst.Ident{dst.NewIdent("_")}, Values: []dst.Expr{try.Cond}}
	if err := decorator.Fprint(&text, &dst.File{Name: dst.NewIdent("p"), Decls: []dst.Decl{&dst.GenDecl{Tok: token.VAR, Specs: []dst.Spec{spec}}}}); err != nil {
		refuse("its call cannot be printed: %v", err)
	}
	_, run, _ := strings.Cut(text.String(), "=")
	return strings.Join(append(conditions, strings.TrimSpace(run)), " || ")
}

// readsOnlyParams reports whether e is arithmetic on parameters, their lengths and literals.
func (c *copier) readsOnlyParams(e ast.Expr) bool {
	for n := range ast.Preorder(e) {
		switch n := n.(type) {
		case *ast.BinaryExpr, *ast.ParenExpr, *ast.BasicLit, *ast.CallExpr:
		case *ast.Ident:
			v, _ := c.info.Uses[n].(*types.Var)
			if c.info.Uses[n] != types.Universe.Lookup("len") && !slices.Contains(paramsOf(c.fn.obj), v) {
				return false
			}
		default:
			return false
		}
	}
	return true
}
