package rewrite

import (
	"fmt"
	"go/types"
	"slices"
	"strconv"
	"strings"

	"github.com/futgen/futgen/generator/load"
)

// A speller writes types as Go text for one place in a generated file, and refuses those that cannot be written there.
type speller struct {
	pkg *load.Package
	// name writes a reference to a type's name. Predeclared types and type parameters are names too.
	name func(*types.TypeName) string
	// sealed writes a struct or interface type that has unexported members of the source.
	// It is nil inside the source package, where those need no help.
	sealed func(types.Type) string
}

func (s speller) typ(t types.Type) string {
	switch t := t.(type) {
	case *types.Basic:
		scope := types.Universe
		if t.Kind() == types.UnsafePointer {
			scope = types.Unsafe.Scope()
		}
		if name, ok := scope.Lookup(t.Name()).(*types.TypeName); ok {
			return s.name(name)
		}
	case *types.Alias:
		if obj := t.Obj(); obj.Pkg() != nil && (!isPackageLevel(obj) || obj.Pkg() != s.pkg.Types && !obj.Exported()) {
			return s.typ(t.Rhs())
		}
		return s.name(t.Obj()) + s.typeArgs(t.TypeArgs())
	case *types.Named:
		return s.name(t.Obj()) + s.typeArgs(t.TypeArgs())
	case *types.TypeParam:
		return s.name(t.Obj())
	case *types.Pointer:
		return "*" + s.typ(t.Elem())
	case *types.Slice:
		return "[]" + s.typ(t.Elem())
	case *types.Array:
		if !s.pkg.FixedLength(t) {
			refuse("it needs an array type whose length differs between platforms")
		}
		return fmt.Sprintf("[%d]%s", t.Len(), s.typ(t.Elem()))
	case *types.Map:
		return fmt.Sprintf("map[%s]%s", s.typ(t.Key()), s.typ(t.Elem()))
	case *types.Chan:
		return s.channel(t)
	case *types.Signature:
		return "func" + s.signature(t, nil)
	case *types.Struct:
		return s.structure(t)
	case *types.Interface:
		return s.iface(t)
	case *types.Union:
		return join(slices.Collect(t.Terms()), " | ", func(term *types.Term) string {
			if term.Tilde() {
				return "~" + s.typ(term.Type())
			}
			return s.typ(term.Type())
		})
	}
	refuse("it needs a type that cannot be written in Go")
	return ""
}

func (s speller) typeArgs(args *types.TypeList) string {
	if args.Len() == 0 {
		return ""
	}
	return "[" + join(slices.Collect(args.Types()), ", ", s.typ) + "]"
}

// typeParams returns a list of type parameters as declared, and as passed on.
func (s speller) typeParams(list *types.TypeParamList) (declared, passed string) {
	if list.Len() == 0 {
		return "", ""
	}
	params := slices.Collect(list.TypeParams())
	declared = join(params, ", ", func(p *types.TypeParam) string { return s.typ(p) + " " + s.typ(p.Constraint()) })
	passed = join(params, ", ", func(p *types.TypeParam) string { return s.typ(p) })
	return "[" + declared + ",]", "[" + passed + "]" // without the comma, [P *T] would read as an array length
}

func (s speller) channel(t *types.Chan) string {
	elem := s.typ(t.Elem())
	switch {
	case t.Dir() == types.SendOnly:
		return "chan<- " + elem
	case t.Dir() == types.RecvOnly:
		return "<-chan " + elem
	case strings.HasPrefix(elem, "<-"):
		return "chan (" + elem + ")"
	}
	return "chan " + elem
}

// signature writes what follows "func". The parameters are unnamed if names is nil.
func (s speller) signature(sig *types.Signature, names []string) string {
	return "(" + strings.Join(s.params(sig, names), ", ") + ")" + s.results(sig)
}

func (s speller) params(sig *types.Signature, names []string) (params []string) {
	for i, t := range components(sig.Params()) {
		text := s.typ(t)
		if sig.Variadic() && i == sig.Params().Len()-1 {
			text = "..." + strings.TrimPrefix(text, "[]")
		}
		if names != nil {
			text = names[i] + " " + text
		}
		params = append(params, text)
	}
	return params
}

func (s speller) results(sig *types.Signature) string {
	if sig.Results().Len() == 0 {
		return ""
	}
	return " (" + join(components(sig.Results()), ", ", s.typ) + ")" // gofmt drops needless parentheses
}

func (s speller) structure(t *types.Struct) string {
	var fields []string
	for i, field := range slices.Collect(t.Fields()) {
		if s.isSealed(field) {
			return s.sealed(t)
		}
		text := s.typ(field.Type())
		if !field.Embedded() {
			text = field.Name() + " " + text
		}
		if tag := t.Tag(i); tag != "" {
			text += " " + strconv.Quote(tag)
		}
		fields = append(fields, text)
	}
	return "struct{" + strings.Join(fields, "; ") + "}"
}

func (s speller) iface(t *types.Interface) string {
	if t.IsImplicit() {
		return s.typ(t.EmbeddedType(0))
	}
	var elements []string
	for method := range t.ExplicitMethods() {
		if s.isSealed(method) {
			return s.sealed(t)
		}
		elements = append(elements, method.Name()+s.signature(method.Signature(), nil))
	}
	for embedded := range t.EmbeddedTypes() {
		elements = append(elements, s.typ(embedded))
	}
	return "interface{" + strings.Join(elements, "; ") + "}"
}

// isSealed reports whether a field or method would be another one if it were declared at this place.
func (s speller) isSealed(member types.Object) bool {
	if !member.Exported() && member.Pkg() != s.pkg.Types {
		refuse("it needs a type with the unexported member %s of package %s", member.Name(), member.Pkg().Name())
	}
	return !member.Exported() && s.sealed != nil
}

// forwarding returns names for the parameters of sig, and the arguments that pass them on.
func forwarding(ns *namespace, sig *types.Signature) (names, args []string) {
	names = []string{}
	for i := range sig.Params().Len() {
		names = append(names, ns.local("p"+strconv.Itoa(i)))
	}
	if args = slices.Clone(names); sig.Variadic() {
		args[len(args)-1] += "..."
	}
	return names, args
}

// returning returns the statement that makes a call with the results of sig and returns them.
func returning(sig *types.Signature, fun string, args []string) string {
	call := fun + "(" + strings.Join(args, ", ") + ")"
	if sig.Results().Len() == 0 {
		return call
	}
	return "return " + call
}

func join[T any](list []T, separator string, text func(T) string) string {
	texts := make([]string, len(list))
	for i, v := range list {
		texts[i] = text(v)
	}
	return strings.Join(texts, separator)
}
