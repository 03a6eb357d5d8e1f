// Package migrate keeps on the device the scalars that only kernels need, so that the host does not wait for them.
//
//	s = load cell; m = s/n; launch { use m }    becomes    launch { s = load cell; m = s/n; use m }
//
// A load of a cell sinks into the kernels that use it, with the arithmetic on it. Any other load first becomes a
// kernel of one thread that fills a cell, since the memory may change before its value is used. A value stays on the
// host if it steers a loop or a branch there, sizes a launch, is checked, or is a result.
package migrate

import (
	"slices"

	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/passes/internal/kernel"
	"github.com/futgen/futgen/passes/simplify"
)

// Run runs the pass.
func Run(p *ir.Program) error {
	f := p.Region()
	liftCells(f)
	simplify.RemoveDead(f)
	m := &migrator{p: p, needed: map[*ir.Value]bool{}}
	m.survey(f.Body)

	loaded, open := ir.Subst{}, false
	kernel.Rewrite(f.Body, func(b *ir.Builder, s *ir.Stmt) bool {
		open = s.Op == ir.Start || open && s.Op != ir.Commit
		if s.Op != ir.Load || !open {
			return false
		}
		m.loads = append(m.loads, s)
		if m.needed[s.Result()] || !kernel.TouchesDevice(s) || s.Args[0].Array.Memory.Cell || s.Result().Type == ir.Ptr {
			return false
		}
		kernel.Wrap(b, s, kernel.One, loaded)
		m.loads = append(m.loads, loaded[s.Result()].Def)
		return true
	})
	loaded.Apply(f.Body)
	kernel.Each(f, func(_ *ir.Builder, launch *ir.Stmt) { m.sink(launch) })
	ir.Rethread(f)
	simplify.RemoveDead(f)
	return nil
}

// liftCells loads after a branch the cells that its first arm yields, as it does for a reduction that may be empty.
func liftCells(f *ir.Func) {
	replaced := ir.Subst{}
	kernel.Rewrite(f.Body, func(b *ir.Builder, s *ir.Stmt) bool {
		if s.Op != ir.If || len(s.Blocks[1].Stmts) > 0 {
			return false
		}
		arm, after := s.Blocks[0], b.In(&ir.Block{})
		for k, v := range arm.Yield {
			if v.Op() != ir.Load || !v.Arg(0).Array.Memory.Cell || !slices.Contains(arm.Stmts, v.Def) {
				continue
			}
			cell := v.Arg(1).Def
			if at := slices.Index(arm.Stmts, cell); at >= 0 {
				arm.Stmts = slices.Delete(arm.Stmts, at, at+1)
				b.Append(cell)
			}
			if v.Type == ir.Bool { // it is loaded even if the arm does not run, and not every byte is a Bool
				cell.Flags &^= ir.Uninit
			}
			replaced[s.Results[k]] = after.Op(ir.Select, s.Args[0], after.Copy(v.Def), s.Blocks[1].Yield[k])
			replaced[s.Results[k]].Name = s.Results[k].Name
		}
		if len(after.Block.Stmts) == 0 {
			return false
		}
		b.Append(s)
		b.Block.Stmts = append(b.Block.Stmts, after.Block.Stmts...)
		return true
	})
	replaced.Apply(f.Body)
	ir.Rethread(f)
}

type migrator struct {
	p      *ir.Program
	needed map[*ir.Value]bool // by the host
	loads  []*ir.Stmt         // the host's, within the transaction
}

// isArithmetic reports whether a kernel can repeat s.
func (m *migrator) isArithmetic(s *ir.Stmt) bool {
	return s.Op.IsScalar() && s.Speculable() && s.Op != ir.Lib && kernel.Obstacle(m.p, s) == ""
}

func (m *migrator) survey(b *ir.Block) {
	m.need(b.Yield)
	for _, s := range b.Stmts {
		if !m.isArithmetic(s) && (s.Op != ir.Load || !kernel.TouchesDevice(s) || s.Result().Type == ir.Ptr) {
			m.need(s.Args)
		}
		if s.Op != ir.Launch {
			for _, inner := range s.Blocks {
				m.survey(inner)
			}
		}
	}
}

func (m *migrator) need(values []*ir.Value) {
	for _, v := range ir.Scalars(values) {
		if !m.needed[v] {
			if m.needed[v] = true; v.Def != nil {
				m.need(v.Def.Args)
			}
		}
	}
}

// sink repeats at the start of a kernel what it uses of cells, and of the pointers in the caller's memory, whose
// device addresses the host would have to fetch.
func (m *migrator) sink(launch *ir.Stmt) {
	block, own, stays := launch.Blocks[0], ir.Subst{}, map[*ir.Value]bool{}
	var start []*ir.Stmt
	var sinks func(v *ir.Value) bool
	sinks = func(v *ir.Value) bool {
		if own[v] != nil || stays[v] || v.Def == nil || v.Type == ir.Version {
			return own[v] != nil
		}
		s, moves := v.Def, false
		if s.Op == ir.Load && slices.Contains(m.loads, s) {
			array := s.Args[0].Array
			moves = array.Memory.Cell && !m.needed[v] || array.Header && v.Type == ir.Ptr
		}
		if moves || m.isArithmetic(s) && !m.needed[v] {
			for _, arg := range s.Args {
				moves = sinks(arg) || moves
			}
		}
		if stays[v] = !moves; moves {
			start = append(start, own.CloneStmt(s))
		}
		return moves
	}
	for _, v := range (&ir.Stmt{Blocks: launch.Blocks}).Free() {
		sinks(v)
	}
	own.Apply(block)
	block.Stmts = append(start, block.Stmts...)
}
