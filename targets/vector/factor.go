package vector

import (
	"slices"

	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/ir/lanes"
	"github.com/futgen/futgen/targets/vector/vir"
)

// A group is the terms of a sum of integers that have one constant weight. Adding them first saves multiplications,
// most of all in a symmetric filter:
//
//	4*a + 6*b + 4*c    becomes    4*(a + c) + 6*b
type group struct {
	weight uint64
	terms  []*ir.Value
}

// findWeightedSums finds the varying sums in which some weight repeats.
func (p *Plan) findWeightedSums() {
	p.weighted = map[*ir.Stmt][]group{}
	uses := p.Source.Body.CountUses()
	for s := range p.Source.Body.All() {
		for _, b := range s.Blocks {
			p.factorBlock(b, uses)
		}
	}
}

func (p *Plan) factorBlock(b *ir.Block, uses map[*ir.Value]int) {
	free := map[*ir.Stmt]bool{} // those that may yet be taken into a sum
	for _, s := range b.Stmts {
		free[s] = s.Op.IsScalar() && s.Result().Type.IsInteger() && p.shapes.Of(s.Result()).Kind == lanes.Varying
	}
	for _, s := range slices.Backward(b.Stmts) {
		if s.Op != ir.Add || !free[s] {
			continue
		}
		var groups []group
		var add func(x *ir.Value)
		add = func(x *ir.Value) {
			weight := uint64(1)
			switch op := x.Op(); {
			case !free[x.Def] || uses[x] > 1 && x.Def != s:
			case op == ir.Add:
				free[x.Def] = false
				add(x.Arg(0))
				add(x.Arg(1))
				return
			case op == ir.Mul && x.Arg(1).IsConst():
				x, weight = x.Arg(0), x.Arg(1).Bits()
			case op == ir.Shl && x.Arg(1).IsConst():
				x, weight = x.Arg(0), x.Type.Wrap(1<<x.Arg(1).Bits())
			}
			i := slices.IndexFunc(groups, func(g group) bool { return g.weight == weight })
			if i < 0 {
				i, groups = len(groups), append(groups, group{weight: weight})
			}
			groups[i].terms = append(groups[i].terms, x)
		}
		add(s.Result())
		if slices.ContainsFunc(groups, func(g group) bool { return g.weight != 1 && len(g.terms) > 1 }) {
			p.weighted[s] = groups
		}
	}
}

// weightedSum computes a sum from its groups. What the source's own operations on its terms left is then deleted.
func (v *vectoriser) weightedSum(t ir.Type, groups []group) *value {
	total := func(xs []*value) *value {
		sum := xs[0]
		for _, x := range xs[1:] {
			sum = v.direct(vir.Add, t, sum, x)
		}
		return sum
	}
	sum := total(each(groups, func(g group) *value {
		return v.direct(vir.Mul, t, total(v.scalars(g.terms)), v.constant(ir.Const(t, g.weight)))
	}))
	return v.numbers(t, each(sum.parts, func(r vir.Reg) vir.Reg { return v.wrap(t, r) }))
}
