package load

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"go/version"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"golang.org/x/tools/go/packages"
)

// platforms holds what is known of how the source differs between builds.
type platforms struct {
	variants    map[string]bool             // names that a file outside this build declares too
	definitions map[types.Object][]ast.Expr // what each constant and type is defined as, and each package variable takes its type from
	lengths     map[*types.Array]ast.Expr   // how the length of each array type is written
	foreign     sync.Map                    // from the path of a file of another package to its *ast.File, up to the imports
	portable    sync.Map                    // the objects that have been found to be [Package.Portable]

	retyped      map[types.Object]bool  // what a file outside this build declares with another type
	retypedIn    sync.Map               // from an *ast.FuncDecl to what [Package.retypedIn] says of it
	retypedNames func() map[string]bool // of a dependency: see [Package.findRetypedNames]
}

// Immovable says why decl must be called where it is, and neither copied nor inlined. It is empty if it may move.
func (p *Package) Immovable(decl *ast.FuncDecl) string {
	f := p.fileAt(decl.Pos())
	isEntry := slices.ContainsFunc(p.Entries, func(e *Entry) bool { return e.Decl == decl })
	fileVersion := p.Info.FileVersions[f.File]
	switch {
	case f.build.cgo:
		return "its file uses cgo"
	case p.platforms.variants[declName(decl)]:
		return "other platforms or build tags have another version of it"
	case !isEntry && !p.hasOneMeaning(f, decl.Name.Name, decl.Recv): // an entry's package is built under the entry's constraint
		return "its file is built for some platforms only"
	case sharesLoopVariables(fileVersion) != sharesLoopVariables(p.goVersion):
		return "its file selects " + fileVersion + ", whose loop variables differ from the module's"
	case p.retypedIn(decl) != "":
		return "the type of " + p.retypedIn(decl) + " differs from platform to platform"
	}
	return ""
}

// hasOneMeaning reports whether a name that f alone declares means that wherever it compiles. Of the files for some
// platforms only, it answers yes for those that are built when an entry is, since kernels are wanted there. Yet
// elsewhere the name could be a predeclared one, or that of a promoted method.
func (p *Package) hasOneMeaning(f *file, name string, receiver *ast.FieldList) bool {
	builtWith := func(pos token.Pos) bool { return p.fileAt(pos).build.String() == f.build.String() }
	switch {
	case !f.build.byPlatform():
		return true
	case f.build.cgo || !slices.ContainsFunc(p.Entries, func(e *Entry) bool { return builtWith(e.Decl.Pos()) }):
		return false
	case receiver == nil:
		return types.Universe.Lookup(name) == nil
	}
	t := types.Unalias(p.Info.TypeOf(receiver.List[0].Type))
	if pointer, ok := t.(*types.Pointer); ok {
		t = types.Unalias(pointer.Elem())
	}
	return builtWith(t.(*types.Named).Obj().Pos())
}

func sharesLoopVariables(goVersion string) bool { return version.Compare(goVersion, "go1.22") < 0 }

// Portable reports whether a constant has the same value, or a type the same layout, on all 64-bit platforms.
// For a variable it answers for its type, and for a function whether every build declares it alike.
func (p *Package) Portable(obj types.Object) bool {
	s := p.search(sixtyFourBits)
	if !s.object(obj) {
		return false
	}
	for part := range s.seen {
		p.platforms.portable.Store(part, true)
	}
	return true
}

// PortableType is [Package.Portable] for a type, which need not have a name.
func (p *Package) PortableType(t types.Type) bool {
	return p.search(sixtyFourBits).layout(t)
}

// FixedValue reports whether c has the same value on all platforms, 32-bit ones included.
func (p *Package) FixedValue(c *types.Const) bool {
	return p.search(anyWordSize).object(c)
}

// FixedLength reports whether t has the same length on all platforms, 32-bit ones included.
func (p *Package) FixedLength(t *types.Array) bool {
	length := p.platforms.lengths[t]
	return length == nil || p.search(anyWordSize).expr(length)
}

// A portability is one search through the definitions that a constant or type depends on.
type portability struct {
	*Package
	seen        map[types.Object]bool
	anyWordSize bool
}

// The platforms that a search is about.
const sixtyFourBits, anyWordSize = false, true

func (p *Package) search(anyWordSize bool) *portability {
	return &portability{p, map[types.Object]bool{}, anyWordSize}
}

// wordSized names what the standard library offers that depends on the size of int.
var wordSized = []string{"Sizeof", "Alignof", "Offsetof", "UintSize", "IntSize", "MaxInt", "MinInt", "MaxUint"}

func (s *portability) object(obj types.Object) bool {
	if obj == nil || obj.Pkg() == nil || s.seen[obj] {
		return true
	}
	if _, known := s.platforms.portable.Load(obj); known && !s.anyWordSize {
		return true
	}
	s.seen[obj] = true
	if s.anyWordSize && obj.Pkg() != s.Types && slices.Contains(wordSized, obj.Name()) {
		return false
	}
	if source := s.varyingSource(obj.Pkg()); source != nil && obj.Parent() == obj.Pkg().Scope() {
		// Export data does not say what a declaration was derived from.
		return (&portability{source, s.seen, s.anyWordSize}).object(source.Types.Scope().Lookup(obj.Name()))
	}
	switch obj.(type) {
	case *types.Func:
		return s.declaredOnce(obj)
	case *types.Var:
		return s.declaredOnce(obj) && s.layout(obj.Type()) && !s.search(sixtyFourBits).isRetyped(obj)
	case *types.Const, *types.TypeName:
		varies := func(e ast.Expr) bool { return !s.expr(e) }
		return s.declaredOnce(obj) && !slices.ContainsFunc(s.platforms.definitions[obj], varies) && s.layout(obj.Type().Underlying())
	}
	return true
}

func (s *portability) expr(e ast.Expr) bool {
	for n := range ast.Preorder(e) {
		switch n := n.(type) {
		case *ast.Ident:
			if !s.object(s.Info.Uses[n]) {
				return false
			}
		case *ast.UnaryExpr:
			if s.anyWordSize && n.Op == token.XOR { // as in ^uint(0)
				return false
			}
		}
	}
	return true
}

func (s *portability) layout(t types.Type) bool {
	switch t := t.(type) {
	case *types.Basic:
		return t.Kind() != types.Invalid // a type of C
	case *types.Alias:
		return s.object(t.Obj())
	case *types.Named:
		return s.object(t.Obj()) && (t.Origin() == t || s.layout(t.Underlying())) // an instance has fields of its own
	case *types.Array:
		length := s.platforms.lengths[t]
		return (length == nil || s.expr(length)) && s.layout(t.Elem())
	case *types.Struct:
		for field := range t.Fields() {
			if !s.layout(field.Type()) {
				return false
			}
		}
	}
	return true
}

// declaredOnce reports whether every build has the declaration of obj that this one has.
func (p *Package) declaredOnce(obj types.Object) bool {
	switch {
	case obj.Parent() != obj.Pkg().Scope() || obj.Pkg() == types.Unsafe:
		return true
	case obj.Pkg() == p.Types:
		f := p.fileAt(obj.Pos()) // nil for what as= will declare
		return f != nil && p.hasOneMeaning(f, obj.Name(), nil) && !p.platforms.variants[obj.Name()]
	case describesPlatform(obj.Pkg().Path()):
		return false
	}
	dep := p.deps[obj.Pkg().Path()]
	if dep == nil {
		return false
	}
	base := p.Position(obj.Pos()).File
	i := slices.IndexFunc(dep.GoFiles, func(name string) bool { return filepath.Base(name) == base })
	if i < 0 {
		return false
	}
	f := p.foreignFile(dep.GoFiles[i])
	_, isConst := obj.(*types.Const)
	return f != nil && readBuildRule(base, f).expr == nil && !(isConst && p.varying[dep]) // its source could not be read
}

// varyingSource returns the source of another package if its declarations may differ between builds, or else nil.
// Any of them may depend on the size of a word.
func (s *portability) varyingSource(pkg *types.Package) *Package {
	dep := s.deps[pkg.Path()]
	if pkg != s.Types && dep != nil && (s.varying[dep] || s.anyWordSize && dep.Module != nil && !describesPlatform(dep.PkgPath)) {
		return s.sourceOf(dep)
	}
	return nil
}

// mayVary reports whether a dependency outside Go's library has files for other builds, or imports what could tell it
// the platform. Its imports have been judged already.
func (l *loader) mayVary(dep *packages.Package) bool {
	if dep.Module == nil || describesPlatform(dep.PkgPath) {
		return false
	}
	for path, imported := range dep.Imports {
		if l.varying[imported] || describesPlatform(path) {
			return true
		}
	}
	return len(dep.IgnoredFiles) > 0
}

func describesPlatform(path string) bool {
	return slices.Contains([]string{"os", "path/filepath", "runtime", "syscall"}, path) || strings.HasPrefix(path, "golang.org/x/sys/")
}

// foreignFile returns the start of a file of another package, or nil if it cannot be read.
func (p *Package) foreignFile(name string) *ast.File {
	if f, ok := p.platforms.foreign.Load(name); ok {
		return f.(*ast.File)
	}
	f, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.ImportsOnly|parser.ParseComments)
	if err != nil {
		return nil
	}
	p.platforms.foreign.Store(name, f)
	return f
}

// findVariants records the names declared in the package's files that this build leaves out.
func (l *loader) findVariants(ignored []string) {
	l.platforms.variants = map[string]bool{}
	var others []*ast.File
	for _, name := range ignored {
		if filepath.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go") || slices.Contains(l.config.Ignore, name) {
			continue
		}
		f, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.SkipObjectResolution|parser.ParseComments)
		if err != nil || f.Name.Name != l.Types.Name() || readBuildRule(name, f).String() == "ignore" {
			continue // no build of this package has it
		}
		others = append(others, f)
		ast.Inspect(f, func(n ast.Node) bool {
			switch n := n.(type) {
			case *ast.FuncDecl:
				l.platforms.variants[declName(n)] = true
			case *ast.TypeSpec:
				l.platforms.variants[n.Name.Name] = true
			case *ast.ValueSpec:
				for _, id := range n.Names {
					l.platforms.variants[id.Name] = true
				}
			default:
				return true
			}
			return false
		})
	}
	l.findRetyped(others)
}

// declName returns "F" for a function and "T.M" for a method.
func declName(decl *ast.FuncDecl) string {
	if decl.Recv != nil && len(decl.Recv.List) > 0 {
		for n := range ast.Preorder(decl.Recv.List[0].Type) {
			if id, ok := n.(*ast.Ident); ok {
				return id.Name + "." + decl.Name.Name
			}
		}
	}
	return decl.Name.Name
}

// findDerived records the expressions that constants, types and array lengths are defined by.
func (l *loader) findDerived() {
	l.platforms.definitions = map[types.Object][]ast.Expr{}
	l.platforms.lengths = map[*types.Array]ast.Expr{}
	for _, f := range l.files {
		for n := range ast.Preorder(f.File) {
			switch n := n.(type) {
			case *ast.ArrayType:
				if t, ok := l.Info.TypeOf(n).(*types.Array); ok {
					l.platforms.lengths[t] = n.Len
				}
			case *ast.TypeSpec:
				switch ast.Unparen(n.Type).(type) {
				case *ast.Ident, *ast.SelectorExpr: // other forms show all that they depend on in their layout
					l.platforms.definitions[l.Info.Defs[n.Name]] = []ast.Expr{n.Type}
				}
			case *ast.GenDecl:
				if n.Tok == token.CONST {
					l.defineConstants(n)
				}
			case *ast.ValueSpec:
				for _, id := range n.Names {
					if v, ok := l.Info.Defs[id].(*types.Var); ok && v.Kind() == types.PackageVar && n.Type == nil {
						l.platforms.definitions[v] = n.Values
					}
				}
			}
		}
	}
}

func (l *loader) defineConstants(decl *ast.GenDecl) {
	var last *ast.ValueSpec // a spec without values repeats the last that has them
	for _, spec := range decl.Specs {
		spec := spec.(*ast.ValueSpec)
		if len(spec.Values) > 0 {
			last = spec
		}
		for i, id := range spec.Names {
			definition := []ast.Expr{last.Values[i]}
			if last.Type != nil {
				definition = append(definition, last.Type)
			}
			l.platforms.definitions[l.Info.Defs[id]] = definition
		}
	}
}
