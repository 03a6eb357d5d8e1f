package derive

import (
	"slices"

	"github.com/futgen/futgen/ir"
)

// A shadow starts as zeros, and reverse mode only ever adds to it. The steps here turn the first such addition into a
// plain store, after which the memory passes can skip the zeroing, and fusion can do without the block.

// Allocate makes the region allocate the gradients that are flat slices, so that they too are known to start as zeros.
// It then drops the loads of those zeros.
func (pr *Problem) Allocate(p *ir.Program) error {
	f := p.Region()
	unthread(f)
	t := newTree(f.Body)
	for _, gradient := range pr.Adjoints {
		for _, s := range slices.Concat(pr.Adjoints, pr.Tangents) {
			if slices.Contains(pr.Flat, gradient.Of) && (s == gradient || s.Of == gradient.Param) && allocate(t, f.Body.Params[s.Param]) {
				pr.Made = append(pr.Made, s.Param)
			}
		}
	}
	dropZeros(analyse(f, nil, nil), pr.shadows)
	tidy(f)
	zeroBorders(analyse(f, nil, nil), pr.shadows)
	ir.Rethread(f)
	return nil
}

// allocate fills the slice at holder with a new block, if the function uses it only through windows of its length.
func allocate(t *tree, holder *ir.Value) bool {
	accesses := accessesIn(t.body)
	headers := slices.DeleteFunc(slices.Clone(accesses), func(s *ir.Stmt) bool { return s.Args[1].Bare() != holder })
	if len(headers) != 1 || t.blockOf[headers[0]] != t.body {
		return false
	}
	data := headers[0].Result()
	at := slices.IndexFunc(accesses, func(s *ir.Stmt) bool { return s.Args[1].Bare() == data })
	if at < 0 || t.body.CountUses()[data] != 1 {
		return false
	}
	w, memory := accesses[at].Args[1], arrayOf(accesses[at]).Memory
	isElsewhere := func(s *ir.Stmt) bool { return arrayOf(s).Memory == memory && s.Args[1] != w }
	if w.Op() != ir.Window || w.Arg(0) != data || t.blockOf[w.Def] != t.body || slices.ContainsFunc(accesses, isElsewhere) {
		return false
	}
	memory.Fresh = true
	t.insertBefore(w.Def, func(b *ir.Builder) {
		block, length := b.Typed(ir.Alloc, ir.Ptr, w.Arg(1)), w.Arg(1)
		block.Name, block.Def.Size, w.Def.Args[0] = data.Name, w.Def.Size, block
		header := &ir.Memory{Name: holder.Name, Fresh: true, Alone: true}
		for k, word := range []*ir.Value{block, length, length} {
			array := &ir.Array{Name: holder.Name, Elem: word.Type, Memory: header}
			store(b, array, headers[0].Args[1], ir.Int64(8*int64(k)), word, holder.Name)
			t.body.Yield = append(t.body.Yield, anyVersion(array))
		}
	})
	return true
}

// dropZeros replaces each sum whose one operand is the zero that an adjoint starts as.
func dropZeros(a *analysis, shadows map[*ir.Memory]bool) {
	for s := range a.body.All() {
		if s.Op != ir.Add || s.Args[0].Op() != ir.Load || !s.Result().Type.IsFloat() {
			continue
		}
		if old := s.Args[0].Def; shadows[arrayOf(old).Memory] && a.isFirst(old) {
			s.Args[0] = ir.Identity(ir.Add, s.Result().Type) // the sign of a derivative's zero is of no account
		}
	}
}

// zeroBorders finds the shadows of which one loop first stores nearly all, as a stencil's does, and zeroes only the rest.
func zeroBorders(a *analysis, shadows map[*ir.Memory]bool) {
	for _, s := range accessesIn(a.body) {
		block, loop := s.Args[1].Bare(), a.owner[a.blockOf[s]]
		if s.Op != ir.Store || !shadows[arrayOf(s).Memory] || block.Op() != ir.Alloc || loop == nil || !isRegular(loop) ||
			a.blockOf[loop] != a.blockOf[block.Def] || block.Def.Flags&ir.Uninit != 0 || !a.isFirstUser(s, block) {
			continue
		}
		size := int64(arrayOf(s).Elem.Size())
		_, rest := a.stride(a.polys.Of(s.Args[2]), loop)
		shift, isConstant := rest.Constant()
		if step, _ := a.step(s, loop); step != size || block.Def.Size != size || !isConstant {
			continue
		}
		block.Def.Flags |= ir.Uninit
		a.insertBefore(loop, func(b *ir.Builder) {
			n := block.Arg(0)
			edge := func(index *ir.Value) *ir.Value {
				return b.Op(ir.Max, b.Op(ir.Min, b.Op(ir.Add, index, ir.Int64(shift/size)), n), ir.Int64(0))
			}
			first := edge(loop.Lo())
			for _, border := range [][2]*ir.Value{{ir.Int64(0), first}, {b.Op(ir.Max, first, edge(loop.Hi())), n}} {
				fill := b.Loop(border[0], border[1])
				fill.Flags |= ir.Sequential | ir.Rare // it is short, and not worth a kernel
				in := b.In(fill.Body())
				store(in, arrayOf(s), in.Window(block, n, size), in.Op(ir.Mul, fill.Index(), ir.Int64(size)), ir.Zero(arrayOf(s).Elem), s.Text)
			}
		})
	}
}

// isFirstUser reports whether a store is the only access to a block until its loop ends, and a later loop adds to the
// block. Otherwise the block is better left for fusion to remove.
func (a *analysis) isFirstUser(store *ir.Stmt, block *ir.Value) bool {
	others := slices.DeleteFunc(accessesIn(a.blockOf[block.Def]), func(s *ir.Stmt) bool {
		return s == store || arrayOf(s) != arrayOf(store) || a.order[s] < a.order[block.Def] || a.distinct(block, s.Args[1])
	})
	return len(others) > 0 && a.order[others[0]] > a.order[store] && !a.within(a.blockOf[others[0]], a.blockOf[store]) &&
		slices.ContainsFunc(others, func(s *ir.Stmt) bool { return s.Op == ir.Store && s.Args[1].Bare() == block })
}
