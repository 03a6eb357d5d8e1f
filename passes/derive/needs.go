package derive

import (
	"slices"

	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/passes/simplify"
)

// needs are what the reversal of a function really uses of it.
type needs struct {
	saved    map[*ir.Value]bool // the values whose tapes are read, and the loads that those combine
	computed map[*ir.Value]bool // those of the function's own block that are needed at all
}

// findNeeds reverses a copy of f, and sees what survives as far as the adjoints of the seeds go.
func findNeeds(f *ir.Func, seeds []int) *needs {
	copies := ir.Subst{}
	trial := &ir.Func{Body: copies.CloneBlock(f.Body)}
	r := reverse(analyse(trial, seeds, nil), nil)
	trial.Body.Yield = nil
	r.shadows.yield(seeds)
	ir.Rethread(trial)
	simplify.RemoveDead(trial)

	read, alive := (&ir.Stmt{Blocks: []*ir.Block{trial.Body}}).Reads(), map[*ir.Value]bool{}
	for _, s := range trial.Body.Stmts {
		for _, v := range s.Results {
			alive[v] = true
		}
	}
	n := &needs{map[*ir.Value]bool{}, map[*ir.Value]bool{}}
	saved := map[*ir.Value]bool{}
	for v, t := range r.tapes {
		if slices.Contains(read, t.array) {
			saved[v] = true
			for _, load := range r.combines[v] {
				saved[load.Result()] = true
			}
		}
	}
	for v, copied := range copies {
		n.saved[v], n.computed[v] = saved[copied], alive[r.values[copied]]
	}
	return n
}

// merge finds the outermost loops that can wait until they are reversed, so that their bodies run once and not twice:
// those that only add up a loss. It returns the other statements, divided into those that run before the reversal and
// those that wait for such a loop.
func (r *reverser) merge(n *needs) (now, later []*ir.Stmt) {
	waits, accesses := map[*ir.Stmt]bool{}, accessesIn(r.body)
	for _, s := range r.body.Stmts {
		if plan := r.loops[s]; n != nil && plan != nil && !waits[s] && r.canWait(s, n) {
			if users, ok := r.usersOf(s, accesses); ok {
				plan.merged = true
				for _, user := range users {
					waits[user] = true
				}
				continue
			}
		}
		if waits[s] {
			later = append(later, s)
		} else {
			now = append(now, s)
		}
	}
	return now, later
}

func (r *reverser) canWait(loop *ir.Stmt, n *needs) bool {
	plan := r.loops[loop]
	if !plan.unordered || !isRegular(loop) || slices.ContainsFunc(plan.carried, func(c carried) bool { return c.kind != summed }) ||
		slices.ContainsFunc(loop.Results, func(v *ir.Value) bool { return n.computed[v] }) ||
		slices.ContainsFunc(loop.Carried(), func(v *ir.Value) bool { return n.saved[v] }) {
		return false
	}
	return !loop.Body().Any(func(s *ir.Stmt) bool {
		if s.Op == ir.Store {
			return !r.isLocal(s, loop.Body()) && !r.isTape[arrayOf(s)]
		}
		return slices.ContainsFunc(s.Results, func(v *ir.Value) bool { return r.tapes[v] != nil && r.tapes[v].home == r.body })
	})

}

// usersOf returns the statements that depend on the results of an outermost loop, if they can all run last.
func (r *reverser) usersOf(loop *ir.Stmt, accesses []*ir.Stmt) (users []*ir.Stmt, ok bool) {
	sources := map[*ir.Stmt]bool{loop: true}
	for _, s := range r.body.Stmts[slices.Index(r.body.Stmts, loop)+1:] {
		if !s.UsesAny(func(v *ir.Value) bool { return sources[v.Def] && v.Type != ir.Version }) {
			continue
		}
		isOnlyAccess := s.Op == ir.Store && !slices.ContainsFunc(accesses, func(other *ir.Stmt) bool { return other != s && r.mayAlias(s, other) })
		if !s.Speculable() && !isOnlyAccess {
			return nil, false
		}
		users, sources[s] = append(users, s), true
	}
	return users, true
}
