package load

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
)

// A type that has a name is known to differ between builds by that name. This file finds those that differ without one:
//
//	func samples() []float32 // in a file for one build, and with []float64 in a file for another
//	var rows [][lanes]int    // if lanes is not the same in all
//
// Such a type passes silently to whatever is inferred from it, so a function that meets one is left as it is.

// retypedIn returns the text of an expression in decl whose type is not the same in every build, or "".
func (p *Package) retypedIn(decl *ast.FuncDecl) string {
	if found, ok := p.platforms.retypedIn.Load(decl); ok {
		return found.(string)
	}
	found := p.search(sixtyFourBits).retypedPart(decl)
	p.platforms.retypedIn.Store(decl, found)
	return found
}

func (s *portability) retypedPart(root ast.Node) string {
	for n := range ast.Preorder(root) {
		id, _ := n.(*ast.Ident)
		if e, ok := n.(ast.Expr); ok && (s.holdsVaryingArray(s.Info.Types[e].Type, map[types.Type]bool{}) || s.isRetyped(s.Info.Uses[id])) {
			return types.ExprString(e)
		}
	}
	return ""
}

// isRetyped reports whether another build may declare obj with another type, or infer one for it.
func (s *portability) isRetyped(obj types.Object) bool {
	switch {
	case obj == nil || obj.Pkg() == nil:
		return false
	case obj.Pkg() != s.Types:
		source := s.varyingSource(obj.Pkg())
		return source != nil && source.platforms.retypedNames()[obj.Name()]
	case s.platforms.retyped[obj]:
		return true
	}
	v, ok := obj.(*types.Var)
	if !ok || s.seen[v] {
		return false
	}
	s.seen[v] = true
	return slices.ContainsFunc(s.platforms.definitions[v], func(e ast.Expr) bool { return s.retypedPart(e) != "" })
}

// findRetypedNames serves the importers of p, whose objects for its declarations share only their names with these.
func (p *Package) findRetypedNames() map[string]bool {
	names := map[string]bool{}
	for _, obj := range p.Info.Defs {
		if obj == nil || !obj.Exported() {
			continue
		}
		s := p.search(sixtyFourBits)
		if s.holdsVaryingArray(obj.Type(), map[types.Type]bool{}) || s.isRetyped(obj) {
			names[obj.Name()] = true
		}
	}
	return names
}

// holdsVaryingArray reports whether t leads to an array whose length differs between builds. It stops at a named
// struct, whose fields are looked at where they are selected.
func (p *Package) holdsVaryingArray(t types.Type, seen map[types.Type]bool) bool {
	if seen[t] {
		return false
	}
	seen[t] = true
	var parts []types.Type
	switch t := types.Unalias(t).(type) {
	case *types.Named:
		parts = slices.Collect(t.TypeArgs().Types())
		if _, isStruct := t.Underlying().(*types.Struct); !isStruct {
			parts = append(parts, t.Underlying())
		}
	case *types.Array:
		if length := p.platforms.lengths[t]; length != nil && !p.search(sixtyFourBits).expr(length) {
			return true
		}
		parts = []types.Type{t.Elem()}
	case *types.Map:
		parts = []types.Type{t.Key(), t.Elem()}
	case interface{ Elem() types.Type }:
		parts = []types.Type{t.Elem()}
	case *types.Signature:
		parts = []types.Type{t.Params(), t.Results()}
	case *types.Tuple:
		for v := range t.Variables() {
			parts = append(parts, v.Type())
		}
	case *types.Struct:
		for field := range t.Fields() {
			parts = append(parts, field.Type())
		}
	}
	return slices.ContainsFunc(parts, func(part types.Type) bool { return p.holdsVaryingArray(part, seen) })
}

// findRetyped marks what one of the files that this build leaves out declares with another type.
func (l *loader) findRetyped(others []*ast.File) {
	elsewhere := map[string][]string{}
	for _, f := range others {
		for _, d := range typedDeclarations(f) {
			elsewhere[d.key] = append(elsewhere[d.key], d.typeText)
		}
	}
	l.platforms.retyped = map[types.Object]bool{}
	for _, f := range l.files {
		for _, d := range typedDeclarations(f.File) {
			if slices.ContainsFunc(elsewhere[d.key], func(text string) bool { return text != d.typeText }) {
				l.platforms.retyped[l.Info.Defs[d.name]] = true
			}
		}
	}
}

// A typedDeclaration is a function, a method, a package variable or a field, with the text that gives it its type.
type typedDeclaration struct {
	name          *ast.Ident
	key, typeText string
}

func typedDeclarations(f *ast.File) (found []typedDeclaration) {
	var owner string
	ast.Inspect(f, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.FuncDecl:
			found = append(found, typedDeclaration{n.Name, declName(n), fieldTypes(n.Type.Params) + fieldTypes(n.Type.Results)})
			return false
		case *ast.TypeSpec:
			owner = n.Name.Name
		case *ast.Field:
			for _, id := range n.Names {
				found = append(found, typedDeclaration{id, owner + "." + id.Name, types.ExprString(n.Type)})
			}
			return false
		case *ast.ValueSpec:
			for k, id := range n.Names {
				found = append(found, typedDeclaration{id, id.Name, valueType(n, k)})
			}
			return false
		case *ast.GenDecl:
			return n.Tok != token.CONST
		}
		return true
	})
	return found
}

func fieldTypes(list *ast.FieldList) string {
	var texts []string
	for k := 0; list != nil && k < len(list.List); k++ {
		texts = append(texts, slices.Repeat([]string{types.ExprString(list.List[k].Type)}, max(len(list.List[k].Names), 1))...)
	}
	return fmt.Sprintf("%q", texts)
}

// valueType returns a text that two declarations of a variable share only if they give it the same type.
func valueType(spec *ast.ValueSpec, k int) string {
	if spec.Type != nil {
		return types.ExprString(spec.Type)
	}
	if len(spec.Values) == 0 {
		return ""
	}
	switch value := spec.Values[min(k, len(spec.Values)-1)].(type) {
	case *ast.BasicLit:
		return value.Kind.String()
	case *ast.CompositeLit:
		return fmt.Sprint(types.ExprString(value.Type), len(value.Elts)) // an array may take its length from them
	case *ast.Ident:
		if value.Name == "true" || value.Name == "false" {
			return "bool"
		}
	}
	return types.ExprString(spec.Values[min(k, len(spec.Values)-1)])
}
