// Package unmask takes accesses out of the branches of a Screma, where a kernel would have to make them under a mask.
// A store that both arms end with follows the branch:
//
//	if c { y[i] = a } else { y[i] = b }    becomes    y[i] = select c, a, b
//
// A load goes before it, if it lies between two that have been made anyway, as the middle of a stencil does. Scans and
// histograms are left alone, and so is an access whose index is still checked. A store of what was just loaded goes.
//
// Two more passes serve the same end: [Common] early in a nest's pipeline, and [Loads] once the lanes are chosen.
package unmask

import (
	"slices"

	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/ir/poly"
)

// maxGap is the most bytes between neighbours, so that no offset from one to another has wrapped around.
const maxGap = 1 << 10

// Run runs the pass.
func Run(p *ir.Program) error {
	u := &unmasker{polys: poly.NewTable()}
	dropRestatements(p.Region())
	for _, s := range p.Region().Body.Stmts {
		u.visit(s, false)
	}
	return nil
}

type unmasker struct{ polys *poly.Table }

func (u *unmasker) visit(s *ir.Stmt, inScrema bool) {
	if s.Flags&ir.Prefix != 0 {
		return
	}
	inScrema = inScrema || s.Op == ir.Screma
	for _, block := range s.Blocks {
		stmts := block.Stmts
		block.Stmts = nil
		for _, inner := range stmts {
			u.visit(inner, inScrema)
			b := &ir.Builder{Block: block, Pos: inner.Pos}
			if inner.Op != ir.If || !inScrema {
				b.Append(inner)
				continue
			}
			u.hoistLoads(b, inner)
			b.Append(inner)
			for after := len(block.Stmts); ; {
				sunk := u.sinkStore(inner)
				if sunk == nil {
					break
				}
				block.Stmts = slices.Insert(block.Stmts, after, sunk...)
			}
		}
	}
}

// gap returns how many bytes the element of one access lies after that of another, if that is known.
func (u *unmasker) gap(x, y *ir.Stmt) (int64, bool) {
	gap, fixed := u.polys.Of(x.Args[2]).Minus(u.polys.Of(y.Args[2])).Constant()
	return gap, fixed && x.Args[0].Array == y.Args[0].Array && x.Args[1] == y.Args[1]
}

// neighbour returns a load in b, from the same version as s, that lies just below s if side is 1 and above if it is -1.
func (u *unmasker) neighbour(b *ir.Block, s *ir.Stmt, side int64) *ir.Stmt {
	for _, other := range b.Stmts {
		if other.Op != ir.Load || other.Args[0] != s.Args[0] || isChecked(other.Args[2]) {
			continue
		}
		if gap, ok := u.gap(s, other); ok && 0 <= side*gap && side*gap <= maxGap {
			return other
		}
	}
	return nil
}

// isChecked reports whether an offset is computed from a Check, which must then stay ahead of its access.
func isChecked(offset *ir.Value) bool {
	seen := map[*ir.Value]bool{}
	var from func(v *ir.Value) bool
	from = func(v *ir.Value) bool {
		if seen[v] {
			return false
		}
		seen[v] = true
		return v.Op() == ir.Check || v.Op().IsScalar() && slices.ContainsFunc(v.Def.Args, from)
	}
	return from(offset)
}

// hoistLoads moves to b those loads in the arms of a branch that lie between two which b already has. It reports
// whether the branch stores.
func (u *unmasker) hoistLoads(b *ir.Builder, branch *ir.Stmt) (stores bool) {
	for _, arm := range branch.Blocks {
		written := false // a load may not pass a store, even to another array: that could be its twin
		arm.Stmts = slices.DeleteFunc(arm.Stmts, func(s *ir.Stmt) bool {
			if written {
				return false
			} else if s.Op == ir.If {
				written = u.hoistLoads(b, s)
			} else {
				written = len(s.Writes()) > 0
			}
			if s.Op != ir.Load || s.Args[0].Array.Header {
				return false
			}
			below := u.neighbour(b.Block, s, 1)
			if below == nil || u.neighbour(b.Block, s, -1) == nil {
				return false
			}
			gap, _ := u.gap(s, below)
			s.Args[2] = b.Op(ir.Add, below.Args[2], ir.Int64(gap))
			b.Append(s)
			return true
		})
		stores = stores || written
	}
	return stores
}

// sinkStore takes out the stores that end the arms of a branch, if they write one element. It returns the statements
// that make that store after the branch, or nil.
func (u *unmasker) sinkStore(branch *ir.Stmt) []*ir.Stmt {
	var stores [2]*ir.Stmt
	for side, arm := range branch.Blocks {
		if len(arm.Stmts) == 0 {
			return nil
		}
		s := arm.Stmts[len(arm.Stmts)-1]
		if s.Op != ir.Store || s.Fold != 0 || s.Flags&ir.Scatter != 0 || s.Args[3].Type == ir.Ptr || isChecked(s.Args[2]) {
			return nil
		}
		stores[side] = s
	}
	store, inside, offset := stores[0], branch.Inside(), u.polys.Of(stores[0].Args[2])
	k := slices.Index(branch.Blocks[0].Yield, store.Result())
	if gap, ok := u.gap(store, stores[1]); !ok || gap != 0 || k < 0 || branch.Blocks[1].Yield[k] != stores[1].Result() ||
		offset.Any(func(v *ir.Value) bool { return inside[v] }) {
		return nil
	}
	for side, arm := range branch.Blocks {
		s := stores[side]
		arm.Stmts, arm.Yield[k] = arm.Stmts[:len(arm.Stmts)-1], s.Args[0]
		arm.Yield = append(arm.Yield, s.Args[3])
	}
	// The store takes over the result, so that its users need not change.
	b, after := &ir.Builder{Block: &ir.Block{}, Pos: store.Pos}, branch.Results[k]
	before := after.Like()
	before.Def, branch.Results[k], after.Def, store.Results[0] = branch, before, store, after
	store.Args[0], store.Args[2], store.Args[3] = before, offset.Emit(b), branch.AddResult(store.Args[3])
	return append(b.Block.Stmts, store)
}

// dropRestatements removes the stores in branches that put back what was loaded, as the copy of a struct does for
// the fields that it has not changed. Those outside branches stay, since they let a kernel write whole registers.
func dropRestatements(region *ir.Func) {
	all, dropped := slices.Collect(region.Body.All()), ir.Subst{}
	restates := func(s *ir.Stmt) bool {
		if s.Op != ir.Store || s.Fold != 0 || s.Args[3].Op() != ir.Load || !slices.Equal(s.Args[3].Def.Args, s.Args[:3]) ||
			slices.ContainsFunc(all, func(other *ir.Stmt) bool {
				return other.Op == ir.Store && ir.Twins(other.Args[0].Array, s.Args[0].Array)
			}) {
			return false
		}
		dropped[s.Result()] = s.Args[0]
		return true
	}
	for _, s := range all {
		if s.Op == ir.If {
			for _, arm := range s.Blocks {
				arm.Stmts = slices.DeleteFunc(arm.Stmts, restates)
			}
		}
	}
	dropped.Apply(region.Body)
}
