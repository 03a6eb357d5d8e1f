package load

import (
	"bufio"
	"errors"
	"go/ast"
	"go/types"
	"os"
	"strings"
	"sync"

	"golang.org/x/tools/go/gcexportdata"
	"golang.org/x/tools/go/packages"
)

// Imported returns fn, a function of another package, as the source of that package declares it. It returns nil
// unless the function may be inlined: its text must mean the same on every platform, and rely on no package variable
// and on nothing that another module keeps to itself.
func (p *Package) Imported(fn *types.Func) (*Package, *types.Func) {
	dep := p.deps[fn.Pkg().Path()]
	if dep == nil || mustBeCalled(fn) {
		return nil, nil
	}
	load, _ := p.sources.LoadOrStore(dep, sync.OnceValue(func() *Package { return p.loadSource(dep) }))
	source := load.(func() *Package)()
	if source == nil {
		return nil, nil
	}
	for declared, decl := range source.funcs {
		if declared.FullName() == fn.Origin().FullName() && source.Decl(declared) != nil && source.isSelfContained(decl) {
			return source, declared
		}
	}
	return nil, nil
}

// mustBeCalled reports, without reading its source, that a function is no candidate for inlining.
func mustBeCalled(fn *types.Func) bool {
	path := fn.Pkg().Path()
	switch root, _, _ := strings.Cut(path, "/"); root {
	case "crypto": // its timing matters
		return true
	case "fmt", "errors", "internal", "log", "reflect", "runtime", "sync", "time":
		return true
	}
	// Go's compiler has an instruction for each of these.
	family := strings.TrimRight(fn.Name(), "0123456789")
	return describesPlatform(path) || path == "math/bits" && strings.Contains(" Add Sub Mul Div Rem ", " "+family+" ")
}

// loadSource type-checks a dependency, or returns nil if that fails.
func (p *Package) loadSource(dep *packages.Package) *Package {
	l := &loader{Package: newPackage(p.Fset)}
	l.deps, l.sources, l.module = p.deps, p.sources, p.module
	if dep.Module != nil && dep.Module.GoVersion != "" {
		l.goVersion = "go" + dep.Module.GoVersion
	}
	l.foreign = dep.Module == nil || dep.Module.Path != p.module
	for _, name := range dep.GoFiles {
		if l.parse(name) != nil {
			return nil
		}
	}
	for _, f := range l.files {
		l.readDirectives(f)
	}
	if len(l.errs) > 0 || len(l.checkOnce(dep.PkgPath, &exportData{p, dep, map[string]*types.Package{}})) > 0 {
		return nil
	}
	l.findFuncs()
	l.findVariants(dep.IgnoredFiles)
	l.findDerived()
	return l.Package
}

func (p *Package) isSelfContained(decl *ast.FuncDecl) bool {
	for n := range ast.Preorder(decl.Body) {
		id, _ := n.(*ast.Ident)
		v, ok := p.Info.Uses[id].(*types.Var)
		if ok && (v.Kind() == types.PackageVar && !isEmpty(v.Type()) || v.IsField() && !v.Exported() && p.foreign) {
			return false
		}
	}
	return true
}

func isEmpty(t types.Type) bool {
	s, ok := t.Underlying().(*types.Struct)
	return ok && s.NumFields() == 0
}

// exportData imports for a dependency, from what the go command has compiled.
type exportData struct {
	root     *Package
	importer *packages.Package
	read     map[string]*types.Package
}

func (e *exportData) Import(path string) (*types.Package, error) {
	if path == "unsafe" {
		return types.Unsafe, nil
	}
	dep := e.importer.Imports[path]
	if dep == nil {
		return nil, errors.New("no such package")
	}
	if pkg := e.read[dep.PkgPath]; pkg != nil && pkg.Complete() {
		return pkg, nil
	}
	f, err := os.Open(dep.ExportFile)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	data, err := gcexportdata.NewReader(bufio.NewReader(f))
	if err != nil {
		return nil, err
	}
	return gcexportdata.Read(data, e.root.Fset, e.read, dep.PkgPath)
}
