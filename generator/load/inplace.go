package load

import (
	"go/ast"
	"go/parser"
	"go/token"
	"slices"
	"strings"
)

// This file is about entries with the option as=, whose fast version is declared in the source package itself.

// place gives e the name that as= asks for, and the folder that goes with that.
func (l *loader) place(e *Entry, name string, d directive) {
	reserved := name == "_" || e.Decl.Recv == nil && (name == "init" || name == "main")
	switch {
	case name == "":
		l.errorf(d.Pos(), "option as needs a name: as=NAME")
	case !token.IsIdentifier(name) || reserved:
		l.errorf(d.Pos(), "as=%s does not give a name that can be declared and called", name)
	case name == e.Decl.Name.Name:
		l.errorf(d.Pos(), "as=%s needs a name other than the entry's own, since both are declared in one package", name)
	default:
		owner := strings.TrimSuffix(declName(e.Decl), e.Decl.Name.Name)
		e.InPlace, e.Name = true, name
		e.Package = strings.ToLower(strings.TrimLeft(strings.TrimSuffix(owner, ".")+name, "_"))
	}
}

// declareInPlace adds to f a stand-in for each function that as= will declare, so that the source can call it.
// Its signature is parsed anew from text, since the type checker gives each node one meaning.
func (l *loader) declareInPlace(f *file) {
	var again *ast.File
	for _, e := range l.Entries {
		at := slices.Index(f.Decls, ast.Decl(e.Decl))
		if !e.InPlace || at < 0 {
			continue
		}
		if again == nil {
			again, _ = parser.ParseFile(l.Fset, l.Fset.File(f.Pos()).Name(), f.text, parser.SkipObjectResolution) // it has parsed before
		}
		standIn := again.Decls[at].(*ast.FuncDecl)
		standIn.Name.Name = e.Name
		standIn.Body.List = []ast.Stmt{&ast.ForStmt{For: standIn.Body.Lbrace, Body: &ast.BlockStmt{Lbrace: standIn.Body.Lbrace, Rbrace: standIn.Body.Rbrace}}}
		if other := l.declaration(declName(standIn)); other != nil {
			l.errorf(e.Decl.Name.Pos(), "as=%s clashes with the function at %s", e.Name, l.Position(other.Name.Pos()))
			continue
		}
		f.Decls, f.standIns = append(f.Decls, standIn), append(f.standIns, standIn)
	}
}

// declaration returns the function of the package that has the given [declName], or nil.
func (l *loader) declaration(name string) *ast.FuncDecl {
	for _, f := range l.files {
		for _, decl := range f.Decls {
			if fn, ok := decl.(*ast.FuncDecl); ok && declName(fn) == name {
				return fn
			}
		}
	}
	return nil
}
