package cuda

import (
	"fmt"
	"slices"
	"strings"

	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/ir/grid"
)

// kernel writes the function of a Launch.
func (w *writer) kernel(launch *ir.Stmt, mayFail bool) {
	params := w.declare(grid.Params(launch))
	if mayFail {
		params = append(params, "u64 *failure")
	}
	if grid.HasState(launch) {
		params = append(params, "ptr state")
	}
	loop, stmts, what := grid.Of(launch), launch.Blocks[0].Stmts, "work for one thread"
	if loop != nil {
		what = Describe(loop)
	}
	w.line("// %s: %s.", comment(launch.Pos.String()), what)
	bounds := fmt.Sprint(grid.Block)
	if loop != nil && loop.Flags&ir.Tiled != 0 && !mayFail && fitsTwice(grid.ProductOf(loop)) {
		bounds += ", 2"
	} else if launch.Blocks[0].Contains(ir.Lib) { // left alone, the compiler spills registers to fit more blocks
		bounds += ", 1"
	}
	w.open(`extern "C" __global__ void __launch_bounds__(%s) %s(%s) {`, bounds, launch.Text, strings.Join(params, ", "))
	defer w.close("}")
	if mayFail {
		w.line("if (gpu::failed(failure)) return;")
	}
	if loop == nil {
		w.open("if (gpu::thread() == 0) [&] {")
		w.stmts(stmts)
		w.line("return true;")
		w.close("}();")
		return
	}
	w.source = loop
	at := slices.Index(stmts, loop)
	w.stmts(stmts[:at])
	if loop.Flags&ir.Tiled != 0 {
		w.tiles(grid.ProductOf(loop))
		return
	}
	w.grid(loop, launch.Args[1], stmts[at+1:])
}

// grid writes the outermost loop of a kernel, and what one thread does with its results.
func (w *writer) grid(loop *ir.Stmt, width *ir.Value, after []*ir.Stmt) {
	bins := w.openBins(loop)
	inOrder := !grid.IsMap(loop) && loop.Flags&(ir.Prefix|ir.Ordered) != 0
	if !inOrder {
		w.line("const gpu::Team team(%s);", w.operand(width))
	}
	acc := w.accumulators(loop)
	args := acc.args()
	if loop.Flags&ir.Prefix != 0 {
		args = append(args, w.item("terms", loop, loop.Terms(), acc))
	}
	w.together = !width.IsConst()
	items, body := w.body(loop, acc)
	w.together = false

	if grid.IsMap(loop) {
		w.line("gpu::each(team, %s, %s);", items, body)
		w.mergeBins(bins)
		return
	}
	function, args := "gpu::fold_in_order", slices.Concat([]expr{items, primary("state")}, args, []expr{body})
	if loop.Flags&ir.Prefix != 0 {
		function, args = fmt.Sprintf("gpu::scan<%d>", grid.ScanRounds(loop)), slices.Insert(args, 1, w.wholes(loop))
	} else if !inOrder {
		function, args = "gpu::fold", slices.Insert(args, 0, primary("team"))
	}
	w.open("if (%s) {", call(function, args...))
	acc.bind(w, ir.Scalars(loop.Results), acc.total)
	w.stmts(after)
	w.close("}")
	w.mergeBins(bins)
}

// body declares the function that runs one item of a grid. It returns the number of items, and the function's name.
func (w *writer) body(loop *ir.Stmt, acc accumulators) (items, name expr) {
	loops := grid.Loops(loop)
	if len(loops) == 1 {
		return w.items(loop), w.item("body", loop, loop.Body(), acc)
	} else if grid.RunLoop(loop) != nil {
		return w.runs(loops)
	}
	digits, item := w.digitsOf(loops), w.fresh("item")
	var bases []string
	for _, d := range digits {
		bases = append(bases, d.base)
	}
	return primary(strings.Join(bases, " * ")), w.lambda("body", loop.Body(), acc, item, func() {
		for k, d := range digits {
			value := item
			if k+1 < len(digits) {
				value = fmt.Sprintf("gpu::digit(%s, %s)", item, d.base)
			}
			if name, started := w.digits[d.loop]; started {
				w.line("%s += %d * %s;", name, grid.Strip, value)
			} else {
				w.digits[d.loop] = w.counter(d.loop)
				w.line("i64 %s = %s;", w.digits[d.loop], value)
			}
		}
		if loop.Flags&ir.Strips != 0 {
			w.line("if (%s >= %s) return true;", w.digits[loop], w.trips(loop))
		}
		w.setIndex(loop, loop.Index(), w.digits[loop])
	})
}

// items writes the number of items of a loop that threads share. An item is as many iterations as it has lanes.
func (w *writer) items(loop *ir.Stmt) expr { return groups(w.trips(loop), grid.Lanes(loop)) }

func groups(n expr, size int64) expr {
	if size == 1 {
		return n
	}
	return call("gpu::groups", n, primary(fmt.Sprint(size)))
}

// item declares the function that runs the body or the terms of such a loop for one item, and returns its name.
func (w *writer) item(stem string, loop *ir.Stmt, b *ir.Block, acc accumulators) expr {
	if grid.Lanes(loop) > 1 {
		return w.wideItem(stem, loop, b, acc)
	}
	n := w.counter(loop)
	return w.lambda(stem, b, acc, n, func() { w.setIndex(loop, b.Params[0], n) })
}

// A digit is a part of an item's number that counts iterations of one loop, or strips of them.
type digit struct {
	loop *ir.Stmt
	base string
}

// digitsOf lists the digits of a grid, the fastest first.
func (w *writer) digitsOf(loops []*ir.Stmt) (digits []digit) {
	var fastest digit
	for k, loop := range slices.Backward(loops) {
		d := digit{loop, w.trips(loop).text}
		if k > 0 {
			d.base = w.atLeastOne(loop)
		}
		if loop == grid.Fastest(loops[0]) {
			fastest = d
		} else {
			digits = append(digits, d)
		}
	}
	if fastest.loop.Flags&ir.Strips == 0 {
		return slices.Insert(digits, 0, fastest)
	}
	strips := digit{fastest.loop, groups(primary(fastest.base), grid.Strip).text}
	return slices.Concat([]digit{{fastest.loop, fmt.Sprint(grid.Strip)}, digits[0], strips}, digits[1:])
}

// atLeastOne writes the digits that a loop of a grid has. An empty one has one, for what stands around it.
func (w *writer) atLeastOne(loop *ir.Stmt) string { return "go::max(" + w.trips(loop).text + ", 1ll)" }
