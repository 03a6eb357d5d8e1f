package compile

import "github.com/futgen/futgen/ir"

// Inexact reports whether any region so far regroups floats or approximates a function, as the promise allows.
func (u *Unit) Inexact() bool { return u.inexact }

// noteInexact is for each program that is emitted.
func (u *Unit) noteInexact(p *ir.Program) {
	for _, f := range p.Funcs {
		for s := range f.Body.All() {
			u.inexact = u.inexact || isInexact(s)
		}
	}
}

func isInexact(s *ir.Stmt) bool {
	switch {
	case s.Op == ir.Screma || s.Op == ir.SegOp:
		return s.Combine().Any(rounds)
	case s.Op == ir.Store:
		return (s.Fold == ir.Add || s.Fold == ir.Mul) && s.Args[3].Type.IsFloat()
	case s.Op == ir.Call && s.Callee.Kind == ir.Operator:
		return s.Callee.Body.Any(rounds)
	}
	return s.Approximates() && s.Flags&ir.Exact == 0 || rounds(s) && s.Flags&(ir.Fuse|ir.Associative) != 0
}

func rounds(s *ir.Stmt) bool {
	return (s.Op == ir.Add || s.Op == ir.Sub || s.Op == ir.Mul || s.Op == ir.Div) && s.Result().Type.IsFloat()
}
