// Package inward moves a loop whose iterations all update the same elements inside the loops that choose the elements.
// Futhark calls such a nest a generalised reduction.
//
//	loop k { loop i { loop j { c[i,j] += a[k,i] * b[k,j] } } }    becomes    loop i { loop j { loop k { the same } } }
//
// Each element then has one thread or team, which keeps it in a register, where it would have been updated atomically or
// once for each step. Its updates keep their order, so they may be any arithmetic.
//
// The nest must be rectangular, and store only in its innermost loop. One whose elements are chosen by a single loop
// is left to be a histogram, since that loop alone may be too short to fill a device.
package inward

import (
	"slices"

	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/ir/depend"
	"github.com/futgen/futgen/ir/guard"
)

// Run runs the pass.
func Run(p *ir.Program) error {
	g, err := guard.Open(p.Region())
	if err != nil {
		return err
	}
	defer g.Close()
	accesses := depend.Accesses(g)
	var found []*nest
	var seen []*ir.Stmt
	for s, path := range g.Walk() {
		if !isPlain(g, s) || s != g.Loop && !path.Holds(g.Loop) || slices.Contains(seen, s) {
			continue
		}
		n := nestAt(g, s)
		if seen = append(seen, n.loops...); n.sort(g, path, accesses) && n.prove(g, path, accesses) {
			found = append(found, n)
		}
	}
	for _, n := range found {
		n.permute()
	}
	return nil
}

// A nest is loops that each hold little but the next.
type nest struct {
	loops             []*ir.Stmt
	choosing, folding []*ir.Stmt // by whether the written addresses depend on the index
}

// isPlain reports whether s is a loop that may run at any depth of a nest.
func isPlain(g *guard.Guard, s *ir.Stmt) bool {
	return s.Op == ir.Loop && s.Again() == ir.True && s.Flags&^ir.Nest == 0 && len(ir.Scalars(s.Results)) == 0 && g.Invariant(s.Lo(), s.Hi())
}

func nestAt(g *guard.Guard, loop *ir.Stmt) *nest {
	n, written := &nest{}, loop.Writes()
	mustStay := func(s *ir.Stmt) bool {
		return !s.Repeatable() || s.Op == ir.Load && slices.Contains(written, s.Args[0].Array)
	}
	for {
		n.loops = append(n.loops, loop)
		stmts := loop.Body().Stmts
		last := len(stmts) - 1
		if last < 0 || !isPlain(g, stmts[last]) || slices.ContainsFunc(stmts[:last], mustStay) {
			return n
		}
		loop = stmts[last]
	}
}

func (n *nest) innermost() *ir.Block { return n.loops[len(n.loops)-1].Body() }

// sort divides the loops, and reports whether another order would gain.
func (n *nest) sort(g *guard.Guard, around guard.Path, accesses []depend.Access) bool {
	top, used := n.loops[0], map[*ir.Value]bool{}
	var trace func(v *ir.Value) bool
	trace = func(v *ir.Value) bool {
		if used[v] || !g.Varies(v) {
			return true
		}
		if used[v] = true; v.Def == nil {
			return g.LoopOf(v) != nil
		}
		return v.Def.Repeatable() && (v.Op() != ir.Load || v.Arg(0).Array.Header) &&
			!slices.ContainsFunc(ir.Scalars(v.Def.Args), func(arg *ir.Value) bool { return !trace(arg) })
	}
	written := top.Writes()
	for _, a := range accesses {
		if a.Path.Holds(top) && slices.Contains(written, a.Array()) && (a.Path.Block() != n.innermost() || !trace(a.Base()) || !trace(a.Offset())) {
			return false
		}
	}
	for _, loop := range n.loops {
		if used[loop.Index()] {
			n.choosing = append(n.choosing, loop)
		} else {
			n.folding = append(n.folding, loop)
		}
	}
	return len(loopsOf(around))+len(n.choosing) >= 2 && !slices.Equal(n.loops[:len(n.choosing)], n.choosing)
}

func loopsOf(path guard.Path) (loops []*ir.Stmt) {
	for _, step := range path {
		if step.Stmt.Op.IsLoop() {
			loops = append(loops, step.Stmt)
		}
	}
	return loops
}

// prove shows that the choosing loops are parallel, and adds to the guard what that rests on. Since no address depends
// on a folding loop, what holds within one of its iterations holds across them. The loops around the nest must be
// parallel too, or they would lose their chance to be a histogram.
func (n *nest) prove(g *guard.Guard, around guard.Path, accesses []depend.Access) bool {
	top, claim := n.loops[0], g.Claim()
	for _, loop := range append(loopsOf(around), n.choosing...) {
		if !loop.Op.IsCounted() {
			return false
		}
		for _, array := range top.Writes() {
			needs, reason := depend.Independent(g, loop, array, accesses)
			if reason != "" {
				return false
			}
			claim.Include(needs)
		}
	}
	// No loop may be empty, since the checks between them move to the innermost.
	for _, loop := range n.loops {
		b := g.Before
		claim.Require(b.Op(ir.Lt, loop.Lo(), loop.Hi()))
		claim.Require(b.Op(ir.Lt, ir.Zero(ir.I64), b.Op(ir.Sub, loop.Hi(), loop.Lo())))
	}
	when, _ := g.Conditions(around)
	claim.Assume(when, ir.Needs(ir.Premise, "the loops at "+top.Pos.String()+" all run, and may change places"))
	for _, array := range top.Writes() {
		array.Memory.Alone = true
	}
	return true
}

// permute leaves the statements of the loops where they are, since all carry the same arrays, and moves their ranges.
func (n *nest) permute() {
	var between []*ir.Stmt
	for k, inner := range n.loops[1:] {
		body := n.loops[k].Body()
		between, body.Stmts = append(between, body.Stmts[:len(body.Stmts)-1]...), []*ir.Stmt{inner}
	}
	n.innermost().Stmts = append(between, n.innermost().Stmts...)

	type header struct {
		lo, hi, index *ir.Value
		pos           ir.Pos
	}
	var headers []header
	for _, loop := range slices.Concat(n.choosing, n.folding) {
		headers = append(headers, header{loop.Lo(), loop.Hi(), loop.Index(), loop.Pos})
	}
	for k, h := range headers {
		loop := n.loops[k]
		loop.Args[0], loop.Args[1], loop.Body().Params[0], loop.Pos = h.lo, h.hi, h.index, h.pos
	}
}
