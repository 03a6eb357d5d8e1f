package simplify

import (
	"slices"

	"github.com/futgen/futgen/ir"
)

// liveness marks what a function's results and effects need. Whatever it does not reach is dead, cycles included.
type liveness struct {
	parent    map[*ir.Stmt]*ir.Stmt
	slots     map[*ir.Value]slot
	liveStmts map[*ir.Stmt]bool
	liveSlots map[slot]bool
	effects   map[*ir.Func]bool
}

// A slot is the kth result of an If, or the kth carried value of a Loop or While, which may die on its own.
type slot struct {
	stmt *ir.Stmt
	k    int
}

func hasSlots(s *ir.Stmt) bool { return s.Op == ir.If || s.Op == ir.Loop || s.Op == ir.While }

func newLiveness(b *ir.Block) *liveness {
	size := b.Size()
	l := &liveness{
		parent: make(map[*ir.Stmt]*ir.Stmt, size), slots: map[*ir.Value]slot{},
		liveStmts: make(map[*ir.Stmt]bool, size), liveSlots: map[slot]bool{}, effects: map[*ir.Func]bool{},
	}
	for s := range b.All() {
		l.index(s)
	}
	return l
}

// KeepOnlyResults removes from b whatever its results do not need, even if that could panic or fail to end.
func KeepOnlyResults(b *ir.Block) {
	l := newLiveness(b)
	l.need(b.Yield...)
	l.sweep(b)
}

func removeDead(f *ir.Func) (changed bool) {
	l := newLiveness(f.Body)
	for s := range f.Body.All() {
		if l.hasEffect(s) || f.Kind == ir.Kernel && s.Op == ir.Screma {
			l.keep(s)
		}
	}
	l.need(f.Body.Yield...)
	return l.sweep(f.Body)
}

func (l *liveness) index(s *ir.Stmt) {
	for _, b := range s.Blocks {
		for _, inner := range b.Stmts {
			l.parent[inner] = s
		}
	}
	if !hasSlots(s) {
		return
	}
	for k, v := range s.Results {
		l.slots[v] = slot{s, k}
		if s.Op != ir.If {
			l.slots[s.Carried()[k]] = slot{s, k}
		}
		if s.Op == ir.While {
			l.slots[s.Test().Params[k]] = slot{s, k}
		}
	}
}

// hasEffect reports whether s itself may panic, leave the region or never end.
func (l *liveness) hasEffect(s *ir.Stmt) bool {
	if s.Op != ir.Call {
		return s.Op == ir.Check || s.Op == ir.Assume || s.Op == ir.While || s.Op.IsTransactional()
	}
	if _, known := l.effects[s.Callee]; !known {
		l.effects[s.Callee] = s.Callee.Body.Any(l.hasEffect)
	}
	return l.effects[s.Callee]
}

func (l *liveness) keep(s *ir.Stmt) {
	if s == nil || l.liveStmts[s] {
		return
	}
	l.liveStmts[s] = true
	l.keep(l.parent[s])
	switch s.Op {
	case ir.If:
		l.need(s.Args[0])
	case ir.Loop:
		l.need(s.Lo(), s.Hi(), s.Again())
	case ir.While:
		l.need(s.Test().Yield[0], s.Again())
	default:
		l.need(s.Args...)
		for _, b := range s.Blocks {
			l.need(b.Yield...)
		}
	}
}

func (l *liveness) need(values ...*ir.Value) {
	for _, v := range values {
		l.keep(v.Def)
		at, ok := l.slots[v]
		if !ok || l.liveSlots[at] {
			continue
		}
		l.liveSlots[at] = true
		if s := at.stmt; s.Op == ir.If {
			l.need(s.Blocks[0].Yield[at.k], s.Blocks[1].Yield[at.k])
		} else {
			l.need(s.Inits()[at.k], s.Nexts()[at.k])
		}
	}
}

func (l *liveness) sweep(b *ir.Block) (changed bool) {
	before := len(b.Stmts)
	b.Stmts = slices.DeleteFunc(b.Stmts, func(s *ir.Stmt) bool { return !l.liveStmts[s] })
	changed = len(b.Stmts) < before
	for _, s := range b.Stmts {
		for k := len(s.Results) - 1; k >= 0 && hasSlots(s); k-- {
			if !l.liveSlots[slot{s, k}] {
				s.DropResult(k)
				changed = true
			}
		}
		for _, inner := range s.Blocks {
			changed = l.sweep(inner) || changed
		}
	}
	return changed
}
