package overlap

import (
	"slices"

	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/ir/depend"
	"github.com/futgen/futgen/ir/guard"
	"github.com/futgen/futgen/ir/poly"
)

// rowsPerIteration is how many rows the guard may examine for each iteration, when it cannot tell which are used.
const rowsPerIteration = 8

// extentOf builds an Extent that holds the accesses of one piece, or returns nil.
func extentOf(g *guard.Guard, accesses []depend.Access) *ir.Value {
	piece := accesses[0].Piece
	if piece.Pointer == nil || slices.ContainsFunc(accesses, func(a depend.Access) bool { return outOfScope(g, a) }) {
		return nil
	}
	if piece.Rows {
		return rowsOf(g, accesses)
	}
	h := hull{g: g}
	for _, a := range accesses {
		if !h.add(a.Stmt) {
			return nil
		}
	}
	lo, hi := h.ends()
	// The hull ignores branches, so it may reach past the slice, into a neighbour that the nest never touches.
	var windows []*ir.Value
	for _, a := range accesses {
		if a.Base().Op() == ir.Window && !g.Varies(a.Base()) {
			windows = append(windows, a.Base())
		}
	}
	if len(windows) == len(accesses) && slices.ContainsFunc(accesses, func(a depend.Access) bool { return maySkip(g, a) }) {
		lo, hi = g.Before.Op(ir.Max, lo, ir.Zero(ir.I64)), g.Before.Op(ir.Min, hi, largestWindow(g, windows))
	}
	return g.Before.Op(ir.Span, piece.Pointer, lo, hi)
}

// maySkip reports whether a branch that varies may skip an access.
func maySkip(g *guard.Guard, a depend.Access) bool {
	_, varying := g.Conditions(a.Path)
	return len(varying) > 0
}

// largestWindow builds the greatest size among the windows of some accesses.
func largestWindow(g *guard.Guard, windows []*ir.Value) *ir.Value {
	h := hull{g: g, lows: []poly.Poly{{}}}
	for _, window := range windows {
		h.highs = poly.KeepGreatest(h.highs, windowSize(g, window))
	}
	_, size := h.ends()
	return size
}

// outOfScope reports whether the address of a is computed inside some statement before the nest.
func outOfScope(g *guard.Guard, a depend.Access) bool {
	if len(a.Path) == 0 || a.Path.Holds(g.Loop) {
		return false
	}
	inside := a.Path[0].Stmt.Inside()
	return inside[a.Base()] || inside[a.Offset()]
}

// A hull is a range of offsets that holds some accesses. Its ends are the least of some polynomials, and the
// greatest of others.
type hull struct {
	g            *guard.Guard
	lows, highs  []poly.Poly
	wholeWindows bool
}

// add includes a Load or Store. An offset that has no close bounds may be anywhere in its window.
func (h *hull) add(s *ir.Stmt) bool {
	g, base := h.g, s.Args[1]
	claim := g.Claim()
	lo, hi, ok := claim.Extent(g.Polys.Of(s.Args[2]))
	if ok {
		claim.Assume(ir.True, ir.Needs(ir.NoOverflow, "the index of "+s.Text+" does not overflow"))
		hi = hi.Add(int64(s.Args[0].Array.Elem.Size()))
	} else if base.Op() == ir.Window && !g.Varies(base) {
		lo, hi, h.wholeWindows = poly.Const(0), windowSize(g, base), true
	} else {
		return false
	}
	h.lows, h.highs = poly.KeepLeast(h.lows, lo), poly.KeepGreatest(h.highs, hi)
	return !hi.TooBig
}

func windowSize(g *guard.Guard, window *ir.Value) poly.Poly {
	return g.Polys.Of(window.Arg(1)).Times(poly.Const(window.Def.Size))
}

func (h *hull) ends() (lo, hi *ir.Value) {
	b := h.g.Before
	fold := func(op ir.Op, list []poly.Poly) *ir.Value {
		v := list[0].Emit(b)
		for _, p := range list[1:] {
			v = b.Op(op, v, p.Emit(b))
		}
		return v
	}
	return fold(ir.Min, h.lows), fold(ir.Max, h.highs)
}

// rowsOf builds the extent of the rows that accesses use. The pointers must lie at one place in each element of a
// slice or array.
func rowsOf(g *guard.Guard, accesses []depend.Access) *ir.Value {
	b, first := g.Before, accesses[0]
	stride, field, _ := depend.Slot(g, first.Row)
	h := hull{g: g}
	var countAt, size int64
	count := ir.Zero(ir.I64)
	for _, a := range accesses {
		if s, f, ok := depend.Slot(g, a.Row); !ok || s != stride || f != field || a.Base().Op() != ir.Window || !h.add(a.Row) {
			return nil
		}
		n := a.Base().Arg(1)
		if size = a.Base().Def.Size; g.Invariant(n) {
			count = b.Op(ir.Max, count, n)
			continue
		}
		if n.Op() != ir.Load || n.Arg(1) != a.Row.Args[1] {
			return nil
		}
		at, fixed := g.Polys.Of(n.Arg(2)).Minus(g.Polys.Of(a.Row.Args[2])).Constant()
		if !fixed {
			return nil
		}
		countAt = max(countAt, at) // the capacity lies after the length, and is no smaller
	}

	// A check may have stayed in the nest, so the hull may reach past the pointers. Clip it, to a slot's start.
	var windows []*ir.Value
	for _, a := range accesses {
		windows = append(windows, a.Row.Args[1])
	}
	limit := largestWindow(g, windows)
	lo, hi := h.ends()
	if h.wholeWindows {
		lo = ir.Int64(field)
		trips := b.Op(ir.Sub, g.Loop.Hi(), g.Loop.Lo())
		b.Assume(b.Op(ir.Le, b.Op(ir.Div, limit, ir.Int64(stride*rowsPerIteration)), trips), ir.Needs(ir.Premise, "most rows of "+first.Piece.Memory.Name+" are used"))
	}
	b.Assume(b.Op(ir.Ne, first.Piece.Pointer, ir.Zero(ir.Ptr)), ir.NeedsNotNil(first.Piece.Memory.Name))
	rows := b.Op(ir.Rows, first.Piece.Pointer, b.Op(ir.Max, lo, ir.Int64(field)), b.Op(ir.Min, hi, limit), ir.Int64(stride), ir.Int64(countAt), count)
	rows.Def.Size = size
	return rows
}
