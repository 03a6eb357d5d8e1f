// Package unroll replaces a short loop with constant bounds by copies of its body. The loop around it can then become
// vector lanes, and whatever depends on the index folds.
//
//	s = loop 0, 2, z (i, a) { b = mul a, x; yield true, b }    becomes    b = mul z, x; s = mul b, x
//
// After an iteration that may end the loop, the rest go inside an If. The outermost loops of a region are the ones
// that can be made parallel, so those are kept unless they are tiny.
package unroll

import (
	"slices"

	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/passes/simplify"
)

const (
	maxTrips          = 8
	maxInnermostTrips = 32
	maxOutermostTrips = 3      // and only with no loop inside
	maxSize           = 600    // statements that replace one loop
	maxFuncSize       = 20_000 // statements in the whole function
)

// Run unrolls the short loops of p, and simplifies each function that it changes.
func Run(p *ir.Program) error {
	for _, f := range p.Funcs {
		for {
			u := &unroller{program: p, results: ir.Subst{}, room: maxFuncSize - f.Body.Size()}
			if !u.block(f.Body, f.Kind == ir.Region) {
				break
			}
			u.results.Apply(f.Body)
			simplify.Func(f)
		}
	}
	return nil
}

type unroller struct {
	program *ir.Program
	results ir.Subst
	room    int
}

// block unrolls the innermost loops in block that qualify. Those around them wait until they can be judged by their
// simplified size.
func (u *unroller) block(block *ir.Block, outermost bool) (changed bool) {
	stmts := block.Stmts
	block.Stmts = nil
	for _, s := range stmts {
		changedInside := false
		for _, inner := range s.Blocks {
			changedInside = u.block(inner, outermost && s.Op == ir.If) || changedInside
		}
		if changedInside || !u.admit(s, outermost) {
			block.Stmts, changed = append(block.Stmts, s), changed || changedInside
			continue
		}
		b := &ir.Builder{Block: block, Pos: s.Pos}
		u.results.Bind(s.Results, iterations(b, s, s.Lo().Int(), s.Inits()))
		if !slices.Contains(u.program.Remarks, ir.Remark{Pos: s.Pos, Kind: ir.Unrolled}) {
			u.program.Remark(s.Pos, ir.Unrolled, "")
		}
		changed = true
	}
	return changed
}

// admit reports whether to unroll s, and if so takes the room that it needs.
func (u *unroller) admit(s *ir.Stmt, outermost bool) bool {
	if s.Op != ir.Loop || !s.Lo().IsConst() || !s.Hi().IsConst() {
		return false
	}
	trips := uint64(max(s.Lo().Int(), s.Hi().Int()) - s.Lo().Int())
	if trips > tripLimit(s, outermost) {
		return false
	}
	size := int(trips) * foldedSize(s)
	if size > min(maxSize, u.room) {
		return false
	}
	u.room -= size
	return true
}

// foldedSize is the size of a loop's body without the choices by its index, of which unrolling leaves nothing. They are
// how an element is picked from an array in registers.
func foldedSize(loop *ir.Stmt) (size int) {
	picks := func(c *ir.Value) bool { return c.Op() == ir.Eq && c.Arg(0) == loop.Index() && c.Arg(1).IsConst() }
	for s := range loop.Body().All() {
		if !(s.Op == ir.Eq && picks(s.Result()) || s.Op == ir.Select && picks(s.Args[0])) {
			size++
		}
	}
	return size
}

func tripLimit(loop *ir.Stmt, outermost bool) uint64 {
	nest := loop.Body().Any(func(s *ir.Stmt) bool { return s.Op.IsLoop() })
	switch {
	case outermost && nest:
		return 0
	case outermost:
		return maxOutermostTrips
	case nest:
		return maxTrips
	}
	return maxInnermostTrips
}

// iterations adds the iterations of loop from index i on, and returns the last carried values.
func iterations(b *ir.Builder, loop *ir.Stmt, i int64, carried []*ir.Value) []*ir.Value {
	if i >= loop.Hi().Int() {
		return carried
	}
	yield := b.Inline(loop.Body(), append([]*ir.Value{ir.Int64(i)}, carried...)...)
	again, nexts := yield[0], yield[1:]
	rest := func(b *ir.Builder) []*ir.Value { return iterations(b, loop, i+1, nexts) }
	if again == ir.True {
		return rest(b)
	}
	return b.If(again, rest, func(*ir.Builder) []*ir.Value { return nexts })
}
