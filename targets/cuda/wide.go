package cuda

import (
	"fmt"
	"slices"
	"strings"

	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/ir/grid"
)

// wideItem is like item, for a loop that has several lanes.
func (w *writer) wideItem(stem string, loop *ir.Stmt, b *ir.Block, acc accumulators) expr {
	lanes, item, first, count := grid.Lanes(loop), w.fresh("item"), w.fresh("first"), w.fresh("count")
	param, left, whole := "i64 "+item, w.operand(loop.Hi()).enclosed()+" - "+first, ""
	if grid.IsScan(loop) {
		param, left, whole = "gpu::Item "+item, fmt.Sprintf("%s.whole ? %d : %s", item, lanes, left), ", "+item+".whole"
	}
	function, own := w.openLambda(stem, acc, param)
	w.line("const i64 %s = %s + %s * %d, %s = %s;", first, w.operand(loop.Lo()).enclosed(), item, lanes, count, left)
	var stores []string
	for _, s := range b.Stmts {
		if !grid.IsWide(s) {
			continue
		}
		w.packs[s] = w.fresh(s.Args[0].Array.Name + " pack")
		w.line("%s %s;", packType(loop, s), w.packs[s])
		if move := fmt.Sprintf("%s.%s(%s, %s%s);", w.packs[s], s.Op, w.elementAt(s, b, primary(first)), count, whole); s.Op == ir.Load {
			w.line("%s", move)
		} else {
			stores = append(stores, move)
		}
	}
	w.out.WriteString("#pragma unroll\n")
	w.open("for (int lane = 0; lane < %d; lane++) {", lanes)
	w.line("if (lane >= %s) continue;", count)
	w.line("const i64 %s = %s + lane;", w.index(b.Params[0]), first)
	w.iteration(b, acc, own)
	w.close("}")
	for _, store := range stores {
		w.line("%s", store)
	}
	return w.closeLambda(function)
}

func packType(loop, access *ir.Stmt) string {
	return fmt.Sprintf("gpu::Pack<%s, %d>", typeName(access.Args[0].Array.Elem), grid.Lanes(loop))
}

// elementAt writes the element of a wide access in a loop's block, as it is at some index.
func (w *writer) elementAt(access *ir.Stmt, b *ir.Block, index expr) expr {
	var spell func(v *ir.Value)
	spell = func(v *ir.Value) {
		if slices.Contains(b.Stmts, v.Def) {
			for _, arg := range v.Def.Args {
				spell(arg)
			}
			w.text[v] = w.operation(v.Def)
		}
	}
	w.text[b.Params[0]] = index
	spell(access.Args[2])
	return w.element(access)
}

// wholes writes how many of the items of a loop have all their lanes, in packs that are aligned.
func (w *writer) wholes(loop *ir.Stmt) expr {
	if grid.Lanes(loop) == 1 {
		return w.trips(loop)
	}
	var aligned []string
	for _, s := range loop.Body().Stmts {
		if grid.IsWide(s) {
			aligned = append(aligned, fmt.Sprintf("%s::aligned(%s)", packType(loop, s), w.elementAt(s, loop.Body(), w.operand(loop.Lo()))))
		}
	}
	wholes := w.fresh("wholes")
	w.line("const i64 %s = %s ? %s / %d : 0;", wholes, strings.Join(aligned, " && "), w.trips(loop), grid.Lanes(loop))
	return primary(wholes)
}

// runs is like body, for a grid in which each thread takes a run of one loop. Nothing with an effect stands around
// its innermost loop, so it has no items if any loop is empty.
func (w *writer) runs(loops []*ir.Stmt) (items, name expr) {
	outer, item := loops[0], w.fresh("item")
	run, length := grid.RunLoop(outer), grid.Run(outer)
	function, _ := w.openLambda("body", accumulators{}, "i64 "+item)
	var bases []string
	for k, d := range w.digitsOf(loops) {
		base, value := w.trips(d.loop), item
		if w.digits[d.loop] = w.counter(d.loop); d.loop == run {
			base = groups(base, length)
		}
		if bases = append(bases, base.text); k+1 < len(loops) {
			value = call("gpu::digit", primary(item), base).text
		}
		w.line("const i64 %s = %s;", w.digits[d.loop], value)
	}

	nth, point := w.counter(run), w.fresh("point")
	params, args := []string{"i64 " + nth}, []expr{primary(w.digits[run]), w.trips(run), primary(point)}
	for s := range outer.All() {
		if s.Op == ir.Store {
			store := "gpu::Store<" + typeName(s.Args[0].Array.Elem) + ">"
			w.held[s] = w.fresh(s.Args[0].Array.Name + " store")
			params, args = append(params, store+" &"+w.held[s]), append(args, call(store))
		}
	}
	w.open("auto %s = [&](%s) {", point, strings.Join(params, ", "))
	w.digits[run] = nth
	for _, loop := range loops {
		w.setIndex(loop, loop.Index(), w.digits[loop])
		// What follows an inner loop has no effect either.
		stmts := loop.Body().Stmts
		if inner := slices.IndexFunc(stmts, func(s *ir.Stmt) bool { return s.Flags&ir.Grid != 0 }); inner >= 0 {
			stmts = stmts[:inner]
		}
		w.stmts(stmts)
	}
	w.close("};")
	w.line("%s;", call(fmt.Sprintf("gpu::run<%d>", length), args...))
	return primary(strings.Join(bases, " * ")), w.closeLambda(function)
}
