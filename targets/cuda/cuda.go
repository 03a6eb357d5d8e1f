// Package cuda writes the launches of a region as CUDA C kernels.
//
// The text builds on runtimes/cuda/prelude.cuh. Namespace go there has Go's arithmetic, and namespace gpu the ways in
// which threads share a loop, so a kernel holds little but the source's own computation. The body of a shared loop is a
// lambda that returns false when a check fails. A thread that fails does no more work, but still reaches every barrier.
package cuda

import (
	"fmt"
	"slices"
	"strings"

	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/ir/grid"
)

// A Module is the kernels of one entry, and the functions of package math that they call. The zero Module is empty.
type Module struct {
	functions []string // by name
	text      strings.Builder
}

// Add writes the kernels of a region. Each Launch has its kernel's name as its Text.
func (m *Module) Add(p *ir.Program) {
	mayFail := grid.MayFail(p.Region())
	for _, launch := range grid.Launches(p.Region()) {
		for s := range launch.All() {
			if s.Op == ir.Lib && intrinsics[s.Text] == "" {
				m.function(functionName(s), p.Library(s.Text, s.Args[0].Type))
			}
		}
		w := newWriter(launch.Blocks[0])
		w.kernel(launch, mayFail)
		m.text.WriteString("\n" + w.out.String())
	}
}

// function writes a function of scalars, once.
func (m *Module) function(name string, f *ir.Func) {
	if slices.Contains(m.functions, name) {
		return
	}
	m.functions = append(m.functions, name)
	w := newWriter(f.Body)
	w.open("__device__ %s %s(%s) {", typeName(f.Body.Yield[0].Type), name, strings.Join(w.declare(f.Body.Params), ", "))
	w.block(f.Body)
	w.line("return %s;", w.operand(f.Body.Yield[0]))
	w.close("}")
	m.text.WriteString("\n" + w.out.String())
}

// functionName names the function that computes a Lib. No variable has an underscore.
func functionName(lib *ir.Stmt) string {
	return fmt.Sprint(strings.ReplaceAll(lib.Text, ".", "_"), "_", lib.Args[0].Type)
}

// Source returns the text of the module. It starts with header, a comment line without its newline.
func (m *Module) Source(header string) []byte { return []byte(header + "\n" + m.text.String()) }

// Describe says how the iterations of a loop in a kernel are dealt to threads, or returns "" if they are not.
func Describe(loop *ir.Stmt) string {
	kind := "map"
	switch {
	case loop.Flags&(ir.Grid|ir.Team) == 0:
		return ""
	case loop.Flags&ir.Tiled != 0:
		kind = "matrix product in tiles"
	case loop.Flags&ir.Prefix != 0:
		kind = "scan"
	case len(histograms(loop)) > 0 && loop.Flags&ir.Grid != 0:
		kind = "histogram"
	case !grid.IsMap(loop) && loop.Flags&ir.Ordered != 0:
		kind = "reduction in order"
	case !grid.IsMap(loop):
		kind = "reduction"
	}
	if loop.Flags&ir.Team != 0 {
		kind = "segmented " + kind
	}
	switch {
	case loop.Flags&ir.Wide != 0:
		return "a " + kind + ", of which each thread takes a run"
	case grid.Lanes(loop) > 1:
		return "a " + kind + " with wide accesses"
	case loop.Flags&ir.Strips != 0:
		return "a " + kind + ", along which threads lie in strips"
	case loop.Flags&ir.Fastest != 0:
		return "a " + kind + ", along which threads lie"
	}
	return "a " + kind
}
