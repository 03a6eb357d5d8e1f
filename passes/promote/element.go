package promote

import (
	"slices"

	"github.com/futgen/futgen/ir"
)

// maxElements is the most elements of one array that a loop keeps in registers.
const maxElements = 16

// promote keeps in registers each array of which the loop touches only fixed elements. safe says whether an element
// may be loaded though some iterations skip it.
func (m *mover) promote(safe func(access *ir.Stmt) bool) {
	for k, result := range slices.Clone(m.loop.Results) {
		if result.Type != ir.Version {
			continue
		}
		elements := m.fixedElements(result.Array)
		if elements == nil || slices.ContainsFunc(elements, func(e element) bool { return !e.always && e.isRead() && !safe(e.accesses[0]) }) {
			continue
		}
		for s := range m.loop.All() {
			if (s.Op == ir.Load || s.Op == ir.Store) && ir.Twins(result.Array, s.Args[0].Array) {
				result.Array.Memory.Alone = true
			}
		}
		version := result
		for _, e := range elements {
			version = m.keep(e, m.loop.Inits()[k], version)
		}
		m.finals[result] = version
	}
}

// An element is one address, and the accesses to it.
type element struct {
	accesses      []*ir.Stmt
	always        bool // every iteration accesses it
	alwaysWritten bool
}

func (e element) isRead() bool {
	return slices.ContainsFunc(e.accesses, func(s *ir.Stmt) bool { return s.Op == ir.Load })
}

// fixedElements groups the loop's accesses to an array by address. It returns nil unless the addresses are invariant,
// and a constant apart.
func (m *mover) fixedElements(array *ir.Array) (elements []element) {
next:
	for s := range m.loop.All() {
		if s.Op != ir.Load && s.Op != ir.Store || s.Args[0].Array != array {
			continue
		}
		if m.varies(s.Args[1]) || m.varies(s.Args[2]) || len(elements) > maxElements {
			return nil
		}
		always := slices.Contains(m.loop.Body().Stmts, s)
		for k, e := range elements {
			known := e.accesses[0]
			gap, fixed := m.polys.Of(s.Args[2]).Minus(m.polys.Of(known.Args[2])).Constant()
			if !fixed || s.Args[1] != known.Args[1] {
				return nil
			}
			if gap == 0 {
				elements[k] = element{append(e.accesses, s), e.always || always, e.alwaysWritten || always && s.Op == ir.Store}
				continue next
			}
		}
		elements = append(elements, element{[]*ir.Stmt{s}, always, always && s.Op == ir.Store})
	}
	return elements
}

// keep loads e from the version that enters the loop, carries it, and stores it in the version that leaves.
func (m *mover) keep(e element, entering, leaving *ir.Value) *ir.Value {
	first := e.accesses[0]
	base, offset := first.Args[1], first.Args[2]
	start := ir.Zero(entering.Array.Elem)
	if e.isRead() {
		start = m.before.Op(ir.Load, entering, base, offset)
		start.Name, start.Def.Text, start.Def.Pos = first.Text, first.Text, first.Pos
	}
	store := func(b *ir.Builder, x *ir.Value) *ir.Value {
		version := b.Op(ir.Store, leaving, base, offset, x)
		version.Def.Text, version.Def.Pos = first.Text, first.Pos
		return version
	}

	// An element that the source may leave alone is stored only if it was written.
	var written *ir.Value
	if !e.alwaysWritten {
		written = thread(m.loop, ir.False, func(s *ir.Stmt, was *ir.Value) *ir.Value {
			if s.Op == ir.Store && slices.Contains(e.accesses, s) {
				return ir.True
			}
			return was
		})
		m.loop.Carried()[len(m.loop.Results)-1].Name = "whether " + first.Text + " is written"
	}
	removed := ir.Subst{}
	last := thread(m.loop, start, func(s *ir.Stmt, current *ir.Value) *ir.Value {
		switch {
		case !slices.Contains(e.accesses, s):
		case s.Op == ir.Load:
			removed[s.Result()] = current
		default:
			removed[s.Result()], current = s.Args[0], s.Args[3]
		}
		return current
	})
	last.Name, m.loop.Carried()[len(m.loop.Results)-1].Name = first.Text, first.Text
	removed.Apply(m.loop.Body())
	for s := range m.loop.All() {
		for _, b := range s.Blocks {
			b.Stmts = slices.DeleteFunc(b.Stmts, func(s *ir.Stmt) bool { return slices.Contains(e.accesses, s) })
		}
	}
	m.inside = m.loop.Inside()
	if written == nil {
		return store(m.after, last)
	}
	return m.after.If(written,
		func(b *ir.Builder) []*ir.Value { return []*ir.Value{store(b, last)} },
		func(*ir.Builder) []*ir.Value { return []*ir.Value{leaving} })[0]
}

// thread follows a variable through s, adding it to every branch and loop, and returns its value after s. update
// gives the effect of a statement without blocks.
func thread(s *ir.Stmt, v *ir.Value, update func(*ir.Stmt, *ir.Value) *ir.Value) *ir.Value {
	through := func(b *ir.Block, v *ir.Value) *ir.Value {
		for _, inner := range b.Stmts {
			v = thread(inner, v, update)
		}
		return v
	}
	switch {
	case s.Op == ir.If:
		for _, arm := range s.Blocks {
			arm.Yield = append(arm.Yield, through(arm, v))
		}
		return s.AddResult(v)
	case s.Op.IsLoop():
		param, result := s.Carry(v)
		if s.Op == ir.While {
			through(s.Test(), s.Test().Params[len(s.Results)-1])
		}
		s.Nexts()[len(s.Results)-1] = through(s.Body(), param)
		return result
	}
	return update(s, v)
}
