package contract

import (
	"slices"

	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/ir/guard"
)

// A loopSet has a bit for each loop of a contraction's path, the outermost lowest.
type loopSet uint64

const maxLoops = 64

func (s loopSet) has(all loopSet) bool { return s&all == all }

func (c *contraction) set(loops ...*ir.Stmt) (s loopSet) {
	for _, loop := range loops {
		s |= 1 << slices.Index(c.loops, loop)
	}
	return s
}

// indicesOf returns the loops with whose iterations some values change.
func (c *contraction) indicesOf(values ...*ir.Value) (s loopSet) {
	for _, v := range values {
		if v.Type != ir.Version {
			s |= c.indices[v]
		}
	}
	return s
}

// traceIndices finds what indicesOf tells, as if the nest wrote no memory.
func (c *contraction) traceIndices() {
	c.indices = map[*ir.Value]loopSet{}
	var around loopSet
	for _, step := range c.path {
		if loop := step.Stmt; loop.Op != ir.If {
			around |= c.set(loop)
			c.indices[loop.Index()] = c.set(loop)
			for _, v := range loop.Carried() {
				c.indices[v] = around
			}
		}
		for _, s := range step.Block.Stmts {
			from := s.Free()
			if s.Op == ir.Check {
				from = s.Args[1:]
			}
			for _, v := range s.Results {
				if c.indices[v] = c.indicesOf(from...); s.Op == ir.Alloc {
					c.indices[v] = around
				}
			}
		}
	}
}

// isPure reports whether s, apart from its blocks, can at most read and panic.
func isPure(s *ir.Stmt) bool { return s.Op == ir.If || s.Op != ir.Call && s.Repeatable() }

func isReproducible(s *ir.Stmt) bool { return (&ir.Block{Stmts: []*ir.Stmt{s}}).IsReproducible() }

// A slicer computes, before a loop of the path, values that one iteration of the loops from there on would compute.
//
// A load may rely on any check that the source makes before it. So a slicer repeats all of those, and is only ever
// asked about iterations that the source runs, unless it panics first.
type slicer struct {
	c        *contraction
	path     guard.Path
	stmts    []*ir.Stmt // those directly in the blocks of the path, in the order of the text
	inside   map[*ir.Value]bool
	isStable func(load *ir.Stmt) bool // whether it would read the same before the loop
	verdicts map[*ir.Stmt]bool
}

func (c *contraction) newSlicer(loop *ir.Stmt) *slicer {
	written := loop.Writes()
	sl := &slicer{
		c: c, path: c.path[slices.IndexFunc(c.path, func(step guard.Step) bool { return step.Stmt == loop }):],
		inside: loop.Inside(), verdicts: map[*ir.Stmt]bool{},
		isStable: func(load *ir.Stmt) bool { return !slices.Contains(written, load.Args[0].Array) },
	}
	direct := map[*ir.Stmt]bool{}
	for _, step := range sl.path {
		for _, s := range step.Block.Stmts {
			direct[s] = true
		}
	}
	sl.stmts = slices.DeleteFunc(slices.Collect(loop.All()), func(s *ir.Stmt) bool { return !direct[s] })
	return sl
}

// checks lists the statements that may panic on the way to the end of a block of the path, or to the next step.
// For the innermost block it adds all the others in the loop over k.
func (sl *slicer) checks(last *ir.Block) (checks []*ir.Stmt) {
	c := sl.c
	whole, inFold := last == c.path.Block(), false
	for _, step := range sl.path {
		inFold = inFold || step.Stmt == c.fold
		passed := false
		for _, s := range step.Block.Stmts {
			if c.path.Holds(s) {
				passed = true
				continue
			}
			// Nothing outside a loop relies on a check inside it.
			mayPanic := s.Op == ir.Check || s.Op == ir.If && (s.Blocks[0].Contains(ir.Check) || s.Blocks[1].Contains(ir.Check))
			if mayPanic && (!passed || whole && inFold) {
				checks = append(checks, s)
			}
		}
		if step.Block == last {
			break
		}
	}
	return checks
}

func (sl *slicer) canCheck(last *ir.Block) bool {
	return !slices.ContainsFunc(sl.checks(last), func(s *ir.Stmt) bool { return !sl.canRun(s) })
}

func (sl *slicer) canCompute(values ...*ir.Value) bool {
	return !slices.ContainsFunc(ir.Scalars(values), func(v *ir.Value) bool {
		return sl.inside[v] && sl.c.g.LoopOf(v) == nil && (v.Def == nil || !sl.canRun(v.Def))
	})
}

func (sl *slicer) canRun(s *ir.Stmt) bool {
	ok, known := sl.verdicts[s]
	if !known {
		// What does not change with k stays in the nest too, and two copies of an approximation need not agree.
		single := isReproducible(s) || sl.c.indicesOf(s.Results...).has(sl.c.set(sl.c.fold))
		ok = single && sl.canCompute(s.Free()...) &&
			!s.Any(func(s *ir.Stmt) bool { return !isPure(s) || s.Op == ir.Load && !sl.isStable(s) })
		sl.verdicts[s] = ok
	}
	return ok
}

// A point gives an index to some loops of the path.
type point map[*ir.Stmt]*ir.Value

// needs lists, in order, the statements that give some values, and that make the checks on the way to a block.
func (sl *slicer) needs(last *ir.Block, values ...*ir.Value) []*ir.Stmt {
	needed := map[*ir.Stmt]bool{}
	for _, s := range sl.checks(last) {
		needed[s] = true
	}
	for _, v := range values {
		needed[v.Def] = true
	}
	for _, s := range slices.Backward(sl.stmts) {
		if needed[s] {
			for _, v := range ir.Scalars(s.Free()) {
				needed[v.Def] = true
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(sl.stmts), func(s *ir.Stmt) bool { return !needed[s] })
}

// compute builds what values are at a point, after the checks on the way to a block.
func (sl *slicer) compute(b *ir.Builder, at point, last *ir.Block, values ...*ir.Value) []*ir.Value {
	m := ir.Subst{}
	for loop, index := range at {
		m[loop.Index()] = index
	}
	for _, s := range sl.needs(last, values...) {
		b.Append(m.CloneStmt(s))
	}
	return m.Each(values)
}
