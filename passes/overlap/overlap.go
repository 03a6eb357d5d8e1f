// Package overlap completes the guard with the tests that memory which the region writes is not reached in any
// other way. Every earlier pass has taken that for granted.
//
// Two pieces of memory pass if the bytes that the nest touches in them are disjoint. They also pass if they are the
// very same slice, provided that no pass has reordered their accesses and that this creates no dependence between
// iterations: so scale(x, x) stays fast, and smooth(x, x) does not. Rows that are written must also be distinct.
package overlap

import (
	"cmp"
	"slices"

	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/ir/depend"
	"github.com/futgen/futgen/ir/guard"
	"github.com/futgen/futgen/ir/poly"
)

const (
	// maxTests bounds the pairs of pieces that one guard tests.
	maxTests = 2_000
	// These bound the pairs of accesses examined to let slices coincide: for two of them, and for all.
	maxComparisons    = 400
	maxAllComparisons = 20_000
)

// A piece is a depend.Piece with its accesses.
type piece struct {
	depend.Piece
	accesses []depend.Access
	written  bool
	extent   *ir.Value
}

// Run runs the pass.
func Run(p *ir.Program) error {
	g, err := guard.Open(p.Region())
	if err != nil {
		return err
	}
	defer g.Close()
	pieces, tests, comparisons := piecesOf(g), 0, 0
	for k, x := range pieces {
		if x.Rows && x.written {
			if err := x.measure(g); err != nil {
				return err
			}
			g.Before.Assume(g.Before.Op(ir.Distinct, x.extent), ir.Needs(ir.Premise, "the rows of "+x.Memory.Name+" do not overlap"))
		}
		for _, y := range pieces[:k] {
			if !needsTest(x, y) {
				continue
			} else if tests++; tests > maxTests {
				return ir.Exceeds(maxTests, "pairs of slices to test for overlap")
			}
			pairs := len(x.accesses) * len(y.accesses)
			mayCoincide := pairs <= maxComparisons && comparisons+pairs <= maxAllComparisons
			if mayCoincide {
				comparisons += pairs
			}
			if err := separate(g, x, y, mayCoincide); err != nil {
				return err
			}
		}
	}
	return nil
}

// piecesOf groups the accesses of a region, but for those to memory that its nest allocates.
func piecesOf(g *guard.Guard) (all []*piece) {
	for _, a := range depend.Accesses(g) {
		if a.Allocs != nil {
			continue
		}
		at := slices.IndexFunc(all, func(p *piece) bool { return p.Piece == a.Piece })
		if at < 0 {
			at, all = len(all), append(all, &piece{Piece: a.Piece})
		}
		all[at].accesses, all[at].written = append(all[at].accesses, a), all[at].written || a.Writes()
	}
	return all
}

// measure builds the extent of p, once.
func (p *piece) measure(g *guard.Guard) error {
	if p.extent != nil {
		return nil
	}
	if p.extent = extentOf(g, p.accesses); p.extent == nil {
		return ir.Decline("%s at %s is reached in a way that the guard cannot test for overlap", p.accesses[0].Text, p.accesses[0].Pos)
	}
	p.extent.Name = p.Memory.Name + " bytes"
	if p.Rows && !g.Loop.Body().HasLoop() {
		return ir.Decline("testing the rows of %s for overlap would take longer than the loop", p.Memory.Name)
	}
	return nil
}

func needsTest(x, y *piece) bool {
	isKnownApart := x.Memory != y.Memory && (x.Memory.Fresh || y.Memory.Fresh || x.Memory.Apart && y.Memory.Apart)
	return (x.written || y.written) && !isKnownApart
}

func separate(g *guard.Guard, x, y *piece, mayCoincide bool) error {
	if err := cmp.Or(y.measure(g), x.measure(g)); err != nil {
		return err
	}
	first, second := y.Memory.Name, x.Memory.Name
	if x.Memory == y.Memory { // as after a swap
		first, second = cmp.Or(y.Pointer.Name, first), cmp.Or(x.Pointer.Name, second)
	}
	b, need := g.Before, ir.NeedsApart(first, second, false)
	ok := b.Op(ir.Disjoint, y.extent, x.extent)
	if mayCoincide {
		if same := coincidence(g, x, y); same != nil {
			ok, need = b.Op(ir.Or, ok, same), ir.NeedsApart(first, second, true)
		}
	}
	b.Assume(ok, need)
	return nil
}

// coincidence builds the test that two pieces are the same, if the region is right when they are.
func coincidence(g *guard.Guard, x, y *piece) *ir.Value {
	if x.Rows != y.Rows || x.Memory.Layout != y.Memory.Layout {
		return nil
	}
	if x.Memory != y.Memory && (x.Memory.Alone || y.Memory.Alone) {
		return nil
	}
	claim := g.Claim()
	for _, a := range x.accesses {
		for _, b := range y.accesses {
			if !a.Writes() && !b.Writes() || a.Array().Elem != b.Array().Elem {
				continue
			}
			b = aligned(g, claim, a, b)
			for _, step := range a.Path {
				if loop := step.Stmt; loop.Op == ir.Screma && b.Path.Holds(loop) {
					needs, ok := depend.Apart(g, loop, a, b)
					if !ok {
						return nil
					}
					claim.Include(needs)
				}
			}
		}
	}
	b := g.Before
	if x.Rows {
		all := extentOf(g, slices.Concat(x.accesses, y.accesses))
		if all == nil {
			return nil
		}
		claim.Require(b.Op(ir.Distinct, all))
	}
	return b.Op(ir.And, b.Op(ir.Eq, y.Pointer, x.Pointer), claim.Condition())
}

// aligned handles accesses with strides of their own, as in dst.Pix[y*dst.Stride+x] and src.Pix[y*src.Stride+x]. Where
// the pieces are the same, so are most likely the strides. It claims that, and returns b with its offset in terms of a's.
func aligned(g *guard.Guard, claim *guard.Claim, a, b depend.Access) depend.Access {
	gap := g.Polys.Of(b.Offset()).Minus(g.Polys.Of(a.Offset()))
	moving, fixed := gap.Partition(g.Varies)
	if a.Piece.Rows || gap.TooBig || len(moving.Terms) == 0 {
		return b
	}
	shift, constant := fixed.Partition(func(*ir.Value) bool { return true })
	zeros := []poly.Poly{shift}
	for len(moving.Terms) > 0 {
		index := slices.DeleteFunc(slices.Clone(moving.Terms[0].Monomial), func(a poly.Atom) bool { return !g.Varies(a.Value) })
		var stride poly.Poly
		stride, moving = moving.Divide(index)
		isNegative := func(t poly.Term) bool { return t.Coef < 0 }
		if stride.Any(g.Varies) || len(stride.Terms) != 2 || isNegative(stride.Terms[0]) == isNegative(stride.Terms[1]) {
			return b
		}
		zeros = append(zeros, stride)
	}
	by, _ := constant.Constant()
	if g.Polys.Of(a.Offset()).Add(by).TooBig {
		return b
	}
	for _, zero := range zeros {
		claim.Require(g.Before.Op(ir.Eq, zero.Emit(g.Before), ir.Int64(0)))
	}
	access := *b.Stmt
	access.Args = []*ir.Value{b.Args[0], b.Base(), (&ir.Builder{Block: &ir.Block{}}).Op(ir.Add, a.Offset(), ir.Int64(by))}
	b.Stmt = &access
	return b
}
