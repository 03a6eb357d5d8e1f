package split

import (
	"slices"

	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/ir/guard"
	"github.com/futgen/futgen/passes/internal/bins"
)

// Each block of a histogram updates private bins, which start neutral. The caller then merges them in order, and
// writes only the bins that some block changed.

const (
	maxCopies   = 32 // of the bins
	slotWork    = 8  // the nanoseconds of a block's own work that justify clearing and merging one bin
	slotPadding = 64 // keeps the copies on different cache lines
)

// A histogram is one array of bins that a loop updates.
type histogram struct {
	array   *ir.Array
	op      ir.Op
	pointer *ir.Value
	slots   *ir.Value // of one copy
	standIn *ir.Value // what the loop's accesses use for the pointer
	rows    *binRows  // nil unless the bins are the rows of a table; the pointer is then nil
}

func findBins(g *guard.Guard, loop *ir.Stmt) (found []histogram) {
	for s := range loop.All() {
		if s.Fold == 0 || slices.ContainsFunc(found, func(h histogram) bool { return h.array == s.Args[0].Array }) {
			continue
		}
		array, window, b := s.Args[0].Array, s.Args[1].Def, g.Before
		h := histogram{array: array, op: s.Fold, pointer: ir.Zero(ir.Ptr), standIn: &ir.Value{Type: ir.Ptr, Name: array.Name}}
		if g.Varies(s.Args[1]) {
			h.rows, h.slots = findRows(g, s)
		} else {
			h.pointer, h.slots = window.Args[0], bins.Slots(b, s)
		}
		h.slots.Name, found = "slots", append(found, h)
	}
	return found
}

// standInForBins gives each histogram a base pointer of its own within the loop. The result undoes that.
func standInForBins(loop *ir.Stmt, histograms []histogram) ir.Subst {
	real := ir.Subst{}
	for _, h := range histograms {
		if real[h.standIn] = h.pointer; h.rows != nil {
			real[h.rows.standIn] = ir.Int64(0)
			h.redirect(loop)
			continue
		}
		for s := range loop.All() {
			if s.IsAccess() && s.Args[0].Array == h.array {
				s.Args[1] = h.standIn
			}
		}
	}
	return real
}

// leastGrain builds the number of iterations that justify one copy of the bins.
func leastGrain(b *ir.Builder, work *ir.Value, slots []*ir.Value) *ir.Value {
	total := ir.Int64(0)
	for _, n := range slots {
		total = b.Op(ir.Add, total, n)
	}
	return b.Op(ir.Div, b.Op(ir.Mul, b.Convert(ir.F64, total), ir.Float(ir.F64, slotWork)), work)
}

// outweighs builds whether a loop justifies two copies of its bins.
func outweighs(b *ir.Builder, loop *ir.Stmt, work *ir.Value, histograms []histogram) *ir.Value {
	if len(histograms) == 0 {
		return ir.True
	}
	var slots []*ir.Value
	for _, h := range histograms {
		slots = append(slots, h.slots)
	}
	n := b.Convert(ir.F64, b.Op(ir.Sub, loop.Hi(), loop.Lo()))
	return b.Op(ir.Le, b.Op(ir.Mul, leastGrain(b, work, slots), ir.Float(ir.F64, 2)), n)
}

// histogram builds the body of a histogram's blocks function.
func (bl *blocker) histogram() []*ir.Value {
	b := bl.b
	var slots []*ir.Value
	for _, h := range bl.histograms {
		slots = append(slots, bl.take(h.slots))
	}
	n := b.Op(ir.Sub, bl.hi, bl.lo)
	grain := b.Op(ir.Max, bl.grain(n), b.Op(ir.Max, count(b, ir.Int64(0), n, ir.Int64(maxCopies)), b.Convert(ir.I64, leastGrain(b, bl.work, slots))))
	blocks := count(b, bl.lo, bl.hi, grain)

	var copies []private
	for k, h := range bl.histograms {
		c := private{histogram: h, slots: slots[k], stride: b.Op(ir.Add, slots[k], ir.Int64(slotPadding))}
		if h.rows != nil {
			c.rows = h.rows.takenBy(bl)
		}
		c.k = slices.IndexFunc(bl.inits, func(v *ir.Value) bool { return v.Array == h.array })
		c.total = b.Op(ir.Mul, blocks, c.stride)
		c.memory = b.Temporary("copies", c.total, int64(h.array.Elem.Size()))
		copies = append(copies, c)
	}
	results := bl.reduce(grain, func(b *ir.Builder, each *ir.Stmt) []*ir.Value {
		captures := slices.Clone(bl.captures)
		for _, c := range copies {
			own := c.of(b, each.Index())
			captures[slices.Index(bl.captured, c.standIn)] = own
			if c.rows != nil {
				captures[slices.Index(bl.captured, c.rows.standIn)] = c.rows.spread
			}
			each.Nexts()[c.k] = c.eachSlot(b, each.Nexts()[c.k], c.slots, func(b *ir.Builder, version, offset *ir.Value) *ir.Value {
				return b.Op(ir.Store, version, own, offset, c.neutral())
			})
		}
		return captures
	})
	for _, c := range copies {
		results[c.k] = c.merge(b, results[c.k], bl.outer.Of(c.standIn), blocks)
	}
	return results
}

// A private is the copies of one array of bins.
type private struct {
	histogram
	k                            int // which of the loop's carried values the array is
	slots, stride, total, memory *ir.Value
}

func (c private) neutral() *ir.Value { return ir.Identity(c.op, c.array.Elem) }

// of builds the pointer to a block's copy.
func (c private) of(b *ir.Builder, block *ir.Value) *ir.Value {
	size := int64(c.array.Elem.Size())
	p := b.Op(ir.Offset, c.memory, c.total, b.Op(ir.Mul, b.Op(ir.Mul, block, c.stride), ir.Int64(size)), ir.Int64(1))
	p.Name, p.Def.Size = "own", size
	return p
}

func (c private) eachSlot(b *ir.Builder, version, slots *ir.Value, body func(b *ir.Builder, version, offset *ir.Value) *ir.Value) *ir.Value {
	loop := b.Loop(ir.Int64(0), slots)
	param, result := loop.Carry(version)
	b = b.In(loop.Body())
	loop.Nexts()[0] = body(b, param, b.Op(ir.Mul, loop.Index(), ir.Int64(int64(c.array.Elem.Size()))))
	return result
}

func (c private) merge(b *ir.Builder, version, shared, blocks *ir.Value) *ir.Value {
	each := b.Loop(ir.Int64(0), blocks)
	each.Index().Name = "block"
	param, result := each.Carry(version)
	b = b.In(each.Body())
	if own := c.of(b, each.Index()); c.rows != nil {
		each.Nexts()[0] = c.mergeRows(b, param, own)
	} else {
		each.Nexts()[0] = c.mergeSlots(b, param, shared, own, ir.Int64(0), c.slots)
	}
	return result
}

// mergeSlots combines into shared the slots of a copy that start shift bytes into it.
func (c private) mergeSlots(b *ir.Builder, version, shared, own, shift, slots *ir.Value) *ir.Value {
	return c.eachSlot(b, version, slots, func(b *ir.Builder, version, offset *ir.Value) *ir.Value {
		return bins.Merge(b, c.op, version, shared, offset, b.Op(ir.Load, version, own, b.Op(ir.Add, offset, shift)))
	})
}
