// Package rewrite makes the Go file of an entry: the source function, copied into a package of its
// own, in which each loop that the compiler accepts first tries its kernel.
//
//	for i := range x {      becomes      if newSum, ok := kernel.Loop(rt.SliceOf(x), sum); ok {
//		sum += x[i]                          sum = newSum
//	}                                    } else {
//	                                         for i := range x { ... }
//	                                     }
//
// A helper is copied only if it holds such a loop, directly or through what it calls. Everything else
// is the source's own, reached by import, or through the bridge if it is not exported. The bridge is
// a generated file in the source package whose accessors the Go compiler inlines and checks.
//
// A function that cannot be copied without changing its meaning is called instead. Before any of its
// loops is compiled, a trial copy is type-checked, so that an unforeseen construct costs only speed.
package rewrite

import (
	"bytes"
	"fmt"
	"go/ast"
	"go/format"
	"go/token"
	"slices"
	"sync"
	"text/template"

	"github.com/futgen/futgen/generator/compile"
	"github.com/futgen/futgen/generator/load"
	"github.com/futgen/futgen/templates"
)

// A Compiler turns the loops of one entry into regions. *compile.Unit is the real one.
type Compiler interface {
	Compile(compile.Site) (*compile.Region, error)
	Offload(compile.Site) (*compile.Region, error)
	Notes() []compile.Note
	IsCold(ast.Stmt) bool
}

// Where the runtimes lie, below the output folder.
const (
	CheckFolder   = "internal/check"
	RuntimeFolder = "internal/rt"
	CUDAFolder    = "internal/cuda"
	DeviceFolder  = "device"
)

// A Rewriter writes the entries of one package, which share a bridge.
// Plan may be called concurrently. The order of the calls of Write decides names in the bridge.
type Rewriter struct {
	pkg      *load.Package
	bridge   *bridge
	verdicts sync.Map // from a move to why it cannot be made, or ""
}

// New returns a Rewriter for pkg.
func New(pkg *load.Package) *Rewriter {
	return &Rewriter{pkg: pkg, bridge: newBridge(pkg)}
}

// Write returns the Go file of a planned entry, which starts with the comment header.
// If the entry needs a source package that it cannot import, the error is a load.Diagnostics.
func (r *Rewriter) Write(plan *Plan, header string) ([]byte, error) {
	f := newEntryFile(plan, r.bridge)
	if err := f.copyOrFail(); err != nil {
		return nil, err
	}
	if plan.OnDevice && !plan.entry.InPlace && isOverFlatSlices(plan.entry.Func) {
		// A trial comes first, since a refusal would leave imports behind.
		if trial := newEntryFile(plan, newBridge(r.pkg)); attempt(func() { newCopier(trial, plan.copies[0]).onDevice() }) == nil {
			f.functions = slices.Insert(f.functions, 1, newCopier(f, plan.copies[0]).onDevice())
		}
	}
	return f.render(header)
}

// Bridge returns the files that the entries written so far need in the source package, by name.
func (r *Rewriter) Bridge(header string) (map[string][]byte, error) { return r.bridge.render(header) }

// A move is the copying of a function, in place or to another package.
type move struct {
	decl    *ast.FuncDecl
	inPlace bool
}

// obstacle says why decl cannot be copied faithfully for an entry. It is empty if it can.
func (r *Rewriter) obstacle(entry *load.Entry, decl *ast.FuncDecl) string {
	if why, ok := r.verdicts.Load(move{decl, entry.InPlace}); ok {
		return why.(string)
	}
	why := r.pkg.Immovable(decl)
	if why == "" {
		why = r.tryCopy(decl, entry.InPlace)
	}
	r.verdicts.Store(move{decl, entry.InPlace}, why)
	return why
}

// A refusal says why something cannot be written outside the source package.
// It unwinds the copier as a panic, which attempt recovers.
type refusal struct {
	pos    token.Pos
	reason string
}

func refuse(format string, args ...any) { panic(&refusal{reason: fmt.Sprintf(format, args...)}) }

// attempt runs f and returns its refusal, if any.
func attempt(f func()) (refused *refusal) {
	defer func() {
		if r := recover(); r != nil {
			var ok bool
			if refused, ok = r.(*refusal); !ok {
				panic(r)
			}
		}
	}()
	f()
	return nil
}

var skeletons = template.Must(template.ParseFS(templates.Files, "entry.go.tmpl", "plain.go.tmpl", "bridge.go.tmpl", "operands.go.tmpl", "shadow.go.tmpl"))

// A skeleton holds what the templates of the entry's file and of the bridge ask for.
type skeleton struct {
	Header, Constraint, Package, Source, Imports string
	Decls                                        []string
}

func (s skeleton) render(name string) ([]byte, error) {
	var text bytes.Buffer
	if err := skeletons.ExecuteTemplate(&text, name, s); err != nil {
		return nil, err
	}
	formatted, err := format.Source(text.Bytes())
	if err != nil {
		return nil, fmt.Errorf("internal error: the text for package %s does not parse: %w\n%s", s.Package, err, &text)
	}
	return formatted, nil
}
