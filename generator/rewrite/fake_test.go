package rewrite_test

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/futgen/futgen/generator/compile"
	"github.com/futgen/futgen/generator/load"
)

// A fakeCompiler makes a region of each loop marked independent. Its inputs are the variables that
// the loop names, and its outputs what the loop increments. The kernel of a "for range 1" returns
// each output plus one, as the loop would; any other kernel declines.
type fakeCompiler struct {
	pkg     *load.Package
	sites   []compile.Site
	notes   []compile.Note
	kernels []string
}

func (f *fakeCompiler) Notes() []compile.Note { return f.notes }

func (*fakeCompiler) IsCold(ast.Stmt) bool { return false }

func (f *fakeCompiler) Compile(site compile.Site) (*compile.Region, error) {
	if site.Loop == nil { // a tail
		return nil, nil
	}
	f.sites = append(f.sites, site)
	if !f.pkg.Directives(site.Loop).Independent {
		return nil, nil
	}
	pos := f.pkg.Position(site.Loop.Pos())
	f.notes = append(f.notes, compile.Note{Pos: pos, Text: "compiled", Parallel: true})
	region := &compile.Region{Func: fmt.Sprint("Loop", len(f.kernels)), Comment: pos.String() + ": compiled."}
	loop, isRange := site.Loop.(*ast.RangeStmt)
	runs := isRange && types.ExprString(loop.X) == "1"
	var params, results, values []string
	add := func(o compile.Operand, t types.Type) {
		params = append(params, fmt.Sprintf("p%d %s", len(params), kernelType(t)))
		o.Address = kernelType(t) == "unsafe.Pointer" && !strings.HasPrefix(t.Underlying().String(), "*")
		region.Inputs = append(region.Inputs, o)
	}
	ast.Inspect(site.Loop, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.IncDecStmt:
			if runs {
				t := f.pkg.Info.TypeOf(n.X)
				results, values = append(results, kernelType(t)), append(values, fmt.Sprintf("p%d + 1", len(params)))
				region.Outputs = append(region.Outputs, f.operand(n.X))
				add(f.operand(n.X), t)
				return false
			}
		case *ast.Ident:
			v, ok := f.pkg.Info.Uses[n].(*types.Var)
			if ok && !v.IsField() && v.Pos() < site.Loop.Pos() && !slices.ContainsFunc(region.Inputs, func(o compile.Operand) bool { return o.Var == v }) {
				add(compile.Operand{Var: v}, v.Type())
			}
		}
		return true
	})
	f.kernels = append(f.kernels, fmt.Sprintf("func %s(%s) (%s) { return %s }\n", region.Func, strings.Join(params, ", "),
		strings.Join(append(results, "bool"), ", "), strings.Join(append(values, fmt.Sprintf("launches.If(%t)", runs)), ", ")))
	return region, nil
}

func (f *fakeCompiler) operand(e ast.Expr) compile.Operand {
	selector, ok := e.(*ast.SelectorExpr)
	if !ok {
		return compile.Operand{Var: f.pkg.Info.Uses[e.(*ast.Ident)].(*types.Var)}
	}
	o, t := f.operand(selector.X), f.pkg.Info.TypeOf(selector.X)
	for _, i := range f.pkg.Info.Selections[selector].Index() {
		field := t.Underlying().(*types.Struct).Field(i)
		o.Path, t = append(o.Path, field), field.Type()
	}
	return o
}

func kernelType(t types.Type) string {
	switch t := t.Underlying().(type) {
	case *types.Slice:
		return "rt.Slice"
	case *types.Basic:
		if name, ok := map[string]string{"int": "int64", "uint": "uint64", "uintptr": "uint64", "string": "rt.Slice"}[t.Name()]; ok {
			return name
		}
		return t.Name()
	}
	return "unsafe.Pointer"
}

// file returns the kernel package.
func (f *fakeCompiler) file() string {
	return `package kernel

import (
	"unsafe"

	"awkward/gen/internal/rt"
	"awkward/launches"
)

var _, _ = rt.Slice{}, unsafe.Pointer(nil)

` + strings.Join(f.kernels, "\n")
}

const fakeRuntime = `package rt

import "unsafe"

type Slice struct{}

func SliceOf[S ~[]E, E any](S) Slice              { return Slice{} }
func StringOf[S ~string](S) Slice                 { return Slice{} }
func PointerOf[P ~*T, T any](p P) unsafe.Pointer { return unsafe.Pointer(p) }
`

const launchCounter = `package launches

var Count int

func If(runs bool) bool {
	if runs {
		Count++
	}
	return runs
}
`

func (*fakeCompiler) Offload(compile.Site) (*compile.Region, error) { return nil, nil }
