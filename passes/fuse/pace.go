package fuse

import (
	"slices"

	"github.com/futgen/futgen/ir"
)

// A pace is an estimate of how later passes will run a loop. Only profit depends on it.
type pace uint8

// The paces, from the fastest.
const (
	vector    pace = iota // a map or a commutative reduction
	scalar                // on many cores, without vectors
	prefix                // a scan or a filter
	scattered             // a scatter or a histogram
	serial
)

func (g *graph) paceOf(loop *ir.Stmt) pace {
	if loop.Flags&ir.Sequential != 0 || contains(loop, ir.While) || loop.Again() != ir.True {
		return serial
	}
	running := g.runningValues(loop)
	p := max(g.paceOfScalars(loop, running), g.paceOfStores(loop, running))
	if !g.hasVectorForm(loop) {
		return max(p, scalar)
	}
	return p
}

// hasVectorForm reports whether vectors can do all that the statements call.
func (g *graph) hasVectorForm(stmts ...*ir.Stmt) bool {
	for s := range (&ir.Block{Stmts: stmts}).All() {
		if s.Op == ir.Alloc || s.Op == ir.Lib && (g.program.Library == nil || g.program.Library(s.Text, s.Args[0].Type) == nil) {
			return false
		}
	}
	return true
}

// runningValues are those that depend on the scalars that a loop carries.
type runningValues map[*ir.Value]bool

func (r runningValues) count(values []*ir.Value) (n int) {
	for _, v := range values {
		if r[v] {
			n++
		}
	}
	return n
}

func (g *graph) runningValues(loop *ir.Stmt) runningValues {
	running := runningValues{}
	for _, v := range ir.Scalars(loop.Carried()) {
		running[v] = true
	}
	var visit func(b *ir.Block)
	visit = func(b *ir.Block) {
		for _, s := range b.Stmts {
			for _, inner := range s.Blocks {
				visit(inner)
			}
			for _, v := range ir.Scalars(s.Results) {
				running[v] = running.count(operands(v)) > 0
			}
		}
	}
	visit(loop.Body())
	return running
}

// paceOfScalars judges how each carried scalar comes from the one before, and whether memory sees it on the way.
func (g *graph) paceOfScalars(loop *ir.Stmt, running runningValues) pace {
	p := vector
	if slices.ContainsFunc(g.accesses(loop), func(s *ir.Stmt) bool { return running.count(s.Args) > 0 }) {
		p = prefix
	}
	isSeen := p == prefix
	for v := range g.ancestryIn(loop, ir.Scalars(loop.Nexts())...) {
		switch s := v.Def; {
		case v.Type == ir.Ptr && running[v]:
			return serial
		case !running[v] || s == nil:
		case s.Op == ir.Call:
			if s.Flags&ir.Commutative == 0 {
				p = max(p, scalar)
			}
		case slices.Contains([]ir.Op{ir.If, ir.Select, ir.Lt, ir.Le, ir.Not, ir.Check, ir.Loop}, s.Op):
		case !isFold(s, running, isSeen):
			return serial
		}
	}
	return p
}

// isFold reports whether s is a step of a reduction that may be regrouped.
func isFold(s *ir.Stmt, running runningValues, isSeen bool) bool {
	operator := operatorOf(s.Op)
	mixes := func(v *ir.Value) bool { return running[v] && operatorOf(v.Op()) != 0 && operatorOf(v.Op()) != operator }
	if operator == 0 || running.count(s.Args) > 1 || slices.ContainsFunc(s.Args, mixes) {
		return false
	}
	rounds := s.Result().Type.IsFloat() && (operator == ir.Add || operator == ir.Mul)
	return !rounds || s.Flags&ir.Associative != 0 || s.Flags&ir.Exact == 0 && !isSeen
}

// operatorOf returns the associative operator that op applies, or zero.
func operatorOf(op ir.Op) ir.Op {
	switch op {
	case ir.Add, ir.Mul, ir.Min, ir.Max, ir.And, ir.Or, ir.Xor:
		return op
	case ir.Sub:
		return ir.Add
	}
	return 0
}

// paceOfStores judges whether iterations keep to elements of their own.
func (g *graph) paceOfStores(loop *ir.Stmt, running runningValues) pace {
	p, accesses := vector, g.accesses(loop)
	for _, store := range accesses {
		offset, pointer := offsetOf(store), pointerOf(store)
		isNeighbour := func(s *ir.Stmt) bool {
			return s.Op == ir.Load && pointerOf(s) == pointer && arrayOf(s) == arrayOf(store) && !g.equal(offsetOf(s), offset)
		}
		switch {
		case store.Op != ir.Store || g.varies(loop, pointer):
		case loop.Flags&ir.Independent == 0 && slices.ContainsFunc(accesses, isNeighbour):
			return serial
		case !running[offset] && !advances(loop, offset):
			p = scattered
		}
	}
	return p
}
