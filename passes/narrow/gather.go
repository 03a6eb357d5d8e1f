package narrow

import (
	"cmp"
	"slices"

	"github.com/futgen/futgen/ir"
)

// A group is the terms of a sum that share a constant factor, and are all slim or all not.
type group struct {
	factor *ir.Value
	slim   bool
	terms  []*ir.Value
}

// A gatherer regroups the sums of one block.
type gatherer struct {
	*facts
	position      map[*ir.Stmt]int // counting from 1
	absorbed      map[*ir.Stmt]bool
	before, after map[*ir.Stmt][]*ir.Stmt
}

// gather rewrites a*4 + w + b*4 to w + (a+b)*4, which is exact when integers wrap around. That saves multiplications,
// and lets slim terms be added to each other before they meet a wide one.
func gather(f *ir.Func, fs *facts) {
	g := &gatherer{facts: fs, absorbed: map[*ir.Stmt]bool{}, before: map[*ir.Stmt][]*ir.Stmt{}, after: map[*ir.Stmt][]*ir.Stmt{}}
	for _, holder := range fs.stmts {
		for _, b := range holder.Blocks {
			g.position = map[*ir.Stmt]int{}
			for k, s := range b.Stmts {
				g.position[s] = k + 1
			}
			for _, s := range slices.Backward(b.Stmts) {
				if (s.Op == ir.Add || s.Op == ir.Sub) && fs.isFree(s) && !g.absorbed[s] {
					g.regroup(s)
				}
			}
		}
	}
	insert(f.Body, g.before, g.after)
}

// collect adds the operands of s, an Add or a Sub that is to be multiplied by factor, to groups.
func (g *gatherer) collect(groups []group, s *ir.Stmt, factor *ir.Value) []group {
	t := factor.Type
	for k, v := range s.Args {
		factor := factor
		if s.Op == ir.Sub && k == 1 {
			factor = ir.Eval(ir.Neg, t, factor)
		}
		private := g.uses[v] == 1 && g.position[v.Def] > 0
		if private && (v.Op() == ir.Add || v.Op() == ir.Sub) {
			g.absorbed[v.Def], groups = true, g.collect(groups, v.Def, factor)
			continue
		}
		if private && v.Op() == ir.Mul && v.Arg(1).IsConst() {
			v, factor = v.Arg(0), ir.Eval(ir.Mul, t, factor, v.Arg(1))
		}
		slim := g.slim[v] || v.IsConst()
		at := slices.IndexFunc(groups, func(o group) bool { return o.factor == factor && o.slim == slim })
		if at < 0 {
			at, groups = len(groups), append(groups, group{factor: factor, slim: slim})
		}
		groups[at].terms = append(groups[at].terms, v)
	}
	return groups
}

func (g *gatherer) regroup(root *ir.Stmt) {
	t := root.Result().Type
	one, minusOne := ir.Int(t, 1), ir.Int(t, -1)
	groups := g.collect(nil, root, one)
	slimTerms, hasWide, sharesFactor := 0, false, false
	for _, o := range groups {
		sharesFactor = sharesFactor || len(o.terms) > 1 && o.factor != one && o.factor != minusOne
		hasWide = hasWide || !o.slim
		for _, v := range o.terms {
			if g.slim[v] {
				slimTerms++
			}
		}
	}
	if !sharesFactor && !(hasWide && slimTerms > 1) {
		return
	}
	b := builderFor(root)
	var sum *ir.Value
	for _, slim := range []bool{true, false} {
		for _, o := range groups {
			if o.slim != slim {
				continue
			}
			switch part := g.addUp(b, o.terms); {
			case sum == nil:
				sum = b.Op(ir.Mul, part, o.factor)
			case o.factor == minusOne:
				sum = b.Op(ir.Sub, sum, part)
			case o.factor == one:
				sum = b.Op(ir.Add, part, sum)
			default:
				sum = b.Op(ir.Add, b.Op(ir.Mul, part, o.factor), sum)
			}
		}
	}
	// The root takes over the last operation, so that its uses stand.
	stmts := b.Block.Stmts
	root.Op, root.Args, g.before[root] = sum.Op(), sum.Def.Args, stmts[:len(stmts)-1]
}

// addUp adds each term as soon as it exists, so that few are live at once. Where that is before the block, b is used.
func (g *gatherer) addUp(b *ir.Builder, terms []*ir.Value) *ir.Value {
	rank := func(v *ir.Value) int { // constants last, where the simplifier looks for them
		if v.IsConst() {
			return len(g.position) + 1
		}
		return g.position[v.Def]
	}
	slices.SortStableFunc(terms, func(x, y *ir.Value) int { return cmp.Compare(rank(x), rank(y)) })
	sum, early := terms[0], true
	for _, v := range terms[1:] {
		if early = early && g.position[v.Def] > 0; early {
			sum = b.In(&ir.Block{}).Op(ir.Add, sum, v)
			g.after[v.Def] = append(g.after[v.Def], sum.Def)
		} else {
			sum = b.Op(ir.Add, sum, v)
		}
	}
	return sum
}
