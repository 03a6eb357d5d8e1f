package simplify

import "github.com/futgen/futgen/ir"

// A hoister moves each speculable statement to just before the outermost loop in which it is invariant.
type hoister struct {
	level   map[*ir.Value]int // the number of loops around each definition
	before  []*ir.Block       // for each loop around this place, the block that holds it, rebuilt up to the loop
	changed bool
}

func hoist(f *ir.Func) (changed bool) {
	h := &hoister{level: make(map[*ir.Value]int, f.Body.Size())}
	h.block(f.Body, 0)
	return h.changed
}

// block hoists from b. The innermost If around it is at branchLevel, and a Lib, being dear, does not leave that.
func (h *hoister) block(b *ir.Block, branchLevel int) {
	here := len(h.before)
	h.define(b.Params, here)
	stmts := b.Stmts
	b.Stmts = make([]*ir.Stmt, 0, len(stmts))
	for _, s := range stmts {
		level := here
		switch {
		case s.Op == ir.If:
			h.block(s.Blocks[0], here)
			h.block(s.Blocks[1], here)
		case s.Op.IsLoop():
			h.before = append(h.before, b)
			h.block(s.Body(), branchLevel)
			if s.Op == ir.While {
				h.block(s.Test(), branchLevel)
			}
			h.before = h.before[:here]
		case s.Op == ir.Lib:
			level = max(h.deepest(s.Args), branchLevel)
		case s.Speculable():
			level = h.deepest(s.Args)
		}
		home := b
		if level < here {
			home, h.changed = h.before[level], true
		}
		home.Stmts = append(home.Stmts, s)
		h.define(s.Results, level)
	}
}

func (h *hoister) define(values []*ir.Value, level int) {
	for _, v := range values {
		h.level[v] = level
	}
}

func (h *hoister) deepest(values []*ir.Value) (level int) {
	for _, v := range values {
		level = max(level, h.level[v])
	}
	return level
}
