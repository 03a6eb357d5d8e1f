package simplify

import "github.com/futgen/futgen/ir"

var null = ir.Zero(ir.Ptr)

// compareAllocated decides whether new memory is nil, also where a Select chooses between it and nil.
func compareAllocated(r *rewriter, v *ir.Value) *ir.Value {
	switch p := v.Arg(0); {
	case v.Arg(1) != null:
	case p.Op() == ir.Alloc:
		return ir.Eval(v.Op(), ir.Bool, ir.True, ir.False)
	case p.Op() == ir.Select && (p.Arg(1) == null || p.Arg(2) == null):
		return r.as(v, ir.Select, p.Arg(0), r.as(v, v.Op(), p.Arg(1), null), r.as(v, v.Op(), p.Arg(2), null))
	}
	return nil
}

// windowNotNil looks past a choice between new memory and nil, since nothing is accessed through nil.
func windowNotNil(r *rewriter, v *ir.Value) *ir.Value {
	p := v.Arg(0)
	if p.Op() != ir.Select {
		return nil
	}
	for k := 1; k <= 2; k++ {
		if p.Arg(k).Op() == ir.Alloc && p.Arg(3-k) == null {
			return r.as(v, ir.Window, p.Arg(k), v.Arg(1))
		}
	}
	return nil
}

// rebase makes an access through a slice of a slice into an access to the original. So a view costs nothing, even
// once its header has been through memory.
func (r *rewriter) rebase(access *ir.Stmt) {
	base := access.Args[1]
	if base.Op() != ir.Window || base.Arg(0).Op() != ir.Offset {
		return
	}
	view := base.Arg(0).Def
	access.Args[1] = r.emit(view, ir.Window, ir.Ptr, view.Args[0], view.Args[1])
	access.Args[2] = r.emit(&ir.Stmt{Pos: access.Pos}, ir.Add, ir.I64, view.Args[2], access.Args[2])
	r.changed = true
}
