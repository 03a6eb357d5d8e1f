package load

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"
)

// A Mode is a kind of derivative, named as its directive is.
type Mode string

// The modes.
const (
	Grad Mode = "grad"
	VJP  Mode = "vjp"
	JVP  Mode = "jvp"
	HVP  Mode = "hvp"
)

// Suffix is what the mode adds to the name of an entry.
func (m Mode) Suffix() string {
	if m == Grad {
		return "Grad"
	}
	return strings.ToUpper(string(m))
}

// A Derivative is a directive that asks for one.
type Derivative struct {
	Mode   Mode
	Pos    token.Pos
	Params []*types.Var // those that it is with respect to, in the directive's order
}

// signature returns the type of the derivative of an entry that has the given one. A receiver stays what it is.
func (d *Derivative) signature(of *types.Signature) *types.Signature {
	var takes, returns []*types.Var
	switch d.Mode {
	case Grad:
		returns = d.Params
	case VJP:
		takes, returns = FloatResults(of), d.Params
	case JVP:
		takes, returns = d.Params, FloatResults(of)
	case HVP:
		takes, returns = d.Params, slices.Concat(d.Params, d.Params)
	}
	extend := func(own *types.Tuple, more []*types.Var) *types.Tuple {
		return types.NewTuple(append(slices.Collect(own.Variables()), more...)...)
	}
	return types.NewSignatureType(of.Recv(), nil, nil, extend(of.Params(), takes), extend(of.Results(), returns), of.Variadic() && takes == nil)
}

// A request is a derivative directive before the package has types.
type request struct {
	directive
	decl *ast.FuncDecl
}

// Parameters lists the receiver and the parameters of a function.
func Parameters(signature *types.Signature) []*types.Var {
	params := slices.Collect(signature.Params().Variables())
	if signature.Recv() != nil {
		return append([]*types.Var{signature.Recv()}, params...)
	}
	return params
}

// FloatResults returns the results of a function that hold floats, and so have derivatives.
func FloatResults(signature *types.Signature) []*types.Var {
	return slices.DeleteFunc(slices.Collect(signature.Results().Variables()), func(v *types.Var) bool { return !HoldsFloats(v.Type()) })
}

// HoldsFloats reports whether a value of type t has floats in it, or reaches any through slices and pointers.
// A complex number is two floats.
func HoldsFloats(t types.Type) bool {
	return slices.ContainsFunc(within(t), func(part types.Type) bool { return isNumber(part, types.IsFloat|types.IsComplex) })
}

// IsRecursive reports whether a value of type t may reach memory at any depth.
func IsRecursive(t types.Type) bool {
	return slices.ContainsFunc(within(t), func(part types.Type) bool {
		return slices.ContainsFunc(partsOf(part), func(inner types.Type) bool { return slices.Contains(within(inner), part) })
	})
}

// isNumber reports whether t is of one of some kinds. An invalid type passes, since it has an error of its own.
func isNumber(t types.Type, kinds types.BasicInfo) bool {
	basic, ok := t.Underlying().(*types.Basic)
	return ok && (basic.Info()&kinds != 0 || basic.Kind() == types.Invalid)
}

// within returns t and the types of all that it holds or reaches.
func within(t types.Type) []types.Type {
	all := []types.Type{t}
	for k := 0; k < len(all); k++ {
		for _, part := range partsOf(all[k]) {
			if !slices.Contains(all, part) {
				all = append(all, part)
			}
		}
	}
	return all
}

func partsOf(t types.Type) (parts []types.Type) {
	switch t := t.Underlying().(type) {
	case *types.Struct:
		for field := range t.Fields() {
			parts = append(parts, field.Type())
		}
	case *types.Map:
	case *types.Chan:
	case interface{ Elem() types.Type }:
		parts = append(parts, t.Elem())
	}
	return parts
}

// addDerivatives gives each entry the derivatives that are asked of it, in terms of the latest type check.
func (l *loader) addDerivatives() {
	for _, e := range l.Entries {
		e.Derivatives = nil
	}
	for _, r := range l.requests {
		at := slices.IndexFunc(l.Entries, func(e *Entry) bool { return e.Decl == r.decl })
		if at < 0 {
			l.errorf(r.Pos(), "//futgen:%s must be above a function that is also marked //futgen:entry", r.name)
			continue
		}
		e, mode := l.Entries[at], Mode(r.name)
		if e.Func == nil {
			continue
		}
		sig := e.Func.Signature()
		switch {
		case slices.ContainsFunc(e.Derivatives, func(d *Derivative) bool { return d.Mode == mode }):
			l.errorf(r.Pos(), "%s already has a //futgen:%s; put all its parameters on one line", e.Func.Name(), mode)
		case sig.TypeParams().Len()+sig.RecvTypeParams().Len() > 0:
			l.errorf(r.Pos(), "//futgen:%s needs an entry that is not generic; call %s from one", mode, e.Func.Name())
		case mode == HVP && len(r.args) != 1:
			l.errorf(r.Pos(), "//futgen:hvp needs the name of one parameter of %s", e.Func.Name())
		case len(r.args) == 0:
			l.errorf(r.Pos(), "//futgen:%s needs the names of one or more parameters of %s", mode, e.Func.Name())
		case (mode == Grad || mode == HVP) && (sig.Results().Len() != 1 || !isNumber(sig.Results().At(0).Type(), types.IsFloat)):
			l.errorf(r.Pos(), "//futgen:%s needs an entry with one result, a float; for others there are //futgen:vjp and //futgen:jvp", mode)
		case len(FloatResults(sig)) == 0:
			l.errorf(r.Pos(), "//futgen:%s needs an entry with a result that holds floats", mode)
		default:
			e.Derivatives = append(e.Derivatives, &Derivative{mode, r.Pos(), l.namedParams(e.Func, r.directive)})
		}
	}
}

// namedParams returns the parameters of fn that a directive names.
func (l *loader) namedParams(fn *types.Func, d directive) (named []*types.Var) {
	params := Parameters(fn.Signature())
	var names []string
	for _, v := range params {
		names = append(names, v.Name())
	}
	for _, name := range d.args {
		at := slices.Index(names, name)
		switch {
		case len(params) == 0:
			l.errorf(d.Pos(), "%s has no parameters", fn.Name())
		case at < 0 || name == "_":
			l.errorf(d.Pos(), "%s has no parameter %s%s", fn.Name(), name, suggest(name, "", names))
		case slices.Contains(named, params[at]):
			l.errorf(d.Pos(), "parameter %s is named twice", name)
		case !HoldsFloats(params[at].Type()):
			l.errorf(d.Pos(), "parameter %s has no derivative: its type, %s, holds no floats", name, types.TypeString(params[at].Type(), types.RelativeTo(fn.Pkg())))
		default:
			named = append(named, params[at])
		}
	}
	return named
}
