package amd64

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"go/format"
	"go/types"
	"text/template"

	"github.com/mmcloughlin/avo/attr"
	"github.com/mmcloughlin/avo/gotypes"
	avo "github.com/mmcloughlin/avo/ir"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/printer"

	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/templates"
)

const constraint = "//go:build amd64 && !purego && !race"

// Files returns the Go file and the assembly file that hold some kernels, each starting with the line header.
//
// For a kernel named K they define the function K, with the kernel's scalar parameters and results, and other names
// that start with K. The package must define KPortable, which does the same in Go. The runtime's path is rtImport.
func Files(header, pkg, rtImport string, kernels []*Kernel) (goFile, asmFile []byte, err error) {
	preamble := header + "\n\n" + constraint + "\n"
	wrappers := make([]*wrapper, len(kernels))
	for i, k := range kernels {
		wrappers[i] = newWrapper(k)
	}
	if goFile, err = goSource(preamble, pkg, rtImport, wrappers); err != nil {
		return nil, nil, err
	}
	asmFile, err = assembly(preamble, wrappers)
	return goFile, asmFile, err
}

func goSource(preamble, pkg, rtImport string, wrappers []*wrapper) ([]byte, error) {
	file := struct {
		Preamble, Package, Runtime string
		Unsafe                     bool
		Kernels                    []*wrapper
	}{preamble, pkg, rtImport, false, wrappers}
	for _, w := range wrappers {
		file.Unsafe = file.Unsafe || len(w.AsmParams().Pointers()) > 0
	}
	skeleton, err := template.ParseFS(templates.Files, "amd64.go.tmpl")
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

func assembly(preamble string, wrappers []*wrapper) ([]byte, error) {
	file := &avo.File{Includes: []string{"textflag.h"}}
	constants := &pools{vectors: newPool("constants"), elements: newPool("elements")}
	for _, w := range wrappers {
		params, results := w.AsmParams().tuple(), w.AsmResults().tuple()
		for _, form := range w.kernel.forms {
			e := &emitter{form: form, out: avo.NewFunction(w.Name + form.name), pools: constants}
			e.out.ISA = form.extensions
			e.out.SetSignature(gotypes.NewSignature(nil, types.NewSignatureType(nil, nil, nil, params, results, false)))
			var err error
			if e.params, err = addresses(e.out.Signature.Params(), params.Len()); err != nil {
				return nil, err
			}
			if e.results, err = addresses(e.out.Signature.Results(), results.Len()); err != nil {
				return nil, err
			}
			e.function()
			file.AddSection(e.out)
		}
	}
	for _, p := range []*pool{constants.vectors, constants.elements} {
		if p.Size > 0 {
			file.AddSection(p.Global)
		}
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

// pools hold the constants of one file: whole vectors, and 8 bytes to repeat.
type pools struct{ vectors, elements *pool }

// A pool holds constants, each once. The linker aligns it to 32 bytes.
type pool struct {
	*avo.Global
	offsets map[string]int
}

func newPool(name string) *pool {
	p := &pool{Global: avo.NewStaticGlobal(name), offsets: map[string]int{}}
	p.Attributes = attr.RODATA | attr.NOPTR
	return p
}

func (p *pool) address(data string) operand.Mem {
	if _, ok := p.offsets[data]; !ok {
		p.offsets[data] = p.Size
		for i := 0; i < len(data); i += 8 {
			p.Append(operand.U64(binary.LittleEndian.Uint64([]byte(data[i:]))))
		}
	}
	return p.Base().Offset(p.offsets[data])
}
