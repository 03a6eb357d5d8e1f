package load

import (
	"errors"
	"go/ast"
	"go/types"
	"slices"
)

// CheckClient type-checks client as a package of its own, which may import the source with the
// bridge files added to it. It returns the first error in either. All files belong to p.Fset.
func (p *Package) CheckClient(client *ast.File, bridge []*ast.File) error {
	var first error
	report := func(err error) {
		if e := err.(types.Error); first == nil && p.fileAt(e.Pos) == nil { // the source itself only misses its bodies
			first = errors.New(e.Msg)
		}
	}
	check := func(path string, files []*ast.File, importer types.Importer) *types.Package {
		config := p.typesConfig(importer)
		config.Error = report
		pkg, _ := config.Check(path, p.Fset, files, nil) // report has seen every error
		return pkg
	}
	check(p.OutPath+"/"+client.Name.Name, []*ast.File{client}, importerFunc(func(path string) (*types.Package, error) {
		if path == p.Types.Path() {
			return check(path, append(p.outlines(), bridge...), p), nil
		}
		return p.Import(path)
	}))
	return first
}

type importerFunc func(path string) (*types.Package, error)

func (f importerFunc) Import(path string) (*types.Package, error) { return f(path) }

// outlines returns the source files without the bodies of their functions, which are quick to check again.
func (p *Package) outlines() (files []*ast.File) {
	for _, f := range p.files {
		outline := *f.File
		outline.Decls = slices.Clone(f.Decls)
		for i, decl := range f.Decls {
			if fn, ok := decl.(*ast.FuncDecl); ok {
				outline.Decls[i] = &ast.FuncDecl{Recv: fn.Recv, Name: fn.Name, Type: fn.Type}
			}
		}
		files = append(files, &outline)
	}
	return files
}
