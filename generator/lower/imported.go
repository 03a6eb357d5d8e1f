package lower

import (
	"cmp"
	"errors"
	"go/types"
	"slices"

	"github.com/futgen/futgen/ir"
)

// declared returns f with the source that holds its body. It declines if there is none that may be inlined.
func (l *lowerer) declared(f function) function {
	switch {
	case !f.source.imported && f.source.Decl(f.object) != nil:
	case l.user.Decl(f.object) != nil: // a method of the user's, called from another package
		f.source = l.user
	case f.object.Pkg() == nil || l.user.Importer == nil:
		l.declineCall(f, "")
	default:
		pkg, object, why := l.user.Importer.Imported(f.object)
		if why != "" {
			l.declineCall(f, why)
		}
		f.object, f.source = object, &Source{Info: pkg.Info, Sizes: pkg.Sizes, Declarations: pkg, imported: true}
	}
	return f
}

func (l *lowerer) declineCall(f function, why string) {
	l.uninlined = cmp.Or(why, "it does something that is not compiled")
	name := "a function from another package"
	if f.object != nil {
		name = qualifiedName(f.object)
	}
	l.decline("the call of "+name, "cannot be inlined, as "+l.uninlined)
}

// requireReachable declines a package variable in the code of another package, unless the source could name it too.
func (l *lowerer) requireReachable(v *types.Var) {
	if !l.imported || v.Exported() && l.user.Importer.Imports(v.Pkg()) || l.Sizes.Sizeof(v.Type()) == 0 {
		return
	}
	l.uninlined = "it uses the variable " + v.Pkg().Name() + "." + v.Name() + ", which this package does not see"
	l.decline(v.Name(), "cannot be named from this package")
}

// enterImported lowers the body of a function of another package. What stops that is not the user's to mend, so the
// reason names only the call, unless it lies in a function of theirs that is called back.
func (l *lowerer) enterImported(f function, args []value) (results []value) {
	defer func(outer ir.Flags) { l.b.Flags = outer }(l.b.Flags)
	if f.object != nil && isFormula(f.object) {
		l.b.Flags |= ir.Exact
	}
	var err error
	at := l.b.Pos
	func() {
		defer catch(&err)
		results = l.enter(f, args)
	}()
	if declined, ok := errors.AsType[*ir.Declined](err); ok && declined.Pos == at {
		l.declineCall(f, l.uninlined)
	} else if ok {
		panic(declined)
	}
	if f.object != nil && !slices.Contains(l.inlined, qualifiedName(f.object)) {
		l.inlined = append(l.inlined, qualifiedName(f.object))
	}
	return results
}

// isFormula reports whether the promise holds fn to a bound that the errors of approximations within it could exceed.
func isFormula(fn *types.Func) bool {
	path := fn.Pkg().Path()
	return path == "math" || path == "math/cmplx" && !slices.Contains([]string{"Abs", "Phase", "Polar"}, fn.Name())
}

// qualifiedName returns pkg.F for a function, and pkg.T.M for a method of a named type.
func qualifiedName(fn *types.Func) string {
	name := fn.Name()
	if recv := fn.Signature().Recv(); recv != nil {
		t := recv.Type()
		if is[*types.Pointer](t) {
			t = referent(t)
		}
		if named, ok := types.Unalias(t).(*types.Named); ok {
			name = named.Obj().Name() + "." + name
		}
	}
	if fn.Pkg() == nil {
		return name
	}
	return fn.Pkg().Name() + "." + name
}
