// Package cse replaces a statement by an earlier one that computes the same, and a load by what is known to be there.
//
//	a = mul i, 4; y = store x, p, a, v        becomes    a = mul i, 4; y = store x, p, a, v
//	b = mul i, 4; w = load y, p, b; yield w              yield v
//
// The earlier statement must be in the same block or in one around it. Nothing moves.
package cse

import "github.com/futgen/futgen/ir"

// Run removes the repeated statements of every function of p.
func Run(p *ir.Program) error {
	for _, f := range p.Funcs {
		Func(f)
	}
	return nil
}

// Func removes the repeated statements of f, and reports whether there were any.
func Func(f *ir.Func) (changed bool) {
	size := f.Body.Size()
	(&numbering{subst: ir.Subst{}}).block(f.Body)
	return f.Body.Size() < size
}

type numbering struct {
	subst    ir.Subst
	computed scoped[expression, *ir.Stmt]
	memory   memory
}

// An expression is all that determines the outcome of a statement that does not touch an array.
type expression struct {
	op     ir.Op
	result ir.Type
	flags  ir.Flags
	size   int64
	lib    string
	args   [6]*ir.Value
}

func (n *numbering) block(b *ir.Block) {
	defer n.computed.undo(n.computed.mark())
	defer n.memory.contents.undo(n.memory.contents.mark())
	kept, seen := b.Stmts[:0], branches{}
	for _, s := range b.Stmts {
		s.Args = n.subst.Each(s.Args)
		if n.isRedundant(s) {
			continue
		}
		if earlier := seen.repeated(s); earlier != nil {
			n.subst.Bind(s.Results, earlier.Results)
			continue
		}
		kept = append(kept, s)
	}
	b.Stmts, b.Yield = kept, n.subst.Each(b.Yield)
}

// isRedundant either replaces the result of s, or takes note of what s does.
func (n *numbering) isRedundant(s *ir.Stmt) bool {
	switch s.Op {
	case ir.If:
		n.memory.either(func() { n.block(s.Blocks[0]) }, func() { n.block(s.Blocks[1]) })
	case ir.Loop, ir.While, ir.Screma, ir.SegOp:
		// A loop carries every array that it writes, and an earlier iteration may have written any element.
		n.memory.clobber(s.Results)
		n.block(s.Body())
		for _, b := range s.Blocks[1:] {
			n.block(b)
		}
	case ir.Call:
		n.memory.clobber(s.Results)
	case ir.Alloc, ir.Begin, ir.MirrorRows, ir.Start, ir.Trim, ir.Commit: // each is new
	case ir.Store:
		n.memory.store(elementOf(s), s.Args[3])
	case ir.Load:
		if v := n.memory.recall(elementOf(s)); v != nil {
			n.replace(s.Result(), v)
			return true
		}
		n.memory.remember(elementOf(s), s.Result())
	default:
		return n.isRepeated(s)
	}
	return false
}

func (n *numbering) isRepeated(s *ir.Stmt) bool {
	e := expression{op: s.Op, flags: s.Flags, size: s.Size}
	copy(e.args[:], s.Args)
	if s.Op == ir.Lib {
		e.lib = s.Text
	}
	if s.Op != ir.Assume {
		e.result = s.Result().Type
	}
	earlier := n.computed.entries[e]
	if earlier == nil && s.Commutes() {
		e.args[0], e.args[1] = e.args[1], e.args[0]
		earlier = n.computed.entries[e]
	}
	if earlier == nil {
		n.computed.set(e, s)
		return false
	}
	if s.Op != ir.Assume {
		n.replace(s.Result(), earlier.Result())
	}
	return true
}

func (n *numbering) replace(old, v *ir.Value) {
	if v.Name == "" && !v.IsConst() {
		v.Name = old.Name
	}
	n.subst[old] = v
}

// A scoped is a map whose changes can be undone. A missing key and a zero value are the same to it.
type scoped[K comparable, V any] struct {
	entries map[K]V
	hidden  []entry[K, V]
}

type entry[K comparable, V any] struct {
	key   K
	value V
}

func (m *scoped[K, V]) set(key K, value V) {
	if m.entries == nil {
		m.entries = map[K]V{}
	}
	m.hidden = append(m.hidden, entry[K, V]{key, m.entries[key]})
	m.entries[key] = value
}

func (m *scoped[K, V]) mark() int { return len(m.hidden) }

func (m *scoped[K, V]) undo(mark int) {
	for i := len(m.hidden) - 1; i >= mark; i-- {
		m.entries[m.hidden[i].key] = m.hidden[i].value
	}
	m.hidden = m.hidden[:mark]
}
