// Package load reads the source package: its syntax, its types and its futgen directives.
//
// The source is loaded for linux/amd64 whatever the host, so that every machine generates the same
// bytes. What may differ on another platform is marked, to be referred to and never copied.
// Earlier output is not read, so it may be missing, stale or broken.
package load

import (
	"go/ast"
	"go/token"
	"go/types"
	"sync"

	"github.com/dave/dst"
	"github.com/dave/dst/decorator"
	"golang.org/x/tools/go/packages"

	"github.com/futgen/futgen/ir"
)

// A Package is a source package without errors. Its methods are safe for concurrent use.
type Package struct {
	Fset    *token.FileSet
	Types   *types.Package
	Info    *types.Info
	Sizes   types.Sizes
	Entries []*Entry // in the order of the source

	OutPath string // the import path of the output folder
	Root    string // the module's folder
	GoMod   string // the path of its go.mod

	module     string // its path
	goVersion  string
	files      []*file
	decorator  *decorator.Decorator
	funcs      map[*types.Func]*ast.FuncDecl
	directives map[ast.Stmt]Directives
	deps       map[string]*packages.Package // by import path, indirect ones included
	varying    map[*packages.Package]bool   // those whose declarations may differ between builds
	sources    *sync.Map                    // from some of those to a function that returns their source
	foreign    bool                         // it is a dependency from another module
	byName     map[string]*types.Func       // the functions of a dependency, by their full names
	ownOutput  map[string]*types.Package    // stand-ins for the output that the source imports
	platforms  platforms
}

// A file is a source file that is part of the build.
type file struct {
	*ast.File
	decorated *dst.File
	build     buildRule
	text      []byte
	standIns  []*ast.FuncDecl // those of Decls that stand for what as= will declare
}

// An Entry is a function marked //futgen:entry.
type Entry struct {
	Func    *types.Func
	Decl    *ast.FuncDecl
	Name    string // the generated function's: that of Func, exported, or what as= gives
	Package string // the generated package's name, and its folder's
	Exact   bool
	InPlace bool // it has the option as=, and is generated into the source package; its folder holds only kernels

	Derivatives []*Derivative

	// Constraint is the //go:build expression under which Func exists, or empty if it always does.
	Constraint string
	// Isolated says why the generated package cannot import the source. It is empty if it can.
	Isolated string
	// ImportedByTests says that tests within the source package import the generated one.
	ImportedByTests bool
}

// Decl returns the declaration of fn.Origin() in this package.
// It returns nil if there is no body, or if the function must be called and neither copied nor inlined.
func (p *Package) Decl(fn *types.Func) *ast.FuncDecl {
	if decl := p.Syntax(fn); decl != nil && p.Immovable(decl) == "" {
		return decl
	}
	return nil
}

// Syntax returns the declaration of fn.Origin() if it has a body in this package, whether or not it may be copied.
func (p *Package) Syntax(fn *types.Func) *ast.FuncDecl { return p.funcs[fn.Origin()] }

// Directives returns the directives written above s, or above its label.
// A sequential_outer above a compound statement is also found on the outermost loops in it.
func (p *Package) Directives(s ast.Stmt) Directives { return p.directives[s] }

// Position returns the place of pos.
func (p *Package) Position(pos token.Pos) ir.Pos {
	at := p.Fset.PositionFor(pos, false)
	return ir.Pos{File: shownName(at.Filename), Line: at.Line, Col: at.Column}
}

// Clone returns a copy of decl that keeps its comments when edited, and the origin of each of its nodes.
func (p *Package) Clone(decl ast.Decl) (dst.Decl, map[dst.Node]ast.Node) {
	original := p.decorator.Dst.Nodes[decl]
	clone := dst.Clone(original)
	originals, origin := preorder(original), map[dst.Node]ast.Node{}
	for i, n := range preorder(clone) {
		origin[n] = p.decorator.Ast.Nodes[originals[i]]
	}
	return clone.(dst.Decl), origin
}

func preorder(root dst.Node) (nodes []dst.Node) {
	dst.Inspect(root, func(n dst.Node) bool {
		if n != nil {
			nodes = append(nodes, n)
		}
		return true
	})
	return nodes
}

// fileAt returns the file of this package that holds pos, or nil.
func (p *Package) fileAt(pos token.Pos) *file {
	for _, f := range p.files {
		if f.FileStart <= pos && pos <= f.FileEnd {
			return f
		}
	}
	return nil
}

// Unlabel returns the statement under the labels of s.
func Unlabel(s ast.Stmt) ast.Stmt {
	for {
		labelled, ok := s.(*ast.LabeledStmt)
		if !ok {
			return s
		}
		s = labelled.Stmt
	}
}

// IsLoop reports whether n is a for or range statement.
func IsLoop(n ast.Node) bool {
	switch n.(type) {
	case *ast.ForStmt, *ast.RangeStmt:
		return true
	}
	return false
}
