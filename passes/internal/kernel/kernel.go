// Package kernel helps the GPU passes to build and find launches.
package kernel

import (
	"slices"

	"github.com/futgen/futgen/ir"
)

// One is the I64 constant 1.
var One = ir.Int64(1)

// Wrap adds a Launch of s. Each scalar result of s is left on the device, in a cell, and loaded from there: loaded
// maps it to that load. The function needs [ir.Rethread] afterwards.
func Wrap(b *ir.Builder, s *ir.Stmt, threads *ir.Value, loaded ir.Subst) {
	own := ir.Subst{}
	clone := own.CloneStmt(s)
	inside := b.In(&ir.Block{Stmts: []*ir.Stmt{clone}})
	after := b.In(&ir.Block{})
	if scalars := ir.Scalars(s.Results); len(scalars) > 0 {
		memory := &ir.Memory{Name: "cell", Fresh: true, Alone: true, Cell: true}
		cell := b.Temporary(scalars[0].Name+" cell", ir.Int64(int64(len(scalars))), 8)
		for k, v := range scalars {
			version, at := Version(memory, v.Type), ir.Int64(8*int64(k))
			inside.Op(ir.Store, version, cell, at, own[v])
			loaded[v] = after.Op(ir.Load, version, cell, at)
			loaded[v].Name = v.Name
		}
	}
	b.Stmt(ir.Launch, threads, One).Blocks = []*ir.Block{inside.Block}
	b.Block.Stmts = append(b.Block.Stmts, after.Block.Stmts...)
}

// Version returns a version of a new array in a memory.
func Version(m *ir.Memory, elem ir.Type) *ir.Value {
	return &ir.Value{Type: ir.Version, Name: m.Name, Array: &ir.Array{Name: m.Name, Elem: elem, Memory: m}}
}

// Rewrite rebuilds b and the blocks of host code within it. visit adds what is to stand for a statement, or reports
// false for it to stay and have its own blocks visited.
func Rewrite(block *ir.Block, visit func(b *ir.Builder, s *ir.Stmt) bool) {
	stmts := block.Stmts
	block.Stmts = nil
	for _, s := range stmts {
		if visit(&ir.Builder{Block: block, Pos: s.Pos}, s) {
			continue
		}
		block.Stmts = append(block.Stmts, s)
		if s.Op != ir.Launch {
			for _, inner := range s.Blocks {
				Rewrite(inner, visit)
			}
		}
	}
}

// Each visits the launches of a function, with a builder for statements that are to precede each.
func Each(f *ir.Func, visit func(before *ir.Builder, launch *ir.Stmt)) {
	Rewrite(f.Body, func(b *ir.Builder, s *ir.Stmt) bool {
		if s.Op == ir.Launch {
			visit(b, s)
		}
		return false
	})
}

// Is returns a test for some operations.
func Is(ops ...ir.Op) func(*ir.Stmt) bool {
	return func(s *ir.Stmt) bool { return slices.Contains(ops, s.Op) }
}

// TouchesDevice reports whether s accesses memory that the host cannot read for itself.
func TouchesDevice(s *ir.Stmt) bool { return s.IsAccess() && !s.Args[0].Array.Header }

// Op is [ir.Builder.Op] with constants folded, for the passes that the simplifier does not follow.
func Op(b *ir.Builder, op ir.Op, x, y *ir.Value) *ir.Value {
	t := x.Type
	if op.IsComparison() {
		t = ir.Bool
	}
	if folded := ir.Eval(op, t, x, y); folded != nil {
		return folded
	}
	if (op == ir.Sub || op == ir.Add) && y == ir.Zero(ir.I64) || (op == ir.Mul || op == ir.Div) && y == One {
		return x
	}
	return b.Op(op, x, y)
}

// Trips builds the number of a counted loop's iterations, or least, which is 0 or 1, if that is more. One of 2⁶³ or
// more comes out negative.
func Trips(b *ir.Builder, loop *ir.Stmt, least int64) *ir.Value {
	if loop.Lo() == ir.Zero(ir.I64) {
		return Op(b, ir.Max, loop.Hi(), ir.Int64(least))
	}
	return b.Op(ir.Select, Op(b, ir.Lt, loop.Lo(), loop.Hi()), Op(b, ir.Sub, loop.Hi(), loop.Lo()), ir.Int64(least))
}

// Groups builds the number of groups of a size that hold n things.
func Groups(b *ir.Builder, n *ir.Value, size int64) *ir.Value {
	return Op(b, ir.Div, Op(b, ir.Add, n, ir.Int64(size-1)), ir.Int64(size))
}
