package rewrite

import (
	"fmt"
	"go/types"
	"slices"
	"strings"
)

// This file holds the forms of declaration in the bridge.

func constantAlias(c *types.Const) accessor {
	return func(*bridgeWriter) ([]string, string) {
		return []string{c.Name()}, fmt.Sprintf("const %s = %s", self, c.Name())
	}
}

func typeAlias(obj *types.TypeName) accessor {
	return func(w *bridgeWriter) ([]string, string) {
		declared, passed := w.generic(typeParamsOf(obj))
		return []string{obj.Name()}, fmt.Sprintf("type %s%s = %s%s", self, declared, obj.Name(), passed)
	}
}

func typeParamsOf(obj *types.TypeName) *types.TypeParamList {
	if t, ok := obj.Type().(interface{ TypeParams() *types.TypeParamList }); ok {
		return t.TypeParams()
	}
	return nil
}

// literalAlias names a struct or interface type that has unexported members.
func literalAlias(t types.Type) accessor {
	return func(w *bridgeWriter) ([]string, string) {
		return []string{typeName(t)}, fmt.Sprintf("type %s = %s", self, w.typ(t))
	}
}

// variableAddress declares a function that returns the address of v.
func variableAddress(v *types.Var) accessor {
	return func(w *bridgeWriter) ([]string, string) {
		return []string{v.Name()}, fmt.Sprintf("func %s() *%s { return &%s }", self, w.typ(v.Type()), v.Name())
	}
}

// variablePointer declares a pointer to v. It costs a load, but needs no type to be written.
func variablePointer(v *types.Var) accessor {
	return func(*bridgeWriter) ([]string, string) {
		return []string{v.Name()}, fmt.Sprintf("var %s = &%s", self, v.Name())
	}
}

// functionValue declares a function that returns fn. The Go compiler sees through it, to inline fn
// and to learn what escapes. A wrapper would add to the cost of inlining, and keep fn from recovering.
func functionValue(fn *types.Func) accessor {
	return func(w *bridgeWriter) ([]string, string) {
		return []string{fn.Name()}, fmt.Sprintf("func %s() %s { return %s }", self, w.typ(fn.Type()), fn.Name())
	}
}

// methodExpression is functionValue for the method expression recv.method.
func methodExpression(recv types.Type, method *types.Func) accessor {
	return func(w *bridgeWriter) ([]string, string) {
		sig, owner := method.Signature(), w.typ(recv)
		params := strings.Join(append([]string{owner}, w.params(sig, nil)...), ", ")
		alias := ""
		if isPointer(recv) {
			owner = "(" + owner + ")"
		} else if is[*types.Interface](recv) { // go vet crashes on interface{...}.m
			name := w.names.local("receiver")
			alias, owner = fmt.Sprintf("type %s = %s; ", name, owner), name
		}
		return []string{typeName(recv), method.Name()},
			fmt.Sprintf("func %s() func(%s)%s { %sreturn %s.%s }", self, params, w.results(sig), alias, owner, method.Name())
	}
}

// genericWrapper declares a function that calls a generic function, or a method of a generic type.
func genericWrapper(fn *types.Func) accessor {
	return func(w *bridgeWriter) ([]string, string) {
		sig := fn.Signature()
		names, args := forwarding(w.names, sig)
		if sig.Recv() == nil {
			declared, passed := w.generic(sig.TypeParams())
			return []string{fn.Name()},
				fmt.Sprintf("func %s%s%s { %s }", self, declared, w.signature(sig, names), returning(sig, fn.Name()+passed, args))
		}
		declared, _ := w.generic(sig.RecvTypeParams())
		x := w.names.local("x")
		params := append([]string{x + " " + w.typ(receiverType(fn))}, w.params(sig, names)...)
		return []string{typeName(receiverType(fn)), fn.Name()},
			fmt.Sprintf("func %s%s(%s)%s { %s }", self, declared, strings.Join(params, ", "), w.results(sig), returning(sig, x+"."+fn.Name(), args))
	}
}

// methodValue declares a function that binds a method to a receiver of type recv.
func methodValue(recv types.Type, method *types.Func) accessor {
	return func(w *bridgeWriter) ([]string, string) {
		declared, _ := w.generic(method.Signature().RecvTypeParams())
		x := w.names.local("x")
		return []string{"bind", typeName(recv), method.Name()},
			fmt.Sprintf("func %s%s(%s %s) %s { return %[3]s.%[6]s }", self, declared, x, w.typ(recv), w.typ(method.Type()), method.Name())
	}
}

// The forms of access to a field. Their operands are the declaration's name and type parameters,
// a parameter, the struct type, the field's type and name, and a second parameter.
type fieldForm struct{ suffix, format string }

var (
	fieldAddress = fieldForm{"ptr", "func %s%s(%s *%s) *%s { return &%[3]s.%[6]s }"}
	fieldValue   = fieldForm{"value", "func %s%s(%s %s) %s { return %[3]s.%[6]s }"}
	fieldUpdate  = fieldForm{"set", "func %s%s(%s %s, %[7]s %[5]s) %[4]s { %[3]s.%[6]s = %[7]s; return %[3]s }"}
)

func (form fieldForm) of(owner types.Type, index int) accessor {
	return func(w *bridgeWriter) ([]string, string) {
		typeParams, text, fields := w.owner(owner)
		field := fields.Field(index)
		return []string{typeName(owner), field.Name(), form.suffix},
			fmt.Sprintf(form.format, self, typeParams, w.names.local("x"), text, w.typ(field.Type()), field.Name(), w.names.local("v"))
	}
}

// fieldView declares a struct whose Field lies where a field of owner does, and checks its type.
func fieldView(owner types.Type, index int) accessor {
	return func(w *bridgeWriter) ([]string, string) {
		_, text, fields := w.owner(owner)
		field := fields.Field(index)
		return []string{typeName(owner), field.Name(), "view"}, fmt.Sprintf(
			"type %s struct {\n_ [%s.Offsetof(%s{}.%s)]%s\nField %s\n}\n\nvar _ *%[6]s = &(&%[3]s{}).%[4]s",
			self, w.qualifier(types.Unsafe), text, field.Name(), w.typ(types.Typ[types.Uint8]), w.typ(field.Type()))
	}
}

// constructor declares a function that returns a literal of t, or its address, given the listed fields.
func constructor(t types.Type, indices []int, address bool) accessor {
	return func(w *bridgeWriter) ([]string, string) {
		typeParams, text, fields := w.owner(t)
		keyed := !slices.ContainsFunc(indices, func(i int) bool { return fields.Field(i).Name() == "_" })
		var params, elements []string
		for n, i := range indices {
			field, name := fields.Field(i), w.names.local(fmt.Sprint("p", n))
			params = append(params, name+" "+w.typ(field.Type()))
			if keyed {
				name = field.Name() + ": " + name
			}
			elements = append(elements, name)
		}
		verb, result, literal := "make", text, text+"{"+strings.Join(elements, ", ")+"}"
		if address {
			verb, result, literal = "new", "*"+result, "&"+literal
		}
		return []string{verb, typeName(t)},
			fmt.Sprintf("func %s%s(%s) %s { return %s }", self, typeParams, strings.Join(params, ", "), result, literal)
	}
}
