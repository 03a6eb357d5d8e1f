package depend

import (
	"fmt"
	"slices"

	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/ir/affine"
	"github.com/futgen/futgen/ir/guard"
	"github.com/futgen/futgen/ir/poly"
)

// maxPairs is the work budget of a loop, in pairs of accesses.
const maxPairs = 20_000

// long is a trip count at which a guard must still be able to pass, or it is not worth having.
const long = 1 << 10

// Independent shows that no iteration of loop touches an element of array that another writes. It returns the claim
// that this rests on, or else the reason that it may be untrue.
func Independent(g *guard.Guard, loop *ir.Stmt, array *ir.Array, accesses []Access) (claim *guard.Claim, reason string) {
	accesses = slices.DeleteFunc(slices.Clone(accesses), func(a Access) bool {
		return a.Array() != array || !a.Path.Holds(loop) || a.PrivateTo(g, loop)
	})
	claim, pairs := g.Claim(), 0
	for _, write := range accesses {
		if !write.Writes() {
			continue
		}
		for _, other := range accesses {
			if pairs++; pairs > maxPairs {
				return nil, "it has too many accesses to compare"
			}
			switch relate(g, loop, write, other) {
			case unknown:
				return nil, fmt.Sprintf("%s at %s is reached through too many pointers", other.Text, other.Pos)
			case elsewhere:
				continue
			}
			if other.Stmt == write.Stmt && write.Flags&loop.Flags&ir.Scatter != 0 {
				continue
			}
			needs, ok := Apart(g, loop, write, other)
			if !ok {
				return nil, describe(g, loop, write, other)
			}
			claim.Include(needs)
		}
	}
	return claim, ""
}

// A relation says whether the offsets of two accesses can be compared.
type relation uint8

const (
	unknown   relation = iota
	alongside          // they can
	elsewhere          // there is no need: the accesses are in different blocks, or the guard will show that they are
)

func relate(g *guard.Guard, loop *ir.Stmt, a, b Access) relation {
	p, q := a.Base().Pointer(), b.Base().Pointer()
	newer := func(p, q *ir.Value) bool { return p.Op() == ir.Alloc && g.Varies(p) && g.CompareOrder(q, p) < 0 }
	switch {
	case a.Piece.Pointer != nil && a.Piece == b.Piece, p == q && !g.Inside(loop)(p):
		return alongside
	case (a.Piece.Pointer != nil || a.Allocs != nil) && b.Piece.Pointer != nil, a.Piece.Pointer != nil && b.Allocs != nil:
		return elsewhere
	case !g.Inside(loop)(p) && !g.Inside(loop)(q) && (newer(p, q) || newer(q, p)):
		return elsewhere
	}
	return unknown
}

// Apart shows that a and b never touch the same element in different iterations of loop, supposing that their
// pieces start at the same address.
func Apart(g *guard.Guard, loop *ir.Stmt, a, b Access) (*guard.Claim, bool) {
	if claim, ok := inOwnRanges(g, a, b); ok {
		return claim, true
	}
	var subscripts [][2]*ir.Value
	if a.Row != nil && b.Row != nil {
		subscripts = append(subscripts, [2]*ir.Value{a.Row.Args[2], b.Row.Args[2]})
	}
	subscripts = append(subscripts, [2]*ir.Value{a.Offset(), b.Offset()})

	// Each fact added may cost a test in the guard, so stop at the first that settles it.
	p := newPair(g, loop)
	for _, s := range subscripts {
		if p.equate(s[0], s[1]); p.disproved() {
			return p.claim, true
		}
	}
	p.bound(first, a.Path)
	p.bound(second, b.Path)
	if p.disproved() {
		return p.claim, true
	}
	if tiled := p.asTiles(a.Path, b.Path); tiled.disproved() {
		p.claim.Include(tiled.claim)
		return p.claim, true
	}
	return p.claim, loop == g.Loop && p.exclude(first, second) && p.exclude(second, first)
}

// inOwnRanges shows that all of one access lies before all of the other, as with a matrix and a vector that are cut
// from one slice. Split by the stride of the matrix, they would seem apart only while the vector is shorter than a row.
func inOwnRanges(g *guard.Guard, a, b Access) (*guard.Claim, bool) {
	x, y := g.Polys.Of(a.Offset()), g.Polys.Of(b.Offset())
	isStrided := func(t poly.Term) bool { return len(t.Monomial) > 1 && t.Monomial.Any(g.Varies) }
	if !slices.ContainsFunc(slices.Concat(x.Terms, y.Terms), isStrided) {
		return nil, false
	}
	claim := g.Claim()
	xLo, xHi, xBounded := claim.Extent(x)
	yLo, yHi, yBounded := claim.Extent(y)
	if !xBounded || !yBounded {
		return nil, false
	}
	for _, gap := range []poly.Poly{yLo.Minus(xHi), xLo.Minus(yHi)} {
		if moving, fixed := gap.Partition(func(*ir.Value) bool { return true }); !slices.ContainsFunc(moving.Terms, func(t poly.Term) bool { return t.Coef < 0 }) {
			if least, _ := fixed.Constant(); least > 0 && claim.NonNegative(moving) {
				return claim, true
			}
		}
	}
	return nil, false
}

// ordered is the system in which one side's iteration comes before the other's.
func (p *pair) ordered(earlier, later side) affine.Set {
	order := affine.Set{affine.Less(p.index(earlier), p.index(later))}
	for _, s := range p.strided {
		of := func(m poly.Monomial, at side) affine.Expr { return affine.Term(1, p.variable(m, at)) }
		order = append(order, affine.LessEq(of(s.product, earlier).Plus(of(s.factor, shared)), of(s.product, later)))
	}
	return slices.Concat(p.system, order)
}

func (p *pair) disproved() bool {
	return p.ordered(first, second).IsEmpty() == affine.Yes && p.ordered(second, first).IsEmpty() == affine.Yes
}

// exclude requires the region's inputs to avoid the values for which a dependence runs from earlier to later.
func (p *pair) exclude(earlier, later side) bool {
	system := p.ordered(earlier, later)
	if system.IsEmpty() == affine.Yes {
		return true
	}
	shadow, ok := system.Shadow(p.isShared)
	if !ok {
		return false
	}
	depends := ir.True
	for _, constraint := range shadow {
		if p.longLoops.Implies(constraint) {
			continue
		}
		holds, ok := p.claim.Compare(p.polyOf(constraint.Expr), constraint.Equality)
		if !ok {
			return false
		}
		depends = p.g.Before.Op(ir.And, depends, holds)
	}
	p.claim.Require(p.g.Before.Op(ir.Not, depends))
	return depends != ir.True
}

func describe(g *guard.Guard, loop *ir.Stmt, write, other Access) (reason string) {
	fromData := func(v *ir.Value) bool { return g.Inside(loop)(v) && g.LoopOf(v) == nil }
	switch {
	case g.Polys.Of(write.Offset()).Any(fromData) && !other.Writes() && loop == g.Loop: // no other can be a histogram
		return fmt.Sprintf("%s at %s may repeat an index, and is not updated by one of + * min max & | ^ alone", write.Text, write.Pos)
	case g.Polys.Of(write.Offset()).Any(fromData):
		return fmt.Sprintf("%s at %s may repeat an index; if it cannot, add //futgen:independent", write.Text, write.Pos)
	case write.Stmt == other.Stmt:
		return fmt.Sprintf("several iterations may write the same element through %s at %s", write.Text, write.Pos)
	case other.Writes():
		return fmt.Sprintf("%s at %s may write what another iteration writes to %s at %s", other.Text, other.Pos, write.Text, write.Pos)
	}
	return fmt.Sprintf("%s at %s may read what another iteration writes to %s at %s", other.Text, other.Pos, write.Text, write.Pos)
}
