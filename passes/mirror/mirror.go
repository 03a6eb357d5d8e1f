// Package mirror makes a region a transaction on the device, and finds which of the caller's memory it must be given.
//
//	assume ...                             assume ...; begin work
//	screma i { y[i] = x[i] }    becomes    x' = mirror x, 0, 4n, read; y' = mirror y, 0, 4n, write; start
//	                                       screma i { y'[i] = x'[i] }; commit
//
// What the host can compute from the region's inputs goes first (prologue.go), so that most guards fail before
// anything is transferred. Each pointer that the rest uses is mirrored once, for all the loops: as far as their
// indices reach if those are affine, and otherwise for its whole slice (extent.go). The estimate of the work is in
// work.go.
//
// It declines memory that is more than two pointers away, and a stored pointer into the caller's memory.
package mirror

import (
	"slices"

	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/ir/guard"
)

// Run runs the pass.
func Run(p *ir.Program) error {
	f := p.Region()
	body := f.Body
	prologue, device, epilogue := divide(body)

	// The guard's analyses see the device's part as one nest.
	b := &ir.Builder{Block: &ir.Block{Stmts: prologue}, Pos: f.Pos}
	whole := b.Loop(ir.Int64(0), ir.Int64(1))
	whole.Flags, whole.Body().Stmts, body.Stmts = ir.Nest, device, b.Block.Stmts
	g, err := guard.Open(f)
	if err != nil {
		return err
	}
	g.Before.Stmt(ir.Begin, work(g))
	b.Block.Stmts = aroundBegin(prologue, g.Before.Block.Stmts)
	g.Before.Block = b.Block

	m := newMapper(p, g)
	if err := m.survey(); err != nil {
		return err
	}
	onDevice := m.mirror()
	b.Stmt(ir.Start, expected(g))
	for _, v := range whole.Free() {
		if v.Op() == ir.Window {
			b.Append(onDevice.CloneStmt(v.Def))
		}
	}
	onDevice.Apply(whole.Body())
	b.Block.Stmts = append(b.Block.Stmts, device...)

	after := &ir.Block{Stmts: epilogue, Yield: body.Yield}
	exported := ir.Subst{}
	for use := range after.Uses() {
		if v := *use; v.Type == ir.Ptr && g.Varies(v) && exported[v] == nil {
			exported[v] = b.Op(ir.Export, v)
			exported[v].Name = v.Name
		}
	}
	exported.Apply(after)
	b.Stmt(ir.Commit)
	body.Stmts = append(b.Block.Stmts, epilogue...)
	return nil
}

// aroundBegin puts the estimate, which ends with Begin, before the tests for overlap, which may take long.
func aroundBegin(prologue, estimate []*ir.Stmt) []*ir.Stmt {
	before, after := ir.Postpone(prologue, func(s *ir.Stmt) bool { return s.Op == ir.Span || s.Op == ir.Rows })
	return slices.Concat(before, estimate, after)
}
