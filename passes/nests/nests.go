// Package nests makes each loop nest of a tail a region of its own, with its own guard.
//
//	loop ...    becomes    try nest(...) else { loop ... }
//
// A tail cannot go back to the source text once it has written anything. So where a nest's guard fails, what runs
// is the loop as it stood, checks and all. Where a nest is declined, the loops inside it are tried in turn.
package nests

import (
	"errors"
	"fmt"
	"slices"

	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/passes/operators"
	"github.com/futgen/futgen/passes/simplify"
)

// maxRecomputed bounds the statements from before a nest that are repeated in it, so that it can see how its inputs
// are related.
const maxRecomputed = 64

// Extract offers each nest of p to optimise, and returns the programs of those that it accepts. If specialise makes
// other programs of a nest, those are tried first, in order. A nest that admit declines is offered to neither.
func Extract(p *ir.Program, admit func(*ir.Func) error, specialise func(*ir.Program) ([]*ir.Program, error), optimise func(*ir.Program) error) ([]*ir.Program, error) {
	e := &extractor{host: p, admit: admit, specialise: specialise, optimise: optimise}
	err := e.block(p.Region().Body)
	return e.accepted, err
}

// Finish removes from a region what only analyses needed.
func Finish(p *ir.Program) error {
	ir.RemoveWindows(p.Region())
	simplify.RemoveDead(p.Region())
	return operators.Dissolve(p)
}

type extractor struct {
	host       *ir.Program
	admit      func(*ir.Func) error
	specialise func(*ir.Program) ([]*ir.Program, error)
	optimise   func(*ir.Program) error
	accepted   []*ir.Program
	covered    bool // see ir.Program
}

func (e *extractor) block(b *ir.Block) (err error) {
	for _, s := range b.Stmts {
		if s.Op.IsLoop() && s.Flags&ir.Sequential == 0 {
			err = e.offer(b, s)
		} else {
			err = e.inside(s)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (e *extractor) inside(s *ir.Stmt) error {
	for _, inner := range s.Blocks {
		if err := e.block(inner); err != nil {
			return err
		}
	}
	return nil
}

// offer makes regions of a loop that stands in home, or else of the loops inside it.
func (e *extractor) offer(home *ir.Block, loop *ir.Stmt) error {
	f, args := Outline(loop, fmt.Sprint(e.host.Region().Name, "Nest", len(e.accepted)+1, "Line", loop.Pos.Line))
	if err := e.admit(f); err != nil {
		e.host.Remark(loop.Pos, ir.NotParallel, err.Error())
		return e.inside(loop)
	}
	nest := (&ir.Program{Funcs: append([]*ir.Func{f}, e.host.Funcs[1:]...), Library: e.host.Library, Covered: e.covered}).Fork()
	specials, err := e.specialise(nest)
	if err != nil {
		return err
	}
	defer func(outer bool) { e.covered = outer }(e.covered)
	for _, special := range specials {
		home, e.covered = e.accept(home, loop, special, args), e.covered || special.Stage == ir.GPU
	}
	err = e.optimise(nest)
	if declined, ok := errors.AsType[*ir.Declined](err); ok {
		// Fusion can leave a loop of nothing but checks, which the guard then does the work of.
		if len(loop.Results) > 0 || nest.Region().Body.HasLoop() {
			e.host.Remark(loop.Pos, ir.NotParallel, declined.Reason)
			return e.inside(loop)
		}
		nest.Remarks, err = nil, Finish(nest)
	}
	if err == nil {
		e.accept(home, loop, nest, args)
	}
	return err
}

// accept replaces a loop, which stands in home, by a Try of nest. It returns the block that then holds the loop.
func (e *extractor) accept(home *ir.Block, loop *ir.Stmt, nest *ir.Program, args []*ir.Value) *ir.Block {
	e.accepted = append(e.accepted, nest)
	f, args := nest.Region(), slices.Clone(args)
	uses := f.Body.CountUses()
	for k := range slices.Backward(args) {
		if uses[f.Body.Params[k]] == 0 {
			f.Body.Params, args = slices.Delete(f.Body.Params, k, k+1), slices.Delete(args, k, k+1)
		}
	}
	try := &ir.Stmt{Op: ir.Try, Callee: f, Args: ir.Scalars(args), Results: loop.Results, Pos: loop.Pos}
	loop.Results = nil
	for _, v := range try.Results {
		v.Def = try
		loop.AddResult(v)
	}
	try.Blocks = []*ir.Block{{Stmts: []*ir.Stmt{loop}, Yield: slices.Clone(loop.Results)}}
	home.Stmts[slices.Index(home.Stmts, loop)] = try
	return try.Blocks[0]
}

// Outline copies a loop into a region, and returns the region's arguments.
func Outline(loop *ir.Stmt, name string) (*ir.Func, []*ir.Value) {
	block, m := &ir.Block{}, ir.Subst{}
	seen := map[*ir.Value]bool{}
	var recompute func(v *ir.Value)
	recompute = func(v *ir.Value) {
		if seen[v] || v.Def == nil {
			return
		}
		seen[v] = true
		switch s := v.Def; {
		case s.Op == ir.Check: // it has passed by now
			recompute(s.Args[1])
			m[v] = m.Of(s.Args[1])
		case s.Op == ir.Window || len(seen) < maxRecomputed && isIndexArithmetic(s):
			for _, arg := range s.Args {
				recompute(arg)
			}
			block.Stmts = append(block.Stmts, m.CloneStmt(s))
		}
	}
	for _, v := range loop.Free() {
		recompute(v)
	}
	nest := m.CloneStmt(loop)
	nest.Flags |= ir.Nest
	block.Stmts, block.Yield = append(block.Stmts, nest), nest.Results
	return ir.Enclose(block, name, ir.Region, loop.Pos)
}

func isIndexArithmetic(s *ir.Stmt) bool {
	return s.Op.IsScalar() && s.Speculable() && s.Op != ir.Lib && s.Args[0].Type.IsInteger() && !s.Result().Type.IsFloat()
}
