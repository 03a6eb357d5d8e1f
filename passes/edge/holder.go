package edge

import (
	"slices"

	"github.com/futgen/futgen/ir"
	"github.com/futgen/futgen/ir/guard"
)

// Holders is the pass that carries the element at a selected index beside the index, which leaves a plain contest.
//
//	loop i (at) { if x[i] > x[at] { at = i } }    becomes    loop i (at, top = x[at]) { if x[i] > top { at, top = i, x[i] } }
func Holders(p *ir.Program) error {
	g, err := guard.Open(p.Region())
	if err != nil {
		return err
	}
	defer g.Close()
	var found []*holder
	for loop, path := range g.Walk() {
		if loop.Op != ir.Loop || loop.Again() != ir.True || loop.Flags&ir.Sequential != 0 || loop != g.Loop && !path.Holds(g.Loop) {
			continue
		}
		for k := range loop.Results {
			if h := findHolder(g, loop, k); h != nil {
				h.when, _ = g.Conditions(path)
				found = append(found, h)
			}
		}
	}
	for _, h := range found {
		h.carry()
	}
	return nil
}

// A holder is a load at an index that its loop selects.
type holder struct {
	g     *guard.Guard
	loop  *ir.Stmt
	k     int        // the number of the index among the carried values
	steps []*ir.Stmt // what leads from the index to the load's offset, with any check
	load  *ir.Stmt
	when  *ir.Value // the loop is reached
}

func findHolder(g *guard.Guard, loop *ir.Stmt, k int) *holder {
	index, next := loop.Carried()[k], loop.Nexts()[k]
	if !index.Type.IsInteger() || next.Op() != ir.Select || next.Arg(2) != index || !slices.Contains(loop.Body().Stmts, next.Def) {
		return nil
	}
	h, own, derived := &holder{g: g, loop: loop, k: k}, loop.Inside(), map[*ir.Value]bool{index: true}
	for _, s := range loop.Body().Stmts {
		if !slices.ContainsFunc(s.Args, func(v *ir.Value) bool { return derived[v] }) {
			continue
		}
		if slices.ContainsFunc(s.Args, func(v *ir.Value) bool { return own[v] && !derived[v] }) {
			return nil
		}
		switch {
		case s.Op == ir.Load && !derived[s.Args[1]] && !slices.Contains(g.Loop.Writes(), s.Args[0].Array):
			h.load = s
			return h
		case s.Op == ir.Check || s.Op.IsScalar() && s.Speculable():
			h.steps, derived[s.Result()] = append(h.steps, s), true
		default:
			return nil
		}
	}
	return nil
}

// offsetAt returns the load's offset for another index, and the statements that compute it, unless its checks are
// beyond the guard.
func (h *holder) offsetAt(index *ir.Value, claim *guard.Claim) (offset *ir.Value, stmts []*ir.Stmt) {
	m := ir.Subst{h.loop.Carried()[h.k]: index}
	for _, s := range h.steps {
		if s.Op != ir.Check {
			stmts = append(stmts, h.g.Adopt([]*ir.Stmt{m.CloneStmt(s)})...)
		} else if m[s.Result()] = m.Of(s.Args[1]); !claim.Holds(m.Of(s.Args[0])) {
			return nil, nil
		}
	}
	return m.Of(h.load.Args[2]), stmts
}

// carry changes the loop, if it already loads the element at each index that it may select.
func (h *holder) carry() {
	g, loop, claim, choice := h.g, h.loop, h.g.Claim(), h.loop.Nexts()[h.k].Def
	first, before := h.offsetAt(loop.Inits()[h.k], claim)
	offered, _ := h.offsetAt(choice.Args[1], claim)
	if first == nil || offered == nil || !slices.ContainsFunc(h.steps, func(s *ir.Stmt) bool { return s.Op == ir.Check }) {
		return
	}
	body := loop.Body()
	challenger := slices.IndexFunc(body.Stmts, func(s *ir.Stmt) bool {
		return s.Op == ir.Load && s != h.load && s.Args[0].Array == h.load.Args[0].Array && s.Args[1] == h.load.Args[1] &&
			g.Polys.Of(s.Args[2]).Equal(g.Polys.Of(offered))
	})
	if challenger < 0 {
		return
	}
	claim.Assume(h.when, ir.NeedsInRange(h.load))
	ir.KeepApart(h.load.Args[0].Array, g.Loop)

	b := g.Before
	if loop != g.Loop {
		b = &ir.Builder{Block: &ir.Block{Stmts: before}, Pos: h.load.Pos}
	}
	init := b.Op(ir.Load, h.load.Args[0], h.load.Args[1], first)
	init.Name, init.Def.Text = h.load.Text, h.load.Text
	if loop != g.Loop {
		g.Loop.InsertBefore(loop, b.Block.Stmts...)
	}
	held, _ := loop.Carry(init)
	end := &ir.Builder{Block: body, Pos: choice.Pos}
	loop.Nexts()[len(loop.Results)-1] = end.Op(ir.Select, choice.Args[0], body.Stmts[challenger].Result(), held)

	gone := ir.Subst{h.load.Result(): held}
	body.Stmts = slices.DeleteFunc(body.Stmts, func(s *ir.Stmt) bool {
		if s.Op == ir.Check && slices.Contains(h.steps, s) {
			gone[s.Result()] = s.Args[1]
			return true
		}
		return s == h.load
	})
	gone.Apply(body)
}
