package contract

import (
	"slices"

	"github.com/futgen/futgen/ir"
)

const (
	stripRows    = 6   // their totals take 12 of 16 vector registers, or 24 of 32
	panelBytes   = 256 // the width of a panel: four of the widest vectors
	laneMultiple = 16  // panels are padded to this, so that the kernel has no tail
	roundSteps   = 4   // the steps in an iteration of the kernel's loop, if they are so short that counting would show
	shortStep    = 2   // statements
	slabDepth    = 384 // the steps that a total takes in registers
	leftStride   = slabDepth + laneMultiple

	// The rows in a block. More of them reuse a panel more often, and fewer balance the cores better.
	minBlockRows = 4 * stripRows
	maxBlockRows = 16 * stripRows
	wantedBlocks = 12

	sharedSteps    = 1 << 19 // the steps that repay handing a block to another core
	sharedElements = 1 << 14 // likewise, the elements packed
)

// A blocker builds the blocked form of a contraction. In its scratch memory, indices count from the shape's corner.
type blocker struct {
	*contraction
	*shape
	width  int64     // the columns in a panel
	padded *ir.Value // the columns in all of them

	panels []matrix // the right operands: a row for each k of the first panel, then of the second, and so on
	strips []matrix // the left operands of one block and slab
	totals matrix   // of one block
}

func block(c *contraction, s *shape) {
	f, b := c.g.Func, &ir.Builder{Block: &ir.Block{}, Pos: c.top.Pos}
	bl := &blocker{contraction: c, shape: s, width: panelBytes / int64(max(4, c.old.Type.Size()))}
	bl.padded = roundUp(b, s.columns.length(b), laneMultiple)
	bl.packRight(b)

	blocks, body, rows := eachPiece(b, "block", s.rows, bl.blockRows(b))
	bl.multiply(body, rows)
	results := distribute(blocks, rows, c.row)
	replace(f, c.top, b.Block.Stmts...)
	body.Append(c.top)
	results.Apply(f.Body)
	bl.collapse(rows)
	if c.g.Loop != c.top && c.isIndependent(c.g.Loop) {
		bl.shareBatch()
	}
}

// blockRows builds the number of rows in a block.
func (bl *blocker) blockRows(b *ir.Builder) *ir.Value {
	balanced := b.Op(ir.Min, b.Op(ir.Max, divideUp(b, bl.rows.length(b), ir.Int64(wantedBlocks)), ir.Int64(minBlockRows)), ir.Int64(maxBlockRows))
	worthSharing := b.Op(ir.Div, ir.Int64(sharedSteps), b.Op(ir.Mul, bl.columns.length(b), bl.depth.length(b)))
	return roundUp(b, b.Op(ir.Max, balanced, worthSharing), stripRows)
}

// shareBatch shares the outermost loop around the products instead, unless each has blocks enough of its own.
func (bl *blocker) shareBatch() {
	f, batch := bl.g.Func, bl.g.Loop
	b, all := &ir.Builder{Block: &ir.Block{}, Pos: batch.Pos}, span{batch.Lo(), batch.Hi()}
	isSmall := b.Op(ir.Lt, divideUp(b, bl.rows.length(b), bl.blockRows(b)), all.length(b))
	pieces, body, piece := eachPiece(b, "products", all, b.Op(ir.Select, isSmall, ir.Int64(1), all.length(b)))
	results := distribute(pieces, piece, batch)
	replace(f, batch, b.Block.Stmts...)
	body.Append(batch)
	results.Apply(f.Body)
}

// packRight copies the right operands into panels, whose padding is zero.
func (bl *blocker) packRight(b *ir.Builder) {
	width, depth := ir.Int64(bl.width), bl.depth.length(b)
	count := divideUp(b, bl.padded, width)
	// A gang takes a cache line of each row. With five lines to a row, those spread over all of the cache.
	bl.panels = matrices(b, "panels", bl.right, b.Op(ir.Mul, count, depth), ir.Int64(bl.width+bl.width/4))

	// A task takes every panel for a few k. So it reads whole rows if they lie along j, and whole cache lines if not.
	tasks, b, slab := eachPiece(b, "task", bl.depth, roundUp(b, divideUp(b, ir.Int64(sharedElements), bl.padded), laneMultiple))
	share(tasks)
	panel, b, columns := eachPiece(b, "panel", bl.columns, width)
	k, b := each(b, bl.fold.Index().Name, slab)
	row, used := b.Op(ir.Add, b.Op(ir.Mul, panel.Index(), depth), b.Op(ir.Sub, k.Index(), bl.depth.lo)), columns.length(b)

	j, body := eachApart(b, bl.column.Index().Name, columns)
	at := point{bl.row: bl.widest, bl.column: j.Index(), bl.fold: k.Index()}
	for n, x := range bl.ahead.compute(body, at, bl.path.Block(), bl.right...) {
		bl.panels[n].store(body, bl.panels[n].element(body, row, body.Op(ir.Sub, j.Index(), columns.lo)), x)
	}
	pad, body := each(b, "pad", span{used, roundUp(b, used, laneMultiple)})
	for _, m := range bl.panels {
		m.store(body, m.element(body, row, pad.Index()), ir.Zero(m.elem()))
	}
}

// multiply computes the totals of a block of rows.
func (bl *blocker) multiply(b *ir.Builder, rows span) {
	height := roundUp(b, rows.length(b), stripRows)
	// An odd number of cache lines from row to row keeps the rows from competing for a place in the cache.
	bl.totals = newMatrix(b, "totals", bl.old.Type, height, b.Op(ir.Or, bl.padded, ir.Int64(laneMultiple)))
	bl.strips = matrices(b, "strips", bl.left, height, ir.Int64(leftStride))
	bl.seed(b, rows, height)

	first, last := bl.columnsOf(b, rows.lo), bl.columnsOf(b, b.Op(ir.Sub, rows.hi, ir.Int64(1)))
	from := b.Op(ir.Sub, b.Op(ir.Min, first.lo, last.lo), bl.columns.lo)
	to := roundUp(b, b.Op(ir.Sub, b.Op(ir.Max, first.hi, last.hi), bl.columns.lo), laneMultiple)

	depth, width := bl.depth.length(b), ir.Int64(bl.width)
	_, b, slab := eachPiece(b, "slab", bl.depth, roundUp(b, divideUp(b, depth, divideUp(b, depth, ir.Int64(slabDepth))), roundSteps))
	bl.packLeft(b, rows, height, slab)
	panel, b := each(b, "panel", span{b.Op(ir.Div, from, width), divideUp(b, to, width)})
	column := b.Op(ir.Mul, panel.Index(), width)
	lanes := b.Op(ir.Min, width, b.Op(ir.Sub, to, column))
	panelRow := b.Op(ir.Add, b.Op(ir.Mul, panel.Index(), depth), b.Op(ir.Sub, slab.lo, bl.depth.lo))
	lane, b := eachApart(b, "lane", upTo(lanes))
	lane.Flags |= ir.Lanes
	strip, b := each(b, "strip", upTo(b.Op(ir.Div, height, ir.Int64(stripRows))))
	bl.tile(b, b.Op(ir.Mul, strip.Index(), ir.Int64(stripRows)), b.Op(ir.Add, column, lane.Index()), bl.panels[0].element(b, panelRow, lane.Index()), slab.length(b))
}

// seed gives the totals their first values.
func (bl *blocker) seed(b *ir.Builder, rows span, height *ir.Value) {
	count := b.Op(ir.Mul, height, bl.totals.stride)
	if !bl.ahead.inside[bl.start] {
		bl.totals.fill(b, ir.Int64(0), count, bl.start)
		return
	}
	bl.totals.fill(b, ir.Int64(0), count, ir.Zero(bl.old.Type))
	i, b := each(b, bl.row.Index().Name, rows)
	j, b := eachApart(b, bl.column.Index().Name, bl.columnsOf(b, i.Index()))
	start := bl.ahead.compute(b, point{bl.row: i.Index(), bl.column: j.Index(), bl.fold: bl.depth.lo}, bl.path.Block(), bl.start)[0]
	bl.totals.store(b, bl.totalAt(b, rows, i.Index(), j.Index()), start)
}

func (bl *blocker) totalAt(b *ir.Builder, rows span, i, j *ir.Value) *ir.Value {
	return bl.totals.element(b, b.Op(ir.Sub, i, rows.lo), b.Op(ir.Sub, j, bl.columns.lo))
}

// packLeft copies the left operands of a block and slab. Rows that the source does not multiply are zero.
func (bl *blocker) packLeft(b *ir.Builder, rows span, height *ir.Value, slab span) {
	row, b := each(b, "row", upTo(height))
	i := b.Op(ir.Add, rows.lo, row.Index())
	b.If(b.Op(ir.And, b.Op(ir.Lt, i, rows.hi), bl.hasColumns(b, i)), func(b *ir.Builder) []*ir.Value {
		j := bl.columnsOf(b, i).lo
		k, b := eachApart(b, bl.fold.Index().Name, slab)
		for n, x := range bl.ahead.compute(b, point{bl.row: i, bl.column: j, bl.fold: k.Index()}, bl.path.Block(), bl.left...) {
			bl.strips[n].store(b, bl.strips[n].element(b, row.Index(), b.Op(ir.Sub, k.Index(), slab.lo)), x)
		}
		return nil
	}, func(b *ir.Builder) []*ir.Value {
		for _, m := range bl.strips {
			m.fill(b, row.Index(), slab.length(b), ir.Zero(m.elem()))
		}
		return nil
	})
}

// tile takes the totals of one strip and column through one slab. Its right operands start at an element of the panels.
func (bl *blocker) tile(b *ir.Builder, row, column, rightStart, depth *ir.Value) {
	corner, leftStart := bl.totals.element(b, row, column), bl.strips[0].element(b, row, ir.Int64(0))
	var elements, totals []*ir.Value
	for r := range int64(stripRows) {
		elements = append(elements, bl.totals.element(b, ir.Int64(r), corner))
		totals = append(totals, bl.totals.load(b, elements[r]))
	}
	run := func(rounds span, length int64) {
		loop, body := each(b, "round", rounds)
		for _, total := range totals {
			loop.Carry(total)
		}
		for n := range length {
			bl.step(body, loop.Nexts(), leftStart, rightStart, body.Op(ir.Add, body.Op(ir.Mul, loop.Index(), ir.Int64(length)), ir.Int64(n)))
		}
		totals = loop.Results
	}
	rest := upTo(depth)
	if len(bl.steps) <= shortStep {
		rounds := b.Op(ir.Div, depth, ir.Int64(roundSteps))
		run(upTo(rounds), roundSteps)
		rest.lo = b.Op(ir.Mul, rounds, ir.Int64(roundSteps))
	}
	run(rest, 1)
	for r, total := range totals {
		bl.totals.store(b, elements[r], total)
	}
}

// step advances the total of each row of a strip by the kth step of a slab.
func (bl *blocker) step(b *ir.Builder, totals []*ir.Value, leftStart, rightStart, k *ir.Value) {
	m := ir.Subst{}
	for n, v := range bl.right {
		m[v] = bl.panels[n].load(b, bl.panels[n].element(b, k, rightStart))
	}
	for r := range totals {
		for n, v := range bl.left {
			m[v] = bl.strips[n].load(b, bl.strips[n].element(b, ir.Int64(int64(r)), b.Op(ir.Add, leftStart, k)))
		}
		m[bl.old] = totals[r]
		for _, s := range bl.steps {
			b.Append(m.CloneStmt(s))
		}
		if totals[r] = m[bl.next]; bl.primitive() == ir.Add && bl.old.Type.IsFloat() {
			totals[r].Def.Flags |= ir.Fuse
		}
	}
}

// collapse replaces the loop over k by one iteration, in which the accumulator takes all its steps at once.
func (bl *blocker) collapse(rows span) {
	f, inner, m := bl.g.Func, bl.path.Block(), ir.Subst{}
	for _, s := range bl.ahead.checks(inner) {
		if s.Op == ir.Check && bl.indicesOf(s.Args[0]).has(bl.set(bl.fold)) { // packing has made it
			m[s.Result()] = s.Args[1]
			replace(f, s)
		}
	}
	b := &ir.Builder{Block: &ir.Block{}, Pos: bl.next.Def.Pos}
	total := bl.totals.load(b, bl.totalAt(b, rows, bl.row.Index(), bl.column.Index()))
	if bl.combine != 0 {
		total = b.Op(bl.combine, bl.old, total)
	}
	if bl.update != nil {
		bl.update.Args[3] = total
		replace(f, bl.update, append(b.Block.Stmts, bl.update)...)
	} else {
		inner.Stmts = append(inner.Stmts, b.Block.Stmts...)
		m[bl.old], m[ir.Scalars(bl.fold.Results)[0]] = ir.Scalars(bl.fold.Inits())[0], total
	}
	m[bl.fold.Index()] = bl.depth.lo
	replace(f, bl.fold, slices.Clone(bl.fold.Body().Stmts)...)
	m.Apply(f.Body)
}
