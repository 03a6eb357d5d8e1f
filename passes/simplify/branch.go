package simplify

import (
	"slices"

	"github.com/futgen/futgen/ir"
)

const (
	maxSpeculated = 12 // statements in an arm that may run whatever the condition
	maxMergeGap   = 16 // statements between two branches that may merge
)

func (r *rewriter) branch(s *ir.Stmt) {
	c := s.Args[0]
	if c.IsConst() {
		arm := armFor(s, c == ir.True)
		r.splice(arm)
		r.replace(s.Results, arm.Yield)
		return
	}
	// This comes first, since the arms may each know something different of the value that both yield.
	r.dropResults(s, func(x, y *ir.Value) *ir.Value { return when(x == y, x) })
	for k, arm := range s.Blocks {
		mark := r.facts.mark()
		r.facts.learn(c, k == 0)
		r.block(arm)
		r.facts.forget(mark)
		r.inherit(s.Results, arm.Yield)
	}
	switch {
	case isCheap(s.Blocks[0]) && isCheap(s.Blocks[1]):
		r.speculate(s)
	case r.merge(s):
		return
	}
	r.selectOutside(s)
	r.out = append(r.out, s)
}

func armFor(s *ir.Stmt, holds bool) *ir.Block {
	if holds {
		return s.Blocks[0]
	}
	return s.Blocks[1]
}

// dropResults replaces each result of an If for which choose, given what the arms yield, returns a value.
func (r *rewriter) dropResults(s *ir.Stmt, choose func(x, y *ir.Value) *ir.Value) {
	for k := 0; k < len(s.Results); {
		v := choose(r.subst.Of(s.Blocks[0].Yield[k]), r.subst.Of(s.Blocks[1].Yield[k]))
		if v == nil {
			k++
			continue
		}
		r.replace(s.Results[k:k+1], []*ir.Value{v})
		s.DropResult(k)
	}
}

func isCheap(arm *ir.Block) bool {
	return len(arm.Stmts) <= maxSpeculated &&
		!slices.ContainsFunc(arm.Stmts, func(s *ir.Stmt) bool { return !s.Speculable() || s.Op == ir.Lib })
}

// speculate moves the statements of both arms before the If, whose results can then all become selects.
func (r *rewriter) speculate(s *ir.Stmt) {
	for _, arm := range s.Blocks {
		r.out = append(r.out, arm.Stmts...)
		arm.Stmts = nil
	}
}

// selectOutside replaces each result that neither arm computes by a Select before the If.
func (r *rewriter) selectOutside(s *ir.Stmt) {
	inside := map[*ir.Stmt]bool{}
	for _, inner := range slices.Concat(s.Blocks[0].Stmts, s.Blocks[1].Stmts) {
		inside[inner] = true
	}
	r.dropResults(s, func(x, y *ir.Value) *ir.Value {
		switch {
		case x == y:
			return x
		case inside[x.Def] || inside[y.Def] || x.Type == ir.Version:
			return nil
		}
		return r.emit(s, ir.Select, x.Type, s.Args[0], x, y)
	})
}

// merge appends the arms of s to those of an If just before it on the same or the opposite condition. Speculable
// statements between the two go first.
func (r *rewriter) merge(s *ir.Stmt) bool {
	at := len(r.out) - 1
	for at >= 0 && r.out[at].Speculable() && len(r.out)-at <= maxMergeGap {
		at--
	}
	if at < 0 || r.out[at].Op != ir.If {
		return false
	}
	first, between := r.out[at], r.out[at+1:]
	alike := same(first.Args[0], s.Args[0])
	if !alike && !opposite(first.Args[0], s.Args[0]) || slices.ContainsFunc(between, usesResultOf(first)) {
		return false
	}
	for k, arm := range first.Blocks {
		// The merged If still yields any version that tail consumes. Nothing uses that result, so it dies this round.
		tail := armFor(s, alike == (k == 0))
		for use := range tail.Uses() {
			if (*use).Def == first {
				*use = arm.Yield[slices.Index(first.Results, *use)]
			}
		}
		arm.Stmts, arm.Yield = append(arm.Stmts, tail.Stmts...), append(arm.Yield, tail.Yield...)
	}
	for _, v := range s.Results {
		v.Def, first.Results = first, append(first.Results, v)
	}
	r.out = append(slices.Delete(r.out, at, at+1), first)
	r.changed = true
	return true
}

func usesResultOf(def *ir.Stmt) func(*ir.Stmt) bool {
	return func(s *ir.Stmt) bool {
		return slices.ContainsFunc(s.Args, func(v *ir.Value) bool { return v.Def == def })
	}
}
