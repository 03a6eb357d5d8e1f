// Package compile turns the loops of an entry into the functions of its kernel package.
package compile

import (
	"go/ast"
	"go/types"
	"io"

	"github.com/futgen/futgen/generator/load"
	"github.com/futgen/futgen/ir"
)

// Options say what to print while compiling.
type Options struct {
	Dump   string // the pass after which the IR is printed, if any
	DumpTo io.Writer
}

// Passes returns the names that Options.Dump accepts.
func Passes() []string { return nil }

// A Unit compiles the regions of one entry. Units of different entries may run concurrently.
type Unit struct{}

// NewUnit returns an empty unit for the named entry.
func NewUnit(pkg *load.Package, entry string, opts Options) *Unit { return &Unit{} }

// A Site is a loop that may become a region.
type Site struct {
	Decl        *ast.FuncDecl
	Loop        ast.Stmt     // a for or range statement in Decl
	Label       *types.Label // the loop's label, if it has one
	Exact       bool         // floats must be computed as the source does
	Recoverable bool         // a panic here might be recovered before it leaves the entry
}

// A Region is a kernel function that stands for a loop. The function returns the outputs and
// then whether it ran; if it did not, it had no effect and the loop must run as written.
type Region struct {
	Func, Comment   string
	Inputs, Outputs []Operand
}

// An Operand is a local or package variable, or a field of one that is reached without crossing a pointer.
type Operand struct {
	Var     *types.Var
	Path    []*types.Var
	Address bool // pass its address, not its value
}

// A Note says what became of a loop.
type Note struct {
	Pos      ir.Pos
	Text     string
	Parallel bool
}

// Compile returns the region for a loop, or nil if the loop stays Go.
// An error is a crash of the compiler, and names the pass and the entry.
func (u *Unit) Compile(Site) (*Region, error) { return nil, nil }

// Notes says what became of each loop that the unit saw, inlined ones included.
func (u *Unit) Notes() []Note { return nil }

// Files returns the files of package kernel by name, or none if there is no region.
// Each starts with header, a comment line without its newline.
func (u *Unit) Files(header, rtImport string) (map[string][]byte, error) { return nil, nil }
