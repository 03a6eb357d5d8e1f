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
	ir.Rethread(f)
	return nil
}

// allocate fills the slice at holder with a new block, if the function uses it only through windows of its length.
func allocate(t *tree, holder *ir.Value) bool {
	accesses := accessesIn(t.body)
	headers := slices.DeleteFunc(slices.Clone(accesses), func(s *ir.Stmt) bool { return bare(s.Args[1]) != holder })
	if len(headers) != 1 || t.blockOf[headers[0]] != t.body {
		return false
	}
	data, uses := headers[0].Result(), 0
	for use := range t.body.Uses() {
		if *use == data {
			uses++
		}
	}
	at := slices.IndexFunc(accesses, func(s *ir.Stmt) bool { return bare(s.Args[1]) == data })
	if at < 0 || uses != 1 {
		return false
	}
	w, memory := accesses[at].Args[1], arrayOf(accesses[at]).Memory
	isElsewhere := func(s *ir.Stmt) bool { return arrayOf(s).Memory == memory && s.Args[1] != w }
	if w.Op() != ir.Window || t.blockOf[w.Def] != t.body || slices.ContainsFunc(accesses, isElsewhere) {
		return false
	}
	memory.Fresh = true
	t.insertBefore(w.Def, func(b *ir.Builder) {
		block, length := b.Typed(ir.Alloc, ir.Ptr, w.Arg(1)), w.Arg(1)
		block.Name, block.Def.Size, w.Def.Args[0] = data.Name, w.Def.Size, block
		header := &ir.Memory{Name: holder.Name, Fresh: true, Alone: true}
		for k, word := range []*ir.Value{block, length, length} {
			array := &ir.Array{Name: holder.Name, Elem: word.Type, Memory: header}
			store(b, array, headers[0].Args[1], i64(8*int64(k)), word, holder.Name)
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
