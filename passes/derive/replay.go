package derive

import (
	"slices"

	"github.com/futgen/futgen/ir"
)

// A run is a copy of one block of the function, its scope, that the reversal of that block follows.
//
// The run of the function's own block is the real one. Any other is a replay: it stores only to memory that is local to
// its scope, makes no checks, and takes from tapes what it could not compute again. What the reversal does not need of
// a replay is dead code.
type run struct {
	*reverser
	scope  *ir.Block
	replay bool
}

func (r run) stmts(b *ir.Builder, stmts []*ir.Stmt) {
	for _, s := range stmts {
		b := &ir.Builder{Block: b.Block, Pos: s.Pos}
		switch {
		case len(s.Blocks) > 0:
			r.control(b, s)
		case s.Op == ir.Check && r.replay:
			r.values[s.Result()] = r.values.Of(s.Args[1])
		case s.Op == ir.Store && !r.writes(arrayOf(s)):
		case r.isSaved(s.Result()):
			r.values[s.Result()] = r.recall(b, s.Result())
		default:
			clone := r.values.CloneStmt(s)
			if b.Append(clone); r.replay && s.IsAccess() {
				clone.Flags |= ir.Replayed
			}
		}
	}
}

func (r run) control(b *ir.Builder, s *ir.Stmt) {
	clone := b.Stmt(s.Op, r.values.Each(s.Args)...)
	clone.Flags = s.Flags
	for _, block := range s.Blocks {
		inner := &ir.Block{Params: ir.Likes(block.Params)}
		r.values.Bind(block.Params, inner.Params)
		r.stmts(b.In(inner), block.Stmts)
		inner.Yield, clone.Blocks = r.values.Each(block.Yield), append(clone.Blocks, inner)
	}
	for _, v := range s.Results {
		if r.values[v] = clone.AddResult(v); r.isSaved(v) && v.Type.IsFloat() {
			r.values[v] = r.recall(b, v)
		}
	}
}

func (r run) writes(array *ir.Array) bool {
	home := r.ofArray(array).home
	return home == r.scope || r.within(home, r.scope) && !r.isTape[array]
}

// isSaved reports whether a run around this one has saved v.
func (r run) isSaved(v *ir.Value) bool {
	t := r.tapes[v]
	return t != nil && !r.within(t.home, r.scope)
}

// recall builds the load of v from its tape.
func (r run) recall(b *ir.Builder, v *ir.Value) *ir.Value {
	t := r.tapes[v]
	part := func(v *ir.Value) *ir.Value {
		if r.isSaved(v) {
			return r.recall(b, v)
		}
		return r.values.Of(v)
	}
	size := int64(v.Type.Size())
	base := b.Window(part(t.pointer), part(t.count), size)
	saved := load(b, t.array, base, b.Op(ir.Mul, position(b, t.loops, r.values), ir.Int64(size)), t.array.Name)
	saved.Name, saved.Def.Flags = v.Name, ir.Replayed
	return saved
}

// countWhiles gives each While an index, which its tapes and its reversal need.
//
//	while c(x) { x = f(x) }    becomes    if c(x) { loop 0..∞ { x = f(x); go on if c(x) } }
func countWhiles(f *ir.Func) {
	whiles := slices.DeleteFunc(slices.Collect(f.Body.All()), func(s *ir.Stmt) bool { return s.Op != ir.While })
	for _, s := range slices.Backward(whiles) {
		inits, body, test := s.Args, s.Body(), s.Test()
		loop := &ir.Stmt{Op: ir.Loop, Args: append([]*ir.Value{ir.Int64(0), ir.Int64(endless)}, inits...), Blocks: []*ir.Block{body}, Pos: s.Pos, Flags: s.Flags}
		for _, v := range s.Results {
			loop.AddResult(v)
		}
		body.Params = append([]*ir.Value{{Type: ir.I64}}, body.Params...)
		body.Yield[0] = (&ir.Builder{Block: body, Pos: s.Pos}).If(loop.Again(),
			func(b *ir.Builder) []*ir.Value { return b.Inline(test, loop.Nexts()...) },
			func(*ir.Builder) []*ir.Value { return []*ir.Value{ir.False} })[0]
		newTree(f.Body).insertBefore(s, func(b *ir.Builder) { s.Args = b.Inline(test, inits...) })
		s.Op, s.Blocks = ir.If, []*ir.Block{{Stmts: []*ir.Stmt{loop}, Yield: slices.Clone(loop.Results)}, {Yield: inits}}
	}
}

// endless is a number of iterations that no loop lives to finish.
const endless = 1 << 60
