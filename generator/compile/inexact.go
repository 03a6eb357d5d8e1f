package compile

import "github.com/futgen/futgen/ir"

// Inexact reports whether any region so far regroups floats or approximates a function, as the promise allows.
func (u *Unit) Inexact() bool { return u.inexact }

// noteInexact is for each program that is emitted.
func (u *Unit) noteInexact(p *ir.Program) {
	for _, f := range p.Funcs {
		u.inexact = u.inexact || f.Body.Any((*ir.Stmt).IsInexact)
	}
}
