// Package layout transposes the short rows that a nest reads again and again, so that its outermost loop can be
// vectorised.
//
//	screma i { for c { for d { ... x[i*dims+d] ... } } }
//
// would put its lanes on d, which is too short to fill them. When dims is small it becomes
//
//	screma tile { copy x[i*dims+d] to t[d][i]; screma i in tile { for c { for d { ... t[d][i] ... } } } }
//
// A histogram cannot have lanes, so it is dissected: what it computes before its first store is one loop over the
// tile, and the updates are another. The update of a whole row of bins is a third (columns.go). A histogram with few
// bins may get a copy of them for each lane instead (bins.go).
package layout

import (
	"slices"

	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/ir/guard"
	"github.com/futgen/futgen/ir/lanes"
	"github.com/futgen/futgen/ir/poly"
	"github.com/futgen/futgen/passes/chooselanes"
)

const (
	tileSize   = 48 // iterations: whole gangs of up to three vectors, and few enough that memory is read ahead meanwhile
	longestRow = 64 // past this, lanes along the row do as well
)

// A row is a load that walks along a row of its own in each iteration of the nest, repeatedly.
type row struct {
	load   *ir.Stmt
	along  *ir.Stmt // the loop that walks
	offset poly.Poly
	path   guard.Path // from inside the outermost loop
}

// Run runs the pass.
func Run(p *ir.Program) error {
	g, err := guard.Open(p.Region())
	if err != nil {
		return err
	}
	loop := g.Loop
	if loop.Op != ir.Screma || loop.Flags&(ir.Prefix|ir.Ordered) != 0 {
		return nil
	}
	if copyBins(p, g) {
		ir.Rethread(g.Func)
		return nil
	}
	head := vectorisableHead(g)
	rows := findRows(g, head)
	// Lanes on a loop with others inside it are long enough as they are.
	if len(rows) == 0 || slices.ContainsFunc(chooselanes.Best(p, loop), func(s *ir.Stmt) bool { return s.Body().HasLoop() }) {
		return nil
	}
	short, t := areShort(g, rows), newTiler(p, g, tileSize)
	t.either(short, func(b *ir.Builder) []*ir.Value { return t.transposed(b, head, rows) })
	if scalar, vector := lanes.Cost(t.lanes); 2*vector > scalar || gathersInside(t.lanes) || chooselanes.Obstacle(p, t.lanes) != "" {
		return nil
	}
	t.commit()
	ir.Rethread(g.Func)
	return nil
}

// gathersInside reports whether a loop within a kernel still loads lane by lane. Lanes along the rows then do better.
func gathersInside(kernel *ir.Stmt) bool {
	sh := lanes.Analyze(kernel)
	for loop := range kernel.Body().All() {
		if loop.Op.IsLoop() && !loop.Body().HasLoop() && slices.ContainsFunc(loop.Body().Stmts, func(s *ir.Stmt) bool {
			return s.Op == ir.Load && sh.Address(s).Kind != lanes.Uniform && sh.Address(s).Stride != int64(s.Result().Type.Size())
		}) {
			return true
		}
	}
	return false
}

// vectorisableHead returns the statements of the outermost loop that could run in lanes: all of them, or for a
// histogram those before its first store.
func vectorisableHead(g *guard.Guard) []*ir.Stmt {
	stmts := g.Loop.Body().Stmts
	if !g.Loop.Any(func(s *ir.Stmt) bool { return s.Fold != 0 }) {
		return stmts
	}
	written, carried := g.Loop.Writes(), ir.Scalars(g.Loop.Carried())
	return stmts[:slices.IndexFunc(stmts, func(s *ir.Stmt) bool {
		isPointer := func(v *ir.Value) bool { return v.Type == ir.Ptr }
		return len(s.Writes()) > 0 || len(s.Blocks) > 0 && slices.ContainsFunc(s.Results, isPointer) || ir.MayMeet(s.Reads(), written) ||
			slices.ContainsFunc(s.Free(), func(v *ir.Value) bool { return slices.Contains(carried, v) })
	})]
}

// findRows returns the loads in head that gain from being transposed, and may be made ahead of time.
func findRows(g *guard.Guard, head []*ir.Stmt) (rows []row) {
	if (&ir.Block{Stmts: head}).Contains(ir.Check) {
		return nil // a load may rely on it
	}
	index := g.Polys.Index(g.Loop)
	for s, path := range g.Walk() {
		if s.Op != ir.Load || len(path) < 3 || !slices.Contains(head, path[1].Stmt) || !g.Invariant(s.Args[0], s.Args[1]) ||
			ir.MayMeet(s.Reads(), g.Loop.Writes()) {
			continue
		}
		r := row{load: s, offset: g.Polys.Of(s.Args[2]), path: path[1:]}
		step, _ := r.offset.Divide(index)
		size, fixed := step.Constant()
		if fixed && max(size, -size) <= int64(s.Result().Type.Size()) {
			continue
		}
		repeated, regular := false, true
		for _, step := range r.path {
			switch s := step.Stmt; {
			case s.Op == ir.If:
				regular = regular && g.Invariant(s.Args[0])
			case !s.Op.IsCounted() || s.Again() != ir.True || !g.Invariant(s.Lo(), s.Hi()):
				regular = false
			case !r.offset.Any(func(v *ir.Value) bool { return v == s.Index() }):
				repeated = true
			default:
				regular, r.along = regular && r.along == nil, s
			}
		}
		if repeated && regular && r.along != nil && !r.offset.Any(func(v *ir.Value) bool { return g.Varies(v) && g.LoopOf(v) == nil }) {
			rows = append(rows, r)
		}
	}
	return rows
}
