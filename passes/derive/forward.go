package derive

import "github.com/futgen/futgen/ir"

// A tangents adds to a function the tangent of each active value.
type tangents struct {
	*analysis
	shadows    *shadows
	of         map[*ir.Value]*ir.Value
	selections map[*ir.Stmt]selection // by step
	asked      ir.Subst               // what each TangentOf is
}

func forward(a *analysis, sh *shadows) {
	t := &tangents{a, sh, map[*ir.Value]*ir.Value{}, map[*ir.Stmt]selection{}, ir.Subst{}}
	for loop := range a.body.All() {
		for k := range loop.Results {
			if !loop.Op.IsLoop() {
				break
			}
			if sel, ok := a.selectionOf(loop, k); ok && sel.step.Op != ir.Select {
				t.selections[sel.step] = sel
			}
		}
	}
	t.block(a.body)
	t.asked.Apply(a.body)
}

func (t *tangents) get(v *ir.Value) *ir.Value {
	if t.of[v] == nil {
		return ir.Zero(v.Type)
	}
	return t.of[v]
}

func (t *tangents) define(v, tangent *ir.Value) *ir.Value {
	if t.of[v] = tangent; !tangent.IsConst() && (tangent.Name == "" || tangent.Def == v.Def) {
		tangent.Name = prefixed(t.shadows.prefix, v.Name)
	}
	return tangent
}

func (t *tangents) block(block *ir.Block) {
	stmts := block.Stmts
	block.Stmts = nil
	for _, s := range stmts {
		if s.Op == ir.Lib && s.Text == TangentOf {
			t.asked[s.Result()] = t.get(s.Args[0])
			continue
		}
		b := &ir.Builder{Block: block, Pos: s.Pos, Flags: s.Flags & (ir.Exact | ir.Associative | ir.Replayed)}
		b.Append(s)
		switch {
		case len(s.Blocks) > 0:
			double(s, func(v *ir.Value) bool { return t.active[v] }, t.get, t.define, t.block)
		case s.IsAccess():
			t.access(b, s)
		case t.active[s.Result()]:
			t.define(s.Result(), t.scalar(b, s))
		}
	}
}

func (t *tangents) access(b *ir.Builder, s *ir.Stmt) {
	if !t.isActive(arrayOf(s)) {
		return
	}
	array, base, text := t.shadows.arrays[arrayOf(s)], t.shadows.of(s.Args[1]), prefixed(t.shadows.prefix, s.Text)
	if s.Op == ir.Store {
		store(b, array, base, s.Args[2], t.get(s.Args[3]), text)
	} else {
		t.define(s.Result(), load(b, array, base, s.Args[2], text))
	}
}

func (t *tangents) scalar(b *ir.Builder, s *ir.Stmt) *ir.Value {
	// A choice stays one Select, so that the tangent of a reduction is a reduction too.
	switch sel, selects := t.selections[s]; {
	case selects:
		kept := s.Args[0]
		if kept == sel.candidate {
			kept = s.Args[1]
		}
		return b.Op(ir.Select, sel.replaces, t.get(sel.candidate), t.get(kept))
	case s.Op == ir.Select:
		return b.Op(ir.Select, s.Args[0], t.get(s.Args[1]), t.get(s.Args[2]))
	case extremeOf(s) != 0:
		return b.Op(ir.Select, secondWins(b, extremeOf(s), s.Args[0], s.Args[1]), t.get(s.Args[1]), t.get(s.Args[0]))
	}
	var total change
	for k, x := range s.Args {
		if t.active[x] {
			total = total.plus(b, partial{b, s.Args, s.Result(), k, change{Value: t.get(x)}}.through(s))
		}
	}
	return b.Convert(s.Result().Type, total.Value)
}
