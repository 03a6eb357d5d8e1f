package rewrite

import (
	"cmp"
	"fmt"
	"go/token"
	"go/types"
	"path"
	"slices"
	"strings"

	"github.com/dave/dst"
)

// The copy of an entry that can be checked starts with a statement that is dead without the tag futgen_check:
//
//	if checking {
//		defer check(x, y)(&sum)
//	}
//
// Two small files declare those names, with the tag and without. So only with it is the source imported.

// CheckTag is the build tag under which entries compare themselves with their source.
const CheckTag = "futgen_check"

// sourceFolder holds, below an entry's folder, a plain copy of a source that cannot be imported.
const sourceFolder = "internal/source"

// Checks is what an entry needs in order to be checked.
type Checks struct {
	Beside map[string][]byte // files that belong beside the entry's own, by name
	Below  map[string][]byte // others, by their path from the entry's folder
}

// Unchecked says why the entry is not compared with its source. It is empty if it is.
func (p *Plan) Unchecked() string {
	isBlank := func(p *types.TypeParam) bool { return p.Obj().Name() == "_" }
	switch {
	case p.forwards || !slices.ContainsFunc(p.copies, p.hasRegion):
		return "nothing in it is compiled"
	case slices.ContainsFunc(ownTypeParams(p.entry.Func), isBlank):
		return "one of its type parameters has no name"
	}
	return p.reach.effect()
}

// WriteChecks returns the files that check a planned entry, if it can be checked. It comes before Write.
// inexact says that the entry's kernels regroup floats or approximate functions.
func (r *Rewriter) WriteChecks(plan *Plan, inexact bool, header, besideHeader string) (Checks, error) {
	if plan.Unchecked() != "" {
		return Checks{}, nil
	}
	checks := Checks{map[string][]byte{}, map[string][]byte{}}
	plan.checked = true
	on, off := newEntryFile(plan.under(CheckTag), r.bridge), newEntryFile(plan.under("!"+CheckTag), r.bridge)
	if refused := attempt(func() { on.declareCheck(inexact) }); refused != nil {
		plan.checked = false
		return Checks{}, nil
	}
	off.declareNoCheck()
	var errs [3]error
	checks.Beside["with_check.go"], errs[0] = on.renderAs("plain.go.tmpl", besideHeader)
	checks.Beside["without_check.go"], errs[1] = off.renderAs("plain.go.tmpl", besideHeader)
	if plan.entry.InPlace {
		s := skeleton{Header: header, Constraint: CheckTag, Package: "kernel", Imports: fmt.Sprintf("\nimport %q\n", r.pkg.OutPath+"/"+CheckFolder)}
		s.Decls = []string{"// Checked stands for a type that the source package cannot import.\ntype Checked = check.Entry"}
		checks.Below[KernelFolder(plan.entry)+"/check.go"], errs[2] = s.render("plain.go.tmpl")
	} else if plan.checksACopy() {
		checks.Below[sourceFolder+"/source.go"], errs[2] = r.writePlainCopy(plan.under(CheckTag), header)
	}
	return checks, cmp.Or(errs[:]...)
}

// under returns the plan for files that are also under the given build constraint.
func (p Plan) under(constraint string) *Plan {
	entry := *p.entry
	if p.entry = &entry; entry.Constraint != "" {
		constraint = "(" + entry.Constraint + ") && " + constraint
	}
	entry.Constraint = constraint
	return &p
}

// checksACopy reports whether importing the source would fail, or make a cycle of imports in its tests.
func (p *Plan) checksACopy() bool { return p.entry.Isolated != "" || p.entry.ImportedByTests }

// writePlainCopy returns the file of a package that holds the same copies as the entry's, without their regions.
func (r *Rewriter) writePlainCopy(plan *Plan, header string) ([]byte, error) {
	plan.entry.Package = path.Join(plan.entry.Package, sourceFolder)
	plan.versions, plan.Derivatives, plan.checked = nil, nil, false
	f := newEntryFile(plan, r.bridge)
	if err := f.copyOrFail(); err != nil {
		return nil, err
	}
	return f.renderAs("plain.go.tmpl", header)
}

// checkNames returns the names of the constant and the function that the copy of the entry uses.
func (f *entryFile) checkNames() (constant, function string) {
	constant, _ = f.declared("checking", "checking")
	function, _ = f.declared("check", "check")
	return constant, function
}

func (f *entryFile) declareNoCheck() {
	constant, function := f.checkNames()
	typeParams := ""
	if params := ownTypeParams(f.entry.Func); len(params) > 0 {
		typeParams = "[" + join(params, ", ", func(*types.TypeParam) string { return "_" }) + " any]"
	}
	f.functions = []string{
		"const " + constant + " = false",
		fmt.Sprintf("func %s%s(...any) func(...any) { return nil }", function, typeParams),
	}
}

func (f *entryFile) declareCheck(inexact bool) {
	if f.entry.InPlace {
		f.requirePredeclared(token.NoPos, "any", "false", "nil", "true")
	}
	constant, function := f.checkNames()
	s := f.spellerAt(token.NoPos)
	nameType := s.name
	s.name = func(obj *types.TypeName) string {
		if param, ok := obj.Type().(*types.TypeParam); ok {
			return f.names.local(fmt.Sprint("T", param.Index()))
		}
		if obj.Pkg() == f.pkg.Types && !obj.Exported() && !f.entry.InPlace { // the entry's own file may have an alias
			return f.bridged(obj.Name(), typeAlias(obj))
		}
		return nameType(obj)
	}
	sig := f.entry.Func.Signature()
	declared, passed := s.typeParams(cmp.Or(sig.TypeParams(), sig.RecvTypeParams()))

	fields := fmt.Sprintf("Name: %q, Source: %s", f.sourceName(), f.sourceValue(s, passed))
	if bits, branches := f.reach.floats(); bits > 0 {
		fields += fmt.Sprint(", FloatBits: ", bits)
		if inexact {
			fields += ", Inexact: true"
		}
		if branches {
			fields += ", Branches: true"
		}
	}
	var entryType string
	if f.entry.InPlace {
		entryType = f.kernel() + ".Checked"
	} else {
		entryType = f.names.imported(types.NewPackage(f.pkg.OutPath+"/"+CheckFolder, "check"), "futgencheck") + ".Entry"
	}
	args := f.names.local("args")
	f.functions = []string{
		"const " + constant + " = true",
		fmt.Sprintf("// %s runs the source on copies of the arguments, and returns the function that compares.\n"+
			"func %[1]s%s(%s ...any) func(...any) {\nreturn %s{%s}.Start(%[3]s)\n}", function, declared, args, entryType, fields),
	}
}

// sourceValue returns the entry's source as a function value that takes any receiver first.
func (f *entryFile) sourceValue(s speller, typeArgs string) string {
	fn := f.entry.Func
	switch {
	case f.checksACopy():
		copied := types.NewPackage(path.Join(f.pkg.ImportPath(f.entry), sourceFolder), "source")
		return f.names.imported(copied, "futgensource") + "." + f.entry.Name + typeArgs
	case fn.Signature().Recv() == nil:
		return f.global(fn) + typeArgs
	case fn.Exported() || f.entry.InPlace:
		return "(" + s.typ(receiverType(fn)) + ")." + fn.Name()
	}
	return newCopier(f, f.copies[0]).hiddenMethod(receiverType(fn), fn) + typeArgs
}

// startCheck gives names to the parameters and results of the entry's copy, and starts it with the check.
func (c *copier) startCheck(decl *dst.FuncDecl) {
	var args, results []string
	for _, list := range []*dst.FieldList{decl.Recv, decl.Type.Params} {
		if list != nil {
			args = append(args, nameAll(list, func(i int) string { return c.names.local(fmt.Sprint("p", len(args)+i)) })...)
		}
	}
	if list := decl.Type.Results; list != nil && len(list.List) > 0 {
		list.Opening, list.Closing = true, true
		for _, name := range nameAll(list, func(i int) string { return c.resultName(i + 1) }) {
			results = append(results, "&"+name)
		}
	}
	constant, function := c.checkNames()
	if params := ownTypeParams(c.fn.obj); len(params) > 0 {
		function += "[" + join(params, ", ", func(p *types.TypeParam) string { return p.Obj().Name() }) + "]"
	}
	compare := call(function+"("+strings.Join(args, ", ")+")", verbatim(strings.Join(results, ", ")))
	start := &dst.IfStmt{Cond: verbatim(constant), Body: &dst.BlockStmt{List: []dst.Stmt{onItsOwnLine(&dst.DeferStmt{Call: compare})}}}
	decl.Body.List = slices.Insert(decl.Body.List, 0, onItsOwnLine(start))
}
