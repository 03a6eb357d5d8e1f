package rewrite

import (
	"fmt"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strings"
)

// Stale kernels would misread memory, so what they rely on is asserted in a file beside the entry's:
//
//	func _() {
//		_ = map[bool]int{false: 0, m.Taps == 5: 0}
//		var _ *[]float32 = &m.Weights
//		_ = (*struct{ X, Y float32 })((*m.Point)(nil))
//	}
//
// What only the source package can write is asserted in the bridge. A struct of another package may have fields that
// neither can name, and may gain fields that do no harm, so its parts are tested at start-up. So are those of a struct
// that holds one.

// StaleFile is the name of that file, which is all that the Go compiler's message will show of it.
const StaleFile = "regenerate_on_error.go"

// sixtyFourBits is the build constraint under which kernels run.
const sixtyFourBits = "!(386 || arm || mips || mipsle)"

// An assertion writes a statement that compiles as long as a declaration is unchanged, and the type parameters that it needs.
type assertion func(w *assertionWriter) (typeParams, statement string)

// An assertionWriter writes for the entry's package, or for the bridge.
type assertionWriter struct {
	*bridgeWriter
	global func(types.Object) string
}

// A staleFile is the file of assertions while it is being written.
type staleFile struct {
	*entryFile
	*reliance
	imports                       []string // the paths that the statements use
	statements, generic, startups []string
}

// WriteStaleFile returns the [StaleFile] of a planned entry, or nil if it needs none. It comes after Write.
func (r *Rewriter) WriteStaleFile(plan *Plan, header string) ([]byte, error) {
	f := &staleFile{entryFile: newEntryFile(plan, r.bridge), reliance: findReliance(plan)}
	for _, key := range slices.Sorted(maps.Keys(f.objects)) {
		f.assertObject(f.objects[key])
	}
	for _, key := range slices.Sorted(maps.Keys(f.callees)) {
		f.assertCallee(f.callees[key])
	}
	for _, key := range slices.Sorted(maps.Keys(f.types)) {
		f.assertType(f.types[key])
	}
	decls := f.generic
	if len(f.statements) > 0 {
		decls = append(decls, "func _() {\n"+strings.Join(f.statements, "\n")+"\n}")
	}
	if len(f.startups) > 0 {
		decls = append(decls, "func init() {\n"+strings.Join(f.startups, "\n")+"\n}")
	}
	if len(decls) == 0 {
		return nil, nil
	}
	decls = slices.Insert(decls, 0, "// The kernels have these declarations built in. An error here means that one has changed: run go generate.")
	f.names.imports = slices.DeleteFunc(f.names.imports, func(spec importSpec) bool { return !slices.Contains(f.imports, spec.path) })
	f.Plan, f.functions = plan.under(sixtyFourBits), decls
	return f.renderAs("plain.go.tmpl", header)
}

// isOwn reports whether obj is declared in the source package.
func (f *staleFile) isOwn(obj types.Object) bool { return obj.Pkg() == f.pkg.Types }

// isAssertable reports whether obj is the same in every build, and the entry does not have a copy of its own.
func (f *staleFile) isAssertable(obj types.Object) bool {
	return f.pkg.Portable(obj) && (!f.isOwn(obj) || f.entry.Isolated == "")
}

// isTypedByBridge reports whether the copy reaches obj through an accessor, which states its type.
func (f *staleFile) isTypedByBridge(obj types.Object) bool {
	return !obj.Exported() && !f.entry.InPlace
}

func (f *staleFile) assertObject(obj types.Object) {
	if !f.isAssertable(obj) {
		return
	}
	c, isConstant := obj.(*types.Const)
	if !isConstant {
		f.assertVariable(obj.(*types.Var))
		return
	}
	if value := literal(c.Val(), c.Type().Underlying().(*types.Basic)); value != "" {
		f.assertHere(func(w *assertionWriter) (string, string) {
			return "", fmt.Sprintf("_ = map[bool]int{false: 0, %s == %s: 0}", f.aliased(w, c, constantAlias(c)), value)
		})
	}
}

func (f *staleFile) assertVariable(v *types.Var) {
	parts := f.parts(v.Type(), "", 0, false, map[string]bool{})
	hasType := func(w *assertionWriter) (string, string) {
		return "", fmt.Sprintf("var _ *%s = &%s", w.typ(v.Type()), w.global(v))
	}
	if !f.isTypedByBridge(v) {
		if !f.assert(v, hasType) {
			f.requireLayoutOf(parts, func(w *assertionWriter) string { return "&" + w.global(v) })
		}
	} else if f.isOwn(v) && attempt(func() { f.bridge.declare(variableAddress(v), f.entry.Constraint) }) != nil {
		f.requireLayoutOf(parts, func(w *assertionWriter) string { return f.aliased(w, v, variablePointer(v)) })
	}
}

func (f *staleFile) assertCallee(use calleeUse) {
	if _, copied := f.copyNames[use.fn.Origin()]; copied || f.isTypedByBridge(use.fn) || !f.isAssertable(use.fn) {
		return
	}
	name := func(w *assertionWriter) string {
		switch {
		case use.receiver == nil:
			return w.global(use.fn) + w.typeArgs(use.typeArgs)
		case types.IsInterface(use.receiver):
			return fmt.Sprintf("(%s).%s", w.typ(use.receiver), use.fn.Name())
		}
		return fmt.Sprintf("(*%s).%s", w.typ(pointee(use.receiver)), use.fn.Name())
	}
	asserted := f.assert(use.fn, func(w *assertionWriter) (string, string) {
		if use.receiver != nil {
			return "", fmt.Sprintf("var _ %s = (*new(%s)).%s", w.typ(use.signature), w.typ(use.receiver), use.fn.Name())
		}
		return "", fmt.Sprintf("var _ %s = %s", w.typ(use.signature), name(w))
	})
	if asserted || isUnsettled(use.signature) {
		return
	}
	for k, result := range components(use.signature.(*types.Signature).Results()) {
		f.requireLayoutOf(f.parts(result, fmt.Sprint(".", k), 0, false, map[string]bool{}), name)
	}
}

func (f *staleFile) assertType(t types.Type) {
	obj := t.(interface{ Obj() *types.TypeName }).Obj()
	named, isNamed := t.(*types.Named)
	isStruct := isNamed && is[*types.Struct](t.Underlying())
	if types.IsInterface(t) || !f.isAssertable(obj) || !isStruct && !f.mayChange(obj) {
		return
	}
	unchanged := func(w *assertionWriter) (string, string) {
		declared, passed := w.generic(typeParamsOf(obj))
		if alias, ok := obj.Type().(*types.Alias); ok {
			return declared, fmt.Sprintf("var _ *%s = (*%s%s)(nil)", w.typ(alias.Rhs()), w.global(obj), passed)
		}
		return declared, fmt.Sprintf("_ = (*%s)((*%s%s)(nil))", w.typ(obj.Type().Underlying()), w.global(obj), passed)
	}
	asserted := (!isStruct || f.isOwn(obj)) && f.assert(obj, unchanged)
	if isStruct && (!asserted || f.holdsForeignStruct(t.Underlying())) {
		f.requireLayout(named)
	}
}

// holdsForeignStruct reports whether the layout of t can change with no change to the source package.
func (f *staleFile) holdsForeignStruct(t types.Type) bool {
	switch t.Underlying().(type) {
	case *types.Struct:
		if named, ok := types.Unalias(t).(*types.Named); ok && !f.isOwn(named.Obj()) {
			return true
		}
	case *types.Array:
	default:
		return false
	}
	return slices.ContainsFunc(components(t.Underlying()), f.holdsForeignStruct)
}

// assert adds an assertion about obj to the file, or else to the bridge. It reports whether either could write it.
func (f *staleFile) assert(obj types.Object, a assertion) bool {
	return f.assertHere(a) || f.isOwn(obj) && !f.entry.InPlace && attempt(func() {
		f.requirePredeclared(token.NoPos, "new", "nil")
		f.bridge.declare(func(w *bridgeWriter) ([]string, string) {
			typeParams, statement := a(&assertionWriter{w, types.Object.Name})
			return []string{"unchanged"}, fmt.Sprintf("func _%s() { %s }", typeParams, statement)
		}, f.entry.Constraint)
	}) == nil
}

func (f *staleFile) assertHere(a assertion) bool {
	return f.write(func(w *assertionWriter) {
		if typeParams, statement := a(w); typeParams == "" {
			f.statements = append(f.statements, statement)
		} else if decl := fmt.Sprintf("func _%s() { %s }", typeParams, statement); !slices.Contains(f.generic, decl) {
			f.generic = append(f.generic, decl)
		}
	})
}

// write calls add with a writer for the entry's package, and reports whether that could name all that it needed.
// It names no package that the source does not import, which could be a new requirement of the module.
func (f *staleFile) write(add func(*assertionWriter)) bool {
	w := &assertionWriter{bridgeWriter: &bridgeWriter{names: f.names}}
	w.global = func(obj types.Object) string {
		switch {
		case f.isOwn(obj) && f.entry.InPlace:
			return obj.Name()
		case !obj.Exported() || !f.isOwn(obj) && obj.Pkg() != types.Unsafe && !f.pkg.Imports(obj.Pkg()):
			refuse("it cannot name %s", obj.Name())
		}
		w.imports = append(w.imports, obj.Pkg().Path())
		return f.global(obj)
	}
	w.speller = speller{pkg: f.pkg, name: func(obj *types.TypeName) string {
		if isPackageLevel(obj) {
			return w.global(obj)
		}
		return w.typeName(obj)
	}}
	if !f.entry.InPlace {
		w.sealed = func(types.Type) string { refuse("it cannot name an unexported member"); return "" }
	}
	if attempt(func() { f.requirePredeclared(token.NoPos, "bool", "false", "int", "new", "nil", "true"); add(w) }) != nil {
		return false
	}
	f.imports = append(f.imports, w.imports...)
	return true
}

// aliased names obj, through an alias in the bridge if it must.
func (f *staleFile) aliased(w *assertionWriter, obj types.Object, alias accessor) string {
	if !f.isOwn(obj) || obj.Exported() || f.entry.InPlace {
		return w.global(obj)
	}
	w.imports = append(w.imports, obj.Pkg().Path())
	return f.bridged(obj.Name(), alias)
}

// requireLayout adds tests at start-up of the selected fields of a struct, and of its size if that matters.
func (f *staleFile) requireLayout(t *types.Named) {
	if isUnsettled(t) {
		return
	}
	f.requireLayoutOf(f.parts(t, "", 0, f.sized[t.String()], map[string]bool{}), func(w *assertionWriter) string {
		return "(*" + f.aliased(w, t.Obj(), typeAlias(t.Obj())) + w.typeArgs(t.TypeArgs()) + ")(nil)"
	})
}

// isUnsettled reports whether the layout of t may depend on a type argument that is not known. A generic type has none
// where only its name is written, and a type that a function declares may hold that function's.
func isUnsettled(t types.Type) bool {
	return mentions(t, func(t types.Type) bool {
		if named, ok := t.(*types.Named); ok {
			return named.TypeArgs().Len() < named.TypeParams().Len() || named.Obj().Pkg() != nil && !isPackageLevel(named.Obj())
		}
		return isTypeParam(t)
	})
}

// requireLayoutOf adds tests at start-up of the parts that a pointer or a function leads to, whose types need no names.
func (f *staleFile) requireLayoutOf(parts []string, root func(*assertionWriter) string) {
	if len(parts) == 0 {
		return
	}
	f.write(func(w *assertionWriter) {
		name := root(w)
		require := f.rt("RequireLayout")
		w.imports = append(w.imports, f.pkg.OutPath+"/"+RuntimeFolder, f.pkg.ImportPath(f.entry)+"/"+KernelFolder(f.entry))
		for _, part := range parts {
			f.startups = append(f.startups, fmt.Sprintf("%s(%s, %s)", require, name, part))
		}
	})
}

// parts returns the arguments of rt.RequireLayout for a part of type t, and for those within it.
func (f *staleFile) parts(t types.Type, path string, offset int64, sized bool, seen map[string]bool) (parts []string) {
	if !f.pkg.PortableType(t) {
		return nil
	}
	kind, size := reflectKind(t), int64(0)
	if kind == "array" || kind == "struct" && sized {
		size = f.pkg.Sizes.Sizeof(t)
	}
	if path != "" || size > 0 || kind != "struct" {
		parts = []string{fmt.Sprintf("%q, %q, %d, %d", strings.TrimPrefix(path, "."), kind, offset, size)}
	}
	if is[*types.Named](types.Unalias(t)) {
		if seen[t.String()] {
			return parts
		}
		seen[t.String()] = true
	}
	switch t := t.Underlying().(type) {
	case *types.Struct:
		fields := slices.Collect(t.Fields())
		for k, offset := range f.pkg.Sizes.Offsetsof(fields) {
			if name := fields[k].Name(); name != "_" && f.fields[qualified(fields[k])] {
				parts = append(parts, f.parts(fields[k].Type(), path+"."+name, offset, false, seen)...)
			}
		}
	case interface{ Elem() types.Type }:
		parts = append(parts, f.parts(t.Elem(), path+".*", 0, kind == "slice" || kind == "array", seen)...)
	}
	return parts
}

// reflectKind returns the name that package reflect has for the kind of t.
func reflectKind(t types.Type) string {
	switch t := t.Underlying().(type) {
	case *types.Basic:
		return types.Typ[t.Kind()].String()
	case *types.Array:
		return "array"
	case *types.Chan:
		return "chan"
	case *types.Map:
		return "map"
	case *types.Pointer:
		return "ptr"
	case *types.Signature:
		return "func"
	case *types.Slice:
		return "slice"
	case *types.Struct:
		return "struct"
	}
	return "interface"
}
