package cuda

import (
	"slices"

	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/ir/grid"
)

// sharedBytes is the shared memory that a block has for the copies of all its histograms.
const sharedBytes = 24 << 10

var operators = map[ir.Op]string{ir.Add: "Sum", ir.Mul: "Product", ir.Min: "Least", ir.Max: "Greatest", ir.And: "And", ir.Or: "Or", ir.Xor: "Xor"}

// A histogram is an array that a kernel updates atomically.
type histogram struct {
	store *ir.Stmt // one of the updates
	name  string   // empty if its bins are the rows of a table, which are updated where they are
}

func (h histogram) array() *ir.Array   { return h.store.Args[0].Array }
func (h histogram) neutral() *ir.Value { return ir.Identity(h.store.Fold, h.array().Elem) }

func histograms(loop *ir.Stmt) (all []histogram) {
	for s := range loop.All() {
		if s.Fold != 0 && !slices.ContainsFunc(all, func(h histogram) bool { return h.array() == s.Args[0].Array }) {
			all = append(all, histogram{store: s})
		}
	}
	return all
}

// openBins declares the histograms of a grid.
func (w *writer) openBins(loop *ir.Stmt) []histogram {
	all := histograms(loop)
	for k := range all {
		h := &all[k]
		if w.bins[h.array()] = *h; h.store.Args[1].Op() != ir.Window {
			continue
		}
		elem, window, room := h.array().Elem, h.store.Args[1].Def, w.fresh(h.array().Name+" room")
		slots := int64(max(sharedBytes/len(all)/elem.Size()&^7, 8))
		if count := window.Args[1]; count.IsConst() && 0 < count.Int() && count.Int() < slots {
			slots = min(slots, (count.Int()*window.Size/int64(elem.Size())+7)&^7*grid.Warp)
		}
		h.name = w.fresh(h.array().Name + " bins")
		w.line("__shared__ __align__(8) %s %s[%d];", typeName(elem), room, slots)
		w.line("const gpu::Bins<%s, gpu::%s> %s(%s, %s, %s, %s);", typeName(elem), operators[h.store.Fold], h.name,
			room, w.operand(window.Args[0]), w.bytes(window.Args[1], window.Size), constant(h.neutral()))
		w.bins[h.array()] = *h
	}
	return all
}

func (w *writer) mergeBins(all []histogram) {
	for _, h := range all {
		if h.name != "" {
			w.line("%s.merge();", h.name)
		}
	}
}
