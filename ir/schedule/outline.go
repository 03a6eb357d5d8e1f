package schedule

import (
	"slices"

	"github.com/futgen/futgen/ir/affine"
)

// An outline is a schedule tree with its bands taken apart into loops, which have no bounds yet.
type outline struct {
	statements []int
	depth      int       // the loops around the node
	scopes     []private // around the node
	loop       *Loop     // around the children, if any
	children   []*outline
}

// isInnermost reports whether there is no loop below o.
func (o *outline) isInnermost() bool {
	return every(o.children, func(child *outline) bool { return child.loop == nil && child.isInnermost() })
}

// A part is some instances of a statement, in terms of the new loops.
type part struct {
	Instance
	set affine.Set
}

// replace returns p with e in place of v.
func (p part) replace(v affine.Var, e affine.Expr) part {
	replace := func(f affine.Expr) affine.Expr { return f.Replace(v, e) }
	p.set, p.Indices = p.set.Map(replace), slices.Clone(p.Indices)
	for k, f := range p.Indices {
		p.Indices[k] = replace(f)
	}
	return p
}

// An outliner makes an outline, and a part for each statement. Until it reaches a statement's leaf, the part has the
// original indices as Target variables.
type outliner struct {
	*Plan
	parts []part
}

func (p *Plan) outline() (*outline, []part) {
	o := outliner{Plan: p}
	for s, statement := range p.scop.Statements {
		whole := part{Instance{Statement: s}, statement.Domain.Map(atTarget)}
		for k := range statement.Depth() {
			whole.Indices = append(whole.Indices, atTarget(index(k)))
		}
		o.parts = append(o.parts, whole)
	}
	return o.tree(p.Tree, 0, p.dependences, p.privates), o.parts
}

// tree outlines t inside depth loops, which leave some dependences open, and some private arrays without a scope.
func (o *outliner) tree(t Tree, depth int, open []Dependence, unplaced []private) *outline {
	node := &outline{statements: t.Statements(), depth: depth, scopes: unplaced}
	switch t := t.(type) {
	case *Band:
		return o.member(t, 0, depth, open, unplaced)
	case Sequence:
		for _, child := range o.grouped(t, unplaced) {
			statements := child.Statements()
			sinks := func(p private) bool {
				return every(o.scop.users(p.array), func(s int) bool { return slices.Contains(statements, s) })
			}
			inner := filter(open, func(d Dependence) bool { return d.isWithin(statements) })
			node.children = append(node.children, o.tree(child, depth, inner, filter(unplaced, sinks)))
			node.scopes = filter(node.scopes, func(p private) bool { return !sinks(p) })
		}
	case Leaf:
		last := node
		for _, v := range o.parts[t].solve(depth) {
			last.loop, last.children = &Loop{Var: v, Tile: 1}, []*outline{{statements: node.statements}}
			last = last.children[0]
		}
	}
	return node
}

// grouped returns the children of t, with each shorter run that holds all uses of one of the arrays as a single
// child, so that the array's scope goes around that alone.
func (o *outliner) grouped(t Sequence, unplaced []private) []Tree {
	for _, p := range unplaced {
		first, end := len(t), 0
		for _, s := range o.scop.users(p.array) {
			first, end = min(first, t.childWith(s)), max(end, t.childWith(s)+1)
		}
		if 1 < end-first && end-first < len(t) {
			return o.grouped(slices.Concat(t[:first], Sequence{t[first:end]}, t[end:]), unplaced)
		}
	}
	return t
}

// member outlines b from its i-th member on.
func (o *outliner) member(b *Band, i, depth int, open []Dependence, unplaced []private) *outline {
	if i == len(b.Members) {
		return o.tree(b.Child, depth, open, unplaced)
	}
	m, value, summed := b.Members[i], index(depth), b.Members[i:i+1]
	if i == 0 && b.Wave > 1 {
		summed = b.Members[:b.Wave]
		for k := 1; k < b.Wave; k++ {
			value = value.Minus(index(depth + k))
		}
	}
	node := &outline{statements: b.Statements(), depth: depth, loop: &Loop{Var: Index(depth), Tile: m.Size}}
	for _, s := range node.statements {
		o.parts[s].confine(atTarget(m.Rows[s]), m.Size, value)
	}

	crossing := filter(open, func(d Dependence) bool {
		if 0 < i && i < b.Wave && every(b.Members[:b.Wave], d.goesForwards) {
			return false // the sum is the same, and no term falls
		}
		return !every(summed, d.standsStill)
	})
	node.loop.Parallel = len(crossing) == 0
	// Storage can be new in each iteration unless a value passes from one to another.
	sinks := func(p private) bool {
		return every(crossing, func(d Dependence) bool {
			return o.scop.access(d.From).Array != p.array || d.Kind == Anti || d.Kind == Output
		})
	}
	node.scopes = filter(unplaced, func(p private) bool { return !sinks(p) })

	if i+1 >= b.Wave {
		settled := b.Members[i : i+1]
		if i+1 == b.Wave {
			settled = b.Members[:b.Wave]
		}
		open = leftOpen(open, settled)
	}
	node.children = []*outline{o.member(b, i+1, depth+1, open, filter(unplaced, sinks))}
	return node
}

// leftOpen returns the dependences within one iteration of the members.
func leftOpen(dependences []Dependence, members []Member) (open []Dependence) {
	for _, d := range dependences {
		for _, m := range members {
			d = d.within(m)
		}
		if !d.isEmpty() {
			open = append(open, d)
		}
	}
	return open
}

// confine adds the constraint floor(row / size) == value.
func (p *part) confine(row affine.Expr, size int64, value affine.Expr) {
	if size == 1 {
		p.set = p.set.And(affine.Equal(row, value))
		return
	}
	first := value.Times(size)
	p.set = p.set.And(affine.LessEq(first, row), affine.Less(row, first.Plus(affine.Constant(size))))
}

// solve writes the original indices in terms of depth loops. An index that would need a division gets a loop of its
// own instead, which runs at most once; solve returns the variables of those.
func (p *part) solve(depth int) (extra []affine.Var) {
	var unsolved []affine.Var
	for k := range p.Indices {
		unsolved = append(unsolved, Target(k))
	}
	for len(unsolved) > 0 {
		v, value, ok := p.definition(unsolved)
		if !ok {
			v, value = unsolved[0], index(depth+len(extra))
			extra = append(extra, Index(depth+len(extra)))
		}
		*p = p.replace(v, value)
		unsolved = filter(unsolved, func(other affine.Var) bool { return other != v })
	}
	return extra
}

// definition returns one of the variables and its value, if an equality gives that without a division.
func (p *part) definition(variables []affine.Var) (affine.Var, affine.Expr, bool) {
	for _, c := range p.set {
		for _, v := range variables {
			if coef := c.Expr.Coef(v); c.Equality && (coef == 1 || coef == -1) {
				return v, affine.Term(1, v).Minus(c.Expr.Times(coef)), true
			}
		}
	}
	return 0, affine.Expr{}, false
}
