package trial

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/printer"
	"go/token"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/tools/go/ast/astutil"
)

// instrument writes copies of the kernels and of the runtime that call package probe. It returns the file that makes
// go build use them, so that the output itself stays as a user would see it.
func (m *Module) instrument() (overlay string, err error) {
	kernels, badKernels := filepath.Glob(filepath.Join(m.dir, "*", "gen", "*", "internal", "kernel", "*.go"))
	runtimes, badRuntimes := filepath.Glob(filepath.Join(m.dir, "*", "gen", "internal", "rt", "*.go"))
	inPlace, badInPlace := filepath.Glob(filepath.Join(m.dir, "*", "gen", "*", "kernel", "*.go"))
	errs, replace := []error{badKernels, badRuntimes, badInPlace}, map[string]string{}
	for _, path := range slices.Concat(kernels, runtimes, inPlace) {
		fset := token.NewFileSet()
		file, err := parser.ParseFile(fset, path, nil, parser.ParseComments)
		if err != nil {
			return "", err
		}
		if !addProbes(file) {
			continue
		}
		astutil.AddImport(fset, file, futgenPath+"/generator/trial/probe")
		var text bytes.Buffer
		name := filepath.Join(programFolder, fmt.Sprint(len(replace), ".probed"))
		errs = append(errs, printer.Fprint(&text, fset, file), m.write(name, text.Bytes()))
		replace[path] = filepath.Join(m.dir, name)
	}
	text, err := json.Marshal(map[string]map[string]string{"Replace": replace})
	overlay = filepath.Join(programFolder, "overlay.json")
	return overlay, errors.Join(append(errs, err, m.write(overlay, text))...)
}

var derivativeKernel = regexp.MustCompile(`^(Grad|[VJH][JV]P)(Overlapping)?$`)

// allocators are the probes for a kernel's calls of the runtime, by the name after the dot.
var allocators = map[string]string{
	"Alloc": "Made", "AllocUninit": "Made", "AllocOf": "Made",
	"Uninit": "Recycled", "Zeroed": "Recycled", "Reuse": "Recycled", "ReuseUninit": "Recycled",
}

// addProbes marks the regions, the runtime's parallel loop, allocations, and the calls of functions that the file
// declares without a body. It reports whether there were any.
func addProbes(file *ast.File) (added bool) {
	probe := func(name string, args ...ast.Expr) *ast.CallExpr {
		added = true
		return &ast.CallExpr{Fun: ast.NewIdent("probe." + name), Args: args}
	}
	assembly := map[string]bool{}
	for _, decl := range file.Decls {
		switch f, ok := decl.(*ast.FuncDecl); {
		case !ok:
		case f.Body == nil:
			assembly[f.Name.Name] = true
		case file.Name.Name == "rt" && f.Name.Name == "Reduce":
			f.Body.List = slices.Insert(f.Body.List, 0, ast.Stmt(&ast.ExprStmt{X: probe("Shared")}))
		case isRegion(f) && strings.HasPrefix(strings.ToLower(f.Name.Name), "device"):
			f.Body.List = slices.Insert(f.Body.List, 0, ast.Stmt(&ast.DeferStmt{Call: probe("Launched", ast.NewIdent("&ran"))}))
		case isRegion(f) && strings.Contains(f.Name.Name, "Product"):
			f.Body.List = slices.Insert(f.Body.List, 0, ast.Stmt(&ast.DeferStmt{Call: probe("Product", ast.NewIdent("&ran"))}))
		case isRegion(f) && strings.Contains(f.Name.Name, "Scheduled"):
			f.Body.List = slices.Insert(f.Body.List, 0, ast.Stmt(&ast.DeferStmt{Call: probe("Scheduled", ast.NewIdent("&ran"))}))
		case isRegion(f):
			kind := "Region"
			if strings.HasPrefix(f.Name.Name, "From") || derivativeKernel.MatchString(f.Name.Name) {
				kind = "Tail"
			}
			f.Body.List = slices.Insert(f.Body.List, 0, ast.Stmt(&ast.DeferStmt{Call: probe(kind, ast.NewIdent("&ran"))}))
		}
	}
	// On the way up, the first statement of a list that follows a call is the one that holds it.
	var pending []string
	astutil.Apply(file, nil, func(c *astutil.Cursor) bool {
		switch n := c.Node().(type) {
		case *ast.CallExpr:
			if name, ok := n.Fun.(*ast.Ident); ok && assembly[name.Name] {
				if pending = append(pending, "Assembly"); strings.Contains(name.Name, "AVX512") {
					pending = append(pending, "Wide")
				}
			}
		case *ast.SelectorExpr:
			if name, ok := allocators[n.Sel.Name]; ok && file.Name.Name == "kernel" {
				pending = append(pending, name)
			}
		case ast.Stmt:
			if c.Index() >= 0 {
				for _, name := range pending {
					c.InsertBefore(&ast.ExprStmt{X: probe(name)})
				}
				pending = nil
			}
		}
		return true
	})
	return added
}

// isRegion reports whether the last result of f is named ran.
func isRegion(f *ast.FuncDecl) bool {
	if f.Type.Results.NumFields() == 0 {
		return false
	}
	names := f.Type.Results.List[len(f.Type.Results.List)-1].Names
	return len(names) > 0 && names[len(names)-1].Name == "ran"
}
