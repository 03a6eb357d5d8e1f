package fuse

import (
	"slices"

	"github.com/futgen/futgen/ir"
)

// A producer is a loop that fills a new block: iteration i, and no other, writes element i.
type producer struct {
	loop    *ir.Stmt
	block   *ir.Value // the result of an Alloc
	columns []column
}

// A column is one scalar of every element.
type column struct {
	store  *ir.Stmt
	offset int64 // within the element
}

func (g *graph) findProducers() {
	for _, loop := range g.stmts {
		if loop.Op != ir.Loop || loop.Lo() != ir.Int64(0) || loop.Again() != ir.True {
			continue
		}
		for _, s := range loop.Body().Stmts {
			if s.Op == ir.Store {
				g.addColumn(loop, s)
			}
		}
	}
}

func (g *graph) addColumn(loop, store *ir.Stmt) {
	block := pointerOf(store)
	if block.Op() != ir.Alloc || g.varies(loop, block) || !g.counts(loop, block.Arg(0)) {
		return
	}
	slope, rest, isLinear := g.linear(offsetOf(store), loop)
	offset, isConstant := rest.Constant()
	if !isLinear || !isConstant || slope != block.Def.Size || offset < 0 || offset >= slope {
		return
	}
	at := slices.IndexFunc(g.producers, func(p *producer) bool { return p.loop == loop && p.block == block })
	if at < 0 {
		at, g.producers = len(g.producers), append(g.producers, &producer{loop: loop, block: block})
	}
	g.producers[at].columns = append(g.producers[at].columns, column{store, offset})
}

// counts reports whether a loop from zero runs n times, where n is not negative.
func (g *graph) counts(loop *ir.Stmt, n *ir.Value) bool {
	return g.equal(unclamped(loop.Hi()), unclamped(n))
}

// unclamped returns x for max(x, 0), and otherwise its argument.
func unclamped(n *ir.Value) *ir.Value {
	switch {
	case n.Op() == ir.Check:
		return unclamped(n.Arg(1))
	case n.Op() == ir.Max && n.Arg(1) == ir.Int64(0):
		return unclamped(n.Arg(0))
	}
	return n
}

// writes reports whether store is one of the producer's columns.
func (p *producer) writes(store *ir.Stmt) bool {
	return slices.ContainsFunc(p.columns, func(c column) bool { return c.store == store })
}

// An element is what a load reads from a producer's block.
type element struct {
	*producer
	index *ir.Value
	value *ir.Value // what the iteration with that index stored
}

// elementAt finds the element of p that a load from its block reads, and builds its index.
func (p *producer) elementAt(b *ir.Builder, load *ir.Stmt) (element, bool) {
	size := p.block.Def.Size
	index, rest := divide(b, offsetOf(load), size, maxDivisionDepth)
	for _, c := range slices.Backward(p.columns) {
		if index != nil && arrayOf(c.store) == arrayOf(load) && (rest-c.offset)%size == 0 {
			return element{p, b.Op(ir.Add, index, ir.Int64((rest-c.offset)/size)), c.store.Args[3]}, true
		}
	}
	return element{}, false
}

const maxDivisionDepth = 12

// divide builds the quotient for which v = quotient*size + rest, or returns nil. It follows the structure of v, and
// not its polynomial, so that the quotient depends on every check that v depends on.
func divide(b *ir.Builder, v *ir.Value, size int64, depth int) (quotient *ir.Value, rest int64) {
	switch op := v.Op(); {
	case size == 1:
		return v, 0
	case v.IsConst():
		return ir.Int64(v.Int() / size), v.Int() % size
	case depth == 0:
	case op == ir.Check:
		if x, rest := divide(b, v.Arg(1), size, depth-1); x != nil {
			return b.Check(v.Arg(0), x, v.Def.Text), rest
		}
	case op == ir.Add, op == ir.Sub:
		x, xRest := divide(b, v.Arg(0), size, depth-1)
		y, yRest := divide(b, v.Arg(1), size, depth-1)
		if op == ir.Sub {
			yRest = -yRest
		}
		if x != nil && y != nil {
			return b.Op(op, x, y), xRest + yRest
		}
	case op == ir.Mul:
		for _, k := range []int{1, 0} {
			if factor, rest := divide(b, v.Arg(k), size, depth-1); factor != nil && rest == 0 {
				return b.Op(ir.Mul, v.Arg(1-k), factor), 0
			}
		}
	}
	return nil, 0
}

// recipe returns the statements that compute the last of some elements from their indices, in order. Each element but
// the last is the pointer to the next one's block. It fails if they need a carried value, a loop or an effect.
func (g *graph) recipe(path []element) (stmts []*ir.Stmt, ok bool) {
	needed := map[*ir.Stmt]bool{}
	var need func(v *ir.Value) bool
	need = func(v *ir.Value) bool {
		switch s := v.Def; {
		case v.Type == ir.Version || !g.varies(path[0].loop, v) || needed[s]:
			return true
		case s == nil:
			return slices.ContainsFunc(path, func(e element) bool { return e.loop.Index() == v })
		case contains(s, ir.Loop, ir.While, ir.Store, ir.Alloc, ir.Call):
			return false
		default:
			needed[s] = true
			return !slices.ContainsFunc(s.Free(), func(v *ir.Value) bool { return !need(v) })
		}
	}
	if !need(path[len(path)-1].value) {
		return nil, false
	}
	return slices.DeleteFunc(slices.Clone(g.stretch(path[0].loop, path[0].loop)), func(s *ir.Stmt) bool { return !needed[s] }), true
}
