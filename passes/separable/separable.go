// Package separable computes an integer stencil in two passes, when its weights are a column times a row.
//
//	screma x { ... Σᵣ Σₖ u[r]*v[k]*a[row r + x+k] ... }
//
// becomes
//
//	screma x { t[x] = Σᵣ u[r]*a[row r + x] }; screma x { ... Σₖ v[k]*t[x+k] ... }
//
// so that 5 by 5 weights take 10 loads and not 25. That is exact for integers, which wrap around, and never done for
// floats. The loop must be inside the nest, and its iterations about to become lanes. It must not be in a scan, whose
// totals are found by a copy without stores.
package separable

import (
	"slices"

	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/ir/guard"
	"github.com/futgen/futgen/passes/chooselanes"
)

// Run runs the pass.
func Run(p *ir.Program) error {
	g, err := guard.Open(p.Region())
	if err != nil {
		return err
	}
	changed := false
	for _, loop := range chooselanes.Best(p, g.Loop) {
		// A check might be all that makes a load safe.
		if loop == g.Loop || g.Loop.Op == ir.While || isInScan(g.Loop, loop) || loop.Body().Contains(ir.Check) {
			continue
		}
		for _, st := range stencilsIn(loop) {
			if down, across, ok := st.factor(); ok {
				g.Loop.InsertBefore(loop, separate(loop, st, down, across)...)
				p.Remark(loop.Pos, ir.Separated, "")
				changed = true
			}
		}
	}
	if changed {
		ir.Rethread(g.Func)
	}
	return nil
}

// isInScan reports whether loop, or one around it within the nest, is a scan.
func isInScan(nest, loop *ir.Stmt) bool {
	for s := range nest.All() {
		if s.Flags&ir.Prefix != 0 && slices.Contains(slices.Collect(s.All()), loop) {
			return true
		}
	}
	return false
}

// separate makes loop take the stencil from sums of its columns, and returns the statements that compute those.
func separate(loop *ir.Stmt, st *stencil, down, across []int64) []*ir.Stmt {
	t, lo, hi := st.root.Result().Type, loop.Lo(), loop.Hi()
	b := &ir.Builder{Block: &ir.Block{}, Pos: loop.Pos}
	count := b.Op(ir.Select, b.Op(ir.Lt, lo, hi), b.Op(ir.Add, b.Op(ir.Sub, hi, lo), ir.Int64(int64(len(across)-1))), ir.Int64(0))
	sums, memory := b.Scratch("columns", t, count)
	size := ir.Int64(int64(t.Size()))

	columns := b.Loop(ir.Int64(0), count)
	columns.MakeMap()
	columns.Flags = ir.Lanes
	inside := b.In(columns.Body())
	sum := weigh(inside, t, down, func(r int) *ir.Value {
		row := st.rows[r]
		step := ir.Int64(int64(row.load.Result().Type.Size()))
		start := inside.Op(ir.Add, row.start.Emit(inside), inside.Op(ir.Mul, inside.Op(ir.Add, lo, ir.Int64(st.left)), step))
		element := inside.Op(ir.Load, row.load.Args[0], row.load.Args[1], inside.Op(ir.Add, start, inside.Op(ir.Mul, columns.Index(), step)))
		element.Def.Text = row.load.Text
		return inside.Convert(t, element)
	})
	inside.Op(ir.Store, sums, memory, inside.Op(ir.Mul, columns.Index(), size), sum)

	inside = b.In(&ir.Block{})
	at := inside.Op(ir.Mul, inside.Op(ir.Sub, loop.Index(), lo), size)
	sum = weigh(inside, t, across, func(k int) *ir.Value {
		return inside.Op(ir.Load, sums, memory, inside.Op(ir.Add, at, ir.Int64(int64(k*t.Size()))))
	})
	for _, other := range st.others {
		sum = inside.Op(ir.Add, sum, inside.Op(ir.Mul, inside.Convert(t, other.value), ir.Int(t, other.weight)))
	}
	loop.InsertBefore(st.root, inside.Block.Stmts...)
	st.root.Op, st.root.Args = ir.Add, []*ir.Value{sum, ir.Zero(t)}
	loop.Flags |= ir.Lanes
	return b.Block.Stmts
}

// weigh builds the sum of weights[k]*element(k), with one multiplication for each distinct weight.
func weigh(b *ir.Builder, t ir.Type, weights []int64, element func(k int) *ir.Value) *ir.Value {
	total := ir.Zero(t)
	for first, weight := range weights {
		if weight == 0 || slices.Index(weights, weight) < first {
			continue
		}
		sum := ir.Zero(t)
		for k := range weights {
			if weights[k] == weight {
				sum = b.Op(ir.Add, sum, element(k))
			}
		}
		total = b.Op(ir.Add, total, b.Op(ir.Mul, sum, ir.Int(t, weight)))
	}
	return total
}
