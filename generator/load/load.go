package load

import (
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"go/types"
	"os"
	"path"
	"path/filepath"
	"strings"
	"sync"

	"github.com/dave/dst/decorator"
	"golang.org/x/mod/module"
	"golang.org/x/tools/go/packages"

	"github.com/futgen/futgen/ir"
)

// A Config says which package to load. Its paths are absolute.
type Config struct {
	Dir    string   // the source package's folder
	Out    string   // the output folder
	Tags   string   // build tags, as for go build
	Ignore []string // files in Dir that an earlier run wrote
	Prefix string   // starts the names of such files in other packages, which may be stale too
}

// A loader builds a Package, collecting every error in the source on the way.
type loader struct {
	*Package
	requests []request
	config   Config
	errs     Diagnostics
}

// Load reads the package in config.Dir. Errors in its source are returned together, as Diagnostics.
func Load(config Config) (*Package, error) {
	l := &loader{config: config, Package: newPackage(token.NewFileSet())}
	listed, err := l.list()
	if err != nil {
		return nil, err
	}
	for _, name := range listed.GoFiles {
		if err := l.parse(name); err != nil {
			return nil, err
		}
	}
	parsed := len(l.errs) == 0
	for _, f := range l.files {
		l.readDirectives(f)
	}
	if len(l.Entries) == 0 && len(l.errs) == 0 {
		l.errorf(l.files[0].Package, "package %s has no entry; write //futgen:entry above a function", listed.Name)
	}
	l.checkEntryNames()
	if !parsed {
		return nil, l.errs // type errors would only echo the syntax errors
	}
	if err := l.loadImports(); err != nil {
		return nil, err
	}
	l.declareInPlace()
	l.checkTypes(listed.PkgPath, l.Package)
	if len(l.errs) > 0 {
		return nil, l.errs
	}
	if l.addDerivatives(); len(l.errs) > 0 {
		return nil, l.errs
	}
	l.findVariants(listed.IgnoredFiles)
	l.findDerived()
	l.findTestImports()
	for _, e := range l.Entries {
		e.Isolated = l.isolation(e)
		if !l.platforms.variants[declName(e.Decl)] {
			e.Constraint = l.fileAt(e.Decl.Pos()).build.String()
		}
	}
	return l.Package, nil
}

func newPackage(fset *token.FileSet) *Package {
	return &Package{
		Fset:       fset,
		Sizes:      &sizes{},
		decorator:  decorator.NewDecorator(fset),
		funcs:      map[*types.Func]*ast.FuncDecl{},
		directives: map[ast.Stmt]Directives{},
		deps:       map[string]*packages.Package{},
		varying:    map[*packages.Package]bool{},
		sources:    &sync.Map{},
		ownOutput:  map[string]*types.Package{},
	}
}

func (l *loader) errorf(pos token.Pos, format string, args ...any) {
	l.errs.Addf(l.Position(pos), format, args...)
}

func (l *loader) packagesConfig(mode packages.LoadMode) *packages.Config {
	return &packages.Config{
		Mode:       mode,
		Dir:        l.config.Dir,
		Fset:       l.Fset,
		Env:        append(os.Environ(), "GOOS=linux", "GOARCH=amd64", "GOAMD64=v1", "CGO_ENABLED=1"), // with or without a C compiler
		BuildFlags: []string{"-tags=" + l.config.Tags},
	}
}

// list finds the package's files and module, without compiling anything.
func (l *loader) list() (*packages.Package, error) {
	config := l.packagesConfig(packages.NeedName | packages.NeedFiles | packages.NeedModule)
	config.Overlay = map[string][]byte{}
	for _, name := range l.config.Ignore {
		config.Overlay[name] = []byte("//go:build ignore\n\npackage ignored\n")
	}
	found, err := packages.Load(config, ".")
	if err != nil {
		return nil, goCommandError(err)
	}
	if len(found) == 0 || len(found[0].GoFiles) == 0 {
		return nil, errors.New("no Go files to build in this folder; run futgen in the folder of a package, inside a module")
	}
	listed := found[0]
	if listed.Module == nil {
		return nil, errors.New("this folder is not in a module; run go mod init")
	}
	l.module, l.Root, l.GoMod = listed.Module.Path, listed.Module.Dir, listed.Module.GoMod
	if listed.Module.GoVersion != "" {
		l.goVersion = "go" + listed.Module.GoVersion
	}
	out, err := filepath.Rel(l.config.Dir, l.config.Out)
	if err != nil {
		return nil, err
	}
	l.OutPath = path.Join(listed.PkgPath, filepath.ToSlash(out))
	if !strings.HasPrefix(l.OutPath+"/", l.module+"/") {
		return nil, fmt.Errorf("output folder %s is outside module %s", out, l.module)
	}
	if err := l.checkImportable(); err != nil {
		return nil, fmt.Errorf("the output could not be imported: %w; choose another folder with -o", err)
	}
	return listed, nil
}

// checkImportable returns an error unless the go command would find the output folder at OutPath.
func (l *loader) checkImportable() error {
	for folder := l.OutPath; folder != l.module; folder = path.Dir(folder) {
		if path.Base(folder) == "vendor" {
			return errors.New("the go command gives the folder vendor a meaning of its own")
		}
		if _, err := os.Stat(filepath.Join(l.Root, strings.TrimPrefix(folder, l.module), "go.mod")); err == nil {
			return fmt.Errorf("%s holds another module", folder)
		}
	}
	return module.CheckImportPath(l.OutPath)
}

// goCommandError keeps of an error from go/packages what the go command itself said.
func goCommandError(err error) error {
	if _, said, ok := strings.Cut(err.Error(), "stderr: "); ok {
		return errors.New(strings.TrimSpace(said))
	}
	return err
}

// parse adds a file to the package, or its syntax errors to the list.
func (l *loader) parse(name string) error {
	text, err := os.ReadFile(name)
	if err != nil {
		return err
	}
	text = plainText(text)
	syntax, err := parser.ParseFile(l.Fset, name, text, parser.ParseComments|parser.SkipObjectResolution)
	if list, ok := errors.AsType[scanner.ErrorList](err); ok {
		for _, e := range list {
			l.errs.Addf(ir.Pos{File: shownName(name), Line: e.Pos.Line, Col: e.Pos.Column}, "%s", e.Msg)
		}
		return nil
	} else if err != nil {
		return err
	}
	decorated, err := l.decorator.DecorateFile(syntax)
	if err != nil {
		return err
	}
	l.files = append(l.files, &file{File: syntax, decorated: decorated, build: readBuildRule(name, syntax), text: text})
	return nil
}
