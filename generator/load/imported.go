package load

import (
	"bufio"
	"errors"
	"go/ast"
	"go/types"
	"os"
	"slices"
	"strings"
	"sync"

	"golang.org/x/tools/go/gcexportdata"
	"golang.org/x/tools/go/packages"
)

// Imported returns fn, a function of another package, as the source of that package declares it, or else why it may not
// be inlined. Its text must mean the same on every platform, and use no field that another module keeps to itself.
func (p *Package) Imported(fn *types.Func) (source *Package, declared *types.Func, why string) {
	if why := mustBeCalled(fn); why != "" {
		return nil, nil, why
	}
	if dep := p.deps[fn.Pkg().Path()]; dep != nil {
		source = p.sourceOf(dep)
	}
	if source != nil {
		declared = source.byName[fn.Origin().FullName()]
	}
	if declared == nil || source.Decl(declared) == nil {
		return nil, nil, "it needs code that is not Go, or not the same on every platform"
	}
	if field := source.hiddenField(source.Decl(declared)); field != nil {
		return nil, nil, "it uses the field " + field.Name() + ", which its module keeps to itself"
	}
	return source, declared, ""
}

// sourceOf returns a dependency as type-checked from its source, or nil if that fails.
func (p *Package) sourceOf(dep *packages.Package) *Package {
	load, _ := p.sources.LoadOrStore(dep, sync.OnceValue(func() *Package { return p.loadSource(dep, map[string]*types.Package{}) }))
	return load.(func() *Package)()
}

// mustBeCalled says, without reading its source, why a function is no candidate for inlining. It is empty if it is one.
func mustBeCalled(fn *types.Func) (why string) {
	path := fn.Pkg().Path()
	root, _, _ := strings.Cut(path, "/")
	switch {
	case slices.Contains(neverInlined, root) || describesPlatform(path):
		return "it needs package " + path + ", from which nothing is inlined"
	case isWordOperation(fn):
		return "Go has an instruction for " + fn.Name() + ", which futgen lacks"
	}
	return ""
}

// neverInlined lists trees of the standard library that have effects, or in the case of crypto whose timing matters.
var neverInlined = []string{"crypto", "errors", "fmt", "internal", "log", "reflect", "runtime", "sync", "time"}

// isWordOperation reports whether Go's compiler does in one instruction what the text of fn does in many.
func isWordOperation(fn *types.Func) bool {
	switch name := strings.TrimSuffix(fn.Name(), "64"); fn.Pkg().Path() {
	case "math/bits":
		return slices.Contains([]string{"Add", "Sub", "Mul", "Div", "Rem"}, name)
	case "encoding/binary":
		return name == "Uint" || name == "PutUint"
	}
	return false
}

// Imports reports whether the source itself imports pkg, as the output then may.
func (p *Package) Imports(pkg *types.Package) bool {
	return slices.ContainsFunc(p.Types.Imports(), func(other *types.Package) bool { return other.Path() == pkg.Path() })
}

// IsStandard reports whether pkg is part of Go's library. Nil stands for that of the predeclared names.
func (p *Package) IsStandard(pkg *types.Package) bool {
	return pkg == nil || pkg == types.Unsafe || p.deps[pkg.Path()] != nil && p.deps[pkg.Path()].Module == nil
}

// loadSource type-checks a dependency, or returns nil if that fails. What it imports is added to read.
func (p *Package) loadSource(dep *packages.Package, read map[string]*types.Package) *Package {
	l := &loader{Package: newPackage(p.Fset)}
	l.deps, l.varying, l.sources, l.module = p.deps, p.varying, p.sources, p.module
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
	if len(l.errs) > 0 {
		return nil
	}
	l.declareInPlace()
	if l.checkTypes(dep.PkgPath, &exportData{p, dep, read}); len(l.errs) > 0 {
		return nil
	}
	l.byName = map[string]*types.Func{}
	for fn := range l.funcs {
		l.byName[fn.FullName()] = fn
	}
	l.findVariants(dep.IgnoredFiles)
	l.findDerived()
	l.platforms.retypedNames = sync.OnceValue(l.findRetypedNames)
	return l.Package
}

// hiddenField returns an unexported field that decl uses, if it is in another module, or nil.
func (p *Package) hiddenField(decl *ast.FuncDecl) *types.Var {
	for n := range ast.Preorder(decl.Body) {
		id, _ := n.(*ast.Ident)
		if v, ok := p.Info.Uses[id].(*types.Var); ok && v.IsField() && !v.Exported() && p.foreign {
			return v
		}
	}
	return nil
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
	if _, tried := e.read[dep.PkgPath]; !tried && dep.ExportFile == "" { // stale output may keep it from compiling
		e.read[dep.PkgPath] = nil
		if source := e.root.loadSource(dep, e.read); source != nil {
			e.read[dep.PkgPath] = source.Types
		}
	}
	if pkg := e.read[dep.PkgPath]; pkg != nil && pkg.Complete() {
		return pkg, nil
	}
	f, err := os.Open(dep.ExportFile)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	//lint:ignore SA1019 before Go 1.28 the file is an archive, which Read does not open
	data, err := gcexportdata.NewReader(bufio.NewReader(f))
	if err != nil {
		return nil, err
	}
	return gcexportdata.Read(data, e.root.Fset, e.read, dep.PkgPath)
}
