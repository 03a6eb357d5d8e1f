// Package lower translates a Go loop, or the tail of a function, into an IR region, or says what in it has no translation.
//
// Lowering evaluates the source abstractly. Numbers become IR values; structs and small arrays dissolve into their
// scalars; a slice or pointer becomes a base and an offset into a memory that is known at compile time. Variables
// and array versions are put into single-assignment form on the way (ssa.go), and jumps become flags (jump.go).
//
// A function of scalars alone becomes an IR function. One that reaches memory is lowered afresh at each call, since
// it is the call that says which memory that is.
package lower

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"maps"

	"github.com/futgen/futgen/generator/load"
	"github.com/futgen/futgen/ir"
)

// A Source is a type-checked package.
type Source struct {
	Info  *types.Info
	Sizes types.Sizes
	Declarations

	// Importer, unless it is nil, is the package itself, which finds the functions of others.
	Importer *load.Package
	// ColdPaths says that the caller can run the source text instead, should a check with [ir.ColdFault] fail.
	ColdPaths bool
	// Budget, unless it is nil, bounds the work on all the regions that share it.
	Budget *Budget
	// Surveys and Coverage may be nil.
	Surveys  Surveys
	Coverage Coverage
	// TypeArgs holds the type parameters of the function that the region is in. Nil stands for a type that is not known.
	TypeArgs map[*types.TypeParam]types.Type

	imported bool // it is another package's, and its statements take the position of the call
	embedded bool // it is futgen's own, and its statements take the position of the call
}

// Declarations answers questions about a package's text, as [load.Package] does.
type Declarations interface {
	Decl(*types.Func) *ast.FuncDecl
	Directives(ast.Stmt) load.Directives
	Position(token.Pos) ir.Pos
	Portable(types.Object) bool
}

// A Site is a loop to lower.
type Site struct {
	Decl  *ast.FuncDecl // the function that holds it
	Loop  ast.Stmt
	Label *types.Label // its label, if any
	Exact bool

	Hoisted bool // the loop's caller evaluates the operand of its range clause, a slice or an integer
}

// A Region is a lowered loop, with the variables that connect it to the code around it.
type Region struct {
	Program *ir.Program
	Inputs  []Input
	Outputs []Operand // one for each scalar that the region yields

	Allocates bool
	Resumable bool     // the source can run the last iterations of the loop, after the region has run the others
	Inlined   []string // the functions of other packages in it
	Forked    []ir.Pos // the loops that the source runs in goroutines, which must not end up on one core
}

// Capacities returns the region's [ir.Program.Capacities].
func (r *Region) Capacities() map[int]int {
	capacities := map[int]int{}
	for _, in := range r.Inputs {
		if len(in.Params) == 3 {
			capacities[in.Params[0]] = in.Params[2]
		}
	}
	return capacities
}

// An Operand is a variable, or a field within it, or the address of either.
type Operand struct {
	Var     *types.Var
	Path    []*types.Var
	Address bool
	Result  int // for the address at which a tail writes a result of its function, which one, counting from 1

	IsNil   bool   // it is whether Var, an error, is nil
	Hoisted bool   // Var stands for the operand of a range clause; see [Site]
	Text    string // unless it is empty, Var stands for this constant
}

// An Input is an operand and the region's parameters that receive it, by position: a pointer, a length and a
// capacity for a slice or string, and otherwise one.
type Input struct {
	Operand
	Params []int
}

// Loop lowers the loop at site. Its only error is an [ir.Declined].
func Loop(source *Source, site Site) (*Region, error) {
	return lowerRegion(source, site, []ast.Stmt{site.Loop}, func(l *lowerer) { l.labelled(site.Loop, site.Label) })
}

// maxAttempts bounds how often lowering starts again; see classes.
const maxAttempts = 12

func lowerRegion(source *Source, site Site, stmts []ast.Stmt, fill func(*lowerer)) (region *Region, err error) {
	defer catch(&err)
	classes := newClasses()
	for range maxAttempts {
		classes.changed = false
		l := newUnit(source, classes).newFunc("loop", ir.Region, stmts[0].Pos())
		l.outside = newOutside(l, site.Decl, stmts)
		l.outside.hoisted = site.Hoisted
		l.frame.typeArgs = maps.Clone(source.TypeArgs)
		for param, t := range source.TypeArgs {
			if t != nil { // a slice may hold other parameters
				l.frame.typeArgs[param] = l.resolve(t)
			}
		}
		l.frame.signature = l.outside.signature()
		if site.Exact {
			l.b.Flags |= ir.Exact
		}
		if fill(l); !classes.changed {
			outputs := l.outside.finish()
			return &Region{l.program, l.outside.inputs, outputs, l.allocates, l.outside.isResumable(site), l.inlined, l.forked}, nil
		}
	}
	return nil, ir.Decline("its slices are assigned to each other in too many ways")
}

// A unit is the state shared by the functions of one program.
type unit struct {
	*Source   // of the function being lowered
	user      *Source
	program   *ir.Program
	classes   *classes
	memories  map[string]*memory
	funcs     map[*types.Func]*ir.Func
	onScalars map[*types.Func]bool
	active    []ast.Node // the bodies being lowered
	inlined   []string
	uninlined string // why a function of another package has stopped the lowering
	forked    []ir.Pos
	steps     int
	whole     *Whole // nil unless the region is for a derivative
}

func newUnit(source *Source, classes *classes) *unit {
	return &unit{
		Source: source, user: source, program: &ir.Program{}, classes: classes,
		memories: map[string]*memory{}, funcs: map[*types.Func]*ir.Func{}, onScalars: map[*types.Func]bool{},
	}
}

// A lowerer builds one IR function.
type lowerer struct {
	*unit
	fn      *ir.Func
	b       ir.Builder
	scope   *scope
	frame   *frame
	outside *outside // nil unless fn is the region
	arrays  []*cell  // the arrays touched so far

	node      token.Pos // of what is being lowered
	outermost ast.Stmt  // which of the region's own statements holds it
	rehearsal *rehearsal

	forking *fork

	allocates, combines, returnsFromLoop bool
	needsWhole                           bool // a loop moves slices or calls a parameter, which only a tail can do
}

// A frame is one activation of a Go function.
type frame struct {
	body      *ast.BlockStmt // nil in the region's own frame
	caller    *frame
	enclosing *frame // for a function literal, the frame that made it
	places    map[*types.Var]place
	typeArgs  map[*types.TypeParam]types.Type
	signature *types.Signature
	results   []place
	targets   []*jumpTarget
	iterators int                  // how many are waiting for the body of a range statement
	callPath  string               // tells this activation from all others
	reserved  []*ast.CallExpr      // the appends for which room has been made
	evaluated map[ast.Expr][]value // see evaluateCalls

	collections map[*ast.CallExpr]*collection // for the appends that are put off
}

func newFrame() *frame {
	return &frame{places: map[*types.Var]place{}, evaluated: map[ast.Expr][]value{}, collections: map[*ast.CallExpr]*collection{}}
}

func (u *unit) newFunc(name string, kind ir.Kind, pos token.Pos) *lowerer {
	fn := &ir.Func{Name: name, Kind: kind, Pos: u.Position(pos), Body: &ir.Block{}}
	u.program.Funcs = append(u.program.Funcs, fn)
	return &lowerer{unit: u, fn: fn, b: ir.Builder{Block: fn.Body, Pos: fn.Pos}, scope: newScope(nil), frame: newFrame()}
}

// param adds a parameter to the function.
func (l *lowerer) param(v *ir.Value) *ir.Value {
	l.fn.Body.Params = append(l.fn.Body.Params, v)
	return v
}

// at gives the position of node to the statements built until the returned function is called.
func (l *lowerer) at(node ast.Node) (restore func()) {
	l.step()
	outerPos, outerNode := l.b.Pos, l.node
	if l.node = node.Pos(); !l.embedded && !l.imported {
		l.b.Pos = l.Position(node.Pos())
	}
	return func() { l.b.Pos, l.node = outerPos, outerNode }
}

// decline abandons the region because of what is being lowered: a subject, and what is wrong with it.
func (l *lowerer) decline(subject, problem string) {
	panic(&ir.Declined{Reason: fmt.Sprintf("%s at %s %s", subject, l.b.Pos, problem), Pos: l.b.Pos})
}

func (l *lowerer) unsupported(e ast.Expr) { l.decline(types.ExprString(e), "is not compiled") }

func catch(err *error) {
	switch r := recover().(type) {
	case nil:
	case *ir.Declined:
		*err = r
	default:
		panic(r)
	}
}
