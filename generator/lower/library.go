package lower

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"strings"
	"sync"

	"github.com/futgen/futgen/generator/load"
	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/runtimes"
)

const libraryPath = "github.com/futgen/futgen/runtimes/vmath"

// mathDeclarations is the part of package math that the library uses. Declaring it here spares every run from
// loading the real one.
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
	lib := loadLibrary()
	family, name, _ := strings.Cut(name, ".")
	if family == "math" {
		name = fmt.Sprint(name, operand.Bits())
	}
	object, ok := lib.types.Scope().Lookup(name).(*types.Func)
	if !ok {
		return nil
	}
	u := newUnit(&Source{lib.info, types.SizesFor("gc", "amd64"), lib})
	u.funcOf(object)
	return u.program
}

// A library is runtimes/vmath, type-checked.
type library struct {
	fset  *token.FileSet
	types *types.Package
	info  *types.Info
	decls map[types.Object]*ast.FuncDecl
	math  *types.Package
}

// loadLibrary panics on an error, since the source is embedded and tested.
var loadLibrary = sync.OnceValue(func() *library {
	lib := &library{fset: token.NewFileSet(), decls: map[types.Object]*ast.FuncDecl{}, info: &types.Info{
		Types: map[ast.Expr]types.TypeAndValue{}, Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{},
		Selections: map[*ast.SelectorExpr]*types.Selection{},
	}}
	parse := func(name, text string) *ast.File {
		return must(parser.ParseFile(lib.fset, name, text, parser.SkipObjectResolution))
	}
	config := types.Config{Importer: lib}
	lib.math = must(config.Check("math", lib.fset, []*ast.File{parse("math.go", mathDeclarations)}, nil))
	var files []*ast.File
	for _, name := range must(fs.Glob(runtimes.Files, "vmath/*.go")) {
		if !strings.HasSuffix(name, "_test.go") {
			files = append(files, parse(name, string(must(runtimes.Files.ReadFile(name)))))
		}
	}
	lib.types = must(config.Check(libraryPath, lib.fset, files, lib.info))
	for _, file := range files {
		for _, decl := range file.Decls {
			if fn, ok := decl.(*ast.FuncDecl); ok {
				lib.decls[lib.info.Defs[fn.Name]] = fn
			}
		}
	}
	return lib
})

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func (lib *library) Import(string) (*types.Package, error) { return lib.math, nil }
func (lib *library) Decl(fn *types.Func) *ast.FuncDecl     { return lib.decls[fn] }
func (lib *library) Directives(ast.Stmt) load.Directives   { return load.Directives{} }
func (lib *library) Portable(types.Object) bool            { return true }

func (lib *library) Position(pos token.Pos) ir.Pos {
	at := lib.fset.Position(pos)
	return ir.Pos{File: at.Filename, Line: at.Line, Col: at.Column}
}
