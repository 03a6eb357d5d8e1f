// Package cold deals with the paths on which a region panics or returns an error. Lowering leaves of each only a
// check, and if that fails the source text must run, on memory that is as it was. There are three ways to see to it.
//
//	default: panic("unknown op")           the check is invariant, and joins the guard (Foresee)
//	if x[i] < 0 { return 0, ErrNegative }  the region writes only its own memory, so it can give up at any time
//	...; y[i] = math.Sqrt(x[i])            a copy without the stores runs first (Probe)
//
// The last needs independent iterations, whose checks depend neither on what they themselves have stored nor on an
// inexact result. If the loop is flat, the probe may be a search (Search). The region then runs up to the failure, and
// the source only from there.
package cold

import "github.com/futgen/futgen/ir"

var noneTaken = ir.NeedsNo(ir.ColdFault, ir.Pos{})

func isCold(s *ir.Stmt) bool { return s.Op == ir.Check && s.Text == ir.ColdFault }

// Remaining returns a check of p that stands for a cold path, or nil.
func Remaining(p *ir.Program) *ir.Stmt {
	for _, f := range p.Funcs {
		for s := range f.Body.All() {
			if isCold(s) {
				return s
			}
		}
	}
	return nil
}

// Retreat makes a region give up when a check fails. It reports false if the region may by then have written to
// memory that is not its own.
func Retreat(p *ir.Program) bool {
	p.Region().Retreats = !p.Region().Body.Any(storesOutside)
	return p.Region().Retreats
}

func storesOutside(s *ir.Stmt) bool { return s.Op == ir.Store && !s.Args[0].Array.Memory.Fresh }

// Straighten is the pass that replaces a branch with a cold arm by a check and its other arm.
func Straighten(p *ir.Program) error {
	for _, f := range p.Funcs {
		results := ir.Subst{}
		straighten(f.Body, results)
		results.Apply(f.Body)
	}
	return nil
}

func straighten(block *ir.Block, results ir.Subst) {
	stmts := block.Stmts
	block.Stmts = nil
	for _, s := range stmts {
		for _, inner := range s.Blocks {
			straighten(inner, results)
		}
		arm, failure := coldArm(s)
		if failure == nil {
			block.Stmts = append(block.Stmts, s)
			continue
		}
		b, ok, other := &ir.Builder{Block: block, Pos: failure.Pos}, s.Args[0], s.Blocks[1-arm]
		if arm == 0 {
			ok = b.Op(ir.Not, ok)
		}
		b.Check(ok, ir.True, ir.ColdFault)
		block.Stmts = append(block.Stmts, other.Stmts...)
		results.Bind(s.Results, results.Each(other.Yield))
	}
}

// coldArm returns an arm of a branch that is sure to fail, and the check by which it does.
func coldArm(s *ir.Stmt) (arm int, failure *ir.Stmt) {
	for arm, block := range s.Blocks {
		for _, inner := range block.Stmts {
			if s.Op == ir.If && isCold(inner) && inner.Args[0] == ir.False {
				return arm, inner
			}
		}
	}
	return 0, nil
}
