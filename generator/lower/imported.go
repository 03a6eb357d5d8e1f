package lower

import (
	"errors"
	"go/types"
	"slices"

	"github.com/futgen/futgen/ir"
)

// declared returns f with the source that holds its body, or false if there is none that may be inlined.
func (l *lowerer) declared(f function) (function, bool) {
	switch {
	case !f.source.imported && f.source.Decl(f.object) != nil:
	case l.user.Decl(f.object) != nil: // a method of the user's, called from another package
		f.source = l.user
	case f.object.Pkg() == nil || l.user.Imported == nil:
		return f, false
	default:
		pkg, object := l.user.Imported(f.object)
		if pkg == nil {
			return f, false
		}
		f.object, f.source = object, &Source{Info: pkg.Info, Sizes: pkg.Sizes, Declarations: pkg, imported: true}
	}
	return f, true
}

// enterImported lowers the body of a function of another package. What stops that is not the user's to mend, so the
// reason names only the call, unless it lies in a function of theirs that is called back.
func (l *lowerer) enterImported(f function, args []value) (results []value) {
	defer func(outer ir.Flags) { l.b.Flags = outer }(l.b.Flags)
	if path := f.object.Pkg().Path(); path == "math" || path == "math/cmplx" && f.name != "Abs" {
		l.b.Flags |= ir.Exact // the errors of several approximations would add up to more than is promised
	}
	var err error
	at, name := l.b.Pos, qualifiedName(f.object)
	func() {
		defer catch(&err)
		results = l.enter(f, args)
	}()
	if declined, ok := errors.AsType[*ir.Declined](err); ok && declined.Pos == at {
		l.decline("the call of "+name, "cannot be inlined")
	} else if ok {
		panic(declined)
	}
	if !slices.Contains(l.inlined, name) {
		l.inlined = append(l.inlined, name)
	}
	return results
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
