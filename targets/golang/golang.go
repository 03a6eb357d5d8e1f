// Package golang writes IR functions as Go: the host code of a region, and the portable form of its kernels.
//
// Memory is reached through unsafe.Add, since the guard and the remaining checks have made every access safe. Each
// float product and quotient is wrapped in a conversion, which is how Go is told not to fuse it into a sum.
package golang

import (
	"bytes"
	"fmt"
	"go/format"
	"go/token"
	"maps"
	"path"
	"slices"
	"strings"
	"text/template"

	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/templates"
)

// A Decl is the text of a function, and the packages that it refers to.
type Decl struct {
	Text     string
	packages map[string]bool
}

// An Input is a parameter of a region's Go function.
type Input struct {
	Name   string
	Params []int // the region's parameters that it supplies: one, or the three fields of an rt.Slice
}

// Region writes a region as a function that returns its scalars and then whether it ran. Without inputs it takes
// its scalar parameters as they are. what names the source that it stands for.
func Region(f *ir.Func, name, what string, inputs []Input) Decl {
	w := newWriter(f)
	w.comment("%s runs %s %s. If its guard fails it does nothing, and reports false.", name, what, f.Pos)
	w.regionSignature(f, name, inputs)
	if token.IsExported(name) {
		w.line("if !%s {\nreturn\n}", w.qualified("rt", "Supported"))
	}
	if f.Retreats && w.gpu == nil { // a transaction leaves without a panic
		w.line("defer %s()", w.qualified("rt", "Retreat"))
	}
	w.block(f.Body)
	w.line("return %s\n}", strings.Join(append(w.operands(f.Body.Yield), "true"), ", "))
	return w.decl()
}

// regionSignature starts a region's function. One for a GPU first takes the scope of an OnDevice function, or nil.
func (w *writer) regionSignature(f *ir.Func, name string, inputs []Input) {
	if inputs == nil {
		for k, v := range f.Body.Params {
			if v.Type != ir.Version {
				inputs = append(inputs, Input{v.Name, []int{k}})
			}
		}
	}
	var params []string
	if w.gpu != nil {
		params = append(params, "scope *"+w.qualified("cuda", "Scope"))
	}
	for _, in := range inputs {
		name, first := w.names.fresh(in.Name), f.Body.Params[in.Params[0]]
		if len(in.Params) == 1 {
			w.text[first], params = name, append(params, name+" "+w.typeName(first.Type))
			continue
		}
		for k, field := range []string{"Data", "Len", "Cap"} {
			w.text[f.Body.Params[in.Params[k]]] = name + "." + field
		}
		params = append(params, name+" "+w.qualified("rt", "Slice"))
	}
	var results []string
	for _, v := range ir.Scalars(f.Body.Yield) {
		results = append(results, "_ "+w.typeName(v.Type))
	}
	w.line("func %s(%s) (%s) {", name, strings.Join(params, ", "), strings.Join(append(results, "ran bool"), ", "))
}

// Func writes a function other than a region under the given name.
func Func(f *ir.Func, name string) Decl {
	w := newWriter(f)
	w.comment("%s runs iterations of the loop at %s.", name, f.Pos)
	w.signature(f, name)
	unpin := w.pinLocals(f)
	w.block(f.Body)
	results := w.operands(f.Body.Yield)
	unpin()
	if len(results) > 0 {
		w.line("return %s", strings.Join(results, ", "))
	}
	w.line("}")
	return w.decl()
}

// Forwarder writes a function with the name and signature of f that calls another.
func Forwarder(f *ir.Func, to string) Decl {
	w := newWriter(f)
	w.signature(f, f.Name)
	if len(ir.Scalars(f.Body.Yield)) > 0 {
		w.out.WriteString("return ")
	}
	w.line("%s(%s)\n}", to, strings.Join(w.operands(f.Body.Params), ", "))
	return w.decl()
}

// A File is a Go file of package kernel.
type File struct {
	Header, Constraint, Doc string
	Runtime                 string // the import path of package rt, beside which package cuda lies
	Decls                   []Decl
}

// Imports returns the paths that the file needs, in two groups: the standard library's, and the runtime.
func (f File) Imports() [2][]string {
	used := map[string]bool{}
	for _, decl := range f.Decls {
		maps.Copy(used, decl.packages)
	}
	var groups [2][]string
	for _, name := range slices.Sorted(maps.Keys(used)) {
		switch name {
		case "rt":
			groups[1] = append(groups[1], f.Runtime)
		case "cuda":
			groups[1] = append(groups[1], path.Join(path.Dir(f.Runtime), name))
		case "bits":
			groups[0] = append(groups[0], "math/bits")
		default:
			groups[0] = append(groups[0], name)
		}
	}
	return groups
}

// Source returns the formatted text of the file.
func (f File) Source() ([]byte, error) {
	skeleton, err := template.ParseFS(templates.Files, "kernel.go.tmpl")
	if err != nil {
		return nil, err
	}
	var text bytes.Buffer
	if err := skeleton.Execute(&text, f); err != nil {
		return nil, err
	}
	source, err := format.Source(text.Bytes())
	if err != nil {
		return nil, fmt.Errorf("generated Go does not parse: %w\n%s", err, &text)
	}
	return source, nil
}
