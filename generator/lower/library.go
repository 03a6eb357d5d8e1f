package lower

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"path"
	"strings"
	"sync"

	"github.com/futgen/futgen/generator/load"
	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/runtimes"
)

const vmathPath = "github.com/futgen/futgen/runtimes/vmath"

// mathDeclarations is the part of package math that vmath uses. Declaring it here spares every run from loading the
// real one.
const mathDeclarations = `package math

func FMA(x, y, z float64) float64
func Abs(x float64) float64
func Sqrt(x float64) float64
func Floor(x float64) float64
func Ceil(x float64) float64
func Trunc(x float64) float64
func RoundToEven(x float64) float64
func Copysign(x, sign float64) float64
func Inf(sign int) float64
func NaN() float64
func Float64bits(x float64) uint64
func Float64frombits(b uint64) float64
func Float32bits(x float32) uint32
func Float32frombits(b uint32) float32
`

// Library lowers the function of runtimes/vmath that computes a Lib statement. The program's first function is that
// one, and the rest are those it calls. It returns nil if there is no such function.
func Library(name string, operand ir.Type) *ir.Program {
	lib := vmathLibrary()
	family, name, _ := strings.Cut(name, ".")
	if family == "math" {
		name = fmt.Sprint(name, operand.Bits())
	}
	object, ok := lib.types.Scope().Lookup(name).(*types.Func)
	if !ok {
		return nil
	}
	u := newUnit(lib.source, newClasses())
	u.funcOf(object)
	return u.program
}

// A library is one of futgen's own packages, type-checked from its embedded source.
type library struct {
	source *Source
	fset   *token.FileSet
	types  *types.Package
	decls  map[types.Object]*ast.FuncDecl
}

var (
	vmathLibrary = sync.OnceValue(func() *library { return loadLibrary(vmathPath) })
	runesLibrary = sync.OnceValue(func() *library { return loadLibrary(runtimes.Path + "/runes") })
	soacLibrary  = sync.OnceValue(func() *library { return loadLibrary(SoacPath) })
)

// loadLibrary panics on an error, since the source is embedded and tested.
func loadLibrary(importPath string) *library {
	lib := &library{fset: token.NewFileSet(), decls: map[types.Object]*ast.FuncDecl{}}
	info := &types.Info{
		Types: map[ast.Expr]types.TypeAndValue{}, Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{},
		Selections: map[*ast.SelectorExpr]*types.Selection{}, Instances: map[*ast.Ident]types.Instance{},
		Scopes: map[ast.Node]*types.Scope{},
	}
	lib.source = &Source{Info: info, Sizes: types.SizesFor("gc", "amd64"), Declarations: lib, embedded: true}
	var files []*ast.File
	for _, name := range must(fs.Glob(runtimes.Files, path.Base(importPath)+"/*.go")) {
		if !strings.HasSuffix(name, "_test.go") {
			files = append(files, lib.parse(name, string(must(runtimes.Files.ReadFile(name)))))
		}
	}
	lib.types = must((&types.Config{Importer: lib}).Check(importPath, lib.fset, files, info))
	for _, file := range files {
		for _, decl := range file.Decls {
			if fn, ok := decl.(*ast.FuncDecl); ok {
				lib.decls[info.Defs[fn.Name]] = fn
			}
		}
	}
	return lib
}

func (lib *library) parse(name, text string) *ast.File {
	return must(parser.ParseFile(lib.fset, name, text, parser.SkipObjectResolution))
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// Import returns package math, the only one that a library imports.
func (lib *library) Import(string) (*types.Package, error) {
	return new(types.Config).Check("math", lib.fset, []*ast.File{lib.parse("math.go", mathDeclarations)}, nil)
}

func (lib *library) Decl(fn *types.Func) *ast.FuncDecl   { return lib.decls[fn] }
func (lib *library) Directives(ast.Stmt) load.Directives { return load.Directives{} }
func (lib *library) Portable(types.Object) bool          { return true }
func (lib *library) Position(token.Pos) ir.Pos           { return ir.Pos{} }
