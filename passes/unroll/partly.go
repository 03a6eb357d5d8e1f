package unroll

import (
	"slices"

	"github.com/futgen/futgen/ir"
)

const (
	maxTightSize = 10 // statements, for four copies
	maxTinySize  = 6  // for eight
)

// Histograms is the pass that unrolls a tight histogram in part.
//
//	loop lo, hi (i) { B(i) }    becomes    loop 0, (hi-lo)/4 (k) { B(lo+4k); ...; B(lo+4k+3) }; loop the rest (i) { B(i) }
//
// Such a loop has no vector form, and Go does not align loops: one of four instructions takes up to twice as long
// when it happens to lie across a cache line.
func Histograms(p *ir.Program) error {
	for _, f := range p.Funcs {
		if f.Kind == ir.Kernel {
			continue
		}
		for _, loop := range slices.Collect(f.Body.All()) {
			if isTightHistogram(loop) {
				holder := &ir.Stmt{Blocks: []*ir.Block{f.Body}}
				holder.InsertBefore(loop, takeGroups(loop)...)
			}
		}
	}
	return nil
}

func isTightHistogram(loop *ir.Stmt) bool {
	return loop.Op == ir.Loop && loop.Again() == ir.True && !loop.Body().HasLoop() && loop.Body().Size() <= maxTightSize &&
		slices.ContainsFunc(loop.Body().Stmts, func(s *ir.Stmt) bool { return s.Fold != 0 })
}

// takeGroups returns the statements that run whole groups of iterations, and leaves the rest to loop.
func takeGroups(loop *ir.Stmt) []*ir.Stmt {
	b := &ir.Builder{Block: &ir.Block{}, Pos: loop.Pos}
	copies := int64(4)
	if loop.Body().Size() <= maxTinySize {
		copies = 8
	}
	lo, size := loop.Lo(), ir.Int(ir.I64, copies)
	trips := b.Convert(ir.U64, b.Trips(loop))
	count := b.Convert(ir.I64, b.Op(ir.Div, trips, ir.Int(ir.U64, copies)))
	groups := b.Loop(ir.Zero(ir.I64), count)
	groups.Index().Name = "group"
	for k, init := range loop.Inits() {
		_, loop.Inits()[k] = groups.Carry(init)
	}
	inside := b.In(groups.Body())
	first, carried := inside.Op(ir.Add, lo, inside.Op(ir.Mul, groups.Index(), size)), groups.Carried()
	for k := range copies {
		index := inside.Op(ir.Add, first, ir.Int(ir.I64, k))
		carried = inside.Inline(loop.Body(), append([]*ir.Value{index}, carried...)...)[1:]
	}
	copy(groups.Nexts(), carried)
	loop.Args[0] = b.Op(ir.Add, lo, b.Op(ir.Mul, count, size))
	return b.Block.Stmts
}
