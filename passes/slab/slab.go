// Package slab allocates the rows that a loop makes and keeps, all at once.
//
//	loop i in 0..m {                    all = alloc m*n
//		row = alloc n        becomes    loop i in 0..m {
//		out[i] = row                        row = offset all, i*n
//	}                                       out[i] = row
//	                                    }
//
// A row's capacity is in its header, which does not change, so that appending to one row never overwrites the next.
//
// The source must hold all the rows when the loop ends, or the slab could be more than it ever has. If the loop may
// fail halfway the same goes, so then only a slab of modest size is made, and a copy of the loop does without.
package slab

import (
	"slices"

	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/ir/origin"
	"github.com/futgen/futgen/ir/poly"
	"github.com/futgen/futgen/passes/internal/sizes"
)

const (
	maxSpeculative = 1 << 26 // the bytes of a slab that the source may never get to allocate
	maxCopied      = 200     // the statements of a loop that is worth having twice
)

// Run runs the pass.
func Run(p *ir.Program) error {
	visit(p.Region(), p.Region().Body)
	return nil
}

// visit works outward, so that slabs become the rows of a larger one.
func visit(f *ir.Func, block *ir.Block) {
	for _, s := range slices.Clone(block.Stmts) {
		for _, inner := range s.Blocks {
			visit(f, inner)
		}
		if s.Op != ir.Loop || s.Again() != ir.True {
			continue
		}
		rows := rowsOf(f, s)
		if len(rows) == 0 {
			continue
		}
		b := &ir.Builder{Block: &ir.Block{}, Pos: rows[0].Pos}
		switch {
		case !mayStop(s, rows):
			always(b, s, rows)
		case s.Body().Size() <= maxCopied:
			ifModest(b, s, rows)
		default:
			continue
		}
		at := slices.Index(block.Stmts, s)
		block.Stmts = slices.Replace(block.Stmts, at, at+1, b.Block.Stmts...)
	}
}

// rowsOf returns the allocations that every iteration of a loop makes, with the same count, and stores for good.
func rowsOf(f *ir.Func, loop *ir.Stmt) (rows []*ir.Stmt) {
	for _, s := range loop.Body().Stmts {
		if s.Op != ir.Alloc || loop.Inside()[countOf(s)] {
			continue
		}
		reach := origin.Trace(f).Follow(s, loop.Body())
		if slices.ContainsFunc(reach.Stores, func(store *ir.Stmt) bool { return keeps(loop, store, s.Result()) }) {
			rows = append(rows, s)
		}
	}
	return rows
}

// countOf is the count of an Alloc, before make checks it.
func countOf(alloc *ir.Stmt) *ir.Value {
	count := alloc.Args[0]
	if count.Def != nil && sizes.IsCheck(count.Def) {
		return count.Arg(1)
	}
	return count
}

// keeps reports whether every iteration of loop runs store, which puts row where no other store of the loop reaches.
func keeps(loop, store *ir.Stmt, row *ir.Value) bool {
	inside, polys := loop.Inside(), poly.NewTable()
	if store.Args[3] != row || !slices.Contains(loop.Body().Stmts, store) || inside[store.Args[1].Pointer()] {
		return false
	}
	for s := range loop.All() {
		if s.Op == ir.Store && s != store && s.Args[0].Array == store.Args[0].Array {
			return false
		}
	}
	moving, _ := polys.Of(store.Args[2]).Partition(func(v *ir.Value) bool { return inside[v] })
	if len(moving.Terms) != 1 || len(moving.Terms[0].Monomial) != 1 {
		return false
	}
	// The place may also follow a length that grows, as when the row is appended.
	position := moving.Terms[0].Monomial[0].Value
	if k := slices.Index(loop.Carried(), position); k >= 0 {
		step, ok := polys.Of(loop.Nexts()[k]).Minus(polys.Of(position)).Constant()
		return ok && step > 0
	}
	return position == loop.Index()
}

// mayStop reports whether a loop may fail or never end, though the counts of its rows are valid.
func mayStop(loop *ir.Stmt, rows []*ir.Stmt) bool {
	for s := range loop.All() {
		if s.Op == ir.While || s.Op == ir.Check && (len(rows) > 1 || !sizes.IsCheck(s) || s.Result() != rows[0].Args[0]) {
			return true
		}
	}
	return false
}

// always builds the slabs and then the loop. If a count is invalid its slab is empty, and the loop fails as before.
func always(b *ir.Builder, loop *ir.Stmt, rows []*ir.Stmt) {
	trips := b.Trips(loop)
	for _, row := range rows {
		count := b.Op(ir.Select, atMost(b, countOf(row), ir.Int64(ir.MaxAllocation/row.Size)), countOf(row), ir.Int64(0))
		carve(b, loop, row, b.Check(fits(b, trips, count, ir.MaxAllocation/row.Size), b.Op(ir.Mul, trips, count), ir.SizeFault))
	}
	b.Append(loop)
}

// ifModest builds a branch between the loop with slabs, if they are small, and the loop as it was.
func ifModest(b *ir.Builder, loop *ir.Stmt, rows []*ir.Stmt) {
	trips, modest := b.Trips(loop), ir.True
	for _, row := range rows {
		modest = b.Op(ir.And, modest, fits(b, trips, countOf(row), maxSpeculative/row.Size))
	}
	results, plain := loop.Results, ir.Subst{}.CloneStmt(loop)
	loop.Results = nil
	for _, v := range results {
		loop.AddResult(v)
	}
	b.If(modest, func(b *ir.Builder) []*ir.Value {
		for _, row := range rows {
			carve(b, loop, row, b.Op(ir.Mul, trips, countOf(row)))
		}
		b.Append(loop)
		return loop.Results
	}, func(b *ir.Builder) []*ir.Value {
		b.Append(plain)
		return plain.Results
	})
	branch := b.Block.Stmts[len(b.Block.Stmts)-1]
	branch.Results = results
	for _, v := range results {
		v.Def = branch
	}
}

// carve builds a slab of total elements, and turns the allocation of a row into a part of it.
func carve(b *ir.Builder, loop, row *ir.Stmt, total *ir.Value) {
	slab, count := b.Copy(row), row.Args[0]
	slab.Def.Args[0] = total
	body, before := loop.Body(), b.In(&ir.Block{})
	first := before.Op(ir.Mul, before.Op(ir.Sub, loop.Index(), loop.Lo()), count)
	row.Op, row.Flags, row.Text = ir.Offset, 0, ""
	row.Args = []*ir.Value{slab, total, before.Op(ir.Mul, first, ir.Int64(row.Size)), count}
	body.Stmts = slices.Insert(body.Stmts, slices.Index(body.Stmts, row), before.Block.Stmts...)
}

// fits builds whether neither trips nor count is negative, and their product is at most limit.
func fits(b *ir.Builder, trips, count *ir.Value, limit int64) *ir.Value {
	most := b.Op(ir.Div, ir.Int64(limit), b.Op(ir.Max, count, ir.Int64(1)))
	return b.Op(ir.And, atMost(b, count, ir.Int64(limit)), atMost(b, trips, most))
}

// atMost builds whether x lies between zero and limit.
func atMost(b *ir.Builder, x, limit *ir.Value) *ir.Value {
	return b.Op(ir.Le, b.Convert(ir.U64, x), b.Convert(ir.U64, limit))
}
