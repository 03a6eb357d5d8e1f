package mirror

import (
	"slices"

	"github.com/futgen/futgen/ir"
)

// divide sorts the statements of a region into those that run before the transaction, in it, and after it.
func divide(body *ir.Block) (prologue, device, epilogue []*ir.Stmt) {
	d := &divider{late: map[*ir.Value]bool{}}
	for _, s := range body.Stmts {
		if d.canLead(s) {
			d.prologue = append(d.prologue, s)
			continue
		}
		d.hoistFrom(s)
		device = append(device, s)
		d.guarded = d.guarded || s.Op == ir.Assume || s.Op == ir.Check
		d.written = append(d.written, s.Writes()...)
	}
	// A tail ends by storing its results.
	for k, s := range slices.Backward(device) {
		if s.Op == ir.Store && s.Args[0].Array.Memory.Fresh && !d.late[s.Args[1]] {
			epilogue, device = append(epilogue, s), slices.Delete(device, k, k+1)
		} else if !s.Speculable() {
			break
		}
	}
	slices.Reverse(epilogue)
	return d.prologue, device, epilogue
}

type divider struct {
	prologue []*ir.Stmt
	late     map[*ir.Value]bool // what the transaction defines
	guarded  bool               // it has made a test, on which the safety of what follows may rest
	written  []*ir.Array
}

func (d *divider) isKnown(s *ir.Stmt) bool {
	return !slices.ContainsFunc(s.Args, func(v *ir.Value) bool { return d.late[v] })
}

// isArithmetic reports whether s computes a number from what is known, and may do so anywhere.
func (d *divider) isArithmetic(s *ir.Stmt) bool {
	return s.Speculable() && s.Result().Type != ir.Ptr && d.isKnown(s)
}

// canLead reports whether a statement of the outermost block can run before the transaction.
func (d *divider) canLead(s *ir.Stmt) bool {
	if !d.isKnown(s) {
		return false
	}
	switch s.Op {
	case ir.Window, ir.Assume, ir.Span, ir.Disjoint, ir.Distinct:
		return true
	case ir.Check:
		return s.Result().Type != ir.Ptr
	case ir.Div, ir.Rem, ir.Rows:
		return !d.guarded || s.Speculable()
	case ir.Load:
		// The elements of a slice may lie on the device alone. A header or a variable does not.
		array, base := s.Args[0].Array, s.Args[1]
		isVariable := base.Op() == ir.Window && base.Arg(1) == ir.Int64(1)
		return !d.guarded && (array.Header || isVariable && !ir.MayMeet([]*ir.Array{array}, d.written))
	}
	return d.isArithmetic(s)
}

// hoistFrom moves the arithmetic that can lead out of s, and marks all else that s defines as late.
func (d *divider) hoistFrom(s *ir.Stmt) {
	for _, b := range s.Blocks {
		for _, v := range b.Params {
			d.late[v] = true
		}
		b.Stmts = slices.DeleteFunc(b.Stmts, func(inner *ir.Stmt) bool {
			if d.isArithmetic(inner) || inner.Op == ir.Window && d.isKnown(inner) {
				d.prologue = append(d.prologue, inner)
				return true
			}
			d.hoistFrom(inner)
			return false
		})
	}
	for _, v := range s.Results {
		d.late[v] = true
	}
}
