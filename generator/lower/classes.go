package lower

import (
	"fmt"

	"github.com/futgen/futgen/ir"
)

// A memory is an ir.Memory with what has been found in it so far.
type memory struct {
	*ir.Memory
	key    string
	arrays map[int64]*cell // by column
	holds  []*memory       // what the pointers stored in it refer to

	widened bool // some access may lie beyond the length that a slice of it came with
}

// classes says which memories are one. They are when some variable may refer to either, as after
//
//	line = smooth(line)
//
// Lowering learns that only on the way, so it starts again whenever it has learnt something. A key names a memory by
// where it comes from, and is the same in every attempt.
type classes struct {
	parent   map[string]string
	borrowed map[string]bool // by representative: some of the class comes from outside the region
	changed  bool
}

func newClasses() *classes { return &classes{parent: map[string]string{}, borrowed: map[string]bool{}} }

func (c *classes) find(key string) string {
	for c.parent[key] != "" {
		key = c.parent[key]
	}
	return key
}

// memoryAt returns the memory of a key's class.
func (u *unit) memoryAt(key, name string, borrowed bool) *memory {
	c := u.classes
	key = c.find(key)
	m, exists := u.memories[key]
	if borrowed && !c.borrowed[key] {
		c.borrowed[key], c.changed = true, c.changed || exists
	}
	if !exists {
		fresh := !c.borrowed[key]
		m = &memory{Memory: &ir.Memory{Name: name, Fresh: fresh, Alone: fresh}, key: key, arrays: map[int64]*cell{}}
		u.memories[key] = m
	}
	return m
}

// newMemory returns the memory for what is allocated at the current point of the current call.
func (l *lowerer) newMemory(name string) *memory {
	return l.memoryAt(fmt.Sprint("new ", l.frame.callPath, l.node, name), name, false)
}

// referentAt returns the memory that the slices or pointers in a column refer to.
func (l *lowerer) referentAt(t target, name string) *memory {
	return l.memoryAt(fmt.Sprint(t.memory.key, " at ", t.column), name, !t.memory.Fresh)
}

// unify makes two targets one, and declines if their layouts do not allow it.
func (l *lowerer) unify(a, b target, name string) {
	if a.column != b.column || a.stride != b.stride {
		l.decline(name, "is made to refer to memory of another layout")
	}
	c := l.classes
	if x, y := c.find(a.memory.key), c.find(b.memory.key); x != y {
		c.parent[y], c.borrowed[x], c.changed = x, c.borrowed[x] || c.borrowed[y], true
	}
}

// loaded returns the arrays of m that have been touched so far.
func (m *memory) loaded(l *lowerer) (arrays []*ir.Array) {
	for _, c := range m.arrays {
		arrays = append(arrays, l.scope.root().read(c).Array)
	}
	return arrays
}

// escape marks m, and all that it holds, as seen by the region's caller.
func (m *memory) escape(seen map[*ir.Memory]bool) {
	if !seen[m.Memory] {
		seen[m.Memory] = true
		for _, held := range m.holds {
			held.escape(seen)
		}
	}
}
