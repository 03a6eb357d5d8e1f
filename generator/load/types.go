package load

import (
	"errors"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/tools/go/packages"
)

// ImportPath returns the import path of the package generated for e.
func (p *Package) ImportPath(e *Entry) string { return p.OutPath + "/" + e.Package }

// entryAt returns the entry whose package has the given import path, or nil.
func (p *Package) entryAt(path string) *Entry {
	for _, e := range p.Entries {
		if p.ImportPath(e) == path && !e.InPlace {
			return e
		}
	}
	return nil
}

func importPaths(f *ast.File) (paths []string) {
	for _, spec := range f.Imports {
		path, _ := strconv.Unquote(spec.Path.Value) // the parser has checked it
		paths = append(paths, path)
	}
	return paths
}

// loadImports reads the export data of what the source imports, apart from its own output.
func (l *loader) loadImports() error {
	var paths []string
	for _, f := range l.files {
		for _, path := range importPaths(f.File) {
			if l.entryAt(path) != nil {
				l.ownOutput[path] = nil
			} else if path != "C" && path != "unsafe" && !slices.Contains(paths, path) {
				paths = append(paths, path)
			}
		}
	}
	if len(paths) == 0 {
		return nil
	}
	mode := packages.NeedName | packages.NeedFiles | packages.NeedImports | packages.NeedTypes | packages.NeedModule | packages.NeedExportFile
	roots, err := packages.Load(l.packagesConfig(mode), paths...)
	if err != nil {
		return goCommandError(err)
	}
	isOutput := func(name string) bool {
		return l.config.Prefix != "" && strings.HasPrefix(filepath.Base(name), l.config.Prefix)
	}
	for dep := range packages.Postorder(roots) {
		dep.GoFiles, dep.IgnoredFiles = slices.DeleteFunc(dep.GoFiles, isOutput), slices.DeleteFunc(dep.IgnoredFiles, isOutput)
		l.deps[dep.ID], l.varying[dep] = dep, l.mayVary(dep)
	}
	return nil
}

// Import returns a package that the source imports, directly or not. It makes p a types.Importer.
func (p *Package) Import(path string) (*types.Package, error) {
	if path == "unsafe" {
		return types.Unsafe, nil
	}
	if standIn := p.ownOutput[path]; standIn != nil {
		return standIn, nil
	}
	dep := p.deps[path]
	missing := dep != nil && len(dep.GoFiles) == 0 && len(dep.Errors) > 0
	switch {
	case missing && strings.HasPrefix(path, p.module+"/"):
		return nil, errors.New("this module has no such package; if another package generates it, run go generate there first")
	case missing:
		return nil, errors.New(strings.Join(strings.Fields(dep.Errors[0].Msg), " "))
	case dep == nil || dep.Types == nil:
		return nil, errors.New("no such package")
	}
	return dep.Types, nil
}

// checkTypes type-checks the source. If that imports its own output, or may call a derivative in place, a first pass
// finds the signatures of the entries, from which stand-ins are made.
func (l *loader) checkTypes(path string, importer types.Importer) {
	typeErrors := l.checkOnce(path, importer)
	if len(l.ownOutput) > 0 || l.derivesInPlace() {
		l.findEntries()
		l.addDerivatives()
		l.declareDerivatives()
		for output := range l.ownOutput {
			l.ownOutput[output] = l.standIn(l.entryAt(output))
		}
		if len(l.errs) > 0 {
			return
		}
		typeErrors = l.checkOnce(path, importer)
	}
	l.errs = append(l.errs, typeErrors...)
	l.findFuncs()
	l.findEntries()
}

func (l *loader) findFuncs() {
	for _, f := range l.files {
		for _, decl := range f.Decls {
			if decl, ok := decl.(*ast.FuncDecl); ok && decl.Body != nil && !slices.Contains(f.standIns, decl) {
				if fn, ok := l.Info.Defs[decl.Name].(*types.Func); ok {
					l.funcs[fn] = decl
				}
			}
		}
	}
}

func (l *loader) findEntries() {
	for _, e := range l.Entries {
		e.Func, _ = l.Info.Defs[e.Decl.Name].(*types.Func) // nil only beside a type error
	}
}

func (l *loader) checkOnce(path string, importer types.Importer) (errs Diagnostics) {
	l.Info = &types.Info{
		Types:        map[ast.Expr]types.TypeAndValue{},
		Defs:         map[*ast.Ident]types.Object{},
		Uses:         map[*ast.Ident]types.Object{},
		Selections:   map[*ast.SelectorExpr]*types.Selection{},
		Instances:    map[*ast.Ident]types.Instance{},
		Implicits:    map[ast.Node]types.Object{},
		Scopes:       map[ast.Node]*types.Scope{},
		FileVersions: map[*ast.File]string{},
	}
	config := l.typesConfig(importer)
	config.Error = func(err error) {
		e := err.(types.Error)
		if strings.HasPrefix(e.Msg, "\t") && len(errs) > 0 { // continues the previous error
			errs[len(errs)-1].Text += fmt.Sprintf("\n\t%s: %s", l.Position(e.Pos), e.Msg[1:])
			return
		}
		errs.Addf(l.Position(e.Pos), "%s", e.Msg)
	}
	l.Types, _ = config.Check(path, l.Fset, l.syntax(), l.Info) // config.Error has seen every error
	return errs
}

func (p *Package) typesConfig(importer types.Importer) *types.Config {
	return &types.Config{Importer: importer, Sizes: p.Sizes, GoVersion: p.goVersion, FakeImportC: true}
}

func (p *Package) syntax() (files []*ast.File) {
	for _, f := range p.files {
		files = append(files, f.File)
	}
	return files
}

// standIn returns a package that declares what the one generated for e will.
func (l *loader) standIn(e *Entry) *types.Package {
	fn, ok := l.Info.Defs[e.Decl.Name].(*types.Func)
	if !ok {
		return nil
	}
	namesSource := e.Decl.Recv != nil
	for n := range ast.Preorder(e.Decl.Type) {
		if id, ok := n.(*ast.Ident); ok {
			name, ok := l.Info.Uses[id].(*types.TypeName)
			namesSource = namesSource || ok && name.Parent() == l.Types.Scope() && !name.IsAlias()
		}
	}
	if namesSource {
		l.errorf(e.Decl.Name.Pos(), "the signature of %s names a type of package %s, which imports %s and so cannot be imported by it; use the option as=NAME, or move %[1]s and its types to a package of their own",
			fn.Name(), l.Types.Name(), l.ImportPath(e))
	}
	pkg := types.NewPackage(l.ImportPath(e), e.Package)
	pkg.Scope().Insert(types.NewFunc(token.NoPos, pkg, e.Name, fn.Signature()))
	for _, d := range e.Derivatives {
		pkg.Scope().Insert(types.NewFunc(token.NoPos, pkg, e.Name+d.Mode.Suffix(), d.signature(fn.Signature())))
	}
	pkg.MarkComplete()
	return pkg
}

// isolation says why the package generated for e cannot import the source, if it cannot.
func (l *loader) isolation(e *Entry) string {
	path := l.ImportPath(e)
	_, direct := l.ownOutput[path]
	switch {
	case e.InPlace:
	case l.Types.Name() == "main":
		return "package main cannot be imported"
	case direct || l.deps[path] != nil:
		return fmt.Sprintf("package %s imports %s, which cannot import it back", l.Types.Name(), path)
	case !Visible(l.Types.Path(), path):
		return fmt.Sprintf("%s is internal, and the output folder is outside its tree", l.Types.Path())
	}
	return ""
}

// Visible reports whether the rule for internal packages lets the package at importer import path.
func Visible(path, importer string) bool {
	i := strings.LastIndex("/"+path+"/", "/internal/")
	return i < 0 || i > 0 && strings.HasPrefix(importer+"/", path[:i])
}
