package unroll

import (
	"slices"

	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/passes/internal/bins"
)

// Neighbouring bytes of an image or a text are often equal, and each update of a bin waits for the one before it.
// So consecutive iterations add to different tables, whose sums go to the bins at the end.

const (
	tables     = 4
	byteValues = 256
	longRange  = 32 << 10 // iterations that repay clearing and adding up the tables
)

// byteUpdate returns the store by which a loop adds to the integer bin that a byte picks, if it has no other update.
func byteUpdate(loop *ir.Stmt) *ir.Stmt {
	updates := slices.DeleteFunc(slices.Collect(loop.All()), func(s *ir.Stmt) bool { return s.Fold == 0 })
	if len(updates) != 1 {
		return nil
	}
	u := updates[0]
	elem, offset := u.Args[0].Array.Elem, u.Args[2]
	if u.Fold != ir.Add || !elem.IsInteger() || loop.Inside()[u.Args[1]] ||
		offset.Op() != ir.Mul || offset.Arg(1) != ir.Int64(int64(elem.Size())) {
		return nil
	}
	index := offset.Arg(0)
	if index.Op() == ir.Check {
		index = index.Arg(1)
	}
	if index.Op() != ir.Convert || index.Arg(0).Type != ir.U8 {
		return nil
	}
	return u
}

func isLong(b *ir.Builder, loop *ir.Stmt) *ir.Value {
	return b.Op(ir.Le, ir.Int(ir.U64, longRange), b.Convert(ir.U64, b.Trips(loop)))
}

// runOnTables is runGroups with the update redirected to the tables.
func runOnTables(b *ir.Builder, loop, update *ir.Stmt) []*ir.Value {
	array := update.Args[0].Array
	size := int64(array.Elem.Size())
	memory := b.Temporary("tables", ir.Int64(tables*byteValues), size)
	memory.Def.Flags &^= ir.Uninit
	inTable := func(b *ir.Builder, table int64, offset *ir.Value) *ir.Value {
		return b.Op(ir.Add, offset, ir.Int64(table*byteValues*size))
	}

	var bodies []*ir.Block
	for table := range int64(tables) {
		body := ir.Subst{}.CloneBlock(loop.Body())
		for _, s := range slices.Collect(body.All()) {
			if s.IsAccess() && s.Args[0].Array == array {
				address := b.In(&ir.Block{})
				s.Args[1], s.Args[2] = memory, inTable(address, table, s.Args[2])
				(&ir.Stmt{Blocks: []*ir.Block{body}}).InsertBefore(s, address.Block.Stmts...)
			}
		}
		bodies = append(bodies, body)
	}
	state := runGroups(b, loop, bodies...)

	k := slices.IndexFunc(state, func(v *ir.Value) bool { return v.Array == array })
	each := b.Loop(ir.Int64(0), ir.Int64(byteValues))
	var version *ir.Value
	version, state[k] = each.Carry(state[k])
	b = b.In(each.Body())
	offset, total := b.Op(ir.Mul, each.Index(), ir.Int64(size)), ir.Zero(array.Elem)
	for table := range int64(tables) {
		total = b.Op(ir.Add, total, b.Op(ir.Load, version, memory, inTable(b, table, offset)))
	}
	each.Nexts()[0] = bins.Merge(b, ir.Add, version, update.Args[1], offset, total)
	return state
}
