package schedule

import (
	"maps"
	"math"
	"slices"
	"testing"

	"github.com/futgen/futgen/ir/affine"
)

// A machine runs instances on hashes, so that any change in the flow of values shows in its memory.
type machine struct {
	*testing.T
	*Scop
	values    map[affine.Var]int64
	memory    map[cell]uint64
	scopes    map[int]storage
	storages  int
	instances int
	parallel  []*iterations // the parallel loops that are running
}

type cell struct {
	array, storage int
	subscripts     [8]int64
}

type storage struct {
	id           int
	first, count []int64
}

// iterations records which iteration of a parallel loop first touched each cell.
type iterations struct {
	current          int64
	touched, written map[cell]int64
}

func newMachine(t *testing.T, s *Scop, params []int64) *machine {
	m := &machine{T: t, Scop: s, values: map[affine.Var]int64{}, memory: map[cell]uint64{}, scopes: map[int]storage{}}
	for k := range s.Params {
		m.values[Param(k)] = params[k]
	}
	return m
}

func (m *machine) eval(e affine.Expr) int64 {
	sum := e.Const()
	for v, coef := range e.Terms() {
		value, ok := m.values[v]
		if !ok {
			m.Fatalf("v%d is not in scope", v)
		}
		sum += coef * value
	}
	return sum
}

func (m *machine) holds(s affine.Set) bool {
	return every(s, func(c affine.Constraint) bool { return m.eval(c.Expr) == 0 || !c.Equality && m.eval(c.Expr) > 0 })
}

func mix(hash uint64, values ...int64) uint64 {
	for _, v := range values {
		hash = (hash ^ hash>>29 + uint64(v) + 1) * 0x9e3779b97f4a7c15
	}
	return hash
}

func (m *machine) load(c cell) uint64 {
	if value, ok := m.memory[c]; ok {
		return value
	}
	return mix(uint64(c.array+100*c.storage), c.subscripts[:]...)
}

// touch returns the cell of an access, and checks that it lies in its storage and races with nothing.
func (m *machine) touch(a Access, indices []int64, hash uint64) cell {
	store := m.scopes[a.Array]
	c := cell{array: a.Array, storage: store.id}
	for k, first := range store.first {
		if c.subscripts[k] = indices[k] - first; c.subscripts[k] < 0 || c.subscripts[k] >= store.count[k] {
			m.Fatalf("instance %v lies outside the copies %v of %s", indices, store, m.Arrays[a.Array].Name)
		}
	}
	for k, x := range a.Subscripts {
		value := x.Expr.Const()
		for v, coef := range x.Expr.Terms() {
			if v < 0 {
				value += coef * m.values[v]
			} else {
				value += coef * indices[v]
			}
		}
		if x.Unknown {
			value = int64(hash >> 62)
		}
		c.subscripts[len(store.first)+k] = value
	}
	for _, loop := range m.parallel {
		if _, ok := loop.touched[c]; !ok {
			loop.touched[c] = loop.current
		}
		if a.writes() {
			loop.written[c] = loop.current
		}
		if _, written := loop.written[c]; written && loop.touched[c] != loop.current {
			m.Fatalf("iterations of a parallel loop race on %s%v", m.Arrays[a.Array].Name, c.subscripts)
		}
	}
	return c
}

func (m *machine) execute(s int, indices []int64) {
	m.instances++
	identity := mix(uint64(s), indices...)
	hash := identity
	for _, a := range m.Statements[s].Accesses {
		switch c := m.touch(a, indices, identity); {
		case a.Kind == Read:
			hash = mix(hash, int64(m.load(c)))
		case a.Kind == Update:
			m.memory[c] = m.load(c) + hash
		case a.Kind == MustWrite || hash>>63 == 0:
			m.memory[c] = hash
		}
	}
}

// runSource runs the statements, which share the loops of the indices, in their original order.
func (m *machine) runSource(statements []int, indices []int64) {
	k := len(indices)
	for len(statements) > 0 {
		first := &m.Statements[statements[0]]
		group := filter(statements, func(s int) bool { return m.Statements[s].Position[k] == first.Position[k] })
		statements = statements[len(group):]
		if first.Depth() == k {
			if m.holds(first.Domain) {
				m.execute(group[0], indices)
			}
			continue
		}
		for i := int64(-2); i < 12; i++ { // beyond every domain in these tests
			m.values[Index(k)] = i
			m.runSource(group, append(indices, i))
		}
	}
}

func (m *machine) run(code Code) {
	for _, step := range code {
		switch step := step.(type) {
		case *Loop:
			m.runLoop(step)
		case *If:
			if m.holds(step.Conditions) {
				m.run(step.Body)
			}
		case *Scope:
			m.storages++
			store := storage{id: m.storages}
			for _, span := range step.Copies {
				store.first, store.count = append(store.first, m.eval(span.First)), append(store.count, m.eval(span.Count))
			}
			m.scopes[step.Array] = store
			m.run(step.Body)
			delete(m.scopes, step.Array)
		case *Instance:
			var indices []int64
			for _, e := range step.Indices {
				indices = append(indices, m.eval(e))
			}
			m.execute(step.Statement, indices)
		}
	}
}

func (m *machine) runLoop(l *Loop) {
	first, last := math.Inf(-1), math.Inf(1)
	for _, b := range l.Lower {
		first = max(first, math.Ceil(float64(m.eval(b.Expr))/float64(b.Divisor)))
	}
	for _, b := range l.Upper {
		last = min(last, math.Floor(float64(m.eval(b.Expr))/float64(b.Divisor)))
	}
	outer, own := m.parallel, &iterations{touched: map[cell]int64{}, written: map[cell]int64{}}
	if l.Parallel {
		m.parallel = append(slices.Clip(outer), own)
	}
	for own.current = int64(first); own.current <= int64(last); own.current++ {
		m.values[l.Var] = own.current
		m.run(l.Body)
	}
	delete(m.values, l.Var)
	m.parallel = outer
}

// checkAgainstSource runs code and the original order with each of the values of the parameters.
func checkAgainstSource(t *testing.T, s *Scop, code Code, params ...[]int64) {
	t.Helper()
	var all []int
	for i := range s.Statements {
		all = append(all, i)
	}
	for _, values := range params {
		want, got := newMachine(t, s, values), newMachine(t, s, values)
		want.runSource(all, nil)
		got.run(code)
		for _, m := range []*machine{want, got} {
			maps.DeleteFunc(m.memory, func(c cell, _ uint64) bool { return s.Arrays[c.array].Temporary })
		}
		if got.instances != want.instances || !maps.Equal(got.memory, want.memory) {
			t.Fatalf("with %v = %v, %d instances leave other values than the source's %d", s.Params, values, got.instances, want.instances)
		}
	}
}
