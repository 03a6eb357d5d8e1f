package lower

import (
	"slices"

	"github.com/futgen/futgen/ir"
)

// A cell is a mutable scalar, or the current version of an array. Reads and writes of cells become IR values,
// results of branches and carried values of loops.
type cell struct {
	name  string
	owner *scope
}

// A scope holds the values that cells have in one IR block.
type scope struct {
	parent  *scope
	values  map[*cell]*ir.Value
	written []*cell // the cells of outer scopes that were written here, in order

	loop  *carrier // set for the blocks of a loop
	block *ir.Block
}

// A carrier is a loop being built, which carries each outer cell from the moment that its blocks first touch it.
type carrier struct {
	stmt  *ir.Stmt
	cells []*cell
}

func newScope(parent *scope) *scope { return &scope{parent: parent, values: map[*cell]*ir.Value{}} }

func (s *scope) declare(name string, v *ir.Value) *cell {
	c := &cell{name, s}
	s.values[c] = v
	return c
}

func (s *scope) root() *scope {
	for s.parent != nil {
		s = s.parent
	}
	return s
}

// innermostLoop returns the loop around s, or nil.
func (s *scope) innermostLoop() *ir.Stmt {
	for ; s != nil; s = s.parent {
		if s.loop != nil {
			return s.loop.stmt
		}
	}
	return nil
}

func (s *scope) read(c *cell) *ir.Value {
	if v, ok := s.values[c]; ok {
		return v
	}
	if s.loop == nil {
		return s.parent.read(c)
	}
	k := slices.Index(s.loop.cells, c)
	if k < 0 {
		k = len(s.loop.cells)
		s.loop.cells = append(s.loop.cells, c)
		param, result := s.loop.stmt.Carry(s.parent.read(c))
		param.Name, result.Name = c.name, c.name
	}
	s.values[c] = s.block.Params[len(s.block.Params)-len(s.loop.cells)+k]
	return s.values[c]
}

func (s *scope) write(c *cell, v *ir.Value) {
	if c.owner != s && !slices.Contains(s.written, c) {
		s.read(c)
		s.written = append(s.written, c)
	}
	if v.Name == "" && !v.IsConst() {
		v.Name = c.name
	}
	s.values[c] = v
}

// within runs fill with s as the current scope, appending to block.
func (l *lowerer) within(s *scope, block *ir.Block, fill func()) {
	outerScope, outerBlock := l.scope, l.b.Block
	l.scope, l.b.Block, s.block = s, block, block
	fill()
	l.scope, l.b.Block = outerScope, outerBlock
}

// branch builds an If from the functions that fill its arms.
func (l *lowerer) branch(c *ir.Value, then, otherwise func()) {
	stmt := l.b.Stmt(ir.If, c)
	var arms []*scope
	var written []*cell
	for _, fill := range []func(){then, otherwise} {
		arm, block := newScope(l.scope), &ir.Block{}
		l.within(arm, block, fill)
		arms, stmt.Blocks = append(arms, arm), append(stmt.Blocks, block)
		for _, c := range arm.written {
			if !slices.Contains(written, c) {
				written = append(written, c)
			}
		}
	}
	for _, c := range written {
		for _, arm := range arms {
			arm.block.Yield = append(arm.block.Yield, arm.read(c))
		}
		result := stmt.AddResult(arms[0].read(c))
		result.Name = c.name
		l.scope.write(c, result)
	}
}

// when builds an If with one arm.
func (l *lowerer) when(c *ir.Value, then func()) { l.branch(c, then, func() {}) }

// fillLoop fills the blocks of a Loop or While. body returns whether to go on; test is nil for a Loop.
func (l *lowerer) fillLoop(stmt *ir.Stmt, test, body func() *ir.Value) {
	loop := &carrier{stmt: stmt}
	fill := func(block *ir.Block, yield func() *ir.Value) *scope {
		s := newScope(l.scope)
		s.loop = loop
		l.within(s, block, func() {
			v := yield() // before indexing: this may grow block.Yield
			block.Yield[0] = v
		})
		return s
	}
	if test != nil && len(fill(stmt.Test(), test).written) > 0 {
		l.decline("the condition of the loop", "has side effects")
	}
	inside := fill(stmt.Body(), body)

	unchanged := ir.Subst{}
	for k, c := range slices.Backward(loop.cells) {
		if slices.Contains(inside.written, c) {
			next := inside.values[c]
			stmt.Nexts()[k] = next
			l.needsWhole = l.needsWhole || next.Type == ir.Ptr && next != stmt.Carried()[k] && slices.Contains(stmt.Carried(), next)
			l.scope.write(c, stmt.Results[k])
			continue
		}
		unchanged[stmt.Carried()[k]] = stmt.Inits()[k]
		if test != nil {
			unchanged[stmt.Test().Params[k]] = stmt.Inits()[k]
		}
		stmt.DropResult(k)
	}
	for _, block := range stmt.Blocks {
		unchanged.Apply(block)
	}
}
