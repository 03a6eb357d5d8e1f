package cuda

import (
	"fmt"
	"slices"
	"strings"

	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/ir/grid"
	"github.com/futgen/futgen/ir/poly"
)

// fitsTwice reports whether a product would take so many registers that a multiprocessor holds only one block, yet
// can make do with half of them.
func fitsTwice(p *grid.Product) bool { return p.PerThread() == 8 && len(p.Batch) == 0 }

// tiles writes a tiled grid. Its batch loops are numbered as one.
func (w *writer) tiles(p *grid.Product) {
	batch, top, edge := w.fresh("batch"), w.fresh("top"), w.fresh("edge")
	batches := []string{"1"}
	for k, loop := range p.Batch {
		batches = append(batches[:k], w.atLeastOne(loop))
	}
	w.open("gpu::each_tile<%d>(%s, %s, %s, [&](i64 %s, i64 %s, i64 %s) {", p.Side(), strings.Join(batches, " * "), w.trips(p.Row), w.trips(p.Column), batch, top, edge)
	for _, loop := range slices.Backward(p.Batch) {
		w.digits[loop] = w.counter(loop)
		w.line("const i64 %s = gpu::digit(%s, %s);", w.digits[loop], batch, w.trips(loop))
		w.setIndex(loop, loop.Index(), w.digits[loop])
	}
	w.product(p, primary(top), primary(edge))
	w.close("});")
}

// product writes one tile, as the five functions that the prelude makes a matrix product of.
func (w *writer) product(p *grid.Product, top, edge expr) {
	total := typeName(p.Fold.Result().Type)
	left, lefts := w.side("left", p.Row, p.Fold, p.Left, p.LeftStmts())
	right, rights := w.side("right", p.Column, p.Fold, p.Right, p.RightStmts())

	start, own := w.fresh("start"), w.fresh("total")
	w.enter(start, p.Row, p.Column, total+" &"+own)
	w.stmts(p.StartStmts())
	w.line("%s = %s;", own, w.operand(p.Fold.Inits()[0]))
	w.closeLambda(start)

	step, l, r := w.fresh("step"), w.fresh("l"), w.fresh("r")
	w.open("auto %s = [&](%s %s, %s %s, %s %s) {", step, total, w.name(p.Fold.Carried()[0]), lefts.typ, l, rights.typ, r)
	lefts.bind(w, p.Left, l)
	rights.bind(w, p.Right, r)
	w.stmts(p.Steps)
	w.line("return %s;", w.operand(p.Fold.Nexts()[0]))
	w.close("};")

	finish := w.fresh("finish")
	w.digits[p.Row], w.digits[p.Column], w.fold, w.total = w.counter(p.Row), w.counter(p.Column), p.Fold, own
	w.open("auto %s = [&](i64 %s, i64 %s, %s %s) {", finish, w.digits[p.Row], w.digits[p.Column], total, own)
	w.point(p.Loops[0])
	w.closeLambda(finish)

	var runs []string
	for _, loop := range p.Loops {
		runs = append(runs, w.trips(loop).text+" > 0")
	}
	for _, c := range w.operands(p.Conditions) {
		runs = append(runs, c.enclosed())
	}
	depth := w.fresh("depth")
	w.line("const i64 %s = %s ? %s : 0;", depth, strings.Join(runs, " && "), w.trips(p.Fold))
	function := fmt.Sprintf("gpu::product<%d, %s, %s, %t, %s, %t>", p.PerThread(), total,
		lefts.typ, liesAlong(p.Fold, p.LeftStmts()), rights.typ, liesAlong(p.Fold, p.RightStmts()))
	w.line("%s;", call(function, top, edge, w.trips(p.Row), w.trips(p.Column), primary(depth), primary(start), left, right, primary(step), primary(finish)))
}

// enter starts a function of one iteration of each of two loops.
func (w *writer) enter(name string, outer, inner *ir.Stmt, last string) {
	i, j := w.counter(outer), w.counter(inner)
	w.open("auto %s = [&](i64 %s, i64 %s, %s) {", name, i, j, last)
	w.setIndex(outer, outer.Index(), i)
	w.setIndex(inner, inner.Index(), j)
}

// side declares the struct of one side's operands, and the function that computes them.
func (w *writer) side(stem string, line, fold *ir.Stmt, operands []*ir.Value, stmts []*ir.Stmt) (function expr, a accumulators) {
	name, own := w.fresh(stem), w.fresh("operands")
	a.typ = name + "_t"
	var members []string
	for k, v := range operands {
		a.fields = append(a.fields, string(rune('a'+k)))
		members = append(members, typeName(v.Type)+" "+a.fields[k])
	}
	w.line("struct %s { %s; };", a.typ, strings.Join(members, "; "))
	w.enter(name, line, fold, a.typ+" &"+own)
	w.stmts(stmts)
	w.line("%s = %s;", own, a.literal(w, operands))
	return w.closeLambda(name), a
}

// liesAlong reports whether some load among stmts finds its neighbour in the next iteration of a loop.
func liesAlong(loop *ir.Stmt, stmts []*ir.Stmt) bool {
	return slices.ContainsFunc(stmts, func(s *ir.Stmt) bool {
		return s.Op == ir.Load && !s.Args[0].Array.Header && grid.StrideOf(poly.NewTable(), s, loop) == grid.Near
	})
}
