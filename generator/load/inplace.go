package load

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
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

// declareInPlace adds a stand-in for each function that as= will declare, so that the source can call it.
func (l *loader) declareInPlace() {
	for _, e := range l.Entries {
		if e.InPlace {
			l.declareStandIn(e, e.Name)
		}
	}
}

func (l *loader) derivesInPlace() bool {
	return slices.ContainsFunc(l.Entries, func(e *Entry) bool {
		return e.InPlace && slices.ContainsFunc(l.requests, func(r request) bool { return r.decl == e.Decl })
	})
}

// declareDerivatives does the same for their derivatives, whose signatures depend on types.
func (l *loader) declareDerivatives() {
	for _, e := range l.Entries {
		for _, d := range e.Derivatives {
			if e.InPlace {
				retype(l.declareStandIn(e, e.Name+d.Mode.Suffix()), e.Func.Signature(), d.signature(e.Func.Signature()))
			}
		}
	}
}

// declareStandIn adds a function with the signature of e to its file, and returns it. The signature is parsed anew from
// text, since the type checker gives each node one meaning.
func (l *loader) declareStandIn(e *Entry, name string) *ast.FuncDecl {
	f := l.fileAt(e.Decl.Pos())
	again, _ := parser.ParseFile(l.Fset, l.Fset.File(f.Pos()).Name(), f.text, parser.SkipObjectResolution) // it has parsed before
	standIn := again.Decls[slices.Index(f.Decls, ast.Decl(e.Decl))].(*ast.FuncDecl)
	standIn.Name.Name = name
	standIn.Body.List = []ast.Stmt{&ast.ForStmt{For: standIn.Body.Lbrace, Body: &ast.BlockStmt{Lbrace: standIn.Body.Lbrace, Rbrace: standIn.Body.Rbrace}}}
	if other := l.declaration(declName(standIn)); other != nil {
		l.errorf(e.Decl.Name.Pos(), "as=%s clashes with the function at %s", e.Name, l.Position(other.Name.Pos()))
	} else {
		f.Decls, f.standIns = append(f.Decls, standIn), append(f.standIns, standIn)
	}
	return standIn
}

// retype changes the signature of decl to another, which is made of the same variables.
func retype(decl *ast.FuncDecl, from, to *types.Signature) {
	variables, spelt := slices.AppendSeq(Parameters(from), from.Results().Variables()), []ast.Expr{}
	for _, list := range []*ast.FieldList{decl.Recv, decl.Type.Params, decl.Type.Results} {
		for k := 0; list != nil && k < len(list.List); k++ {
			spelt = append(spelt, slices.Repeat([]ast.Expr{list.List[k].Type}, max(len(list.List[k].Names), 1))...)
		}
	}
	fields := func(tuple *types.Tuple, variadic bool) (list []*ast.Field) {
		for v := range tuple.Variables() {
			t := spelt[slices.Index(variables, v)]
			if dots, ok := t.(*ast.Ellipsis); ok && !variadic {
				t = &ast.ArrayType{Lbrack: dots.Pos(), Elt: dots.Elt}
			}
			list = append(list, &ast.Field{Type: t})
		}
		return list
	}
	decl.Type.Params.List, decl.Type.Results.List = fields(to.Params(), to.Variadic()), fields(to.Results(), false)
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
