package simplify

import (
	"slices"

	"github.com/futgen/futgen/ir"
)

// A carrier simplifies the values that each Loop and While carries. A next value reaches the next iteration only if
// Again holds, and that is often enough to tell what it is.
type carrier struct {
	uses    map[*ir.Value]int
	subst   ir.Subst
	changed bool
}

func simplifyCarried(f *ir.Func) (changed bool) {
	c := &carrier{uses: countUses(f), subst: ir.Subst{}}
	c.block(f.Body)
	if c.changed {
		c.subst.Apply(f.Body)
	}
	return c.changed
}

func (c *carrier) block(b *ir.Block) {
	for _, s := range b.Stmts {
		for _, inner := range s.Blocks {
			c.block(inner)
		}
		if s.Op == ir.Loop || s.Op == ir.While {
			c.dropUnchanged(s)
			c.useAgain(s)
		}
	}
	for at := 0; at < len(b.Stmts); at++ {
		if s := b.Stmts[at]; s.Op == ir.Select {
			c.carrySelect(b, at)
		}
	}
}

// fix makes the kth carried value its init, inside the loop.
func (c *carrier) fix(s *ir.Stmt, k int) {
	params := []*ir.Value{s.Carried()[k]}
	if s.Op == ir.While {
		params = append(params, s.Test().Params[k])
	}
	for _, param := range params {
		if c.uses[param] > 0 {
			c.subst[param], c.changed = s.Inits()[k], true
		}
	}
}

func (c *carrier) dropUnchanged(s *ir.Stmt) {
	for k := len(s.Results) - 1; k >= 0; k-- {
		if c.keepsInit(s, k) {
			c.fix(s, k)
			replace(c.subst, s.Results[k], s.Inits()[k])
			s.DropResult(k)
			c.changed = true
		}
	}
}

// keepsInit reports whether the kth carried value is always its init. It may be swapped with others that are, as the
// offsets of two buffers are.
func (c *carrier) keepsInit(s *ir.Stmt, k int) bool {
	init := c.subst.Of(s.Inits()[k])
	for range s.Results {
		next := c.subst.Of(s.Nexts()[k])
		if k = slices.Index(s.Carried(), next); k < 0 || c.subst.Of(s.Inits()[k]) != init {
			return next == init
		}
	}
	return true
}

func (c *carrier) useAgain(s *ir.Stmt) {
	var again facts
	if s.Again().IsConst() || !again.learn(s.Again(), true) {
		return
	}
	for k, next := range s.Nexts() {
		if next.Type == ir.Version {
			continue
		}
		if again.implyEither(maxDepth, next, s.Carried()[k], s.Inits()[k]) {
			c.fix(s, k)
		}
		// Only the result sees the next value of an iteration that does not go on.
		if refined := again.refine(next); refined != next && c.uses[s.Results[k]] == 0 {
			s.Nexts()[k], c.changed = refined, true
		}
	}
}

// carrySelect handles the Select after a loop that may return early, between what the loop found and a default:
//
//	done, found = loop ...; r = select done, found, otherwise
//
// The loop carries r instead, and so one value fewer.
func (c *carrier) carrySelect(b *ir.Block, at int) {
	choice := b.Stmts[at]
	loop := choice.Args[0].Def
	if loop == nil || loop.Op != ir.Loop && loop.Op != ir.While || loop.Again() == ir.True {
		return
	}
	start := slices.Index(b.Stmts[:at], loop)
	if start < 0 {
		return
	}
	args := c.subst.Each(choice.Args)
	inits, nexts := slices.Clone(args), slices.Clone(args)
	saved := 0
	for i, v := range args {
		if k := slices.Index(loop.Results, v); k >= 0 && c.uses[v] == 1 && !c.isRead(loop, k) {
			inits[i], nexts[i] = loop.Inits()[k], loop.Nexts()[k]
			saved++
		} else if slices.Contains(b.Stmts[start:at], v.Def) {
			return
		}
	}
	if saved < 2 {
		return
	}
	before := &ir.Builder{Block: &ir.Block{}, Pos: choice.Pos, Flags: choice.Flags}
	_, result := loop.Carry(before.Op(ir.Select, inits...))
	loop.Nexts()[len(loop.Results)-1] = before.In(loop.Body()).Op(ir.Select, nexts...)
	replace(c.subst, choice.Result(), result)
	c.uses[result], c.changed = c.uses[choice.Result()], true
	b.Stmts = slices.Insert(slices.Delete(b.Stmts, at, at+1), start, before.Block.Stmts...)
}

// isRead reports whether a loop itself uses its kth carried value.
func (c *carrier) isRead(s *ir.Stmt, k int) bool {
	return c.uses[s.Carried()[k]] > 0 || s.Op == ir.While && c.uses[s.Test().Params[k]] > 0
}
