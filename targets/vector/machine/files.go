package machine

import (
	"bytes"
	"fmt"
	"go/format"
	"go/types"
	"strings"
	"text/template"

	"github.com/mmcloughlin/avo/gotypes"
	avo "github.com/mmcloughlin/avo/ir"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/printer"

	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/templates"
)

// constraint is the build constraint of the files that [Arch.Files] returns.
func (a *Arch) constraint() string { return a.Name + " && !purego && !race" }

// Elsewhere returns the build constraint that holds where none of archs has its assembly built.
func Elsewhere(archs []*Arch) string {
	var others []string
	for _, a := range archs {
		others = append(others, "!"+a.Name)
	}
	return "(" + strings.Join(others, " && ") + ") || purego || race"
}

// Files returns the Go file and the assembly file that hold some kernels, each starting with the line header.
//
// For a kernel named K they define the function K, with the kernel's scalar parameters and results, and other names
// that start with K. The package must define KPortable, which does the same in Go. The runtime's path is rtImport.
func (a *Arch) Files(header, pkg, rtImport string, kernels []*Kernel) (goFile, asmFile []byte, err error) {
	preamble := header + "\n\n//go:build " + a.constraint() + "\n"
	wrappers := make([]*wrapper, len(kernels))
	for i, k := range kernels {
		wrappers[i] = newWrapper(k)
	}
	if goFile, err = a.goSource(preamble, pkg, rtImport, wrappers); err != nil {
		return nil, nil, err
	}
	asmFile, err = a.assembly(preamble, wrappers)
	return goFile, asmFile, err
}

func (a *Arch) goSource(preamble, pkg, rtImport string, wrappers []*wrapper) ([]byte, error) {
	file := struct {
		Preamble, Package, Runtime, Base string
		Unsafe                           bool
		Kernels                          []*wrapper
	}{preamble, pkg, rtImport, a.Base.Name, false, wrappers}
	for _, w := range wrappers {
		file.Unsafe = file.Unsafe || len(w.AsmParams().Pointers()) > 0
	}
	skeleton, err := template.ParseFS(templates.Files, "assembly.go.tmpl")
	if err != nil {
		return nil, err
	}
	var text bytes.Buffer
	if err := skeleton.Execute(&text, file); err != nil {
		return nil, err
	}
	source, err := format.Source(text.Bytes())
	if err != nil {
		return nil, fmt.Errorf("the callers of the assembly do not parse: %w\n%s", err, &text)
	}
	return source, nil
}

func (a *Arch) assembly(preamble string, wrappers []*wrapper) ([]byte, error) {
	file := &avo.File{Includes: []string{"textflag.h"}}
	var listings []*Listing
	for _, w := range wrappers {
		params, results := w.AsmParams().tuple(), w.AsmResults().tuple()
		for _, form := range w.kernel.Forms {
			l := &Listing{Form: form, Out: avo.NewFunction(w.Name + form.Name)}
			l.Out.ISA = form.Extensions
			l.Out.SetSignature(gotypes.NewSignature(nil, types.NewSignatureType(nil, nil, nil, params, results, false)))
			var err error
			if l.Params, err = addresses(l.Out.Signature.Params(), params.Len()); err != nil {
				return nil, err
			}
			if l.Results, err = addresses(l.Out.Signature.Results(), results.Len()); err != nil {
				return nil, err
			}
			listings = append(listings, l)
			file.AddSection(l.Out)
		}
	}
	for _, data := range a.Write(listings) {
		file.AddSection(data)
	}
	text, err := printer.NewGoAsm(printer.Config{}).Print(file)
	_, text, _ = bytes.Cut(text, []byte("\n")) // avo's own header
	return append([]byte(preamble), text...), err
}

// addresses returns where the n parameters or results of a function lie.
func addresses(tuple *gotypes.Tuple, n int) ([]operand.Mem, error) {
	mems := make([]operand.Mem, n)
	for i := range mems {
		basic, err := tuple.At(i).Resolve()
		if err != nil {
			return nil, err
		}
		mems[i] = basic.Addr
	}
	return mems, nil
}

// tuple describes variables to avo.
func (vars variables) tuple() *types.Tuple {
	described := make([]*types.Var, len(vars))
	for i, v := range vars {
		var t types.Type = types.Typ[types.UnsafePointer]
		if v.Type != ir.Ptr {
			t = types.Universe.Lookup(v.Type.Go()).Type()
		}
		described[i] = types.NewParam(0, nil, v.Name, t)
	}
	return types.NewTuple(described...)
}
