package scop

import (
	"slices"

	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/ir/affine"
	"github.com/futgen/futgen/ir/schedule"
)

// A Version is the nest in another order. Its parallel loops are Scremas. It has no checks, and its array versions
// need ir.Rethread once it has been put in the region.
type Version struct {
	*ir.Block
	Tiles []*ir.Stmt // the loops that count tiles
}

// Emit returns the IR for code, or nil if code wants private storage of a kind that it cannot give.
func (n *Nest) Emit(code schedule.Code) *Version {
	e := &emitter{Nest: n, version: &Version{Block: &ir.Block{}}, values: map[affine.Var]*ir.Value{}}
	if e.code(n.g.Before.In(e.version.Block), code); e.failed {
		return nil
	}
	return e.version
}

type emitter struct {
	*Nest
	version  *Version
	values   map[affine.Var]*ir.Value // the indices of the loops around
	privates []private
	failed   bool
}

func (e *emitter) code(b *ir.Builder, code schedule.Code) {
	for _, step := range code {
		switch step := step.(type) {
		case *schedule.Loop:
			e.loop(b, step)
		case *schedule.If:
			b.When(e.holds(b, step.Conditions, e.values), func(b *ir.Builder) { e.code(b, step.Body) })
		case *schedule.Instance:
			e.instance(b, step)
		case *schedule.Scope:
			if !e.canScope(step) {
				e.failed = true
				return
			}
			e.privates = append(e.privates, e.allocate(b, step))
			e.code(b, step.Body)
			e.privates = e.privates[:len(e.privates)-1]
		}
	}
}

func (e *emitter) loop(b *ir.Builder, l *schedule.Loop) {
	lo, hi := e.limit(b, l.Lower, ir.Max, e.values), e.limit(b, l.Upper, ir.Min, e.values)
	b.When(b.Op(ir.Lt, lo, hi), func(b *ir.Builder) {
		loop := b.In(&ir.Block{}).Loop(lo, hi)
		if l.Parallel {
			loop.MakeMap()
		}
		if l.Tile > 1 {
			loop.Index().Name, e.version.Tiles = "tile", append(e.version.Tiles, loop)
		}
		e.values[l.Var] = loop.Index()
		e.code(b.In(loop.Body()), l.Body)
		e.hoist(b, loop)
		b.Append(loop)
	})

}

// limit builds the first index of a loop, as the Max of its lower bounds, or the index at which it stops.
func (n *Nest) limit(b *ir.Builder, bounds []schedule.Bound, op ir.Op, indices map[affine.Var]*ir.Value) (limit *ir.Value) {
	for _, bound := range bounds {
		bias := bound.Divisor
		if op == ir.Max {
			bias--
		}
		v := b.FloorDiv(n.value(b, bound.Expr.Plus(affine.Constant(bias)), indices), bound.Divisor)
		if limit != nil {
			v = b.Op(op, limit, v)
		}
		limit = v
	}
	return limit
}

// hoist moves out of a loop that is known to run what each iteration would compute again, such as row pointers.
func (e *emitter) hoist(before *ir.Builder, loop *ir.Stmt) {
	inside, body := loop.Inside(), loop.Body()
	body.Stmts = slices.DeleteFunc(body.Stmts, func(s *ir.Stmt) bool {
		if !e.isCheapToRepeat(s) || slices.ContainsFunc(s.Args, func(v *ir.Value) bool { return inside[v] }) {
			return false
		}
		before.Append(s)
		delete(inside, s.Result())
		return true
	})
}

func (e *emitter) instance(b *ir.Builder, instance *schedule.Instance) {
	body, m := e.bodies[instance.Statement], ir.Subst{}
	for k, loop := range body.loops {
		m[loop.Index()] = e.value(b, instance.Indices[k], e.values)
	}
	copied := &ir.Block{}
	for _, s := range slices.Concat(e.repeated(body), body.stmts) {
		copied.Stmts = append(copied.Stmts, m.CloneStmt(s))
	}
	for _, p := range e.privates {
		for _, a := range e.arrays[p.Array].accesses {
			if result, here := m[a.Result()]; here {
				result.Def.Args[1] = e.base(b, p, m)
			}
		}
	}
	copied.Bypass(func(s *ir.Stmt) bool { return s.Op == ir.Check })
	b.Block.Stmts = append(b.Block.Stmts, copied.Stmts...)
}
