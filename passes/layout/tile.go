package layout

import (
	"slices"

	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/ir/guard"
)

// A tiler builds the tiled nest beside the original, which it changes only in commit.
type tiler struct {
	program     *ir.Program
	g           *guard.Guard
	tiles       *ir.Stmt
	first, last *ir.Value // of a tile
	lanes       *ir.Stmt
}

// newTiler starts a loop over tiles of some iterations.
func newTiler(p *ir.Program, g *guard.Guard, size int64) *tiler {
	loop, before := g.Loop, g.Before
	count := before.Pieces(before.Op(ir.Sub, loop.Hi(), loop.Lo()), ir.Int64(size))

	t := &tiler{program: p, g: g, tiles: ir.Subst{}.CloneStmt(loop)}
	t.tiles.Args[0], t.tiles.Args[1], t.tiles.Index().Name = ir.Int64(0), count, "tile"
	t.tiles.Body().Stmts = nil
	b := before.In(t.tiles.Body())
	t.first = b.Op(ir.Add, loop.Lo(), b.Op(ir.Mul, t.tiles.Index(), ir.Int64(size)))
	t.last = b.Op(ir.Add, t.first, b.Op(ir.Min, ir.Int64(size), b.Op(ir.Sub, loop.Hi(), t.first)))
	return t
}

// either makes a tile run a new version if c holds, and else the original loop.
func (t *tiler) either(c *ir.Value, version func(*ir.Builder) []*ir.Value) {
	copy(t.tiles.Nexts(), t.g.Before.In(t.tiles.Body()).If(c, version, func(b *ir.Builder) []*ir.Value {
		plain := t.overTile(b, ir.Subst{})
		plain.MakeSequential()
		return plain.Results
	}))
}

// areShort builds whether there are enough rows to transpose, and none is too long.
func areShort(g *guard.Guard, rows []row) *ir.Value {
	b := g.Before
	short := b.Op(ir.Le, ir.Int64(tileSize/2), b.Op(ir.Sub, g.Loop.Hi(), g.Loop.Lo()))
	for _, r := range rows {
		length := b.Trips(r.along)
		short = b.Op(ir.And, short, b.Op(ir.Le, b.Convert(ir.U64, length), ir.Const(ir.U64, longestRow)))
	}
	return short
}

func (t *tiler) commit() {
	g := t.g
	g.Close()
	body, results := g.Func.Body, ir.Subst{}
	body.Stmts[slices.Index(body.Stmts, g.Loop)] = t.tiles
	results.Bind(g.Loop.Results, t.tiles.Results)
	results.Apply(body)
}

// overTile adds a copy of the original loop that runs over one tile. m learns the copy of each value.
func (t *tiler) overTile(b *ir.Builder, m ir.Subst) *ir.Stmt {
	loop := m.CloneStmt(t.g.Loop)
	loop.Args, loop.Flags = append([]*ir.Value{t.first, t.last}, t.tiles.Carried()...), loop.Flags&^ir.Nest
	b.Append(loop)
	return loop
}

// A buffer is scratch memory that holds rows of one value for each iteration of a tile.
type buffer struct{ array, memory *ir.Value }

func newBuffer(b *ir.Builder, like *ir.Value, rows int64) buffer {
	array, memory := b.Scratch("tile", like.Type, ir.Int64(rows*tileSize))
	return buffer{array, memory}
}

// at builds the operands of an access to a buffer, for a row of it and an iteration of the original loop.
func (t *tiler) at(b *ir.Builder, buf buffer, row, index *ir.Value) []*ir.Value {
	element := b.Op(ir.Add, b.Op(ir.Mul, row, ir.Int64(tileSize)), b.Op(ir.Sub, index, t.first))
	return []*ir.Value{buf.array, buf.memory, b.Op(ir.Mul, element, ir.Int64(int64(buf.array.Array.Elem.Size())))}
}

// transposed builds the version of a tile that packs its rows.
func (t *tiler) transposed(b *ir.Builder, head []*ir.Stmt, rows []row) []*ir.Value {
	var buffers []buffer
	for _, r := range rows {
		buffers = append(buffers, t.pack(b, r))
	}
	m := ir.Subst{}
	t.lanes = t.overTile(b, m)
	t.lanes.Flags |= ir.Lanes
	for k, r := range rows {
		load, address := m[r.load.Result()].Def, b.In(&ir.Block{})
		load.Args = t.at(address, buffers[k], address.Op(ir.Sub, m[r.along.Index()], r.along.Lo()), t.lanes.Index())
		t.lanes.InsertBefore(load, address.Block.Stmts...)
	}
	if len(head) == len(t.g.Loop.Body().Stmts) {
		return t.lanes.Results
	}
	return t.dissect(b, len(head), m)
}

// pack copies the rows of a tile into a new buffer, if the original loop would read them.
func (t *tiler) pack(b *ir.Builder, r row) buffer {
	buf, reached := newBuffer(b, r.load.Result(), longestRow), ir.True
	for _, step := range r.path {
		c := step.Stmt.Args[0]
		if s := step.Stmt; s.Op != ir.If {
			c = b.Op(ir.Lt, s.Lo(), s.Hi())
		} else if step.Block == s.Blocks[1] {
			c = b.Op(ir.Not, c)
		}
		reached = b.Op(ir.And, reached, c)
	}
	end := b.Op(ir.Select, reached, r.along.Hi(), r.along.Lo())
	across := b.Loop(t.first, t.last)
	across.MakeMap()
	walk := b.In(across.Body()).Loop(r.along.Lo(), end)
	b = b.In(walk.Body())
	x := b.Op(ir.Load, r.load.Args[0], r.load.Args[1], r.offset.Emit(b))
	b.Op(ir.Store, append(t.at(b, buf, b.Op(ir.Sub, walk.Index(), r.along.Lo()), across.Index()), x)...)
	ir.Subst{t.g.Loop.Index(): across.Index(), r.along.Index(): walk.Index()}.Apply(across.Body())
	return buf
}

// dissect cuts the lane loop down to the first statements of the original, and adds a loop for the others. What the
// second needs from the first, and cannot cheaply compute again, passes through buffers.
func (t *tiler) dissect(b *ir.Builder, cut int, inLanes ir.Subst) []*ir.Value {
	original, inRest, passed := t.g.Loop.Body().Stmts, ir.Subst{}, ir.Subst{}
	lanes := t.lanes
	b.Block.Stmts = b.Block.Stmts[:len(b.Block.Stmts)-1]
	rest := t.overTile(b.In(&ir.Block{}), inRest)
	rest.MakeSequential()

	// The packing has added statements, but only inside loops, so the outermost block still lines up.
	lanes.Body().Stmts = lanes.Body().Stmts[:cut]
	lanes.Args, lanes.Results, lanes.Blocks[1], lanes.Blocks[2] = lanes.Args[:2], nil, &ir.Block{}, &ir.Block{}
	lanes.Body().Params, lanes.Body().Yield = lanes.Body().Params[:1], lanes.Body().Yield[:1]
	uses := t.g.Loop.Body().CountUses()
	store, load := b.In(lanes.Body()), b.In(&ir.Block{})
	for k, s := range original[:cut] {
		if len(s.Blocks) == 0 {
			load.Append(rest.Body().Stmts[k])
			continue
		}
		for _, v := range s.Results {
			if uses[v] == 0 {
				continue
			}
			buf := newBuffer(b, v, 1)
			store.Op(ir.Store, append(t.at(store, buf, ir.Int64(0), lanes.Index()), inLanes[v])...)
			passed[inRest[v]] = load.Op(ir.Load, t.at(load, buf, ir.Int64(0), rest.Index())...)
		}
	}
	rest.Body().Stmts = append(load.Block.Stmts, rest.Body().Stmts[cut:]...)
	passed.Apply(rest.Body())
	b.Append(lanes)
	b.Append(rest)
	takeColumns(t.program, b, rest)
	return rest.Results
}
