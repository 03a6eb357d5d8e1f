package contract

import (
	"maps"
	"math/bits"
	"slices"

	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/ir/lanes"
)

// The sizes from which packing pays, and up to which its scratch memory is reasonable.
const (
	minSide    = 16
	minSteps   = 48 * 48 * 48
	minPacked  = 32 * 32 // elements
	maxColumns = 1 << 16
	maxPacked  = 1 << 26 // elements
	maxIndex   = 1 << 40

	// Transposing a right operand is dear, and long inner products of rows are fast as they are.
	minRowsIfTransposed = 48
	longDepth           = 128

	// A scalar that is carried along a row may keep the collapsed nest out of vectors, which takes more to repay.
	minDepthIfCarried = 128
)

// A span is a range of indices.
type span struct{ lo, hi *ir.Value }

func (s span) length(b *ir.Builder) *ir.Value { return b.Op(ir.Sub, s.hi, s.lo) }

// A shape is the iterations of a contraction, in values from before the nest: a box, or one that is cut to a
// triangle or trapezium because one bound of the columns moves with the row.
type shape struct {
	rows, columns, depth span       // the columns are those of the widest row
	widest               *ir.Value  // that row, whose columns include every other's
	loSlope, hiSlope     int64      // how the bounds of the columns grow from row to row
	quick                []*ir.Stmt // the assumptions that turn small calls away
}

func (s *shape) isBox() bool { return s.loSlope == 0 && s.hiSlope == 0 }

// columnsOf builds the columns of a row.
func (s *shape) columnsOf(b *ir.Builder, row *ir.Value) span {
	shift := func(bound *ir.Value, slope int64) *ir.Value {
		return b.Op(ir.Add, bound, b.Op(ir.Mul, b.Op(ir.Sub, row, s.widest), ir.Int64(slope)))
	}
	return span{shift(s.columns.lo, s.loSlope), shift(s.columns.hi, s.hiSlope)}
}

// hasColumns builds whether a row is not empty.
func (s *shape) hasColumns(b *ir.Builder, row *ir.Value) *ir.Value {
	if s.isBox() {
		return ir.True
	}
	columns := s.columnsOf(b, row)
	return b.Op(ir.Lt, columns.lo, columns.hi)
}

// slope returns how a bound grows with the row, and whether it is an invariant plus that multiple of the row.
func (c *contraction) slope(bound *ir.Value) (int64, bool) {
	polys := c.g.Polys
	step, rest := polys.Of(bound).Divide(polys.Index(c.row))
	slope, fixed := step.Constant()
	return slope, fixed && !rest.Any(c.g.Varies)
}

// slopes returns the slopes of the bounds of the columns, if they cut a triangle, and else zeros.
func (c *contraction) slopes() (lo, hi int64) {
	lo, loFits := c.slope(c.column.Lo())
	hi, hiFits := c.slope(c.column.Hi())
	if !loFits || !hiFits || max(lo, -lo)+max(hi, -hi) != 1 {
		return 0, 0
	}
	return lo, hi
}

// isMeasurable reports whether the guard can find the shape. Apart from a triangle's, bounds may vary only by being
// read from memory, as the length of a row is, and only with one loop: the guard tests that they do not in fact.
func (c *contraction) isMeasurable() bool {
	before, three := c.newSlicer(c.g.Loop), c.set(c.three()...)
	loSlope, hiSlope := c.slopes()
	for _, loop := range c.loops {
		if c.g.Invariant(loop.Lo(), loop.Hi()) || loop == c.column && loSlope != hiSlope {
			continue
		}
		indices, isIndex := c.indicesOf(loop.Lo(), loop.Hi()), func(v *ir.Value) bool { return c.g.LoopOf(v) != nil }
		if !three.has(indices) || bits.OnesCount64(uint64(indices)) != 1 ||
			c.g.Polys.Of(loop.Lo()).Any(isIndex) || c.g.Polys.Of(loop.Hi()).Any(isIndex) ||
			!before.canCompute(loop.Lo(), loop.Hi()) || !before.canCheck(c.g.Loop.BlockOf(loop)) {
			return false
		}
	}
	return true
}

// A surveyor adds to the guard the tests that the nest has a shape, and that it is worth blocking.
type surveyor struct {
	*contraction
	*shape
	b      *ir.Builder
	before *slicer
	spans  map[*ir.Stmt]span
	anchor point // an iteration that the source runs, in the widest row
}

func (c *contraction) measure() *shape {
	s := &surveyor{c, &shape{}, c.g.Before, c.newSlicer(c.g.Loop), map[*ir.Stmt]span{}, point{}}
	s.loSlope, s.hiSlope = c.slopes()
	when, _ := c.g.Conditions(c.path)
	s.b.Assume(when, ir.Needs(ir.EnoughWork, "the product is reached"))
	for _, loop := range c.loops {
		s.survey(loop)
	}
	s.rows, s.columns, s.depth = s.spans[c.row], s.spans[c.column], s.spans[c.fold]
	s.assumeWorthwhile()
	return s.shape
}

// survey finds the span of a loop, given those of the loops around it.
func (s *surveyor) survey(loop *ir.Stmt) {
	b, own := s.b, span{loop.Lo(), loop.Hi()}
	sloped := loop == s.column && !s.isBox()
	switch {
	case sloped:
		at := func(bound *ir.Value, slope int64) *ir.Value {
			_, fixed := s.g.Polys.Of(bound).Partition(s.g.Varies)
			return b.Op(ir.Add, fixed.Emit(b), b.Op(ir.Mul, s.widest, ir.Int64(slope)))
		}
		own = span{at(own.lo, s.loSlope), at(own.hi, s.hiSlope)}
	case !s.g.Invariant(own.lo, own.hi):
		own = s.boundsAt(b, loop, s.anchor)
		b.Assume(s.isConstant(loop, own), ir.Needs(ir.Premise, "every run of the loop at "+loop.Pos.String()+" is equally long"))
	}

	least := int64(1)
	if slices.Contains(s.three(), loop) {
		least = minSide
	}
	if loop == s.fold && len(ir.Scalars(s.column.Results)) > 0 {
		least = minDepthIfCarried
	}
	s.assumeLarge(b.Op(ir.Le, ir.Int64(least), own.length(b)))
	isSmall := func(v *ir.Value) *ir.Value {
		return b.Op(ir.And, b.Op(ir.Lt, ir.Int64(-maxIndex), v), b.Op(ir.Lt, v, ir.Int64(maxIndex)))
	}
	b.Assume(b.Op(ir.And, isSmall(own.lo), isSmall(own.hi)), ir.Needs(ir.NoOverflow, "the indices of the product do not overflow"))

	s.spans[loop], s.anchor[loop] = own, own.lo
	if loop == s.row {
		if s.hiSlope > s.loSlope {
			s.anchor[loop] = b.Op(ir.Sub, own.hi, ir.Int64(1))
		}
		s.widest = s.anchor[loop]
	}
	if sloped {
		s.columns = own
		s.assumeFull()
	}
}

// assumeFull requires that a triangle has no empty rows, or one if the source does nothing over k in it.
func (s *surveyor) assumeFull() {
	b, least := s.b, int64(1)
	if s.encloses(s.column, s.fold) {
		least = 0
	}
	narrowest := b.Op(ir.Sub, s.columns.length(b), b.Op(ir.Sub, s.spans[s.row].length(b), ir.Int64(1)))
	b.Assume(b.Op(ir.Le, ir.Int64(least), narrowest), ir.Needs(ir.EnoughWork, "the rows of the triangle are not empty"))
}

func (s *surveyor) boundsAt(b *ir.Builder, loop *ir.Stmt, at point) span {
	bounds := s.before.compute(b, at, s.g.Loop.BlockOf(loop), loop.Lo(), loop.Hi())
	return span{bounds[0], bounds[1]}
}

// isConstant builds whether a loop has the same span in every iteration of the one that its bounds depend on.
func (s *surveyor) isConstant(loop *ir.Stmt, want span) *ir.Value {
	over := s.loops[bits.TrailingZeros64(uint64(s.indicesOf(loop.Lo(), loop.Hi())))]
	scan := s.b.Loop(s.spans[over].lo, s.spans[over].hi)
	soFar, always := scan.Carry(ir.True)
	b, at, reached := s.b.In(scan.Body()), maps.Clone(s.anchor), ir.True
	if at[over] = scan.Index(); over == s.row && s.encloses(s.column, loop) {
		if reached = s.hasColumns(b, scan.Index()); !s.isBox() {
			at[s.column] = s.columnsOf(b, scan.Index()).lo
		}
	}
	scan.Nexts()[0] = b.If(reached, func(b *ir.Builder) []*ir.Value {
		got := s.boundsAt(b, loop, at)
		return []*ir.Value{b.Op(ir.And, soFar, b.Op(ir.And, b.Op(ir.Eq, got.lo, want.lo), b.Op(ir.Eq, got.hi, want.hi)))}
	}, func(*ir.Builder) []*ir.Value { return []*ir.Value{soFar} })[0]
	return always
}

func (s *surveyor) assumeWorthwhile() {
	b := s.b
	s.assumeLarge(b.Op(ir.Le, ir.Float(ir.F64, minSteps), volume(b, s.rows, s.columns, s.depth)))
	s.assumeLarge(b.Op(ir.Le, ir.Float(ir.F64, minPacked), volume(b, s.columns, s.depth)))
	if s.transposes() {
		s.assumeLarge(b.Op(ir.Or, b.Op(ir.Le, ir.Int64(minRowsIfTransposed), s.rows.length(b)), b.Op(ir.Lt, s.depth.length(b), ir.Int64(longDepth))))
	}
	b.Assume(b.Op(ir.And, b.Op(ir.Le, s.columns.length(b), ir.Int64(maxColumns)), b.Op(ir.Le, volume(b, s.columns, s.depth), ir.Float(ir.F64, maxPacked))),
		ir.Needs(ir.Premise, "the packed operand is not huge"))
}

func (s *surveyor) assumeLarge(ok *ir.Value) {
	s.b.Assume(ok, ir.Needs(ir.EnoughWork, "the product is large enough to block"))
	s.quick = append(s.quick, s.b.Block.Stmts[len(s.b.Block.Stmts)-1])
}

// transposes reports whether some right operand is read from memory in which the columns are not adjacent.
func (c *contraction) transposes() bool {
	shapes := lanes.Analyze(c.column)
	return slices.ContainsFunc(c.ahead.stmts, func(s *ir.Stmt) bool {
		return s.Op == ir.Load && c.indicesOf(s.Result()).has(c.set(c.fold, c.column)) && shapes.Address(s).Stride != int64(s.Result().Type.Size())
	})
}

// volume builds the product of the lengths of some spans, as an F64.
func volume(b *ir.Builder, spans ...span) *ir.Value {
	product := ir.Float(ir.F64, 1)
	for _, s := range spans {
		product = b.Op(ir.Mul, product, b.Convert(ir.F64, s.length(b)))
	}
	return product
}
