package scop

import (
	"slices"

	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/ir/schedule"
)

// Scratch is an array of which every iteration of some outer loops writes the same elements. If each reads only what
// it has written, which is for the scheduler to find, it can have storage of its own. The last iteration keeps the
// real array, so that what is left there is right whether or not anything reads it.
type scratch struct {
	loops []*ir.Stmt
	bytes *ir.Value
}

// findScratch tells the scheduler that it may privatise an array, if that is scratch.
func (n *Nest) findScratch(at int) {
	x := &n.arrays[at]
	if !x.written || x.piece.Rows || x.Elem == ir.Ptr { // the collector does not look into private storage
		return
	}
	var loops []*ir.Stmt
	first := true
	for k, s := range n.Statements {
		for _, a := range s.Accesses {
			if a.Array != at {
				continue
			}
			if a.Kind == schedule.MayWrite || a.Kind == schedule.Update {
				return
			}
			if first {
				loops, first = n.bodies[k].loops, false
			}
			depth := 0
			for depth < min(len(loops), s.Depth()) && loops[depth] == n.bodies[k].loops[depth] && n.repeats(k, a, depth) {
				depth++
			}
			loops = loops[:depth]
		}
	}
	if len(loops) == 0 {
		return
	}
	b, bytes := n.g.Before, ir.Int64(0)
	for _, a := range x.accesses {
		_, last, ok := n.claim.Extent(n.g.Polys.Of(a.Offset()))
		if !ok {
			return
		}
		bytes = b.Op(ir.Max, bytes, last.Add(int64(x.Elem.Size())).Emit(b))
	}
	x.scratch, n.Arrays[at].Temporary = scratch{loops, bytes}, true
}

// maxScratch is the most bytes that a private copy may take.
const maxScratch = 1 << 30

// repeats reports whether an access touches the same elements in each iteration of the loop at a depth.
func (n *Nest) repeats(statement int, a schedule.Access, depth int) bool {
	loop, index, bounds := n.bodies[statement].loops[depth], schedule.Index(depth), 0
	for _, c := range n.Statements[statement].Domain {
		if c.Expr.Coef(index) != 0 {
			bounds++
		}
	}
	return bounds == 2 && n.g.Invariant(loop.Lo(), loop.Hi()) && !mentions(a, index)
}

// canScope reports whether a scope needs one copy of its array, for one iteration of loops that all write alike.
func (n *Nest) canScope(scope *schedule.Scope) bool {
	several := func(s schedule.Span) bool { return !s.Count.IsConstant() || s.Count.Const() != 1 }
	return len(scope.Copies) <= len(n.arrays[scope.Array].scratch.loops) && !slices.ContainsFunc(scope.Copies, several)
}

// ShareScratch keeps the scheduler from privatising any array, and reports whether it could have.
func (n *Nest) ShareScratch() (changed bool) {
	for k, a := range n.Arrays {
		changed, n.Arrays[k].Temporary = changed || a.Temporary, false
	}
	return changed
}

// A private is the storage of a scope.
type private struct {
	*schedule.Scope
	storage *ir.Value
}

func (n *Nest) allocate(b *ir.Builder, scope *schedule.Scope) private {
	x := n.arrays[scope.Array]
	// The extent ignores branches, so it could be far beyond the slice.
	n.claim.Require(n.g.Before.Op(ir.Le, x.scratch.bytes, ir.Int64(maxScratch)))
	return private{scope, b.Temporary("private "+x.Name, x.scratch.bytes, 1)}
}

// base builds the pointer through which an instance reaches a private array. m holds the instance's indices.
func (n *Nest) base(b *ir.Builder, p private, m ir.Subst) *ir.Value {
	x, last := n.arrays[p.Array], ir.True
	for _, loop := range x.scratch.loops[:len(p.Copies)] {
		last = b.Op(ir.And, last, b.Op(ir.Eq, b.Op(ir.Add, m.Of(loop.Index()), ir.Int64(1)), loop.Hi()))
	}
	return b.Op(ir.Select, last, x.piece.Pointer, p.storage)
}
