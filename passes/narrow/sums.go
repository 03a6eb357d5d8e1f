package narrow

import (
	"slices"

	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/ir/interval"
	"github.com/futgen/futgen/ir/poly"
)

// sumOf returns the term that each iteration adds to the kth carried value of a counted loop, and bounds the sum of
// any of those terms. It reports false unless that addition is all that the loop does with the value.
func (fs *facts) sumOf(loop *ir.Stmt, k int) (term *ir.Value, total interval.Interval, ok bool) {
	param, next := loop.Carried()[k], loop.Nexts()[k]
	if !param.Type.IsInteger() || next.Op() != ir.Add || fs.uses[param] != 1 || fs.uses[next] != 1 {
		return nil, total, false
	}
	at := slices.Index(next.Def.Args, param)
	if at < 0 {
		return nil, total, false
	}
	term = next.Arg(1 - at)
	total = fs.rangeOf(term).Times(interval.Between(0, fs.mostTrips(loop)))
	return term, total, total.IsExact()
}

func (fs *facts) mostTrips(loop *ir.Stmt) float64 {
	polys := poly.NewTable()
	if n, fixed := polys.Of(loop.Hi()).Minus(polys.Of(loop.Lo())).Constant(); fixed && n >= 0 {
		return float64(n)
	}
	if lo, hi := fs.rangeOf(loop.Lo()).Lo, fs.rangeOf(loop.Hi()).Hi; interval.Between(min(lo, hi), max(lo, hi)).IsExact() {
		return max(0, hi-lo)
	}
	return 0x1p64
}

// shrinkSum finds a loop that adds up slim terms too few to need its accumulator's width. It makes the loop sum them
// from zero in a narrower type, and adds the first value afterwards. It reports whether it found one.
func shrinkSum(f *ir.Func, fs *facts) bool {
	for _, loop := range fs.stmts {
		if loop.Op != ir.Loop && loop.Op != ir.Screma {
			continue
		}
		for k, result := range loop.Results {
			term, total, ok := fs.sumOf(loop, k)
			t := holder(total)
			if !ok || !fs.slim[term] || fs.pinned[result] || t.Size() >= result.Type.Size() || loop.Op == ir.Screma && !retypeOperator(loop, k, t) {
				continue
			}
			add, init, param := loop.Nexts()[k].Def, loop.Inits()[k], loop.Carried()[k]
			inside, after := builderFor(add), builderFor(loop)
			add.Args = []*ir.Value{param, inside.Convert(t, term)}
			sum := &ir.Value{Type: t, Name: result.Name, Def: loop}
			param.Type, add.Result().Type, loop.Inits()[k], loop.Results[k] = t, t, ir.Zero(t), sum
			ir.Subst{result: after.Op(ir.Add, init, after.Convert(result.Type, sum))}.Apply(f.Body)
			insert(f.Body, map[*ir.Stmt][]*ir.Stmt{add: inside.Block.Stmts}, map[*ir.Stmt][]*ir.Stmt{loop: after.Block.Stmts})
			return true
		}
	}
	return false
}

// retypeOperator gives type t to the kth carried value in the operator of a Screma, if that just adds it.
func retypeOperator(loop *ir.Stmt, k int, t ir.Type) bool {
	slot, combine := len(ir.Scalars(loop.Results[:k])), loop.Combine()
	left, right, sum := combine.Params[slot], combine.Params[len(combine.Yield)+slot], combine.Yield[slot]
	uses := combine.CountUses()
	if sum.Op() != ir.Add || !slices.Equal(sum.Def.Args, []*ir.Value{left, right}) || uses[left]+uses[right]+uses[sum] != 3 {
		return false
	}
	left.Type, right.Type, sum.Type, loop.Neutral().Yield[slot] = t, t, t, ir.Zero(t)
	return true
}
