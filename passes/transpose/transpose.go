// Package transpose gives a kernel a transposed copy of a matrix whose rows its threads would each walk many times.
//
//	screma i { screma c { loop d { ... m[c*n + d] ... } } }
//
// becomes
//
//	t = alloc; screma c { screma d { t[d*k + c] = m[c*n + d] } }; screma i { screma c { loop d { ... t[d*k + c] ... } } }
//
// Neighbouring threads then read neighbouring elements. The copy pays only if some third loop repeats the walk. The
// pass leaves alone a matrix that the nest writes, a load that a check or a varying branch protects, and a tiled product.
package transpose

import (
	"slices"

	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/ir/grid"
	"github.com/futgen/futgen/ir/guard"
	"github.com/futgen/futgen/ir/poly"
	"github.com/futgen/futgen/passes/internal/kernel"
)

// maxSide bounds the rows and the columns of a copy, so that their product cannot overflow.
const maxSide = 1 << 28

// Isolate has the guard keep what will be copied apart from what the nest writes.
func Isolate(p *ir.Program) error {
	g, err := guard.Open(p.Region())
	if err != nil {
		return err
	}
	for _, w := range walks(g) {
		ir.KeepApart(w.load.Args[0].Array, g.Loop)
	}
	return nil
}

// Run runs the pass, once the guard is complete.
func Run(p *ir.Program) error {
	g, err := guard.Open(p.Region())
	if err != nil {
		return err
	}
	found := slices.DeleteFunc(walks(g), func(w walk) bool { return ir.MayMeet(w.load.Reads(), g.Loop.Writes()) })
	for _, w := range found {
		w.assumeModest(g)
	}
	for _, w := range found {
		w.transpose(g)
	}
	if g.Close(); len(found) > 0 {
		ir.Rethread(p.Region())
	}
	return nil
}

// A walk is a load with which each thread goes along a row of its own.
type walk struct {
	load        *ir.Stmt
	path        guard.Path
	row, column *ir.Stmt
}

func walks(g *guard.Guard) (found []walk) {
	if g.Loop.Op != ir.Screma || g.Loop.Flags&ir.Tiled != 0 {
		return nil
	}
	written := g.Loop.Writes()
	for s, path := range g.Walk() {
		if s.Op == ir.Check && path.Holds(g.Loop) {
			break
		}
		if s.Op != ir.Load || !path.Holds(g.Loop) || g.Varies(s.Args[1]) || s.Result().Type == ir.Ptr || slices.Contains(written, s.Args[0].Array) {
			continue
		}
		if w := (walk{load: s, path: path}); w.match(g) {
			found = append(found, w)
		}
	}
	return found
}

func (w *walk) match(g *guard.Guard) bool {
	var loops []*ir.Stmt
	for _, step := range w.path {
		switch s := step.Stmt; {
		case s.Op == ir.If && g.Invariant(s.Args[0]):
		case s.Op.IsCounted() && s.Again() == ir.True && step.Block == s.Body() && g.Invariant(s.Lo(), s.Hi()):
			loops = append(loops, s)
		default:
			return false
		}
	}
	// Threads lie along the first Screma that is not part of the grid, or else along the grid.
	w.row, w.column = grid.Fastest(g.Loop), loops[len(loops)-1]
	if at := slices.IndexFunc(loops[1:], func(s *ir.Stmt) bool { return s.Op == ir.Screma && s.Flags&ir.Grid == 0 }); at >= 0 {
		w.row = loops[1+at]
	}
	isOther := func(v *ir.Value) bool { return g.Varies(v) && v != w.row.Index() && v != w.column.Index() }
	return len(loops) > 2 && w.row != w.column && w.column.Flags&ir.Grid == 0 && slices.Contains(loops, w.row) &&
		!g.Polys.Of(w.load.Args[2]).Any(isOther) &&
		grid.StrideOf(g.Polys, w.load, w.row) == grid.Far && grid.StrideOf(g.Polys, w.load, w.column) == grid.Near
}

func (w walk) assumeModest(g *guard.Guard) {
	b := g.Before
	longest := b.Op(ir.Max, kernel.Trips(b, w.row, 0), kernel.Trips(b, w.column, 0))
	b.Assume(b.Op(ir.Le, b.Convert(ir.U64, longest), ir.Int(ir.U64, maxSide)), ir.Needs(ir.Premise, w.load.Text+" can be transposed"))
}

func (w walk) transpose(g *guard.Guard) {
	b, array := g.Before, w.load.Args[0].Array
	size, rows := int64(array.Elem.Size()), kernel.Trips(b, w.row, 0)
	count := b.Op(ir.Mul, rows, kernel.Trips(b, w.column, 0))
	name := "transposed " + array.Name
	copied := b.Window(b.Temporary(name, count, size), count, size)
	version := kernel.Version(&ir.Memory{Name: name, Fresh: true, Alone: true}, array.Elem)
	offset := func(b *ir.Builder, row, column *ir.Stmt) *ir.Value {
		from := func(loop *ir.Stmt) poly.Poly { return g.Polys.Of(loop.Index()).Minus(g.Polys.Of(loop.Lo())) }
		return from(column).Times(g.Polys.Of(rows)).Plus(from(row)).Times(poly.Const(size)).Emit(b)
	}

	runs, _ := g.Conditions(w.path)
	for _, step := range w.path {
		if s := step.Stmt; s.Op.IsLoop() {
			runs = b.Op(ir.And, runs, b.Op(ir.Lt, s.Lo(), s.Hi()))
		}
	}
	b.When(runs, func(b *ir.Builder) {
		row := mapOver(b, w.row, ir.Fastest|ir.Strips)
		column := mapOver(b.In(row.Body()), w.column, ir.Grid)
		b = b.In(column.Body())
		from := g.Polys.Of(w.load.Args[2]).Emit(b)
		x := b.Op(ir.Load, w.load.Args[0], w.load.Args[1], from)
		ir.Subst{w.row.Index(): row.Index(), w.column.Index(): column.Index()}.Apply(b.Block)
		x.Def.Text = w.load.Text
		b.Op(ir.Store, version, copied, offset(b, row, column), x).Def.Text = name
	})

	inside := b.In(&ir.Block{})
	w.load.Args = []*ir.Value{version, copied, offset(inside, w.row, w.column)}
	g.Loop.InsertBefore(w.load, inside.Block.Stmts...)
}

// mapOver adds an empty map over the range of a loop.
func mapOver(b *ir.Builder, like *ir.Stmt, flags ir.Flags) *ir.Stmt {
	s := b.Loop(like.Lo(), like.Hi())
	s.MakeMap()
	s.Flags, s.Index().Name = flags, like.Index().Name
	return s
}
