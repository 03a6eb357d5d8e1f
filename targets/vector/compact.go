package vector

import (
	"slices"

	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/ir/lanes"
	"github.com/futgen/futgen/targets/vector/vir"
)

// Some processors take ten times as long over a masked store. A packed vector needs no mask if the stores after it are
// sure to cover what it leaves behind: it is then stored loosely.

// compact stores the lanes of x that a count counts, one after another.
func (v *vectoriser) compact(s *ir.Stmt, c *lanes.Compaction, x *value) {
	r, size := v.totalOf(c.Count), v.laneSize(x)
	start, position, parts := v.baseAddress(v.value(s.Args[1]), c.Start), r.before, v.lanes(x)
	masks := v.parts(r.counted, size)
	positions := make([]vir.Reg, len(masks))
	for i, mask := range masks {
		positions[i], position = position, v.countOn(position, mask, size)
	}
	store := func(op vir.Op, from, to int) {
		for i := from; i < to; i++ {
			v.Emit(vir.Instr{Op: op, Type: x.typ, Mem: v.indexed(start, positions[i], c.Stride), Imm: c.Stride, Mask: masks[i], Args: []vir.Reg{parts[i]}})
		}
	}
	// storeFirst stores the first few vectors, and loosely unless x < y.
	storeFirst := func(few int, x, y vir.Reg) {
		v.block("packed", 1, func(done vir.Label) {
			v.block("sparse", 1, func(sparse vir.Label) {
				v.JumpIf(sparse, vir.Lt, ir.I64, x, y)
				store(vir.StoreLoosely, 0, few)
				v.Goto(done)
			})
			store(vir.StorePacked, 0, few)
		})
		store(vir.StorePacked, few, len(masks))
	}
	switch last := len(masks) - 2; {
	case !v.mayPackLoosely(s):
		store(vir.StorePacked, 0, len(masks))
	case v.inMainLoop && r.covered != 0:
		storeFirst(len(masks), r.covered, v.OpConst(vir.Add, ir.I64, v.value(v.screma.Index()).scalar, uint64(v.gang)))
	case last > 0:
		storeFirst(last, v.Op(vir.Sub, ir.I64, position, positions[last-1]), v.Int(int64(v.Lanes(x.typ))))
	default:
		store(vir.StorePacked, 0, len(masks))
	}
}

// mayPackLoosely reports whether s is a compaction of whole lanes, without gaps.
func (v *vectoriser) mayPackLoosely(s *ir.Stmt) bool {
	c := v.shapes.Compaction(s)
	return v.target.PacksLoosely && c != nil && c.Stride == int64(s.Args[3].Type.Size()) && c.Stride >= lanes.WordBytes
}

// coverShare is the part of a range, as a power of a half, in which findCover looks.
const coverShare = 3

// findCover returns an index from which on a count grows by a vector's worth, so that all gangs before it may store
// loosely. It looks backwards from the end of the range, and gives the start of it if the count is too sparse.
// It returns no register if that cannot be known ahead, or a failed check might leave the cover unwritten.
func (v *vectoriser) findCover(count *lanes.Scan) vir.Reg {
	body, carried := v.screma.Body(), ir.Scalars(v.screma.Carried())
	head := body.Stmts[:count.Ready]
	waits := func(s *ir.Stmt) bool {
		return !s.Op.IsScalar() && s.Op != ir.Load || slices.ContainsFunc(s.Args, func(x *ir.Value) bool { return slices.Contains(carried, x) })
	}
	gains := func(s *ir.Stmt) bool { return v.mayPackLoosely(s) && v.shapes.Compaction(s).Count == count }
	if !body.Any(gains) || slices.ContainsFunc(head, waits) || body.Contains(ir.Check) || body.HasLoop() {
		return 0
	}
	lo, hi := v.register(v.value(v.screma.Lo())), v.register(v.value(v.screma.Hi()))
	reach := v.OpConst(vir.Shr, ir.U64, v.Op(vir.Sub, ir.I64, hi, lo), coverShare)
	covered, distance, seen := v.Variable(vir.Scalar), v.Variable(vir.Scalar), v.Variable(vir.Scalar)
	v.Write(covered, lo)
	v.Write(distance, v.Int(0))
	v.Write(seen, v.Int(0))
	v.block("covered", 1, func(exit vir.Label) {
		v.loop("ahead", restTrips, v.fuel(v.screma), func(again vir.Label) {
			back := v.OpConst(vir.Add, ir.I64, v.Read(distance), uint64(v.gang))
			v.JumpIf(exit, vir.Lt, ir.U64, reach, back)
			v.values[v.screma.Index()] = &value{typ: ir.I64, scalar: v.Op(vir.Sub, ir.I64, hi, back), stride: v.Int(1), depth: v.depth}
			v.statements(head)
			total := v.countAll(v.Read(seen), v.satisfying(count.When))
			v.Write(distance, back)
			v.Write(seen, total)
			v.JumpIf(again, vir.Lt, ir.I64, total, v.Int(int64(v.gang)))
		})
		v.Write(covered, v.Op(vir.Sub, ir.I64, hi, v.Read(distance)))
	})
	return v.Read(covered)
}
