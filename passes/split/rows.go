package split

import (
	"slices"

	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/ir/depend"
	"github.com/futgen/futgen/ir/guard"
)

// binRows says that the bins of a histogram are the rows of a table, as the gradient of a [][]float64 is. A private
// copy is flat. A row starts in it at some multiple, the spread, of where its pointer lies in the table.
type binRows struct {
	headers, table *ir.Value // a version of the array of pointers, and where they are
	count          *ir.Value // of rows
	stride, field  int64     // see depend.Slot

	spread  *ir.Value
	standIn *ir.Value // what the loop's accesses use for the spread
}

// findRows measures the rows that a store updates, and returns how many slots a copy of them has.
func findRows(g *guard.Guard, store *ir.Stmt) (rows *binRows, slots *ir.Value) {
	b, window := g.Before, store.Args[1].Def
	row, longest := window.Args[0].Def, window.Args[1]
	rows = &binRows{headers: row.Args[0], table: row.Args[1].Arg(0), count: row.Args[1].Arg(1), standIn: &ir.Value{Type: ir.I64, Name: "spread"}}
	rows.stride, rows.field, _ = depend.Slot(g, row)
	if length := longest.Def; g.Varies(longest) {
		_, at, _ := depend.Slot(g, length)
		each := b.Loop(ir.Int64(0), rows.count)
		var soFar *ir.Value
		soFar, longest = each.Carry(ir.Int64(0))
		in := b.In(each.Body())
		offset := in.Op(ir.Add, in.Op(ir.Mul, each.Index(), ir.Int64(rows.stride)), ir.Int64(at))
		each.Nexts()[0] = in.Op(ir.Max, soFar, in.Op(ir.Load, length.Args[0], rows.table, offset))
	}
	words := b.Op(ir.Div, b.Op(ir.Mul, longest, ir.Int64(window.Size)), ir.Int64(8*rows.stride))
	rows.spread = b.Op(ir.Mul, b.Op(ir.Add, words, ir.Int64(1)), ir.Int64(8))
	rows.spread.Name = "spread"
	span := b.Op(ir.Add, b.Op(ir.Mul, rows.count, ir.Int64(rows.stride)), ir.Int64(rows.field))
	return rows, b.Op(ir.Mul, span, b.Op(ir.Div, rows.spread, ir.Int64(int64(store.Args[0].Array.Elem.Size()))))
}

// redirect makes the accesses to the rows go to the histogram's stand-in, unless the spread is zero.
func (h histogram) redirect(loop *ir.Stmt) {
	type place struct{ base, shift *ir.Value }
	places := map[*ir.Value]place{}
	for _, s := range slices.Collect(loop.All()) {
		if !s.IsAccess() || s.Args[0].Array != h.array {
			continue
		}
		row, b := s.Args[1], &ir.Builder{Block: &ir.Block{}, Pos: s.Pos}
		if _, known := places[row]; !known {
			after, home := b.In(&ir.Block{}), loop.BlockOf(row.Def)
			shared := after.Op(ir.Eq, h.rows.standIn, ir.Int64(0))
			places[row] = place{after.Op(ir.Select, shared, row, h.standIn), after.Op(ir.Mul, row.Arg(2), h.rows.standIn)}
			home.Stmts = slices.Insert(home.Stmts, slices.Index(home.Stmts, row.Def)+1, after.Block.Stmts...)
		}
		s.Args[1], s.Args[2] = places[row].base, b.Op(ir.Add, s.Args[2], places[row].shift)
		loop.InsertBefore(s, b.Block.Stmts...)
	}
}

// takenBy returns the rows as the blocks function knows them.
func (r binRows) takenBy(bl *blocker) *binRows {
	r.headers, r.table, r.count, r.spread = bl.take(r.headers), bl.take(r.table), bl.take(r.count), bl.take(r.spread)
	return &r
}

// mergeRows adds one copy to the rows.
func (c private) mergeRows(b *ir.Builder, version, own *ir.Value) *ir.Value {
	r, each := c.rows, b.Loop(ir.Int64(0), c.rows.count)
	each.Index().Name = "row"
	param, result := each.Carry(version)
	b = b.In(each.Body())
	at := b.Op(ir.Add, b.Op(ir.Mul, each.Index(), ir.Int64(r.stride)), ir.Int64(r.field))
	slots := b.Op(ir.Div, b.Op(ir.Mul, r.spread, ir.Int64(r.stride)), ir.Int64(int64(c.array.Elem.Size())))
	each.Nexts()[0] = c.mergeSlots(b, param, b.Op(ir.Load, r.headers, r.table, at), own, b.Op(ir.Mul, at, r.spread), slots)
	return result
}
