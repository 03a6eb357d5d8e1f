package unroll

import (
	"slices"

	"github.com/futgen/futgen/ir"
)

const (
	maxTightSize = 10 // statements, for four copies
	maxTinySize  = 6  // for eight
)

// Partly is the pass that unrolls a tight histogram or table look-up in part.
//
//	loop lo, hi (i) { B(i) }    becomes    loop 0, (hi-lo)/4 (k) { B(lo+4k); ...; B(lo+4k+3) }; loop the rest (i) { B(i) }
//
// Such a loop has no vector form, and Go does not align loops: one of four instructions takes up to twice as long
// when it happens to lie across a cache line. A long histogram of bytes also gets several tables: see tables.go.
func Partly(p *ir.Program) error {
	for _, f := range p.Funcs {
		if f.Kind == ir.Kernel {
			continue
		}
		for _, loop := range slices.Collect(f.Body.All()) {
			if loop.Op == ir.Loop && IsTight(loop) {
				holder := &ir.Stmt{Blocks: []*ir.Block{f.Body}}
				holder.InsertBefore(loop, takeGroups(loop)...)
			}
		}
	}
	return nil
}

// IsTight reports whether [Partly] unrolls a statement, once it is a plain loop.
func IsTight(loop *ir.Stmt) bool {
	return loop.Op.IsCounted() && loop.Again() == ir.True && !loop.Body().HasLoop() && loop.Body().Size() <= maxTightSize &&
		slices.ContainsFunc(loop.Body().Stmts, func(s *ir.Stmt) bool { return s.Fold != 0 || storesLookUp(loop.Body(), s) })
}

// storesLookUp reports whether s stores what body has loaded from an address that it has also loaded.
func storesLookUp(body *ir.Block, s *ir.Stmt) bool {
	var loadBehind func(v *ir.Value, test func(load *ir.Stmt) bool) bool
	loadBehind = func(v *ir.Value, test func(*ir.Stmt) bool) bool {
		if !slices.Contains(body.Stmts, v.Def) {
			return false
		}
		if v.Op() == ir.Load {
			return test(v.Def)
		}
		return slices.ContainsFunc(v.Def.Args, func(arg *ir.Value) bool { return loadBehind(arg, test) })
	}
	return s.Op == ir.Store && loadBehind(s.Args[3], func(load *ir.Stmt) bool {
		return loadBehind(load.Args[2], func(*ir.Stmt) bool { return true })
	})
}

// takeGroups returns the statements that run whole groups of iterations, and leaves the rest to loop.
func takeGroups(loop *ir.Stmt) []*ir.Stmt {
	b := &ir.Builder{Block: &ir.Block{}, Pos: loop.Pos}
	if update := byteUpdate(loop); update != nil {
		resume(loop, b.If(isLong(b, loop),
			func(b *ir.Builder) []*ir.Value { return runOnTables(b, loop, update) },
			func(*ir.Builder) []*ir.Value { return append([]*ir.Value{loop.Lo()}, loop.Inits()...) }))
	}
	resume(loop, runGroups(b, loop, loop.Body()))
	return b.Block.Stmts
}

// resume makes a loop start from a state: an index, and what it carries.
func resume(loop *ir.Stmt, state []*ir.Value) {
	loop.Args[0] = state[0]
	copy(loop.Inits(), state[1:])
}

// runGroups builds the whole groups of a loop's iterations, which use some bodies in turn. It returns the state after them.
func runGroups(b *ir.Builder, loop *ir.Stmt, bodies ...*ir.Block) []*ir.Value {
	copies := int64(4)
	if loop.Body().Size() <= maxTinySize {
		copies = 8
	}
	lo, size := loop.Lo(), ir.Int64(copies)
	count := b.Convert(ir.I64, b.Op(ir.Div, b.Convert(ir.U64, b.Trips(loop)), ir.Int(ir.U64, copies)))
	groups := b.Loop(ir.Zero(ir.I64), count)
	groups.Index().Name = "group"
	for _, init := range loop.Inits() {
		groups.Carry(init)
	}
	inside := b.In(groups.Body())
	first, carried := inside.Op(ir.Add, lo, inside.Op(ir.Mul, groups.Index(), size)), groups.Carried()
	for k := range int(copies) {
		index := inside.Op(ir.Add, first, ir.Int64(int64(k)))
		carried = inside.Inline(bodies[k%len(bodies)], append([]*ir.Value{index}, carried...)...)[1:]
	}
	copy(groups.Nexts(), carried)
	return append([]*ir.Value{b.Op(ir.Add, lo, b.Op(ir.Mul, count, size))}, groups.Results...)
}
