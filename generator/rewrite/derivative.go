package rewrite

import (
	"fmt"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/futgen/futgen/generator/compile"
	"github.com/futgen/futgen/generator/load"
)

// ShadowFolder is where the runtime of derivatives lies, below the output folder.
const ShadowFolder = "internal/shadow"

// Shadows returns the file through which the derivatives of an entry in place reach that. It belongs in the kernel package.
func (r *Rewriter) Shadows(header string) ([]byte, error) {
	return skeleton{Header: header, Source: r.pkg.OutPath + "/" + ShadowFolder}.render("shadow.go.tmpl")
}

// A wrapper writes the Go function of a derivative, which makes the shadows of its operands and calls its kernel.
type wrapper struct {
	*entryFile
	*compile.Derivative
	signature *types.Signature
	text      strings.Builder

	taken     map[string]bool       // the names of its variables
	variables map[*types.Var]string // the operands, and the results
	seeds     map[*types.Var]string // the tangent that the caller gives for each parameter
	returned  map[shadowKey]string  // the shadows that are results
	results   []string              // those that the kernel writes, in order
}

// A shadowKey names a shadow as a compile.Argument does.
type shadowKey struct {
	of               *types.Var
	adjoint, tangent bool
}

func (f *entryFile) writeDerivatives() {
	for _, d := range f.Derivatives {
		f.names.taken[f.entry.Name+d.Mode.Suffix()] = true
	}
	for _, d := range f.Derivatives {
		w := &wrapper{
			entryFile: f, Derivative: d, signature: f.entry.Func.Signature(),
			taken: map[string]bool{}, variables: map[*types.Var]string{}, seeds: map[*types.Var]string{}, returned: map[shadowKey]string{},
		}
		if refused := attempt(w.write); refused != nil {
			refused.pos = d.Pos
			panic(refused)
		}
		f.functions = append(f.functions, w.text.String())
	}
}

func (w *wrapper) line(format string, args ...any) { fmt.Fprintf(&w.text, format+"\n", args...) }

// local returns a new name for a variable. The file then gives it to nothing that the variable could hide.
func (w *wrapper) local(words ...string) string {
	want := camel(words[0], words[1:]...)
	for name, n := want, 2; ; name, n = fmt.Sprint(want, n), n+1 {
		hides := w.pkg.Types.Scope().Lookup(name) != nil || types.Universe.Lookup(name) != nil || name == w.entry.Name
		for key, given := range w.names.given {
			hides = hides || given == name && !strings.HasPrefix(key, "local ")
		}
		if !hides && !w.taken[name] && !token.IsKeyword(name) {
			w.taken[name], w.names.taken[name] = true, true
			return name
		}
	}
}

// shadow returns a call of a function of the runtime of derivatives.
func (w *wrapper) shadow(function string, args ...string) string {
	return w.shadowPackage() + "." + function + "(" + strings.Join(args, ", ") + ")"
}

func (w *wrapper) shadowPackage() string {
	if w.entry.InPlace {
		return w.kernel()
	}
	return w.names.imported(types.NewPackage(w.pkg.OutPath+"/"+ShadowFolder, "shadow"), "shadow", "futgenshadow")
}

func (w *wrapper) variable(v *types.Var) string {
	if isPackageLevel(v) {
		return w.global(v)
	}
	return w.variables[v]
}

func addressOf(variable string) string {
	if pointer, ok := strings.CutPrefix(variable, "*"); ok {
		return pointer
	}
	return "&" + variable
}

func (w *wrapper) write() {
	w.header()
	if w.Panics {
		w.line("defer func() { %s }()", w.shadow("Repanic", "recover()", w.again()))
	}
	if len(w.Written) > 0 {
		for _, v := range w.Cotangents {
			if w.Mode == load.VJP && !isNumber(v.Type()) {
				w.line("%s = %s // it may be among what is written", w.variables[v], w.shadow("Copy", w.variables[v]))
			}
		}
		survey := w.local("survey")
		list := func(vars []*types.Var) string {
			vars = slices.DeleteFunc(slices.Clone(vars), func(v *types.Var) bool { return isNumber(v.Type()) && !isPackageLevel(v) && !w.hasShadow(v) })
			return "[]any{" + join(vars, ", ", func(v *types.Var) string { return addressOf(w.variable(v)) }) + "}"
		}
		w.line("if %s := %s; %[1]s.Overlaps {", survey, w.shadow("Inspect", fmt.Sprint(w.Spare), list(w.Written), list(w.Read)))
		w.overlapping(survey)
		w.line("return\n}")
	}
	w.apart()
	w.text.WriteString("return\n}")
}

// again returns a function that calls the entry, or nil if the arguments may have changed.
func (w *wrapper) again() string {
	if len(w.Written) > 0 {
		return "nil"
	}
	callee, params := w.entry.Name, load.Parameters(w.signature)
	if w.isMethod() {
		callee, params = w.variable(params[0])+"."+callee, params[1:]
	}
	args := join(params, ", ", w.variable)
	if w.signature.Variadic() {
		args += "..."
	}
	return fmt.Sprintf("func() { %s(%s) }", callee, args)
}

func (w *wrapper) isMethod() bool { return w.entry.InPlace && w.signature.Recv() != nil }

func isNumber(t types.Type) bool { return is[*types.Basic](t.Underlying()) }

// hasShadow reports whether the call for overlapping operands needs a shadow of v.
func (w *wrapper) hasShadow(v *types.Var) bool {
	return slices.Contains(w.Params, v) ||
		slices.ContainsFunc(w.Overlapping.Args, func(arg compile.Argument) bool { return arg.Var == v && (arg.Adjoint || arg.Tangent) })
}

// header writes the comment and the signature.
func (w *wrapper) header() {
	spell := w.spellerAt(token.NoPos).typ
	var params, results []string
	declare := func(list *[]string, t types.Type, words ...string) string {
		typ := spell(t)
		name := w.local(words...)
		*list = append(*list, name+" "+typ)
		return name
	}
	nameOf := func(v *types.Var, otherwise string) string {
		if v.Name() == "" || v.Name() == "_" {
			return otherwise
		}
		return v.Name()
	}
	for _, v := range load.Parameters(w.signature) {
		w.variables[v] = declare(&params, v.Type(), nameOf(v, "p"))
	}
	if last := len(params) - 1; w.signature.Variadic() && w.Mode == load.Grad {
		params[last] = strings.Replace(params[last], " []", " ...", 1)
	}
	for v := range w.signature.Results().Variables() {
		w.variables[v] = declare(&results, v.Type(), nameOf(v, "value"))
		w.results = append(w.results, w.variables[v])
	}
	for k, v := range load.FloatResults(w.signature) {
		switch w.Mode {
		case load.VJP:
			w.variables[w.Cotangents[k]] = declare(&params, v.Type(), "d", w.variables[v])
		case load.JVP:
			w.results = append(w.results, declare(&results, v.Type(), "d", w.variables[v]))
		}
	}
	for _, v := range w.Params {
		if w.Mode == load.JVP {
			w.seeds[v] = declare(&params, v.Type(), "d", w.variables[v])
			continue
		}
		w.returned[shadowKey{v, true, false}] = declare(&results, v.Type(), "d", w.variables[v])
		if w.Mode == load.HVP {
			w.seeds[v] = declare(&params, v.Type(), "direction")
			w.returned[shadowKey{v, true, true}] = declare(&results, v.Type(), "product")
		}
	}

	name := w.entry.Name + w.Mode.Suffix()
	w.line("// %s returns what [%s] does,\n// and "+purposes[w.Mode]+".", name, w.entry.Name, join(w.Params, ", ", w.variable))
	if w.isMethod() {
		name, params = "("+params[0]+") "+name, params[1:]
	}
	w.line("func %s(%s) (%s) {", name, strings.Join(params, ", "), strings.Join(results, ", "))
}

var purposes = map[load.Mode]string{
	load.Grad: "its gradient with respect to %s",
	load.VJP:  "the adjoints of %s, given the cotangents of its results",
	load.JVP:  "the tangents of its results, given those of %s",
	load.HVP:  "its gradient and its Hessian times direction, with respect to %s",
}

// shadows lists those that a call of kernel needs, and those that are results even if it does not.
func (w *wrapper) shadows(kernel *compile.Kernel) (keys []shadowKey) {
	for _, v := range w.Params {
		for _, key := range []shadowKey{{v, true, false}, {v, false, true}, {v, true, true}} {
			if w.returned[key] != "" || !key.adjoint && w.seeds[v] != "" {
				keys = append(keys, key)
			}
		}
	}
	for _, arg := range kernel.Args {
		if key := keyOf(arg); (key.adjoint || key.tangent) && !slices.Contains(keys, key) {
			keys = append(keys, key)
		}
	}
	return keys
}

func keyOf(arg compile.Argument) shadowKey { return shadowKey{arg.Var, arg.Adjoint, arg.Tangent} }

// role names the kind of a shadow.
func (key shadowKey) role() string {
	switch {
	case key.adjoint && key.tangent:
		return "curvature"
	case key.adjoint:
		return "adjoint"
	}
	return "tangent"
}

// seed returns the tangent that the caller gives for a shadow, if any.
func (w *wrapper) seed(key shadowKey) string {
	if key.adjoint {
		return ""
	}
	return w.seeds[key.of]
}

// apart writes the call for operands whose shadows need not overlap.
func (w *wrapper) apart() {
	addresses := map[shadowKey]string{}
	for _, key := range w.shadows(w.Kernel) {
		original, name, seed := w.variable(key.of), w.returned[key], w.seed(key)
		zero := w.shadow("Zero", original, fmt.Sprint(w.Spare))
		made := slices.ContainsFunc(w.Kernel.Args, func(arg compile.Argument) bool { return keyOf(arg) == key && arg.Made })
		switch {
		case made, isNumber(key.of.Type()) && name+seed != "":
		case seed != "" && len(w.Written) == 0 && !w.Spare:
			w.line("%s = %s", seed, w.shadow("Fit", original, seed))
		case seed != "":
			w.line("%s = %s", seed, w.shadow("Add", zero, seed))
		case name != "":
			w.line("%s = %s", name, zero)
		default:
			name = w.local(key.of.Name(), key.role())
			w.line("%s := %s", name, zero)
		}
		addresses[key] = "&" + name + seed
	}
	w.call(w.Kernel, addresses)
}

// overlapping writes the call for operands whose shadows must overlap as they do.
func (w *wrapper) overlapping(survey string) {
	addresses, spaces, keys := map[shadowKey]string{}, map[string]string{}, w.shadows(w.Overlapping)
	for _, key := range keys {
		if spaces[key.role()] == "" {
			spaces[key.role()] = w.local(key.role() + "s")
			w.line("%s := %s.Space()", spaces[key.role()], survey)
		}
		addresses[key] = w.local(key.of.Name(), key.role())
		w.line("%s := %s", addresses[key], w.shadow("In", spaces[key.role()], addressOf(w.variable(key.of))))
		if seed := w.seed(key); seed != "" {
			w.line("%s", w.shadow("Seed", addresses[key], seed))
		}
	}
	w.call(w.Overlapping, addresses)
	for _, key := range keys {
		if name := w.returned[key]; name != "" {
			w.line("%s = %s", name, w.shadow("Copy", "*"+addresses[key]))
		}
	}
}

func (w *wrapper) call(kernel *compile.Kernel, shadows map[shadowKey]string) {
	args := join(kernel.Args, "", func(arg compile.Argument) string {
		address := shadows[keyOf(arg)]
		if arg.Result > 0 {
			address = "&" + w.results[arg.Result-1]
		} else if address == "" {
			address = addressOf(w.variable(arg.Var))
		}
		return "\n" + w.rt("PointerOf") + "(" + address + "),"
	})
	w.line("%s", w.shadow("Require", w.kernel()+"."+kernel.Func+"("+args+"\n)"))
}
