package rewrite

import (
	"fmt"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// An entryFile is the Go file of an entry while it is being written.
type entryFile struct {
	*Plan
	bridge    *bridge
	names     *namespace
	copyNames map[*types.Func]string // the copies that other code may refer to
	functions []string
	support   []string // aliases and small functions that the copies turned out to need
}

func newEntryFile(plan *Plan, b *bridge) *entryFile {
	f := &entryFile{Plan: plan, bridge: b, copyNames: map[*types.Func]string{}}
	f.names = newNamespace(plan.pkg.ImportPath(plan.entry), plan.pkg.Types)
	entryHidden := false
	for _, fn := range plan.copies {
		for n := range ast.Preorder(fn.decl) {
			if id, ok := n.(*ast.Ident); ok && id != fn.decl.Name {
				// The variable of a type switch is defined as nil.
				if obj, defined := plan.pkg.Info.Defs[id]; defined && (obj == nil || obj.Parent() != nil) {
					f.names.taken[id.Name] = true
					entryHidden = entryHidden || id.Name == plan.entry.Name
				}
			}
		}
	}
	f.names.taken[plan.entry.Name] = true
	if !entryHidden && !plan.forwards {
		f.copyNames[plan.entry.Func] = plan.entry.Name
	}
	for _, fn := range plan.copies[1:] {
		f.copyNames[fn.obj] = f.helperName(fn.obj)
	}
	return f
}

// helperName returns an unexported name for the copy of a helper.
func (f *entryFile) helperName(fn *types.Func) string {
	name := fn.Name()
	if fn.Signature().Recv() != nil {
		name = camel(typeName(receiverType(fn)), name)
	} else if keepsName(fn) {
		return name
	}
	name, _ = f.names.name(fn.FullName(), lowerFirst(name))
	return name
}

// keepsName reports whether a package-level name of the source can be declared again in the entry's package.
// It is then visible exactly where it was in the source.
func keepsName(obj types.Object) bool {
	return !obj.Exported() && types.Universe.Lookup(obj.Name()) == nil
}

func (f *entryFile) copyFunctions() {
	for _, fn := range f.copies {
		f.functions = append(f.functions, newCopier(f, fn).copyFunction())
	}
}

func (f *entryFile) render(header string) ([]byte, error) {
	source := f.entry.Func.Name()
	if f.entry.Decl.Recv != nil {
		source = typeName(receiverType(f.entry.Func)) + "." + source
	}
	return skeleton{
		Header: header, Constraint: f.entry.Constraint, Package: f.entry.Package, Source: f.pkg.Types.Name() + "." + source,
		Imports: importDecl(f.names.imports, f.pkg.OutPath), Decls: slices.Concat(f.functions, f.support),
	}.render("entry.go.tmpl")
}

// supporting returns the name of a package-level declaration, which text writes when it is first needed.
func (f *entryFile) supporting(key, want string, text func(name string) string) string {
	name, isNew := f.names.name(key, want)
	if isNew {
		decl := text(name) // may add declarations of its own
		f.support = append(f.support, decl)
	}
	return name
}

// source returns the qualifier of the source package, which is wanted for the named thing.
func (f *entryFile) source(what string) string {
	if f.entry.Isolated != "" {
		refuse("it needs %s from its package, but %s; move them to a package of their own", what, f.entry.Isolated)
	}
	return f.names.imported(f.pkg.Types, f.pkg.Types.Name(), "source")
}

// bridged returns the qualified name of a declaration of the bridge, which is wanted for the named thing.
func (f *entryFile) bridged(what string, a accessor) string {
	return f.source(what) + "." + f.bridge.declare(a, f.entry.Constraint)
}

// global returns an expression for a package-level object. For a variable it may start with a star.
func (f *entryFile) global(obj types.Object) string {
	name := obj.Name()
	if obj.Pkg() != f.pkg.Types {
		if !obj.Exported() {
			refuse("it needs %s, which package %s does not export", name, obj.Pkg().Name())
		}
		return f.names.imported(obj.Pkg(), obj.Pkg().Name()) + "." + name
	}
	if c, ok := obj.(*types.Const); ok && f.entry.Isolated != "" {
		return f.redeclare(c, func(name string) string { return f.constantDecl(name, c) })
	}
	if obj.Exported() {
		return f.source(name) + "." + name
	}
	switch obj := obj.(type) {
	case *types.Const:
		return f.redeclare(obj, func(as string) string { return "const " + as + " = " + f.bridged(name, constantAlias(obj)) })
	case *types.TypeName:
		if typeParamsOf(obj).Len() > 0 {
			return f.bridged(name, typeAlias(obj))
		}
		return f.redeclare(obj, func(as string) string { return "type " + as + " = " + f.bridged(name, typeAlias(obj)) })
	case *types.Var:
		var address string
		if attempt(func() { address = f.bridged(name, variableAddress(obj)) + "()" }) != nil {
			address = f.bridged(name, variablePointer(obj))
		}
		return "*" + address
	}
	fn := obj.(*types.Func).Origin()
	if fn.Signature().TypeParams().Len() > 0 {
		return f.bridged(name, genericWrapper(fn))
	}
	return f.bridged(name, functionValue(fn)) + "()"
}

// redeclare declares a constant or type of the source again, under its own name if that is possible.
func (f *entryFile) redeclare(obj types.Object, text func(name string) string) string {
	key := "source " + obj.Name()
	if _, declared := f.names.given[key]; !declared && keepsName(obj) {
		decl := text(obj.Name())
		f.names.given[key], f.support = obj.Name(), append(f.support, decl)
	}
	return f.supporting(key, lowerFirst(obj.Name()), text)
}

// constantDecl declares a constant by its value, for an entry that cannot import it.
func (f *entryFile) constantDecl(name string, c *types.Const) string {
	basic := c.Type().Underlying().(*types.Basic)
	value := literal(c.Val(), basic)
	if value == "" || !f.pkg.FixedValue(c) {
		f.source(c.Name()) // refuses
	}
	if basic.Info()&types.IsUntyped == 0 {
		name += " " + f.spellerAt(token.NoPos).typ(c.Type())
	}
	return "const " + name + " = " + value
}

// literal returns an expression with exactly the value v and the kind of t, or "" if it knows none.
func literal(v constant.Value, t *types.Basic) string {
	switch {
	case t.Info()&types.IsComplex != 0:
		return ""
	case t.Kind() == types.UntypedRune:
		if r, exact := constant.Int64Val(v); exact && r == int64(rune(r)) && utf8.ValidRune(rune(r)) {
			return strconv.QuoteRune(rune(r))
		}
		return ""
	case t.Info()&types.IsFloat == 0:
		return v.ExactString()
	}
	nearest, _ := constant.Float64Val(v)
	short := strconv.FormatFloat(nearest, 'g', -1, 64)
	if !strings.ContainsAny(short, ".e") {
		short += ".0"
	}
	if constant.Compare(constant.MakeFromLiteral(short, token.FLOAT, 0), token.EQL, v) {
		return short
	}
	if numerator := constant.Num(v); numerator.Kind() == constant.Int {
		return fmt.Sprintf("%s.0 / %s.0", numerator.ExactString(), constant.Denom(v).ExactString())
	}
	return ""
}

// spellerAt returns a speller for the copy of the code at pos, or for package level if pos is NoPos.
func (f *entryFile) spellerAt(pos token.Pos) speller {
	name := func(obj *types.TypeName) string {
		text := obj.Name()
		if isPackageLevel(obj) {
			text = f.global(obj)
		}
		if scope := f.pkg.Types.Scope().Innermost(pos); scope != nil && text == obj.Name() {
			if _, found := scope.LookupParent(text, pos); found != obj {
				refuse("it needs type %s where that name means something else", text)
			}
		}
		return text
	}
	sealed := func(t types.Type) string { return f.bridged("a type with unexported members", literalAlias(t)) }
	return speller{f.pkg, name, sealed}
}
