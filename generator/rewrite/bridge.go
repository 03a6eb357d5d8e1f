package rewrite

import (
	"fmt"
	"go/types"
	"maps"
	"slices"
	"strings"

	"github.com/futgen/futgen/generator/load"
)

// A bridge is the declarations that give generated packages what the source does not export.
type bridge struct {
	pkg   *load.Package
	names *namespace
	decls []*bridgeDecl
}

// A bridgeDecl is one declaration of the bridge.
type bridgeDecl struct {
	name, text string
	imports    []string // their paths
	neededWhen []string // the build constraints of the entries that use it
}

// self stands for the name of a declaration in its text, until that is known.
const self = "\x00"

func newBridge(pkg *load.Package) *bridge {
	b := &bridge{pkg: pkg, names: newNamespace(pkg.Types.Path(), pkg.Types)}
	for file := range pkg.Types.Scope().Children() {
		for _, name := range file.Names() {
			if strings.HasPrefix(name, "Futgen") { // a package-level name must differ from every file's imports
				b.names.taken[name] = true
			}
		}
	}
	return b
}

// An accessor writes the text of a declaration, and returns the words of its name.
type accessor func(w *bridgeWriter) (words []string, text string)

// declare adds what a writes for an entry built under constraint, unless it is there, and returns its name.
func (b *bridge) declare(a accessor, constraint string) string {
	w := &bridgeWriter{names: b.names}
	w.speller = speller{pkg: b.pkg, name: w.typeName}
	words, text := a(w)
	name, isNew := b.names.name(text, camel("Futgen", words...))
	if isNew {
		b.decls = append(b.decls, &bridgeDecl{name: name, text: strings.ReplaceAll(text, self, name), imports: w.imports})
	}
	decl := b.decls[slices.IndexFunc(b.decls, func(d *bridgeDecl) bool { return d.name == name })]
	decl.neededWhen = append(decl.neededWhen, constraint)
	return name
}

// constraint returns the //go:build expression under which d is needed. What it names may exist only then.
func (d *bridgeDecl) constraint() string {
	cases := slices.Compact(slices.Sorted(slices.Values(d.neededWhen)))
	if cases[0] == "" || len(cases) == 1 {
		return cases[0]
	}
	return "(" + strings.Join(cases, ") || (") + ")"
}

// render returns one file for each build constraint, which nearly always means one file or none.
func (b *bridge) render(header string) (map[string][]byte, error) {
	groups := map[string][]*bridgeDecl{}
	for _, d := range b.decls {
		groups[d.constraint()] = append(groups[d.constraint()], d)
	}
	files := map[string][]byte{}
	for i, constraint := range slices.Sorted(maps.Keys(groups)) {
		s := skeleton{Header: header, Constraint: constraint, Package: b.pkg.Types.Name()}
		var used []string
		for _, d := range groups[constraint] {
			s.Decls, used = append(s.Decls, d.text), append(used, d.imports...)
		}
		unused := func(spec importSpec) bool { return !slices.Contains(used, spec.path) }
		s.Imports = importDecl(slices.DeleteFunc(slices.Clone(b.names.imports), unused), b.pkg.OutPath)
		// go generate lists the files before it runs futgen, and fails on one that is gone when its turn comes.
		// So the name sorts before the file that holds the directive.
		name := "0_futgen_bridge.go"
		if i > 0 {
			name = fmt.Sprintf("0_futgen_bridge%d.go", i+1)
		}
		var err error
		if files[name], err = s.render("bridge.go.tmpl"); err != nil {
			return nil, err
		}
	}
	return files, nil
}

// A bridgeWriter spells the types of one declaration of the bridge.
type bridgeWriter struct {
	speller
	names   *namespace
	imports []string
	bound   *types.TypeParamList // those that the declaration declares
}

func (w *bridgeWriter) typeName(obj *types.TypeName) string {
	if param, ok := obj.Type().(*types.TypeParam); ok && slices.Contains(slices.Collect(w.bound.TypeParams()), param) {
		return w.names.local(fmt.Sprint("T", param.Index()))
	}
	switch {
	case obj.Pkg() == nil && w.pkg.Types.Scope().Lookup(obj.Name()) != nil:
		refuse("it needs the predeclared %s, which its package redeclares", obj.Name())
	case obj.Pkg() == nil:
	case !isPackageLevel(obj):
		refuse("it uses unexported names together with its own type %s", obj.Name())
	case obj.Pkg() != w.pkg.Types && !obj.Exported():
		refuse("it needs the unexported type %s of package %s", obj.Name(), obj.Pkg().Name())
	case obj.Pkg() != w.pkg.Types:
		return w.qualifier(obj.Pkg()) + "." + obj.Name()
	}
	return obj.Name()
}

func (w *bridgeWriter) qualifier(pkg *types.Package) string {
	name := w.names.imported(pkg, pkg.Name())
	w.imports = append(w.imports, pkg.Path())
	return name
}

// generic makes the declaration generic in params, and returns them as declared and as passed on.
func (w *bridgeWriter) generic(params *types.TypeParamList) (declared, passed string) {
	w.bound = params
	return w.typeParams(params)
}

// owner spells a struct type, with its type parameters if it is an instance of a generic one.
// The fields returned are in terms of those parameters.
func (w *bridgeWriter) owner(t types.Type) (typeParams, text string, fields *types.Struct) {
	named, ok := types.Unalias(t).(*types.Named)
	if !ok || named.TypeArgs().Len() == 0 {
		return "", w.typ(t), t.Underlying().(*types.Struct)
	}
	typeParams, passed := w.generic(named.Origin().TypeParams())
	return typeParams, w.typeName(named.Obj()) + passed, named.Origin().Underlying().(*types.Struct)
}
