// Package compile turns the loops of an entry into the functions of its kernel package.
package compile

import (
	"go/ast"
	"go/types"
	"io"

	"github.com/futgen/futgen/generator/lower"
	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/passes"
)

// Options are the settings of a unit.
type Options struct {
	Dump   string // the pass after which the IR is printed, if any
	DumpTo io.Writer
	NoCUDA bool // no region runs on a GPU

	// Reached, unless it is nil, is told the position of each region and nest that is being worked on.
	Reached func(ir.Pos)

	// Miniature, which is for tests, reorders nests at any size and cuts them into tiles of a few iterations.
	Miniature bool
}

// Passes returns the names that Options.Dump accepts.
func Passes() []string { return append([]string{lowering}, passes.Names()...) }

// lowering is the step before the first pass.
const lowering = "lower"

// A Site is a loop that may become a region, or without one a function whose tail may.
type Site struct {
	Decl        *ast.FuncDecl
	Loop        ast.Stmt     // a for or range statement in Decl
	Label       *types.Label // the loop's label, if it has one
	Hoisted     bool         // the copy evaluates the operand of the loop's range clause before it tries a region
	Exact       bool         // floats must be computed as the source does
	Recoverable bool         // a panic here might be recovered before it leaves the entry
	Offloaded   bool         // a region for a GPU already covers it
	DeviceTail  *Region      // for a tail, the one that the function has for a GPU, if any

	// These are for a generic function.
	TypeArgs map[*types.TypeParam]types.Type // see [lower.Source]
	Instance string                          // words them, as in "T = float32"
}

// instantiate returns source, set up for the instance that the site is in.
func (s Site) instantiate(source *lower.Source) *lower.Source {
	source.TypeArgs = s.TypeArgs
	return source
}

// lowerLoop lowers the site's loop.
func (s Site) lowerLoop(source *lower.Source) (*lower.Region, error) {
	return lower.Loop(s.instantiate(source), lower.Site{Decl: s.Decl, Loop: s.Loop, Label: s.Label, Exact: s.Exact, Hoisted: s.Hoisted})
}

// A Region is a kernel function that stands for a loop. The function returns the outputs and
// then whether it ran; if it did not, it had no effect and the loop must run as written.
type Region struct {
	Func, Comment   string
	Inputs, Outputs []Operand

	// Start is, for a tail, its first statement. The function then has no outputs, and if it ran the results are
	// written and the source must return them.
	Start ast.Stmt

	// Resumed says that after its outputs the function returns how many of the loop's last iterations it has not run.
	Resumed bool

	// Device says that it runs on a GPU. The function first takes the scope of an OnDevice function, or nil.
	Device bool

	// Otherwise is a region for the same loop, to be tried if this one does not run.
	Otherwise *Region
	// Partial says that the loop will often run as written, so that the loops inside it should be regions too.
	Partial bool
}

// An Operand is a local or package variable, or a field of one that is reached without crossing a pointer.
type Operand = lower.Operand

// A Note says what became of a loop.
type Note struct {
	Pos      ir.Pos
	Text     string
	Parallel bool
	Device   bool   // it is about the loop's version for a GPU
	Instance string // that of the site whose compiling made it
	Code     *Code  // what was emitted for the loop on the CPU, or nil
}
