package lanes

import (
	"slices"

	"github.com/futgen/futgen/ir"
)

// A Bundle is the loads that read an element of two or four equal fields in each iteration, its first and its last
// among them: the parts of a complex number, say, or the copies in a loop that was unrolled by hand. A gang can then
// load whole registers, and take them apart.
type Bundle struct {
	Fields int
	Loads  []*ir.Stmt // in the order in which they run, with nothing between them that they could depend on
	start  int64      // the displacement of the first field
}

// Field returns the number of the field that one of the loads reads.
func (b *Bundle) Field(load *ir.Stmt) int {
	return int((displacement(load) - b.start) / elementSize(load))
}

// Bundles returns the bundle of each load in the outermost block of a body that has one.
func (sh *Shapes) Bundles(body *ir.Block) map[*ir.Stmt]*Bundle {
	bundles := map[*ir.Stmt]*Bundle{}
	for i, first := range body.Stmts {
		if first.Op != ir.Load || bundles[first] != nil {
			continue
		}
		size, stride := elementSize(first), sh.Address(first).Stride
		if size < WordBytes || stride != 2*size && stride != 4*size {
			continue
		}
		b := &Bundle{Fields: int(stride / size)}
		for _, s := range body.Stmts[i:] {
			if s.Op == ir.Load && elementSize(s) == size && sameButConstant(s, first) && (displacement(s)-displacement(first))%size == 0 {
				b.Loads = append(b.Loads, s)
			} else if s.Op != ir.Load && !s.Op.IsScalar() {
				break
			}
		}
		var places []int64
		for _, s := range b.Loads {
			places = append(places, displacement(s))
		}
		if b.start = slices.Min(places); slices.Max(places)-b.start == stride-size {
			for _, s := range b.Loads {
				bundles[s] = b
			}
		}
	}
	return bundles
}
