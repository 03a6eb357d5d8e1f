package rewrite

import (
	"cmp"
	"fmt"
	"go/constant"
	"go/token"
	"go/types"
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/dave/dst"

	"github.com/futgen/futgen/generator/load"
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
	if plan.entry.InPlace {
		f.names.path = plan.pkg.Types.Path()
	}
	for _, fn := range plan.copies {
		f.names.locals = append(f.names.locals, fn.usageIn(plan.pkg).locals)
	}
	f.names.taken[plan.entry.Name] = true
	if !plan.forwards {
		f.copyNames[plan.entry.Func] = f.selfName()
	}
	for _, fn := range plan.copies[1:] {
		f.copyNames[fn.obj] = f.helperName(fn.obj)
	}
	if plan.checked {
		f.checkNames() // before any import takes them
	}
	return f
}

// helperName returns an unexported name for the copy of a helper.
func (f *entryFile) helperName(fn *types.Func) string {
	name := fn.Name()
	if fn.Signature().Recv() != nil {
		name = camel(typeName(receiverType(fn)), name)
	} else if keepsName(fn) && !f.entry.InPlace {
		return name
	}
	name, _ = f.declared(fn.FullName(), lowerFirst(name))
	return name
}

// keepsName reports whether a package-level name of the source can be declared again in the entry's package.
// It is then visible exactly where it was in the source.
func keepsName(obj types.Object) bool {
	return !obj.Exported() && types.Universe.Lookup(obj.Name()) == nil
}

func (f *entryFile) copyFunctions() {
	for _, fn := range f.copies {
		c := newCopier(f, fn)
		var edits []func(*dst.FuncDecl)
		if f.checked && fn == f.copies[0] {
			edits = append(edits, c.startCheck)
		}
		f.functions = append(f.functions, c.copyFunction(edits...))
	}
}

// copyOrFail writes the functions and their derivatives, with a refusal as a load.Diagnostics.
func (f *entryFile) copyOrFail() error {
	var errs load.Diagnostics
	if refused := attempt(func() { f.copyFunctions(); f.writeDerivatives() }); refused != nil {
		errs.Addf(f.pkg.Position(refused.pos), "cannot generate %s: %s", f.entry.Func.Name(), refused.reason)
	}
	return errs.Err()
}

// sourceName returns the entry's name in the source, as in "image.Canvas.Blur".
func (f *entryFile) sourceName() string {
	source := f.entry.Func.Name()
	if f.entry.Decl.Recv != nil {
		source = typeName(receiverType(f.entry.Func)) + "." + source
	}
	return f.pkg.Types.Name() + "." + source
}

func (f *entryFile) render(header string) ([]byte, error) {
	if f.entry.InPlace {
		return f.renderAs("plain.go.tmpl", header)
	}
	return f.renderAs("entry.go.tmpl", header)
}

func (f *entryFile) renderAs(template, header string) ([]byte, error) {
	name := path.Base(f.entry.Package)
	if f.entry.InPlace {
		name = f.pkg.Types.Name()
	}
	return skeleton{
		Header: header, Constraint: f.entry.Constraint, Package: name, Source: f.sourceName(),
		Imports: importDecl(f.names.imports, f.pkg.OutPath), Decls: slices.Concat(f.functions, f.support),
	}.render(template)
}

// supporting returns the name of a package-level declaration, which text writes when it is first needed.
func (f *entryFile) supporting(key, want string, text func(name string) string) string {
	name, isNew := f.declared(key, want)
	if isNew {
		decl := text(name) // may add declarations of its own
		f.support = append(f.support, decl)
	}
	return name
}

// source returns the qualifier of the source package, which is wanted for the named thing.
func (f *entryFile) source(what string) string {
	if f.entry.Isolated != "" {
		refuse("it needs %s from its package, but %s; add the option as=NAME, or move them to a package of their own", what, f.entry.Isolated)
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
	if f.entry.InPlace {
		return name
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

// requirePredeclared refuses if the copy of the code at pos, or package level for NoPos, gives a name another meaning.
func (f *entryFile) requirePredeclared(pos token.Pos, names ...string) {
	scope := cmp.Or(f.pkg.Types.Scope().Innermost(pos), f.pkg.Types.Scope())
	for _, name := range names {
		if _, meaning := scope.LookupParent(name, pos); meaning != types.Universe.Lookup(name) {
			refuse("it hides %s", name)
		}
	}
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
	if f.entry.InPlace {
		return speller{pkg: f.pkg, name: name}
	}
	sealed := func(t types.Type) string { return f.bridged("a type with unexported members", literalAlias(t)) }
	return speller{f.pkg, name, sealed}
}
