package vector

import (
	"slices"

	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/ir/lanes"
	"github.com/futgen/futgen/targets/vector/vir"
)

// A Tile is the block of a matrix product that a kernel holds in registers: its only inner loop does nothing that
// varies but load and multiply, and add to several sums. Any spill would cost more than wider gangs gain.
type Tile struct {
	Sums, Loads int // the vectors that the least gang carries, and loads in each iteration

	loop *ir.Stmt
}

const (
	leastSums  = 4   // that make a tile
	stripTrips = 256 // the most iterations that a tile runs without an offer to pause
)

// findTile returns nil if the kernel is no tile.
func (p *Plan) findTile() *Tile {
	var loop *ir.Stmt
	for s := range p.screma.Body().All() {
		if !s.Op.IsLoop() {
			continue
		}
		if loop != nil || s.Op != ir.Loop || p.shapes.Divergent(s) || s.Again() != ir.True {
			return nil
		}
		loop = s
	}
	if loop == nil || len(ir.Scalars(loop.Carried())) < leastSums {
		return nil
	}
	tile := &Tile{loop: loop}
	vectors := func(x *ir.Value) int { return max(1, x.Type.Size()/p.laneBytes) }
	for _, s := range loop.Body().Stmts {
		switch {
		case s.Blocks != nil || s.Op == ir.Store:
			return nil
		case p.shapes.Of(s.Result()).Kind != lanes.Varying, s.Op == ir.Mul:
		case s.Op == ir.Load && p.shapes.Address(s).Stride == int64(s.Result().Type.Size()):
			tile.Loads += vectors(s.Result())
		case s.Op == ir.Add || s.Op == ir.Sub || s.Op == ir.FMA:
			tile.Sums += vectors(s.Result())
		default:
			return nil
		}
	}
	return tile
}

// tileLoop translates the loop of a tile, so that next to nothing competes with its arithmetic. It runs in strips,
// each of which spends its fuel beforehand, and it steps the offsets that would otherwise be multiplied.
func (v *vectoriser) tileLoop(s *ir.Stmt) []*value {
	carried, index := v.variables(s.Carried()), v.Variable(vir.Scalar)
	lo, hi := v.register(v.value(s.Lo())), v.register(v.value(s.Hi()))
	v.write(carried, v.scalars(s.Inits()))
	v.Write(index, lo)
	v.block("break", 1, func(exit vir.Label) {
		v.JumpIf(exit, vir.Le, ir.I64, hi, lo)
		v.loop("strip", 1, 0, func(head vir.Label) {
			start := v.Read(index)
			trips := v.OpConst(vir.Min, ir.U64, v.Op(vir.Sub, ir.I64, hi, start), stripTrips)
			if fuel := v.fuel(s); fuel != 0 {
				v.Emit(vir.Instr{Op: vir.Pause, Args: []vir.Reg{v.OpConst(vir.Mul, ir.I64, trips, uint64(fuel))}})
			}
			v.strip(s, carried, index, v.Op(vir.Add, ir.I64, start, trips))
			v.JumpIf(head, vir.Lt, ir.I64, v.Read(index), hi)
		})
	})
	return v.read(carried)
}

// strip runs the loop of a tile until the variable index reaches end.
func (v *vectoriser) strip(s *ir.Stmt, carried []variable, index, end vir.Reg) {
	terms := awkwardMultiples(s)
	offsets := each(terms, func(t lanes.Term) vir.Reg {
		offset := v.Variable(vir.Scalar)
		v.Write(offset, v.OpConst(vir.Mul, ir.I64, v.Read(index), uint64(t.Times)))
		return offset
	})
	v.loop("loop", innerTrips(s), 0, func(head vir.Label) {
		for i, t := range terms {
			v.multiples[t] = v.Read(offsets[i])
		}
		k := v.uniform(ir.I64, v.Read(index))
		v.write(carried, v.inline(s.Body(), append([]*value{k}, v.read(carried)...)...)[1:])
		for i, t := range terms {
			v.Write(offsets[i], v.OpConst(vir.Add, ir.I64, v.multiples[t], uint64(t.Times)))
		}
		next := v.OpConst(vir.Add, ir.I64, k.scalar, 1)
		v.Write(index, next)
		v.JumpIf(head, vir.Lt, ir.I64, next, end)
	})
}

// awkwardMultiples lists the multiples of a loop's index that its addresses need, and no scale gives.
func awkwardMultiples(loop *ir.Stmt) (terms []lanes.Term) {
	for _, s := range loop.Body().Stmts {
		if !s.IsAccess() {
			continue
		}
		for _, t := range lanes.Split(s.Args[2]).Terms {
			if t.Of == loop.Index() && !isScale(t.Times) && !slices.Contains(terms, t) {
				terms = append(terms, t)
			}
		}
	}
	return terms
}
