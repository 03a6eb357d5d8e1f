// Package overfill drops the loop that counts a filter's elements, and makes room for all that there could be. On a
// device the count costs a second reading of the input and a wait, while room that is never touched costs nothing.
//
//	n = loop i (k) { if x[i] > 0 { k++ } }; p = alloc n; loop i (k) { if x[i] > 0 { p[k] = x[i]; k++ } }
//
// becomes
//
//	p = alloc len(x); n = loop i (k) { if x[i] > 0 { p[k] = x[i]; k++ } }; trim p, n
//
// It leaves a filter whose room would be much larger than its input, and one that stands in a loop or a branch.
package overfill

import (
	"slices"

	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/ir/poly"
)

// maxGrowth bounds the bytes of room for each byte that the count would read.
const maxGrowth = 2

// Run runs the pass.
func Run(p *ir.Program) error {
	body := p.Region().Body
	for _, count := range slices.Clone(body.Stmts) {
		if !onlyCounts(count) {
			continue
		}
		for _, fill := range body.Stmts[slices.Index(body.Stmts, count)+1:] {
			if ir.MayMeet(fill.Writes(), count.Reads()) {
				break
			}
			if lengths := recounted(count, fill); lengths != nil {
				drop(body, count, fill, lengths)
				break
			}
		}
	}
	return nil
}

func runsToEnd(s *ir.Stmt) bool { return s.Op == ir.Loop && s.Again() == ir.True }

// onlyCounts reports whether s is a loop without effects, each of whose results counts some of its iterations.
func onlyCounts(s *ir.Stmt) bool {
	if !runsToEnd(s) || len(s.Results) == 0 {
		return false
	}
	for inner := range s.Body().All() {
		if !inner.Speculable() && inner.Op != ir.Load && inner.Op != ir.If {
			return false
		}
	}
	for k, next := range s.Nexts() {
		if s.Inits()[k] != ir.Int64(0) || !addsAtMostOne(next, s.Carried()[k]) {
			return false
		}
	}
	return true
}

func addsAtMostOne(next, count *ir.Value) bool {
	if choice := choiceOf(next); choice != nil {
		return addsAtMostOne(choice[1], count) && addsAtMostOne(choice[2], count)
	}
	return next == count || next.Op() == ir.Add && next.Arg(0) == count && next.Arg(1) == ir.Int64(1)
}

// drop removes count, if what stands between it and fill needs its results only to make room.
func drop(body *ir.Block, count, fill *ir.Stmt, lengths []*ir.Value) {
	first, last := slices.Index(body.Stmts, count), slices.Index(body.Stmts, fill)
	late := map[*ir.Value]bool{} // what must wait for the lengths
	for _, v := range count.Results {
		late[v] = true
	}
	isLate := func(v *ir.Value) bool { return late[v] }
	isCount := func(v *ir.Value) bool { return v.Unchecked().Def == count }

	var before, after, allocs []*ir.Stmt
	var sizes []**ir.Value
	for _, s := range body.Stmts[first+1 : last] {
		switch {
		case s.Op == ir.Alloc && len(s.Args) == 1 && s.Text == "" && isCount(s.Args[0]) && s.Size <= maxGrowth*bytesRead(count):
			before, allocs, sizes = append(before, s), append(allocs, s), append(sizes, &s.Args[0])
		case s.Op == ir.Window && slices.Contains(allocs, s.Args[0].Def) && isCount(s.Args[1]):
			before, sizes = append(before, s), append(sizes, &s.Args[1])
		case !slices.ContainsFunc(s.Free(), isLate):
			before = append(before, s)
		case s.Speculable() || s.Op == ir.Check:
			after, late[s.Result()] = append(after, s), true
		default:
			return
		}
	}
	if len(allocs) == 0 || slices.ContainsFunc(fill.Free(), isLate) {
		return
	}

	b := &ir.Builder{Block: &ir.Block{Stmts: slices.Clone(body.Stmts[:first])}, Pos: fill.Pos}
	room := b.Trips(count)
	b.Block.Stmts = slices.Concat(b.Block.Stmts, before, []*ir.Stmt{fill}, after)
	for _, alloc := range allocs {
		if alloc.Flags&ir.Pooled == 0 {
			b.Stmt(ir.Trim, alloc.Result(), alloc.Args[0]).Size = alloc.Size
		}
	}
	for _, size := range sizes {
		*size = room
	}
	body.Stmts = append(b.Block.Stmts, body.Stmts[last+1:]...)
	replaced := ir.Subst{}
	replaced.Bind(count.Results, lengths)
	replaced.Apply(body)
}

// bytesRead returns how far the loads that every iteration makes move on from one to the next, in all.
func bytesRead(loop *ir.Stmt) (bytes int64) {
	polys, inside := poly.NewTable(), loop.Inside()
	for _, s := range loop.Body().Stmts {
		if s.Op != ir.Load || inside[s.Args[1]] {
			continue
		}
		moving, _ := polys.Of(s.Args[2]).Partition(func(v *ir.Value) bool { return inside[v] })
		if t := moving.Terms; len(t) == 1 && len(t[0].Monomial) == 1 && t[0].Monomial[0].Value == loop.Index() {
			bytes += max(t[0].Coef, -t[0].Coef)
		}
	}
	return bytes
}
