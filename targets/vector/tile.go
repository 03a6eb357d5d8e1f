package vector

import (
	"slices"

	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/ir/lanes"
)

// A Tile is the block of a matrix product that a kernel holds in registers: its innermost loops do nothing that
// varies but load and multiply, and add to several sums. Any spill would cost more than wider gangs gain.
type Tile struct {
	Sums, Loads int // the vectors that the least gang carries, and loads for one step of each sum
}

// leastSums is the number of sums that make a tile.
const leastSums = 4

// findTile returns nil if the kernel is no tile.
func (p *Plan) findTile() (tile *Tile) {
	for s := range p.screma.Body().All() {
		if !s.Op.IsLoop() {
			continue
		}
		if s.Op != ir.Loop || p.shapes.Divergent(s) || s.Again() != ir.True {
			return nil
		}
		if s.Body().HasLoop() {
			continue
		}
		own := p.tileOf(s)
		if own == nil {
			return nil
		}
		if tile == nil || own.Sums+own.Loads > tile.Sums+tile.Loads {
			tile = own
		}
	}
	return tile
}

// tileOf measures an innermost loop. An iteration may take several steps, each with one load from each operand.
func (p *Plan) tileOf(loop *ir.Stmt) *Tile {
	carried := ir.Scalars(loop.Carried())
	if len(carried) < leastSums {
		return nil
	}
	vectors := func(x *ir.Value) int { return max(1, x.Type.Size()/p.laneBytes) }
	tile, loaded := &Tile{}, map[*ir.Value]bool{}
	for _, sum := range carried {
		tile.Sums += vectors(sum)
	}
	for _, s := range loop.Body().Stmts {
		switch {
		case s.Blocks != nil || s.Op == ir.Store:
			return nil
		case p.shapes.Of(s.Result()).Kind != lanes.Varying, slices.Contains([]ir.Op{ir.Add, ir.Sub, ir.Mul, ir.FMA}, s.Op):
		case s.Op == ir.Load && p.shapes.Address(s).Stride == int64(s.Result().Type.Size()):
			if base := s.Args[1]; !loaded[base] {
				tile.Loads, loaded[base] = tile.Loads+vectors(s.Result()), true
			}
		default:
			return nil
		}
	}
	return tile
}
