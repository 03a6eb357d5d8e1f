package derive

import (
	"slices"

	"github.com/futgen/futgen/ir"
)

// hasDistinctRows reports whether no two slots of any tables lead to the same element of a memory that is written. The
// caller has tested those that it passes. The function must give each of its own a new block, or its own part of one.
func (a *analysis) hasDistinctRows(array *ir.Array) bool {
	own, blocks := a.ofArray(array), map[*ir.Value]bool{}
	for _, s := range accessesIn(a.body) {
		if s.Op != ir.Store || !isPointer(s.Args[3]) || a.ofPointer(s.Args[3]) != own || a.nodes[arrayOf(s)] == nil || !a.isLoaded[arrayOf(s)] {
			continue
		}
		row := s.Args[3].Bare()
		block, home := row, a.blockOf[s]
		if row.Op() == ir.Offset && a.isOwnPart(s, row.Def) {
			block, home = row.Arg(0).Bare(), a.parent(home)
		}
		if block.Op() != ir.Alloc || a.blockOf[block.Def] != home || blocks[block] {
			return false
		}
		blocks[block] = true
	}
	return array.Memory.Fresh || array.Memory.Apart
}

// isOwnPart reports whether a loop stores rows that are cut from one block end to end, and has no use for their capacity.
func (a *analysis) isOwnPart(store, cut *ir.Stmt) bool {
	const lengthAt, capacityAt = 8, 16
	loop, fits := a.owner[a.blockOf[store]], false
	if loop == nil || loop.Op != ir.Loop {
		return false
	}
	stride, rest := a.stride(a.polys.Of(cut.Args[2]), loop)
	for _, s := range accessesIn(loop.Body()) {
		if at := a.gap(store, s); s.Op == ir.Store && s.Args[1] == store.Args[1] && (at == lengthAt || at == capacityAt && a.isLoaded[arrayOf(s)]) {
			spare, ok := stride.Minus(a.polys.Of(s.Args[3]).Times(a.polys.Of(ir.Int64(cut.Size)))).Constant()
			if fits = ok && spare >= 0; !fits {
				return false
			}
		}
	}
	return fits && !rest.Any(a.variesIn(loop)) && !stride.Any(a.variesIn(loop))
}

// rowOf returns the Load that fetches the base of an access, if the rows are distinct and their table is the same
// throughout loop.
func (a *analysis) rowOf(access, loop *ir.Stmt) *ir.Stmt {
	key := [2]*ir.Stmt{access, loop}
	if _, known := a.rows[key]; !known {
		a.rows[key] = a.findRow(access, loop)
	}
	return a.rows[key]
}

func (a *analysis) findRow(access, loop *ir.Stmt) *ir.Stmt {
	row := access.Args[1].Bare()
	if row.Op() != ir.Load || a.variesIn(loop)(row.Arg(1).Bare()) || slices.Contains(loop.Writes(), arrayOf(row.Def)) || !a.hasDistinctRows(arrayOf(access)) {
		return nil
	}
	return row.Def
}

// gridOf returns the state of a loop in a memory that it reaches only through the rows of tables, or nil. That is the
// state in the tables, whose copies get copies of the rows.
func (a *analysis) gridOf(loop *ir.Stmt, memory *ir.Memory) *state {
	rows := a.newState(loop, memory)
	if !rows.findColumns() || !a.hasDistinctRows(rows.columns[0].array) {
		return nil
	}
	first := rows.accesses[0].Args[1].Def
	for _, s := range rows.accesses {
		w := s.Args[1].Def
		if !isRow(w) || !a.variesIn(loop)(w.Args[0]) || !a.variesIn(loop)(w.Args[1]) ||
			arrayOf(w.Args[0].Def) != arrayOf(first.Args[0].Def) || arrayOf(w.Args[1].Def) != arrayOf(first.Args[1].Def) {
			return nil
		}
	}
	pointers := arrayOf(first.Args[0].Def)
	table := a.newState(loop, pointers.Memory)
	if writesTo(loop, pointers.Memory) || !table.findColumns() || !table.findBlocks() ||
		slices.ContainsFunc(slices.Concat(freeIn(loop), loop.Carried()), rows.isOwn) {
		return nil
	}
	for _, c := range table.columns {
		if c.array.Elem == ir.Ptr && (c.array != pointers || table.rows != nil) {
			return nil
		} else if c.array == pointers {
			table.rows = rows
		} else if c.array == arrayOf(first.Args[1].Def) {
			table.length = c
		}
	}
	return table
}
